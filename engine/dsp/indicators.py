"""The overall numbers that a technician trends."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from engine.core.curve import Array
from engine.core.recording import Signal
from engine.core.units import STANDARD_GRAVITY
from engine.dsp.framing import even_starts

_VELOCITY_BAND_HZ = (10, 1000)
# Each unit converts to mm/s by a scale factor and a power of the angular frequency.
TO_VELOCITY = {"g": (1000 * STANDARD_GRAVITY, -1), "mm/s": (1.0, 0), "µm": (1e-3, 1)}
HANN_BINS = 1.5  # the window's noise bandwidth
_CHUNK = 2**20  # long recordings are summed in pieces, which needs no second copy of them


@dataclass(frozen=True)
class Indicators:
    """The overall levels of a signal with its mean removed, in the recording's unit."""

    rms: float
    peak: float
    crest_factor: float
    kurtosis: float  # 3 for Gaussian noise
    velocity_rms_mm_s: float | None  # 10 to 1000 Hz; only where the unit is known


def indicators(signal: Signal) -> Indicators:
    samples = signal.samples
    low, high = samples.min(), samples.max()
    if low == high:
        return Indicators(0.0, 0.0, 0.0, 0.0, None)
    mean = float(samples.mean())
    peak = float(max(high - mean, mean - low))
    second = fourth = 0.0
    for start in range(0, len(samples), _CHUNK):
        squares = np.square((samples[start : start + _CHUNK] - mean) / peak)
        second += float(squares.sum()) / len(samples)
        fourth += float(np.square(squares).sum()) / len(samples)
    velocity = _velocity_rms(samples, signal.sample_rate_hz, signal.unit)
    return Indicators(peak * math.sqrt(second), peak, 1 / math.sqrt(second), fourth / second**2, velocity)


def _velocity_rms(samples: Array, sample_rate_hz: float, unit: str | None) -> float | None:
    """Return the RMS velocity in mm/s, or None if the unit, length or sample rate does not allow it."""
    from engine.dsp.spectrum import summed_power  # the window opens without SciPy, and needs `Indicators`

    low, high = _VELOCITY_BAND_HZ
    if unit not in TO_VELOCITY or sample_rate_hz < 2 * high or len(samples) < sample_rate_hz / low:
        return None
    length = min(len(samples), round(2 * sample_rate_hz))
    starts = even_starts(len(samples) - length, math.ceil(2 * len(samples) / length) - 1)
    together = _CHUNK // length + 1
    batches = (starts[first : first + together] for first in range(0, len(starts), together))
    power = reduce(np.add, (summed_power(samples, some, length) for some in batches)) / len(starts)
    bins = np.arange(math.ceil(low * length / sample_rate_hz), int(high * length / sample_rate_hz) + 1)
    scale, exponent = TO_VELOCITY[unit]
    gain = scale * (2 * np.pi * sample_rate_hz / length * bins) ** exponent
    return math.sqrt(np.sum(gain**2 * power[bins]) / HANN_BINS)
