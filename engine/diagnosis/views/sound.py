"""A signal, or one band of it, as sound."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from engine.core.curve import Array
from engine.core.recording import Signal
from engine.diagnosis.views.conversion import fade

RATE_HZ = 48_000
LONGEST_S = 30
_HARD_TO_HEAR_HZ, _MOVED_TO_HZ = 10_000, 1000
_PEAK = 0.4  # of full scale


def sound_of(signal: Signal, band_hz: tuple[float, float] | None) -> Array:
    """Return audio samples at RATE_HZ. A band too high to hear is shifted down, which keeps its rhythm."""
    samples = signal.samples[: round(LONGEST_S * signal.sample_rate_hz)]
    length = next_fast_len(len(samples), real=True)
    seconds = length / signal.sample_rate_hz
    low_hz, high_hz = band_hz or (0, signal.sample_rate_hz / 2)
    part = rfft(samples - samples.mean(), length)[round(low_hz * seconds) : round(high_hz * seconds)]
    start = round((_MOVED_TO_HZ if low_hz >= _HARD_TO_HEAR_HZ else low_hz) * seconds)
    sound = irfft(np.pad(part, (start, 1)), round(seconds * RATE_HZ))
    sound = sound[: round(len(samples) / signal.sample_rate_hz * RATE_HZ)]
    fade(sound, min(len(sound) // 2, RATE_HZ // 50))
    return (sound * (_PEAK / (np.abs(sound).max() or 1))).astype(np.float32)
