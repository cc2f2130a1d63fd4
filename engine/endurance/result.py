"""A judged endurance run, for the window, the report and the command line."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from engine.core.bearings.places import Location
from engine.core.curve import Array
from engine.core.language.phrases import Text
from engine.core.notice import Notice
from engine.core.recording import Source
from engine.diagnosis.damage.severity import UNMEASURED, Extent, Severity
from engine.endurance.baseline import FIRST_FILES
from engine.endurance.levels import METRICS, Levels
from engine.endurance.points import Point
from engine.endurance.settings import DateOrder

State = Literal["alarm", "warning", "normal", "baseline", "run_in", "stopped", "bad_signal"]
Event = Literal["alarm", "worse", "stop_level"]
RunAxis = Literal["hours", "revolutions", "number"]


@dataclass(frozen=True)
class Row:
    """One channel of one file, with its state as it was known when that file arrived."""

    point: Point
    number: int  # the file's place in the run, from 1
    time: datetime | None
    rpm: float | None = None  # the speed, where it can be trusted
    pace: float = 1  # speed over the first files' speed, where the tones show an unrecorded change
    hours: float | None = None  # running time since the first file
    revolutions: float | None = None
    state: State = "normal"
    over: tuple[str, ...] = ()  # the metrics above the level that the state names
    problem: Notice | None = None
    growth: float | None = None  # its RMS, in multiples of the baseline's
    extent: Extent = UNMEASURED  # the gravest that has lasted since the alarm
    events: tuple[Event, ...] = ()  # what this file confirmed, the gravest last

    @property
    def event(self) -> Event | None:
        return self.events[-1] if self.events else None

    @property
    def severity(self) -> Severity | None:
        return self.extent.severity

    @property
    def source(self) -> Source:
        """Return the file to diagnose, with the growth that makes its diagnosis agree with the trend."""
        growth = next((sign.value for sign in self.extent.signs if sign.kind == "baseline"), None)
        return replace(self.point.source, growth=growth)

    @property
    def name(self) -> str:
        file = self.point.source.path.name
        return f"{file} #{self.point.measurement}" if self.point.measurement else file

    @property
    def usable(self) -> bool:
        return not self.problem

    @property
    def judged(self) -> bool:
        return self.usable and self.state != "run_in"

    def seconds(self, interval_s: float | None) -> float | None:
        """Return the file's time in seconds, from its timestamp or else from the user's interval."""
        return self.time.timestamp() if self.time else interval_s and self.number * interval_s

    def x(self, axis: RunAxis) -> float:
        return {"hours": self.hours or 0, "revolutions": (self.revolutions or 0) / 1e6}.get(axis, self.number)


@dataclass(frozen=True)
class Alarm:
    onset: int  # the number of the file at which the lasting change began
    confirmed: int
    causes: tuple[str, ...]  # metrics


@dataclass(frozen=True, eq=False)
class ChannelTrend:
    name: str  # the channel's name in the files
    title: str  # the user's name for the channel, or else `name`
    unit: str | None
    rows: tuple[Row, ...]
    baseline: tuple[int, int] | None  # the numbers of the baseline's first and last file
    levels: dict[str, Levels]  # at the latest speed and load
    typed: frozenset[str]  # the metrics whose levels the user gave
    duties: int  # how many speeds and loads have levels of their own
    alarm: Alarm | None  # the active alarm
    location: Location | None
    acknowledged: bool  # whether all of the channel's events have been acknowledged
    unread: int  # how many of the run's newest files gave no point for this channel
    unplaced: int  # how many readable files have no place in the run's order
    backlog: int
    silent_s: float | None
    stops: dict[str, float]  # the levels at which the test is to end, by metric
    carries: str | None = None  # the title of the channel whose damage explains its change

    @property
    def source(self) -> bool:
        """Return whether this channel's own bearing is considered damaged."""
        return bool(self.alarm or self.location) and not self.carries

    @property
    def impacts(self) -> bool:
        """Return whether most of the latest files hold impacts of damage that cannot be located."""
        latest = self.judged[-FIRST_FILES:]
        return 2 * sum(row.point.impacts for row in latest) > len(latest)

    @property
    def onset(self) -> Row | None:
        return self.row(self.alarm.onset) if self.alarm else None

    @cached_property
    def judged(self) -> list[Row]:
        return [row for row in self.rows if row.judged]

    @cached_property
    def since_onset(self) -> list[Row]:
        return [row for row in self.judged if row.number >= self.alarm.onset] if self.alarm else []

    @property
    def extent(self) -> Extent:
        """Return the extent of its own damage. With no alarm, that is what the latest files show alone."""
        if not (self.judged and self.source):
            return UNMEASURED
        if self.alarm:
            return self.judged[-1].extent
        latest = sorted(
            (row.point.extent for row in self.judged[-FIRST_FILES:]), key=lambda each: each.gravity
        )
        return latest[len(latest) // 2]

    @property
    def severity(self) -> Severity | None:
        return self.extent.severity

    @property
    def length_mm(self) -> float | None:
        """Return the defect's length, as the median of the latest files that show one."""
        lengths = [mm for row in self.judged[-FIRST_FILES:] if (mm := row.point.values.get("length_mm"))]
        return float(np.median(lengths[-3:])) if lengths else None

    @property
    def state(self) -> State | Literal["silent", "unreadable"]:
        """Return the current state. An alarm outranks all, and a missing or unreadable file comes next."""
        latest = self.rows[-1].state
        if latest == "alarm":
            return latest
        return "silent" if self.silent_s else "unreadable" if self.unread else latest

    @cached_property
    def metrics(self) -> list[str]:
        measured = set().union(*(row.point.values for row in self.rows))
        return [key for key in METRICS if key in measured]

    @property
    def telling(self) -> list[str]:
        """Return the metrics worth a first look, the RMS first."""
        causes = self.alarm.causes if self.alarm else ()
        keys = dict.fromkeys(["rms", "length_mm", self.location, *causes, "kurtosis"])
        return [key for key in keys if key and key in self.metrics]

    @property
    def axes(self) -> list[RunAxis]:
        """Return the available horizontal axes, the best first."""
        last = self.rows[-1]
        known: dict[RunAxis, object] = {"hours": last.hours, "revolutions": last.revolutions, "number": True}
        return [axis for axis, value in known.items() if value]

    def row(self, number: int) -> Row:
        return next(row for row in self.rows if row.number >= number)

    def x(self, axis: RunAxis) -> Array:
        return np.array([row.x(axis) for row in self.rows], float)

    def y(self, key: str) -> Array:
        """Return a metric's values, with NaN where a stopped rig or bad signal would mimic a recovery."""
        return np.array([row.point.values.get(key, np.nan) if row.usable else np.nan for row in self.rows])


@dataclass(frozen=True)
class Trend:
    folder: Path
    channels: tuple[ChannelTrend, ...]
    skipped: dict[Path, Text]
    readings: tuple[DateOrder, ...] = ()  # date orders for the user to choose from; if any, no channels
    passed_over: tuple[Notice, ...] = ()

    @property
    def leading(self) -> ChannelTrend | None:
        """Return the worst damaged channel (the earliest on a tie), or else the channel of most concern."""

        def rank(each: ChannelTrend) -> tuple[float, ...]:
            concern = {"warning": 0, "baseline": 2, "normal": 3}.get(each.state, 1)
            stage = (None, *get_args(Severity)).index(each.severity)
            return not each.source, -stage, each.alarm.onset if each.alarm else np.inf, concern

        return min(self.channels, key=rank, default=None)

    @property
    def unacknowledged(self) -> bool:
        return not all(each.acknowledged for each in self.channels)
