"""The overall numbers that a technician trends."""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array
from engine.core.recording import Signal
from engine.core.units import STANDARD_GRAVITY
from engine.dsp.spectrum import HANN_BINS, mean_power

_VELOCITY_BAND_HZ = (10, 1000)
# Each unit converts to mm/s by a scale factor and a power of the angular frequency.
TO_VELOCITY = {"g": (1000 * STANDARD_GRAVITY, -1), "mm/s": (1.0, 0), "µm": (1e-3, 1)}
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
    low, high = _VELOCITY_BAND_HZ
    if unit not in TO_VELOCITY or sample_rate_hz < 2 * high or len(samples) < sample_rate_hz / low:
        return None
    length = min(len(samples), round(2 * sample_rate_hz))
    power = mean_power(samples, length, math.ceil(2 * len(samples) / length) - 1)
    bins = np.arange(math.ceil(low * length / sample_rate_hz), int(high * length / sample_rate_hz) + 1)
    return velocity_of(power[bins] / HANN_BINS, bins * sample_rate_hz / length, unit)


def velocity_of(power: Array | float, hz: Array | float, unit: str) -> float:
    """Return the RMS velocity in mm/s of lines at `hz`, whose mean squares in `unit` are `power`."""
    scale, exponent = TO_VELOCITY[unit]
    return scale * math.sqrt(np.sum(power * (2 * np.pi * hz) ** (2 * exponent)))
