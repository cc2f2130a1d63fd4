"""Whether a recording can be judged at all."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.curve import Array
from engine.dsp.spectrum import amplitude_spectrum
from engine.recording import Recording

ProblemKind = Literal["flat", "stopped", "dropouts", "clipped", "settling", "few_samples", "few_revolutions"]

FEWEST_REVOLUTIONS = 5
_FEWEST_SAMPLES = 64
_STILL_G = 1e-4  # RMS; below the electrical noise of a general-purpose accelerometer
_QUIET_G = 3e-3  # a slow bearing can be this quiet, but its spectrum has a shape
_HEAVY_CLIPPING = 0.02  # share of the samples
_BLOCKS = 32
_CHUNK = 2**20
_CHECK_RIG = (
    "Check that the shaft was turning and the sensor connected, raise the gain if it was, and record again."
)


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    reason: str
    action: str


@dataclass(frozen=True)
class Quality:
    problem: Problem | None = None
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Survey:
    """One pass over the samples."""

    low: float
    high: float
    at_limits: int  # samples at the lowest or highest value
    inside_limits: int  # samples just inside them
    step: float  # the smallest change between neighbours: the converter's resolution
    repeat_share: float  # of samples equal to the one before, outside the longest runs
    runs: Array  # the lengths of the runs of 8 or more equal samples, clipped ones aside
    means: Array  # per block
    deviations: Array  # per block


def assess(recording: Recording) -> Quality:
    samples = recording.samples
    if len(samples) < _FEWEST_SAMPLES:
        return Quality(
            Problem("few_samples", f"The recording holds only {len(samples)} samples.", "Record for longer.")
        )
    if samples.min() == samples.max():
        return Quality(
            Problem(
                "flat",
                "The signal is flat: every sample has the same value.",
                "Check the channel, the cable and the sensor's power supply, and record again.",
            )
        )
    survey = _survey(samples)
    clipped = survey.at_limits / len(samples) if _is_clipped(survey) else 0.0
    problem = (
        _heavy_clipping(clipped, survey)
        or _dropouts(recording, survey)
        or _stopped(recording, survey)
        or _fades_out(survey)
        or _too_short(recording)
        or _settling(survey)
    )
    remarks = []
    if 0 < clipped < _HEAVY_CLIPPING:
        remarks.append(
            f"The signal is clipped in places ({survey.at_limits:,} samples), "
            "so peak, crest factor and kurtosis read low."
        )
    if not problem and np.median(survey.deviations) < 4 * survey.step:
        remarks.append("The signal spans few steps of the converter; a higher gain would show more detail.")
    if not problem and _featureless(recording):
        remarks.append("The signal is plain noise, as from a stopped rig or a loose cable. Check both.")
    return Quality(problem, tuple(remarks))


def _survey(samples: Array) -> _Survey:
    low, high = float(samples.min()), float(samples.max())
    step, repeats, runs = high - low, 0, []
    chunks = [samples[start : start + _CHUNK] for start in range(0, len(samples), _CHUNK)]
    # A clipped signal passes close by its limit. An extreme value far from all others fills a gap instead.
    near = 0.2 * (high - low)
    limits = [
        limit
        for limit in (low, high)
        if any(((chunk != limit) & (np.abs(chunk - limit) < near)).any() for chunk in chunks)
    ]
    for chunk in chunks:
        changes = np.abs(np.diff(chunk))
        step = float(changes.min(where=changes > 0, initial=step))
        starts = np.append(0, np.flatnonzero(changes) + 1)
        lengths = np.diff(starts, append=len(chunk))
        repeats += int((lengths[lengths < 8] - 1).sum())
        runs.append(lengths[(lengths >= 8) & ~np.isin(chunk[starts], limits)])
    long_runs = np.concatenate(runs)
    margin = max(0.01 * (high - low), 1.5 * step)
    at_limits = sum(np.count_nonzero(chunk == limit) for chunk in chunks for limit in limits)
    near_limits = sum(
        np.count_nonzero(np.abs(chunk - limit) < margin) for chunk in chunks for limit in limits
    )
    blocks = np.array_split(samples, min(_BLOCKS, len(samples) // 16))
    return _Survey(
        low,
        high,
        int(at_limits),
        int(near_limits - at_limits),
        step,
        repeats / max(1, len(samples) - int(long_runs.sum())),
        long_runs,
        np.array([block.mean() for block in blocks]),
        np.array([block.std() for block in blocks]),
    )


def _is_clipped(survey: _Survey) -> bool:
    # With fine steps, noise all but never reaches the same extreme twice.
    if survey.at_limits > 2 and survey.inside_limits < 10 and survey.deviations.min() > 1000 * survey.step:
        return True
    # A smooth or coarsely quantised signal also rests at its extremes, but no more than just inside them.
    return survey.at_limits > 5 + 2 * survey.inside_limits


def _heavy_clipping(share: float, survey: _Survey) -> Problem | None:
    # A still rig flickers between a few converter steps, all of which are extremes.
    if share < _HEAVY_CLIPPING or survey.high - survey.low < 8 * survey.step:
        return None
    return Problem(
        "clipped",
        f"The signal is heavily clipped: {share:.0%} of the samples sit at the limit of the input range.",
        "Lower the gain or choose a wider input range, and record again.",
    )


def _dropouts(recording: Recording, survey: _Survey) -> Problem | None:
    # Coarse steps repeat values by chance, and a smooth signal lingers at its turning points.
    if survey.deviations.max() < 2 * survey.step:
        return None
    by_chance = 8 + 2000 * survey.repeat_share**2 + 60 * math.sqrt(survey.repeat_share)
    gaps = survey.runs[survey.runs >= max(by_chance, 16)]
    if not len(gaps):
        return None
    milliseconds = 1000 * gaps.sum() / recording.sample_rate_hz
    return Problem(
        "dropouts",
        f"The signal drops out: it holds one value for {milliseconds:,.4g} ms in all, "
        f"in {len(gaps)} stretch{'es' * (len(gaps) > 1)}.",
        "Check the cable and the recorder's buffer, and record again or select an unbroken stretch.",
    )


def _fades_out(survey: _Survey) -> Problem | None:
    silent = np.mean(survey.deviations < 0.01 * np.quantile(survey.deviations, 0.75))
    if not silent:
        return None
    return Problem(
        "dropouts",
        f"The signal drops out: about {silent:.0%} of the recording is all but silent.",
        "Check the cable and that the rig ran throughout, and record again or select an unbroken stretch.",
    )


def _stopped(recording: Recording, survey: _Survey) -> Problem | None:
    typical = float(np.median(survey.deviations))
    if survey.deviations.max() < 2 * survey.step and typical < survey.step:
        reason = "The rig seems to be stopped: the signal only flickers by a step or two of the converter."
        return Problem("stopped", reason, _CHECK_RIG)
    loudest = survey.deviations.max() if recording.unit == "g" else math.inf
    if loudest < _STILL_G or (loudest < _QUIET_G and _featureless(recording)):
        reason = f"The rig seems to be stopped: {typical:.2g} g RMS is no more than a sensor's own noise."
        return Problem("stopped", reason, _CHECK_RIG)
    return None


def _featureless(recording: Recording) -> bool:
    """White noise and mains hum alone: no tone of a turning shaft, and no resonance that anything excites."""
    lines = min(2048, len(recording.samples) // 64)
    if lines < 64:
        return False
    spectrum = amplitude_spectrum(recording.samples, recording.sample_rate_hz, lines)
    hum_hz = np.outer((50, 60), (1, 2, 3, 5)).ravel()
    apart = np.abs(spectrum.x[:, None] - hum_hz).min(axis=1) > 2.5 * spectrum.x[1]
    kept = spectrum.y[apart & (spectrum.x > 0) & (spectrum.x < recording.sample_rate_hz / 2.56)]
    return len(kept) > 0 and bool(kept.max() < 1.5 * np.median(kept))


def _settling(survey: _Survey) -> Problem | None:
    """A zero line that moves one way, by far more than the vibration on it."""
    swing = abs(survey.means[0] - survey.means[-1])
    travelled = np.abs(np.diff(survey.means)).sum()
    if swing < 3 * np.median(survey.deviations) or travelled > 2 * swing:
        return None
    return Problem(
        "settling",
        "The sensor is still settling: the zero line drifts by far more than the vibration.",
        "Let the sensor settle after power-up or a knock and record again, or select the steady stretch.",
    )


def _too_short(recording: Recording) -> Problem | None:
    if not recording.rpm or (revolutions := recording.seconds * recording.rpm / 60) >= FEWEST_REVOLUTIONS:
        return None
    return Problem(
        "few_revolutions",
        f"The recording covers only {revolutions:.2g} revolutions of the shaft; "
        f"at least {FEWEST_REVOLUTIONS} are needed.",
        f"Record for {3000 / recording.rpm:.3g} s or more, which is 50 revolutions.",
    )
