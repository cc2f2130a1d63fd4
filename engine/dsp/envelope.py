"""The envelope of a band of a signal, from the signal's Fourier transform."""

from collections.abc import Sequence

import numpy as np
from scipy.fft import ifft

from engine.core.curve import Array


def band_envelopes(spectrum: Array, bands: Sequence[slice], points: int) -> Array:
    """Return the magnitude of each band's analytic signal at `points` evenly spaced times.

    The bands are slices of the last axis, and get an axis of their own before it. Shifting a band down to
    zero leaves its envelope as it is, so a short transform is enough.
    """
    shifted = np.zeros((*spectrum.shape[:-1], len(bands), points), spectrum.dtype)
    for row, band in enumerate(bands):
        lines = spectrum[..., band]
        shifted[..., row, : lines.shape[-1]] = lines
    return np.abs(ifft(shifted, overwrite_x=True))


def whitened(spectrum: Array) -> Array:
    """Keep only the phase (cepstral pre-whitening), so tones and resonances count no more than noise."""
    return spectrum * (1 / (np.abs(spectrum) + np.float32(1e-18)))
