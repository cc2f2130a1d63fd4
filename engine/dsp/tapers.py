"""The tapers of every analysis, in float32. Importing SciPy's would double the time of one diagnosis."""

from functools import lru_cache

import numpy as np

from engine.core.curve import Array


@lru_cache(maxsize=16)
def hann(length: int) -> Array:
    """Return the periodic Hann window."""
    return _read_only(np.hanning(length + 1)[:-1] if length > 1 else np.ones(length))


@lru_cache(maxsize=16)
def tukey(length: int, share: float) -> Array:
    """Return a flat window whose ends fade like a Hann window's, over `share` of its length in all."""
    from_end = np.minimum(np.arange(length), np.arange(length)[::-1]) / max(1, length - 1)
    return _read_only(np.sin(np.pi * np.minimum(from_end / share, 0.5)) ** 2)


def _read_only(window: Array) -> Array:
    window = window.astype(np.float32)
    window.flags.writeable = False
    return window
