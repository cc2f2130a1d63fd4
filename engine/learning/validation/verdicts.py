"""A model's final verdicts on labelled recordings, counted as a technician would count them."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal, get_args

from engine.core.bearings.places import Condition, Location

Tally = Literal["right", "missed", "false_alarms", "wrong_place", "undecided"]
WRONG: tuple[Tally, ...] = ("missed", "false_alarms", "wrong_place")
_Z = 1.96  # for 95 % intervals


@dataclass(frozen=True)
class LabelledVerdict:
    row: int  # of the data set
    file: str
    sha256: str
    part: str  # the channel and the stretch, which tell rows of one file apart
    label: str
    truth: Condition | None  # the label's location, where it has one
    verdict: str
    finding: str | None
    location: Location | None
    answer: str | None  # the class that the model gave
    trained_on: bool = False

    @property
    def tally(self) -> Tally:
        if self.verdict not in ("fault", "healthy"):
            return "undecided"
        if self.verdict == "healthy":
            return "right" if self.truth == "healthy" else "missed"
        if self.truth == "healthy":
            return "false_alarms"
        if self.truth is None and self.answer is None:
            return "undecided"  # the lines name a place, but nobody has said where this class lies
        is_right = self.location == self.truth if self.truth else self.answer == self.label
        return "right" if is_right else "wrong_place"


@dataclass(frozen=True)
class Evaluation:
    recordings: tuple[LabelledVerdict, ...]

    @property
    def counts(self) -> dict[Tally, int]:
        return {name: sum(each.tally == name for each in self.recordings) for name in get_args(Tally)}

    @property
    def good(self) -> list[LabelledVerdict]:
        return [each for each in self.recordings if each.truth == "healthy"]

    @property
    def trained_on(self) -> int:
        return sum(each.trained_on for each in self.recordings)

    @property
    def notable(self) -> list[LabelledVerdict]:
        """Return the wrong verdicts, then the undecided ones and those that training flatters."""
        listed = (each for each in self.recordings if each.tally != "right" or each.trained_on)
        return sorted(listed, key=lambda each: each.tally not in WRONG)

    def chances(self, tally: Tally) -> int:
        """Return how many recordings could have ended so: only a good one can be a false alarm."""
        total, good = len(self.recordings), len(self.good)
        return good if tally == "false_alarms" else total - good if tally in WRONG else total

    def interval(self, tally: Tally) -> tuple[float, float]:
        """Return Wilson's interval for the share of `chances` that end so."""
        count, weight = self.counts[tally], self.chances(tally) + _Z**2
        spread = _Z * sqrt(count * (1 - count / (self.chances(tally) or 1)) + _Z**2 / 4)
        return max(0, (count + _Z**2 / 2 - spread) / weight), min(1, (count + _Z**2 / 2 + spread) / weight)


@dataclass(frozen=True)
class Succession:
    """The verdicts of a model's parent and of the model, in that order, on each held-out recording."""

    pairs: tuple[tuple[LabelledVerdict, LabelledVerdict], ...]
    left_out: int  # recordings that the parent was trained on, with no held-out verdict

    @property
    def before(self) -> Evaluation:
        return Evaluation(tuple(old for old, _ in self.pairs))

    @property
    def after(self) -> Evaluation:
        return Evaluation(tuple(new for _, new in self.pairs))

    @property
    def changed(self) -> list[tuple[LabelledVerdict, LabelledVerdict]]:
        return [pair for pair in self.pairs if len({(each.verdict, each.location) for each in pair}) > 1]
