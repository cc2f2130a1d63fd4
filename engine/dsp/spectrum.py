"""The averaged amplitude spectrum that plots and reports show."""

import numpy as np

from engine.curve import Array, Curve
from engine.dsp import fourier
from engine.dsp.compiled import kernel
from engine.dsp.shortcuts import evenly, hann, pieces_of

_MOST_SEGMENTS = 256


def amplitude_spectrum(samples: Array, sample_rate_hz: float, lines: int = 4096) -> Curve:
    """RMS amplitude against Hz, averaged over Hann segments spread across the whole signal."""
    length = min(2 * lines, len(samples))
    count = min(_MOST_SEGMENTS, 2 * len(samples) // length - 1)
    power = summed_power(samples, evenly(len(samples) - length, count), length)
    return Curve(np.arange(len(power)) * (sample_rate_hz / length), np.sqrt(power / count))


def summed_power(samples: Array, starts: Array, length: int) -> Array:
    """A tone's mean square in each bin, summed over Hann segments that are each less their mean."""
    segments, peak = _centred(np.ascontiguousarray(pieces_of(samples, starts, length), float))
    power = fourier.power(segments, hann(length)).sum(axis=0).astype(float) * (2 * peak / max(length, 2)) ** 2
    power[1 : (length + 1) // 2] *= 2
    return power


@kernel
def _centred(segments: Array) -> tuple[Array, float]:
    """In multiples of their peak, so that any unit fits float32; and that peak. They are overwritten."""
    count, length = segments.shape
    scaled, bits = np.empty((count, length), np.float32), np.int64(0)
    for at in range(count):
        mean = 0.0
        for i in range(length):
            mean += segments[at, i]
        mean /= length
        for i in range(length):
            segments[at, i] -= mean
            bits = max(bits, np.float64(abs(segments[at, i])).view(np.int64))
    peak = np.int64(bits).view(np.float64) or 1.0
    for at in range(count):
        for i in range(length):
            scaled[at, i] = segments[at, i] / peak
    return scaled, peak
