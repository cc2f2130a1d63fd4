"""A model's final verdicts on labelled recordings, counted as a technician would count them."""

from dataclasses import dataclass
from typing import Literal, get_args

from engine.core.bearings.places import Condition

Tally = Literal["right", "missed", "false_alarms", "wrong_place", "undecided"]


@dataclass(frozen=True)
class LabelledVerdict:
    file: str
    label: str
    truth: Condition | None  # the label's location, where it has one
    verdict: str
    location: str | None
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
    def trained_on(self) -> int:
        return sum(each.trained_on for each in self.recordings)
