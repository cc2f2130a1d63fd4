"""The lives of a test's bearings, typed or taken from runs."""

import math
from dataclasses import dataclass
from typing import Literal

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase
from engine.endurance.result import Trend

LifeUnit = Literal["hours", "million-revolutions", "revolutions"]
UNIT_NAMES: dict[LifeUnit, Phrase] = {
    "hours": phrase("hours"),
    "million-revolutions": phrase("million revolutions"),
    "revolutions": phrase("revolutions"),
}
_LARGEST_GROUP = 1000


@dataclass(frozen=True)
class Life:
    name: str
    life: float
    failed: bool  # False for a suspension: a bearing taken off while still sound
    group_size: int = 1  # in a sudden-death test, the others are suspensions at the same life

    def __post_init__(self) -> None:
        if not 1e-12 < self.life < 1e18:
            raise InputError(
                phrase("The life is {life:g}.", life=self.life), phrase("Give a number above zero.")
            )
        if not 1 <= self.group_size <= _LARGEST_GROUP:
            raise InputError(
                phrase("The group has {group_size} bearings.", group_size=self.group_size),
                phrase("Give 1 to {most:,}.", most=_LARGEST_GROUP),
            )


@dataclass(frozen=True)
class Rating:
    """ISO 281's basic rating life, with no adjustment for lubrication or cleanliness."""

    capacity: float  # the dynamic load rating C
    load: float  # the equivalent load P, in the same unit
    roller: bool = False
    rpm: float | None = None

    def l10(self, unit: LifeUnit | None) -> float:
        if not (0 < self.load < math.inf and 1 <= self.capacity / self.load <= 1000):
            raise InputError(
                phrase(
                    "The load rating C is {capacity:g} and the load P is {load:g}.",
                    capacity=self.capacity,
                    load=self.load,
                ),
                phrase("Give both in the same unit, with P above zero and no higher than C."),
            )
        millions = float((self.capacity / self.load) ** (10 / 3 if self.roller else 3))
        if unit is None:
            raise InputError(
                phrase("The rating needs the lives' unit."),
                phrase("Say whether they are hours or revolutions."),
            )
        if unit != "hours":
            return millions * (1e6 if unit == "revolutions" else 1)
        if not (self.rpm and 0 < self.rpm < math.inf):
            raise InputError(phrase("A rating in hours needs the speed."), phrase("Give it in rpm."))
        return millions * 1e6 / 60 / self.rpm


def life_of(trend: Trend, unit: LifeUnit) -> Life:
    """Return the run's life up to the onset of damage, or a suspension if there is no onset.

    The onset counts because a rating life ends at the first sign of fatigue.
    """
    channel = trend.leading
    if not (channel and channel.judged):
        raise InputError(
            phrase("No file of the run can be judged."), phrase("Type its life instead."), trend.folder
        )
    if not channel.onset and (
        channel.backlog
        or channel.source
        or channel.impacts
        or channel.state in ("warning", "unreadable", "bad_signal", "baseline")
    ):
        raise InputError(
            phrase("The run has no onset, but does not show that the bearing was sound at its end."),
            phrase("Inspect the bearing, and type its life instead."),
            trend.folder,
        )
    end = channel.onset or channel.judged[-1]
    life = end.hours if unit == "hours" else end.revolutions
    if not life:
        raise InputError(
            phrase("The run's {unit} are not known.", unit=UNIT_NAMES[unit]),
            phrase("Give the time between its files and, for revolutions, its speed."),
            trend.folder,
        )
    return Life(trend.folder.name, life / 1e6 if unit == "million-revolutions" else life, bool(channel.onset))
