"""The averaged amplitude spectrum that plots and reports show."""

import numpy as np

from engine.curve import Array, Curve
from engine.dsp import fourier
from engine.dsp.compiled import kernel
from engine.dsp.shortcuts import evenly, hann

_MOST_SEGMENTS = 256


def amplitude_spectrum(samples: Array, sample_rate_hz: float, lines: int = 4096) -> Curve:
    """RMS amplitude against Hz, averaged over Hann segments spread across the whole signal."""
    length = min(2 * lines, len(samples))
    count = min(_MOST_SEGMENTS, 2 * len(samples) // length - 1)
    power = summed_power(samples, evenly(len(samples) - length, count), length)
    return Curve(np.arange(len(power)) * (sample_rate_hz / length), np.sqrt(power / count))


def summed_power(samples: Array, starts: Array, length: int) -> Array:
    """A tone's mean square in each bin, summed over Hann segments that are each less their mean."""
    segments, peak = _centred(np.require(samples, float, ["C", "W"]), starts, length)
    power = fourier.power(segments, hann(length)).sum(axis=0).astype(float) * (2 * peak / max(length, 2)) ** 2
    power[1 : (length + 1) // 2] *= 2
    return power


@kernel
def _centred(samples: Array, starts: Array, length: int) -> tuple[Array, float]:
    """The segments in multiples of their peak, so that any unit fits float32; and that peak."""
    means, bits = np.empty(len(starts)), np.int64(0)
    for at in range(len(starts)):
        segment, total = samples[starts[at] :][:length], 0.0
        for i in range(len(segment)):
            total += segment[i]
        means[at] = mean = total / length
        for i in range(len(segment)):
            bits = max(bits, np.float64(abs(segment[i] - mean)).view(np.int64))
    segments, peak = np.zeros((len(starts), length), np.float32), np.int64(bits).view(np.float64) or 1.0
    for at in range(len(starts)):
        segment, mean = samples[starts[at] :][:length], means[at]
        for i in range(len(segment)):
            segments[at, i] = (segment[i] - mean) / peak
    return segments, peak
