"""Grades measured bearings against limits, and derives limits from good bearings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from engine.core.bearings.places import Location
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.core.speed import SpeedSource
from engine.inspection.grading.bands import BANDS_HZ, QUANTITIES, NoiseReading, band_scale
from engine.inspection.grading.limits import Limits, in_tolerance
from engine.learning.good.margins import margin_db

GradeOutcome = Literal["fail", "not_graded", "measured", "pass"]
WORST_FIRST: tuple[GradeOutcome, ...] = ("fail", "not_graded", "measured", "pass")
FEWEST_GOOD = 5
_READS_LOW = ("grade_rate_too_low", "clipped_in_places")  # these can only lower a reading, so it still counts
_NOT_TURNING = 0.05  # a share of the derived limits; no turning bearing is below it in every band


@dataclass(frozen=True)
class NoiseMeasured:
    """The noise measured in one recording, before any limits are applied."""

    path: Path
    specimen: str  # recordings that share one are positions on one bearing
    readings: tuple[NoiseReading, ...] = ()
    problems: tuple[Notice, ...] = ()  # why it cannot be passed
    remarks: tuple[Notice, ...] = ()
    rpm_range: tuple[float, float] | None = None
    speed_source: SpeedSource | None = None
    sha256: str = ""  # blank if the file could not be read
    fault: Location | None = None  # the damage, if a diagnosis located any

    @property
    def rpm(self) -> float | None:
        return sum(self.rpm_range) / 2 if self.rpm_range else None


@dataclass(frozen=True)
class Grade:
    """The grade of one bearing."""

    recordings: tuple[NoiseMeasured, ...]
    by_noise: GradeOutcome
    reasons: tuple[Notice, ...]
    exceeded: tuple[str, ...]

    @property
    def outcome(self) -> GradeOutcome:
        """Return the noise grade, or "fail" if a fault was diagnosed: a quiet bearing can be damaged."""
        return "fail" if any(each.fault for each in self.recordings) else self.by_noise

    @property
    def name(self) -> str:
        return self.recordings[0].specimen or self.recordings[0].path.name

    @property
    def values(self) -> dict[str, float]:
        return largest(self.recordings)


@dataclass(frozen=True)
class Lot:
    grades: tuple[Grade, ...]
    limits: Limits | None

    @property
    def counts(self) -> Counter[GradeOutcome]:
        return Counter(grade.outcome for grade in self.grades)


def largest(recordings: Sequence[NoiseMeasured]) -> dict[str, float]:
    """Return each quantity's largest value over all positions."""
    readings = [reading.values for each in recordings for reading in each.readings]
    found = {name: [values[name] for values in readings if name in values] for name in QUANTITIES}
    return {name: max(values) for name, values in found.items() if values}


def graded(recordings: Sequence[NoiseMeasured], limits: Limits | None) -> Lot:
    bearings: dict[object, list[NoiseMeasured]] = {}
    for number, each in enumerate(recordings):
        bearings.setdefault(" ".join(each.specimen.casefold().split()) or number, []).append(each)
    return Lot(tuple(_grade(own, limits) for own in bearings.values()), limits)


def derived(name: str, recordings: Sequence[NoiseMeasured], rpm: float | None) -> Limits:
    """Derive limits at the nominal `rpm` from good bearings, with the margins of a good-bearing model."""
    speeds = [each.rpm for each in recordings if each.rpm]
    if not (rpm := rpm or (round(float(np.median(speeds))) if speeds else None)):
        raise InputError(
            phrase("Limits hold at one speed, and this lot's is not known."), phrase("Give the speed.")
        )
    # A file that was given twice is one bearing.
    distinct = {(each.sha256, repr(each.readings)) if each.sha256 else each.path: each for each in recordings}
    grades = graded([*distinct.values()], Limits(name, rpm, {})).grades
    good = [grade.values for grade in grades if grade.outcome == "pass"]
    if len(good) < FEWEST_GOOD:
        raise InputError(
            phrase(
                "Limits need at least {fewest} good bearings that can be graded at {rpm:g} rpm; this lot "
                "has {good} of {count}.",
                fewest=FEWEST_GOOD,
                rpm=rpm,
                good=len(good),
                count=len(grades),
            ),
            phrase("Add bearings, or mend what keeps the others from being graded."),
        )
    levels = 20 * np.log10([[values[quantity] for quantity in QUANTITIES] for values in good])
    held_out = [row - np.median(np.delete(levels, at, axis=0), axis=0) for at, row in enumerate(levels)]
    most = 10 ** ((np.median(levels, axis=0) + margin_db(np.array(held_out))) / 20)
    rounded = [float(f"{value:.3g}") for value in most]
    return Limits(name, rpm, dict(zip(QUANTITIES, rounded, strict=True)), len(good))


def _grade(recordings: list[NoiseMeasured], limits: Limits | None) -> Grade:
    """Grade one bearing. Any valid reading can fail it, but it passes only if no recording has a problem."""
    problems: list[Notice] = []
    standing: list[NoiseReading] = []
    for each in recordings:
        own = [*each.problems, *(_unlike_the_limits(each, limits) if limits and each.sha256 else ())]
        problems += [problem for problem in own if problem not in problems]
        if all(problem.code in _READS_LOW for problem in own):
            standing += each.readings
    over: dict[str, Notice] = {}
    if limits:
        for quantity, limit in limits.most.items():
            readings = [(each.values.get(quantity, 0.0), each.position) for each in standing]
            value, position = max(readings, default=(0.0, ""))
            if value > limit:
                over[quantity] = notice(
                    "grade_exceeds", quantity=quantity, value=value, position=position, limit=limit
                )
    outcome: GradeOutcome = "fail" if over else "not_graded" if problems else "pass" if limits else "measured"
    faults = (notice("grade_fault", place=each.fault) for each in recordings if each.fault)
    return Grade(tuple(recordings), outcome, (*faults, *over.values(), *problems), tuple(over))


def _unlike_the_limits(measured: NoiseMeasured, limits: Limits) -> list[Notice]:
    nominal = limits.rpm
    if not measured.rpm_range:
        return [notice("grade_needs_speed", nominal=nominal)]
    if off := [rpm for rpm in measured.rpm_range if not in_tolerance(rpm, nominal)]:
        return [notice("grade_speed_off", rpm=off[0], nominal=nominal)]
    if band_scale(measured.rpm) != limits.band_scale:
        return [notice("grade_other_bands")]
    bands = BANDS_HZ.keys() & limits.most.keys() if limits.derived_from else set()
    return [
        notice("grade_too_quiet", position=each.position)
        for each in measured.readings
        if bands and all(each.values.get(band, np.inf) < _NOT_TURNING * limits.most[band] for band in bands)
    ]
