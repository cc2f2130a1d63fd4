"""Cuts signals into frames and computes the frames' power spectra."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from engine.core.curve import Array


def even_starts(last: int, count: int) -> Array:
    """Return `count` whole numbers, evenly spaced from 0 to `last`."""
    return np.arange(count) * last // max(1, count - 1)


def frames_at(samples: Array, starts: Array | slice, length: int) -> Array:
    """Return the frame at each start, along the last axis."""
    shape = *samples.shape[:-1], samples.shape[-1] - length + 1, length
    return as_strided(samples, shape, (*samples.strides, samples.strides[-1]), writeable=False)[
        ..., starts, :
    ]


def power_spectra(
    frames: Array, taper: Array | float, size: int | None = None, bins: int | None = None
) -> Array:
    """Return the squared magnitudes of the frames' transforms, in float32.

    The frames are padded to `size`, and only the first `bins` are kept.
    """
    from scipy.fft import rfft  # the window opens without SciPy

    power = np.abs(rfft(np.multiply(frames, taper, dtype=np.float32, order="C"), size)[..., :bins])
    return np.square(power, out=power)
