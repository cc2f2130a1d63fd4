"""Whether a quantity has stayed above its alarm level for longer than knocks explain."""

import math
from bisect import bisect_left

import numpy as np

from engine.core.curve import Array
from engine.endurance.baseline import FIRST_FILES
from engine.endurance.levels import Kind

_FALSE_ALARMS = 0.05  # false-alarm probability for a whole run of any length, over all metrics and channels
LASTING_FILES = 4  # a knock can span three
_BOUT_S = 120  # knocks come in bouts of up to this length
_SPARSE_S = 3600
_RUNAWAY = 4  # times the alarm level
_SHORT_RUN = 16  # files
_MEMORY = 1000  # files
_LONGEST = 200  # files; a streak this long is never a knock
# However quiet the past, a sound bearing's file is given this chance of being above the alarm level.
_LEAST_CHANCE: dict[Kind, float] = {"spiky": 0.1}
_LEAST_OTHERWISE = 0.005


class Streak:
    """The history of one quantity, and its current streak of files above the alarm level."""

    def __init__(self, kind: Kind) -> None:
        self.values: list[float] = []
        self.numbers: list[int] = []
        self.over: list[int] = []  # indices in `values` of the current streak's files
        self._knocks: list[float] = []  # `values`, with -inf where a file was below its alarm level
        self._kind = kind

    def add(self, number: int, value: float, over: bool) -> None:
        # Knocks make no fault lines and real lines come and go, so a score's streak survives one miss.
        may_miss = int(self._kind == "score")
        if over:
            self.over.append(len(self.values))
        elif self.over and len(self.values) - self.over[-1] > may_miss:
            self.over = []
        self.values.append(value)
        self.numbers.append(number)
        self._knocks.append(value if over else -math.inf)

    def forget_from(self, number: int) -> None:
        start = bisect_left(self.numbers, number)
        self._knocks[start:] = [-math.inf] * (len(self.numbers) - start)

    def is_runaway(self, alarm_level: float) -> bool:
        """Return whether the streak is far enough above the level and all past knocks to alarm early."""
        latest = self.values[1 - LASTING_FILES :]
        if len(self.over) < LASTING_FILES - 1 or min(latest) < _RUNAWAY * alarm_level:
            return False
        return min(latest) > 2 * max(self._knocks[: self.over[0]][-_MEMORY:], default=0)

    def is_lasting(self, watched: int, interval_s: float) -> bool:
        """Return whether the streak has lasted longer than knocks can explain.

        `watched` counts the quantities of all channels. `interval_s` is 0 where it is not known.
        """
        start, dense = self.over[0], 0 < interval_s < _SPARSE_S
        # A run of very few files cannot afford to wait, except for metrics that knocks can raise.
        hurried = start < _SHORT_RUN and (self._kind == "score" or not (dense or self._kind == "spiky"))
        if len(self.over) < (fewest := 2 if hurried else LASTING_FILES):
            return False
        if len(self.over) >= _LONGEST:
            return True
        # Each file gets a share of the false-alarm probability, and the shares have a finite sum.
        age = max(1, start + 1 - FIRST_FILES)
        needed = math.log(watched * age * math.log(age + 2) ** 2 / _FALSE_ALARMS)
        past = np.array(self._knocks[max(0, start - _MEMORY) : start])
        knock = _longest_stretch(np.isfinite(past))
        if knock >= fewest - 1 > 1:  # two long knocks can follow each other
            fewest = 2 * fewest - 1
        if knock and dense and self._kind == "spiky":
            fewest = max(fewest, math.ceil(_BOUT_S / interval_s))
        floors = np.minimum.accumulate([self.values[at] for at in reversed(self.over)])
        # Each tail of the streak, up to its whole length, is tested by how often past files were as high.
        for count, floor in enumerate(floors[fewest - 1 :], fewest):
            as_high = past >= floor
            chance = max(_LEAST_CHANCE.get(self._kind, _LEAST_OTHERWISE), as_high.sum() / (len(past) + 1))
            if -count * math.log(chance) >= needed and count > 2 * _longest_stretch(as_high):
                return True
        return False


def _longest_stretch(flags: Array) -> int:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return int((edges[1::2] - edges[::2]).max(initial=0))
