"""The averaged amplitude spectrum that plots and reports show."""

import numpy as np
from scipy.fft import rfft, rfftfreq

from engine.curve import Array, Curve

_MOST_SEGMENTS = 256


def amplitude_spectrum(samples: Array, sample_rate_hz: float, lines: int = 4096) -> Curve:
    """RMS amplitude against Hz, averaged over Hann segments spread across the whole signal."""
    length = min(2 * lines, len(samples))
    count = min(_MOST_SEGMENTS, 2 * len(samples) // length - 1)
    starts = np.linspace(0, len(samples) - length, count).astype(int)
    segments = np.lib.stride_tricks.sliding_window_view(samples, length)[starts]
    taper = np.hanning(length + 2)[1:-1]
    spectra = rfft((segments - segments.mean(axis=1, keepdims=True)) * taper)
    amplitude = np.sqrt(2 * np.mean(np.abs(spectra) ** 2, axis=0)) / taper.sum()
    return Curve(rfftfreq(length, 1 / sample_rate_hz), amplitude)
