"""The averaged amplitude spectrum that plots and reports show."""

from functools import reduce

import numpy as np

from engine.core.curve import Array, Curve
from engine.dsp.framing import even_starts, frames_at, power_spectra
from engine.dsp.tapers import hann

HANN_BINS = 1.5  # the taper's noise bandwidth
_MOST_SEGMENTS = 256
_BATCH_SAMPLES = 2**20


def amplitude_spectrum(samples: Array, sample_rate_hz: float, lines: int = 4096) -> Curve:
    """Return RMS amplitude against Hz, averaged over Hann segments spread across the whole signal."""
    length = min(2 * lines, len(samples))
    count = min(_MOST_SEGMENTS, 2 * len(samples) // length - 1)
    power = mean_power(samples, length, count)
    return Curve(np.arange(len(power)) * (sample_rate_hz / length), np.sqrt(power))


def mean_power(samples: Array, length: int, count: int) -> Array:
    """Return the mean power of `count` evenly spread Hann segments. A tone reads its mean square."""
    starts, together = even_starts(len(samples) - length, count), _BATCH_SAMPLES // length + 1
    batches = (starts[first : first + together] for first in range(0, count, together))
    return reduce(np.add, (_summed_power(samples, some, length) for some in batches)) / count


def _summed_power(samples: Array, starts: Array, length: int) -> Array:
    segments = frames_at(samples, starts, length).astype(float, copy=False)
    segments -= segments.mean(axis=1, keepdims=True)
    peak = float(max(segments.max(), -segments.min())) or 1.0
    segments *= 1 / peak  # so that any unit fits float32
    power = power_spectra(segments, hann(length)).sum(axis=0).astype(float) * (2 * peak / max(length, 2)) ** 2
    power[1 : (length + 1) // 2] *= 2
    return power
