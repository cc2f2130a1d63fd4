"""What is usual for one channel at one speed and load, learned from the past alone.

Run-in slows down over time, while damage speeds up. So each time the run's age doubles, the baseline is
relearned from the later half, but never from files that are still rising or have reached a warning.
"""

import math
from dataclasses import dataclass
from statistics import median

import numpy as np

from engine.endurance.levels import FEWEST_BASELINE_FILES, METRICS, Norm, learn
from engine.endurance.points import Point

FIRST_FILES = 8
_SHORTEST_S = 20 * 60  # a rig takes about this long to warm through
_LAST_AGE = 300  # files; after that the baseline only follows a fall, so that a slow rise is detected
_RISING = 1.05


@dataclass(frozen=True)
class Sample:
    number: int
    seconds: float | None
    point: Point


class Baseline:
    def __init__(self, chosen: tuple[int, int] | None, borrowed: dict[str, Norm]) -> None:
        """Start a baseline that uses the `borrowed` norms until it has enough files of its own."""
        self.samples: list[Sample] = []
        self.norms = borrowed
        self.widest: dict[str, Norm] = borrowed  # the most lenient norms, lent to another speed or load
        self.stretch: tuple[int, int] | None = None  # the numbers of its first and last file
        self.named: set[str] = set()  # the places that the envelope analysis names in it
        self.settled = False
        self.interval_s = 0.0  # between its files; zero where that is not known
        self._chosen = chosen
        self._due: float = FIRST_FILES

    def prepare(self, number: int, calm: bool) -> None:
        """Relearn, if due, before file `number` is judged. `calm` is false if an alarm is on or pending."""
        if self._chosen:
            if number <= self._chosen[1]:
                return
            self._chosen = None
            if len(self.samples) >= FEWEST_BASELINE_FILES:
                self._adopt(self.samples, settled=True)
                self._due = math.inf
        if (age := len(self.samples)) < self._due:
            return
        seconds = [each.seconds for each in self.samples if each.seconds is not None]
        self.interval_s = float(np.median(np.diff(seconds))) if seconds else 0
        first = math.ceil(_SHORTEST_S / self.interval_s) if self.interval_s else 0
        recent = self.samples[min(age // 2, age - FIRST_FILES) :]
        falling = _middle(recent, "rms") * _RISING < self.usual_rms()
        if calm and self._is_sound(recent):
            self._adopt(recent, settled=age >= first)
            self._due = 2 * age if self.settled else min(2 * age, first)
        else:
            self._due = 1.1 * age
        if self.settled and self._due > _LAST_AGE and not falling:
            self._due = math.inf

    def usual_rms(self) -> float:
        """Return the usual RMS, or zero until there are three files."""
        if self.stretch:
            return self.norms["rms"].middle
        first = self.samples[:FIRST_FILES]
        return _middle(first, "rms") if len(first) >= FEWEST_BASELINE_FILES else 0

    def _is_sound(self, recent: list[Sample]) -> bool:
        if self.settled and _middle(recent[-max(3, len(recent) // 4) :], "rms") > _RISING * _middle(
            recent, "rms"
        ):
            return False
        return all(
            _middle(recent, key) < (norm.levels.warning if self.stretch else norm.levels.alarm)
            for key, norm in self.norms.items()
            if METRICS[key].kind in ("level", "score")
        )

    def _adopt(self, samples: list[Sample], settled: bool) -> None:
        values = {key: np.array(_values(samples, key)) for key in METRICS}
        self.widest, narrow = (
            {key: norm for key, metric in METRICS.items() if (norm := learn(metric, values[key], widest))}
            for widest in (True, False)
        )
        self.settled |= settled
        self.norms = narrow if self.settled else self.widest
        self.stretch = samples[0].number, samples[-1].number
        self.named = {each.point.location for each in samples if each.point.location}


def _values(samples: list[Sample], key: str) -> list[float]:
    return [each.point.values[key] for each in samples if key in each.point.values]


def _middle(samples: list[Sample], key: str) -> float:
    return median(_values(samples, key) or [0.0])
