"""Common steps whose library versions spend longer on preparing than on a short recording's numbers."""

from functools import lru_cache

import numpy as np

from engine.curve import Array


def median(values: Array) -> Array:
    """Along the last axis, of finite values."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2


def quantile(values: Array, share: float) -> Array:
    """Along the last axis, of finite values, straight between the two nearest."""
    ordered, place = np.sort(values), share * (values.shape[-1] - 1)
    below, above = ordered[..., int(place)], ordered[..., min(int(place) + 1, values.shape[-1] - 1)]
    return below + (above - below) * (place % 1)


def evenly(last: int, count: int) -> Array:
    """Whole numbers from 0 to `last`."""
    return np.arange(count) * last // max(1, count - 1)


def pieces_of(samples: Array, starts: Array, length: int) -> Array:
    """A copy of those from each start, along the last axis."""
    shape = *samples.shape[:-1], samples.shape[-1] - length + 1, length
    return np.lib.stride_tricks.as_strided(samples, shape, (*samples.strides, samples.strides[-1]))[
        ..., starts, :
    ]


@lru_cache(maxsize=16)
def hann(length: int) -> Array:
    """The periodic window."""
    return _shared(np.hanning(length + 1)[:-1] if length > 1 else np.ones(length))


@lru_cache(maxsize=16)
def tukey(length: int, share: float) -> Array:
    """SciPy's window, which takes as long to import as fifty short files to diagnose."""
    from_end = np.minimum(np.arange(length), np.arange(length)[::-1]) / max(1, length - 1)
    return _shared(np.sin(np.pi * np.minimum(from_end / share, 0.5)) ** 2)


@lru_cache(maxsize=4)
def blackman_harris(length: int) -> Array:
    """The periodic window, whose side lobes lie 92 dB down."""
    waves = np.cos(2 * np.pi / length * np.outer(np.arange(length), np.arange(4)))
    return _shared((waves * (0.35875, -0.48829, 0.14128, -0.01168)).sum(axis=1))


@lru_cache(maxsize=16)
def flat(length: int) -> Array:
    """No window at all, in the form of one."""
    return _shared(np.ones(length))


def _shared(window: Array) -> Array:
    """In float32, and not to be written to."""
    window = window.astype(np.float32)
    window.flags.writeable = False
    return window


def squared(spectrum: Array) -> Array:
    """The squared magnitudes, with no root taken on the way. `spectrum` is overwritten."""
    parts = spectrum.view(spectrum.real.dtype)
    np.square(parts, out=parts)
    return parts[..., ::2] + parts[..., 1::2]
