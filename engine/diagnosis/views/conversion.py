"""Conversion of a signal to another unit of motion, or from time to shaft angle."""

from dataclasses import replace

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.views.scales import UNITS, units_for
from engine.dsp.interpolation import interpolated

_INTEGRATED_FROM_HZ = (1.0, 3.0)  # high-pass ramp; below it, sensor drift would swamp the integral
_FADE_S, _FADE_SHARE = 0.2, 0.04
_PIECE, _SETTLING_S = 2**20, 5
_BLOCK, _MARGIN, _FINER = 2**16, 512, 4
_MOST_GROWTH = 3  # most growth in sample count; below a third of the mean speed, high frequencies alias
_COURSE_POINTS = 20_000


def in_unit(signal: Signal, unit: str | None) -> Signal:
    """Return the signal in `unit`, or unchanged if it cannot be converted."""
    if not (unit and signal.unit) or unit == signal.unit or unit not in units_for(signal.unit):
        return signal
    (own_scale, own_power), (scale, power) = UNITS[signal.unit], UNITS[unit]
    if own_power == power:
        return replace(
            signal, samples=np.multiply(signal.samples, own_scale / scale, dtype=np.float32), unit=unit
        )
    return replace(signal, samples=_derived(signal, own_power - power, own_scale / scale), unit=unit)


def _derived(signal: Signal, times: int, gain: float) -> Array:
    """Differentiate `times` times, or integrate if negative. A long signal is done in overlapping pieces."""
    samples, rate_hz = signal.samples, signal.sample_rate_hz
    mean, margin, derived = samples.mean(), int(_SETTLING_S * rate_hz), np.empty(len(samples), np.float32)
    step = max(_PIECE, 4 * margin)
    for start in range(0, len(samples), step):
        first = max(0, start - margin)
        piece = (samples[first : start + step + margin] - mean).astype(np.float32)
        fade(piece, int(min(_FADE_S * rate_hz, _FADE_SHARE * len(piece))))  # a cut would ring
        length = next_fast_len(len(piece), real=True)
        lines, hz = rfft(piece, length), rfftfreq(length, 1 / rate_hz).astype(np.float32)
        lines[1:] *= (2 * np.pi * hz[1:]) ** times
        lines *= gain * 1j**times
        if times < 0:
            slow = hz < _INTEGRATED_FROM_HZ[1]
            lines[slow] *= np.interp(hz[slow], _INTEGRATED_FROM_HZ, (0, 1))
        derived[start : start + step] = irfft(lines, length)[start - first : len(piece)][:step]
    return derived


def fade(samples: Array, count: int) -> None:
    """Fade the first `count` samples in and the last `count` out, in place."""
    ramp = np.sin(np.linspace(0, np.pi / 2, count)) ** 2
    samples[:count] *= ramp
    samples[len(samples) - count :] *= ramp[::-1]


def clock_of(speed: Speed, seconds: float) -> tuple[Array, Array]:
    """Return a grid of times and, for each, how long the shaft would take to turn as far at mean speed."""
    times = np.linspace(0, seconds, _COURSE_POINTS)
    turns = Speed(speed.source, times, speed.at(times)).turns
    return times, turns * 60 / speed.mean_rpm


def at_mean_speed(signal: Signal, speed: Speed, control: Control) -> Signal:
    """Resample the signal at equal steps of shaft angle, so that each order becomes one line."""
    rate_hz = signal.sample_rate_hz
    new_rate_hz = rate_hz * speed.mean_rpm / max(speed.rpm.min(), speed.mean_rpm / _MOST_GROWTH)
    times, even = clock_of(speed, signal.seconds)
    pieces = []
    for start in range(0, len(signal.samples), _BLOCK):
        control.check()
        ends = np.ceil(np.interp(np.array([start, start + _BLOCK]) / rate_hz, times, even) * new_rate_hz)
        places = np.interp(np.arange(*ends) / new_rate_hz, even, times) * rate_hz
        first = max(0, start - _MARGIN)
        piece = signal.samples[first : start + _BLOCK + _MARGIN]
        piece = np.pad(piece, (0, next_fast_len(len(piece), real=True) - len(piece)), "edge")
        finer = _FINER * irfft(rfft(piece.astype(np.float32)), _FINER * len(piece))
        pieces.append(interpolated(finer[None], (places - first) * _FINER)[0])
    return replace(signal, samples=np.concatenate(pieces), sample_rate_hz=new_rate_hz)
