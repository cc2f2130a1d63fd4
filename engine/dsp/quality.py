"""Checks whether a signal is good enough to be diagnosed."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.fft import prev_fast_len

from engine.core.curve import Array
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.dsp.spectrum import amplitude_spectrum
from engine.dsp.statistics import median

STOPPED = ("only_flickers", "only_sensor_noise")  # the problems that mean a stopped rig
FEWEST_REVOLUTIONS = 5
_FEWEST_SAMPLES = 64
_STILL_G = 1e-4  # RMS; below the electrical noise of a general-purpose accelerometer
_QUIET_G = 3e-3  # a slow bearing can be this quiet, but its spectrum has a shape
_HEAVY_CLIPPING = 0.02  # share of the samples
_BLOCKS = 32
_PIECE = 2**20
_LONG_RUN = 8  # equal samples in a row


@dataclass(frozen=True)
class Quality:
    problem: Notice | None = None  # why the signal cannot be diagnosed
    remarks: tuple[Notice, ...] = ()
    gaps: tuple[slice, ...] = ()  # the signal's dropouts


@dataclass(frozen=True, eq=False)
class _Survey:
    """The statistics of the samples that the quality checks share."""

    low: float
    high: float
    at_limits: int  # samples at the lowest or highest value
    inside_limits: int  # samples just inside them
    step: float  # the smallest change between neighbours: the converter's resolution
    repeat_share: float  # the share of samples equal to the one before, outside the long runs
    runs: Array  # the start and length of each long run of equal samples, clipped ones aside
    means: Array  # per block
    deviations: Array  # per block


def assess(signal: Signal) -> Quality:
    samples = signal.samples
    if len(samples) < _FEWEST_SAMPLES:
        return Quality(notice("few_samples", count=len(samples)))
    low, high = float(samples.min()), float(samples.max())
    if low == high:
        return Quality(notice("flat"))
    survey = _survey(samples, low, high)
    clipped = survey.at_limits / len(samples) if _is_clipped(survey) else 0.0
    gaps = _gaps(survey)
    problem = (
        _heavy_clipping(clipped, survey)
        or _dropouts(signal, gaps)
        or _stopped(signal, survey)
        or _fades_out(survey)
        or _settling(survey)
    )
    remarks = []
    if 0 < clipped < _HEAVY_CLIPPING:
        remarks.append(notice("clipped_in_places", count=survey.at_limits))
    if not problem and median(survey.deviations) < 4 * survey.step:
        remarks.append(notice("few_steps"))
    if not problem and _featureless(signal):
        remarks.append(notice("plain_noise"))
    return Quality(problem, tuple(remarks), gaps)


def _survey(samples: Array, low: float, high: float) -> _Survey:
    repeats, step = np.flatnonzero(samples[1:] == samples[:-1]), math.inf
    for first in range(0, len(samples) - 1, _PIECE):  # in pieces, a long recording needs no second copy
        changes = np.abs(np.diff(samples[first : first + _PIECE + 1]))
        step = min(step, float(changes.min(where=changes > 0, initial=math.inf)))
    runs = _runs(repeats)
    # A clipped signal has values near its limit. An extreme far from all others is a dropout's filler.
    limits, at_limits, inside = [], 0, 0
    for limit in (low, high):
        margin = 0.2 * (high - low)
        near = np.abs(samples[samples < low + margin if limit == low else samples > high - margin] - limit)
        if near.any():
            limits.append(limit)
            at_limits += int(np.count_nonzero(near == 0))
            inside += int(np.count_nonzero((near > 0) & (near < max(0.01 * (high - low), 1.5 * step))))
    long_runs = runs[~(samples[runs[:, :1]] == limits).any(axis=1)]
    short_repeats = len(repeats) - int(runs[:, 1].sum()) + len(runs)
    count = min(_BLOCKS, len(samples) // 16)
    blocks = samples[: len(samples) // count * count].reshape(count, -1)
    deviations = np.hstack(
        [some.std(axis=1) for some in np.array_split(blocks, min(count, len(samples) // _PIECE + 1))]
    )
    share = short_repeats / max(1, len(samples) - int(long_runs[:, 1].sum()))
    return _Survey(low, high, at_limits, inside, step, share, long_runs, blocks.mean(axis=1), deviations)


def _runs(repeats: Array) -> Array:
    """Return the start and length of each long run, from the places where a sample equals the next."""
    firsts = np.flatnonzero(np.diff(repeats, prepend=-2) > 1)
    lengths = np.diff(firsts, append=len(repeats)) + 1
    return np.column_stack([repeats[firsts], lengths])[lengths >= _LONG_RUN]


def _is_clipped(survey: _Survey) -> bool:
    # With fine steps, noise all but never reaches the same extreme twice.
    if survey.at_limits > 2 and survey.inside_limits < 10 and survey.deviations.min() > 1000 * survey.step:
        return True
    # A smooth or coarsely quantised signal also rests at its extremes, but no more than just inside them.
    return survey.at_limits > 5 + 2 * survey.inside_limits


def _heavy_clipping(share: float, survey: _Survey) -> Notice | None:
    # A still rig flickers between a few converter steps, all of which are extremes.
    if share < _HEAVY_CLIPPING or survey.high - survey.low < 8 * survey.step:
        return None
    return notice("clipped", share=share)


def _gaps(survey: _Survey) -> tuple[slice, ...]:
    # Coarse steps repeat values by chance, and a smooth signal lingers at its turning points.
    if survey.deviations.max() < 2 * survey.step:
        return ()
    by_chance = 8 + 2000 * survey.repeat_share**2 + 60 * math.sqrt(survey.repeat_share)
    held = survey.runs[survey.runs[:, 1] >= max(by_chance, 16)]
    return tuple(slice(start, start + length) for start, length in held.tolist())


def _dropouts(signal: Signal, gaps: tuple[slice, ...]) -> Notice | None:
    milliseconds = 1000 * sum(gap.stop - gap.start for gap in gaps) / signal.sample_rate_hz
    return notice("dropouts", milliseconds=milliseconds, count=len(gaps)) if gaps else None


def _fades_out(survey: _Survey) -> Notice | None:
    silent = np.mean(survey.deviations < 0.01 * np.sort(survey.deviations)[3 * len(survey.deviations) // 4])
    return notice("fades_out", share=float(silent)) if silent else None


def _stopped(signal: Signal, survey: _Survey) -> Notice | None:
    typical = float(median(survey.deviations))
    if survey.deviations.max() < 2 * survey.step and typical < survey.step:
        return notice("only_flickers")
    loudest = survey.deviations.max() if signal.unit == "g" else math.inf
    if loudest < _STILL_G or (loudest < _QUIET_G and _featureless(signal)):
        return notice("only_sensor_noise", rms_g=typical)
    return None


def _featureless(signal: Signal) -> bool:
    """Return whether the signal is only white noise and mains hum, with no shaft tone or resonance."""
    lines = min(2048, prev_fast_len(len(signal.samples) // 64 // 16, real=True) * 16)
    if lines < 64:
        return False
    spectrum = amplitude_spectrum(signal.samples, signal.sample_rate_hz, lines)
    hum_hz = np.outer((50, 60), (1, 2, 3, 5)).ravel()
    apart = np.abs(spectrum.x[:, None] - hum_hz).min(axis=1) > 2.5 * spectrum.x[1]
    kept = spectrum.y[apart & (spectrum.x > 0) & (spectrum.x < signal.sample_rate_hz / 2.56)]
    return len(kept) > 0 and bool(kept.max() < 1.5 * median(kept))


def _settling(survey: _Survey) -> Notice | None:
    """Return a notice if the DC offset drifts one way by far more than the vibration's level."""
    swing = abs(survey.means[0] - survey.means[-1])
    travelled = np.abs(np.diff(survey.means)).sum()
    if swing < 3 * median(survey.deviations) or travelled > 2 * swing:
        return None
    return notice("settling")


def too_short(seconds: float, rpm: float | None) -> Notice | None:
    if not rpm or (revolutions := seconds * rpm / 60) >= FEWEST_REVOLUTIONS:
        return None
    return notice("few_revolutions", revolutions=revolutions, fewest=FEWEST_REVOLUTIONS, seconds=3000 / rpm)
