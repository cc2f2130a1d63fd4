"""Unbalance, misalignment and looseness, which are faults of the machine and not of the bearing."""

import numpy as np

from engine.core.bearings.fault_orders import Impacts
from engine.core.curve import Array
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.core.spill import in_turn
from engine.dsp.framing import even_starts
from engine.dsp.indicators import TO_VELOCITY, velocity_of
from engine.dsp.statistics import median

_BLOCK_REVOLUTIONS, _STEPS_PER_TURN = 8, 32
_STRONG_MM_S = 4.5  # RMS; ISO 20816-3's limit of long-term running for a medium machine on a rigid base
_STRONG_SHARE = 0.5  # of the signal's variance, where its unit is not known


def shaft_faults(signals: tuple[Signal, ...], speed: Speed, impacts: Impacts | None) -> list[Notice]:
    """Return notices of unbalance, misalignment and looseness. `speed` must be exact."""
    notices, tones = [], [_tones_rms(signal, speed) for signal in in_turn(signals)]
    for harmonic, code in ((1, "unbalance"), (2, "misalignment")):
        hz = harmonic * speed.mean_rpm / 60
        found = [
            _if_strong(signal, own[harmonic - 1], hz, code)
            for signal, own in zip(in_turn(signals), tones, strict=True)
        ]
        if any(found):
            notices.append(max(filter(None, found), key=lambda each: each[0])[1])
    if impacts and impacts.with_shaft and impacts.order and impacts.order < 1.5:
        notices.append(notice("looseness"))
    return notices


def _if_strong(signal: Signal, rms: float, hz: float, code: str) -> tuple[float, Notice] | None:
    if signal.unit in TO_VELOCITY:
        velocity = velocity_of(rms**2, hz, signal.unit)
        return (velocity / _STRONG_MM_S, notice(code, mm_s=velocity)) if velocity > _STRONG_MM_S else None
    share = min(1.0, rms**2 / float(signal.samples[:: len(signal.samples) // 100_000 + 1].var() or 1))
    return (share / _STRONG_SHARE, notice(f"{code}_by_share", share=share)) if share > _STRONG_SHARE else None


def _tones_rms(signal: Signal, speed: Speed) -> list[float]:
    """Return the RMS of the tones at the shaft speed and at twice that speed."""
    step = max(1, int(signal.sample_rate_hz * 60 / speed.mean_rpm / _STEPS_PER_TURN))
    slow: Array = signal.samples[: len(signal.samples) // step * step].reshape(-1, step).sum(axis=1) / step
    seconds = np.arange(len(slow)) * step / signal.sample_rate_hz
    turns = (
        seconds * speed.mean_rpm / 60 if speed.is_steady else np.interp(seconds, speed.seconds, speed.turns)
    )
    turning = np.exp(-2j * np.pi * turns)
    once = (slow - slow.mean()) * turning
    edges = even_starts(len(slow), min(max(int(turns[-1] / _BLOCK_REVOLUTIONS), 1), len(slow)) + 1)
    sums = np.add.reduceat([once, once * turning], edges[:-1], axis=1)
    return list((np.sqrt(2) * median(np.abs(sums) / (edges[1:] - edges[:-1]))).tolist())
