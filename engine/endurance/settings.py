"""What the user may choose about a run."""

import math
from dataclasses import dataclass, field
from typing import Literal

from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase
from engine.endurance.levels import FEWEST_BASELINE_FILES, METRICS, Levels

DateOrder = Literal["day-first", "month-first", "year-first"]
DATE_ORDERS: dict[DateOrder, Phrase] = {
    "day-first": phrase("Day, month, year"),
    "month-first": phrase("Month, day, year"),
    "year-first": phrase("Year, month, day"),
}


@dataclass(frozen=True)
class TrendSettings:
    baseline: tuple[int, int] | None = None  # first and last file, from 1; None: found from the run
    typed: dict[str, dict[str, Levels]] = field(default_factory=dict)  # by channel ("" for all), then metric
    acknowledged: tuple[int, ...] = ()  # the latest file's number at each acknowledgement
    stop_rms: float | None = None  # the RMS at which the test is to end, in the recordings' unit
    names: dict[str, str] = field(default_factory=dict)  # the user's name for each channel
    dates: DateOrder | None = None  # the order of the dates in the files' names
    interval_s: float | None = None  # time between files that have no timestamps
    command: tuple[str, ...] = ()  # a program and its first arguments, to run at an alarm while watching
    stop_length_mm: float | None = None  # the defect's length at which the test is to end

    @property
    def stops(self) -> dict[str, float]:
        """Return the levels at which the test is to end, by metric."""
        levels = {"rms": self.stop_rms, "length_mm": self.stop_length_mm}
        return {key: level for key, level in levels.items() if level}

    def check(self) -> None:
        if self.baseline and not 1 <= self.baseline[0] <= self.baseline[1] - FEWEST_BASELINE_FILES + 1:
            raise InputError(
                phrase(
                    "The baseline is files {first} to {last}.", first=self.baseline[0], last=self.baseline[1]
                ),
                phrase(
                    "Choose at least {fewest} files, counted from 1, the earlier one first.",
                    fewest=FEWEST_BASELINE_FILES,
                ),
            )
        for key, levels in (pair for typed in self.typed.values() for pair in typed.items()):
            if key not in METRICS:
                raise InputError(
                    phrase("Nothing called '{key}' is trended.", key=key),
                    phrase("Use one of {names:list}.", names=list(METRICS)),
                )
            if not 0 < levels.warning <= levels.alarm < math.inf:
                raise InputError(
                    phrase(
                        "{name} has a warning level of {warning:g} and an alarm level of {alarm:g}.",
                        name=METRICS[key].name,
                        warning=levels.warning,
                        alarm=levels.alarm,
                    ),
                    phrase("Give two numbers above zero, the warning no higher than the alarm."),
                )
        for cause, value in (
            (phrase("The stop level is {value:g}."), self.stop_rms),
            (phrase("The stop level is {value:g}."), self.stop_length_mm),
            (phrase("The time between files is {value:g}."), self.interval_s),
        ):
            if value is not None and not 0 < value < math.inf:
                raise InputError(cause.given(value=value), phrase("Give a number above zero."))

    def title_of(self, channel: str) -> str:
        """Return the user's name for a channel. "Column 2" may also be keyed as "column 2" or "2"."""
        spellings = (channel.casefold(), channel.rpartition(" ")[2])
        return next((name for key, name in self.names.items() if key.casefold() in spellings), channel)

    def typed_for(self, channel: str) -> dict[str, Levels]:
        return self.typed.get("", {}) | self.typed.get(channel, {})
