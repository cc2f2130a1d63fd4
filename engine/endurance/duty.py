"""The duty (speed and load) of each file, so that only files at the same duty are compared."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from engine.core.bearings.designation import read_designation
from engine.core.curve import Array
from engine.endurance.points import Point
from engine.endurance.speed_ratio import FARTHEST, FEWEST_TONES, Tones

# Vibration grows at most with the square of speed, so changes within these ratios cannot cause a warning.
_SAME_SPEED, _SAME_LOAD = 1.08, 1.15
_MOST_BY_LOAD = 4
_SAME_STEP = 1.001
_FIRST_FILES = 3  # files at each duty whose tones are the reference for later files
_LOAD = re.compile(r"(?<![\d.,])(\d+(?:[.,]\d+)?) ?([kK]N|kn|N|lbf?s?)(?![A-Za-z])")


@dataclass(frozen=True)
class Duty:
    rpm: float | None
    load: float | None
    pace: float = 1  # factor on `rpm`, where the tones show a speed change that was not recorded
    after_unknown: bool = False  # the run began at another speed, which could not be measured

    def is_like(self, other: Self) -> bool:
        """Return whether the duties match. An unknown speed or load is assumed to be unchanged."""
        return (
            _apart(self._times_as_fast(other), 1) <= _SAME_SPEED
            and _apart(self.load, other.load) <= _SAME_LOAD
            and self.after_unknown == other.after_unknown
        )

    def completed_by(self, other: Self) -> Self:
        return replace(self, rpm=self.rpm or other.rpm, load=other.load if self.load is None else self.load)

    def most_louder_than(self, other: Self) -> float:
        """Return how many times louder a sound bearing can be at this duty than at `other`.

        A lighter load may be louder too, since the elements skid.
        """
        faster = FARTHEST if self.after_unknown != other.after_unknown else self._times_as_fast(other)
        return max(1, faster) ** 2 * min(_apart(self.load, other.load), _MOST_BY_LOAD)

    def _times_as_fast(self, other: Self) -> float:
        return (self.rpm / other.rpm if self.rpm and other.rpm else 1) * self.pace / other.pace


class _FirstFiles:
    """The first files at one recorded duty. Later files are compared only with these, so no error spreads."""

    def __init__(self, duty: Duty, step_hz: float, bins: int) -> None:
        self.duty, self._step_hz, self._bins = duty, step_hz, bins
        self._spectra: list[Array] = []
        self._tones: Tones | None = None

    def fit(self, duty: Duty, step_hz: float, bins: int) -> bool:
        return bins == self._bins and _apart(step_hz, self._step_hz) < _SAME_STEP and self.duty.is_like(duty)

    def missing_from(self, spectrum: Array) -> int:
        return self._tones.missing_from(spectrum) if self._tones else 0

    def pace_of(self, spectrum: Array) -> float:
        if self._tones:
            pace = self._tones.pace_of(spectrum)
            return pace if _apart(pace, 1) > _SAME_SPEED else 1
        self._spectra.append(spectrum)
        if len(self._spectra) == _FIRST_FILES:
            self._tones = Tones(np.median(self._spectra, axis=0))
        return 1


def duties_of(points: Sequence[Point], folder: Path) -> list[Duty]:
    duties, first = [], None
    for point in points:
        given, first = point.source.setup.rpm, first or point.rpm
        # If there are impacts, a speed far from the expected one is more likely a fault frequency.
        believed = point.rpm and (point.smooth or _apart(point.rpm, given or first) < FARTHEST)
        load = _load_in(point.source.path.parts[len(folder.parts) :]) if point.load is None else point.load
        duties.append(Duty(point.rpm if believed else given, load))
    return list(_with_paces(duties, points))


def _with_paces(duties: list[Duty], points: Sequence[Point]) -> Iterator[Duty]:
    """Correct each duty by its tones. A file that has lost the first files' tones is not at their speed."""
    known: list[_FirstFiles] = []
    measured: tuple[float, Tones] | None = None  # the latest file whose speed was measured
    after_unknown = False
    for duty, point in zip(duties, points, strict=True):
        if point.problem or point.tones is None:
            yield replace(duty, after_unknown=after_unknown)
            continue
        kind = duty, point.tone_step_hz, len(point.tones)
        if not (first := next((each for each in known if each.fit(*kind)), None)):
            known.append(first := _FirstFiles(*kind))
        pace, missing = first.pace_of(point.tones), first.missing_from(point.tones)
        if duty.rpm and duty.rpm != point.source.setup.rpm:
            if not first.duty.rpm and missing >= FEWEST_TONES:
                pace, after_unknown = 1, after_unknown or (point.smooth and not measured)
            elif not first.duty.rpm:
                first.duty = first.duty.completed_by(duty)
            measured = duty.rpm, Tones(point.tones)
        elif measured and pace == 1 and measured[1].missing_from(point.tones) < missing:
            duty = replace(duty, rpm=measured[0])
        rpm = duty.rpm if pace == 1 else duty.rpm or first.duty.rpm
        yield replace(duty, rpm=rpm, pace=pace, after_unknown=after_unknown)


def _load_in(parts: Sequence[str]) -> float | None:
    """Return the last load that the names give, as in `1500rpm_4kN`."""
    for digits, unit in _LOAD.findall("/".join(parts))[::-1]:
        load = float(digits.replace(",", ".")) * (1000 if unit.lower() == "kn" else 1)
        # 6205N is a bearing with a groove. A load is a rounder number.
        if unit != "N" or load % 50 == 0 or not read_designation(digits):
            return load
    return None


def _apart(one: float | None, other: float | None) -> float:
    if one is None or other is None or one == other:
        return 1
    return max(one, other) / max(min(one, other), 1e-30)
