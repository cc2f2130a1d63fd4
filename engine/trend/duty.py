"""The speed and load at which a file was recorded, so that it is compared with its like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from engine.curve import Array
from engine.intake.name_speeds import speed_in
from engine.trend.pace import FARTHEST, Tones
from engine.trend.points import Point

# Vibration grows at most with the square of speed, so these move it by less than a warning takes.
_SAME_SPEED, _SAME_LOAD = 1.08, 1.15
_MOST_BY_LOAD = 4
_SAME_STEP = 1.001
_FIRST_FILES = 3  # at each duty, whose tones the later ones are held to
_LOAD = re.compile(r"(?<![\d.,])(\d+(?:[.,]\d+)?) ?([kK]N|kn|N|lbf?s?)(?![A-Za-z])")


@dataclass(frozen=True)
class Duty:
    rpm: float | None
    load: float | None
    pace: float = 1  # times that speed, where the tones show a change that was not recorded

    def is_like(self, other: Self) -> bool:
        """What is not known is taken to be unchanged."""
        return (
            _apart(self._times_as_fast(other), 1) <= _SAME_SPEED
            and _apart(self.load, other.load) <= _SAME_LOAD
        )

    def completed_by(self, other: Self) -> Self:
        return replace(self, rpm=self.rpm or other.rpm, load=other.load if self.load is None else self.load)

    def most_louder_than(self, other: Self) -> float:
        """By how many times a sound bearing can be. A lighter load may be louder too, since elements skid."""
        return max(1, self._times_as_fast(other)) ** 2 * min(_apart(self.load, other.load), _MOST_BY_LOAD)

    def _times_as_fast(self, other: Self) -> float:
        return (self.rpm / other.rpm if self.rpm and other.rpm else 1) * self.pace / other.pace


class _FirstFiles:
    """Of one recorded duty. Each later file is held to them alone, so that one mistake is not handed on."""

    def __init__(self, duty: Duty, step_hz: float, bins: int) -> None:
        self.duty, self._step_hz, self._bins = duty, step_hz, bins
        self._spectra: list[Array] = []
        self._tones: Tones | None = None

    def fit(self, duty: Duty, step_hz: float, bins: int) -> bool:
        return bins == self._bins and _apart(step_hz, self._step_hz) < _SAME_STEP and self.duty.is_like(duty)

    def pace_of(self, spectrum: Array) -> float:
        if self._tones:
            pace = self._tones.pace_of(spectrum)
            return pace if _apart(pace, 1) > _SAME_SPEED else 1
        self._spectra.append(spectrum)
        if len(self._spectra) == _FIRST_FILES:
            self._tones = Tones(np.median(self._spectra, axis=0))
        return 1


def duties_of(points: Sequence[Point], folder: Path) -> list[Duty]:
    """Far from the speed given, or else first found, a measured one is more likely a fault's frequency."""
    duties, first = [], None
    for point in points:
        given, first = point.source.setup.rpm, first or point.rpm
        rpm = point.rpm if point.rpm and _apart(point.rpm, given or first) < FARTHEST else given
        duties.append(_with_name(Duty(rpm, point.load), point.source.path.parts[len(folder.parts) :]))
    return list(_with_paces(duties, points))


def _with_paces(duties: list[Duty], points: Sequence[Point]) -> Iterator[Duty]:
    known: list[_FirstFiles] = []
    for duty, point in zip(duties, points, strict=True):
        if point.problem or point.tones is None:
            yield duty
            continue
        kind = duty, point.tone_step_hz, len(point.tones)
        if not (first := next((each for each in known if each.fit(*kind)), None)):
            known.append(first := _FirstFiles(*kind))
        pace = first.pace_of(point.tones)
        yield duty if pace == 1 else replace(duty, rpm=duty.rpm or first.duty.rpm, pace=pace)


def _with_name(duty: Duty, parts: Sequence[str]) -> Duty:
    """A name such as `1500rpm_4kN` speaks for its own file, and one stated speed only for the whole run."""
    loads, load = [each for each in _LOAD.findall("/".join(parts)) if not _is_designation(*each)], duty.load
    if load is None and loads:
        load = float(loads[-1][0].replace(",", ".")) * (1000 if loads[-1][1].lower() == "kn" else 1)
    return Duty(next(filter(None, map(speed_in, parts[::-1])), duty.rpm) or None, load)


def _is_designation(digits: str, unit: str) -> bool:
    """As in 6205N, a bearing with a groove. A load is a rounder number."""
    return unit == "N" and bool(re.fullmatch(r"6[0-49][0-2][1-9]", digits))


def _apart(one: float | None, other: float | None) -> float:
    if one is None or other is None or one == other:
        return 1
    return max(one, other) / max(min(one, other), 1e-30)
