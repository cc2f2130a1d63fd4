"""The alarms of one channel. Each file is judged against earlier files only."""

from collections import deque
from dataclasses import replace
from operator import attrgetter

import numpy as np

from engine.core.notice import Notice, notice
from engine.diagnosis.damage.severity import UNMEASURED, Extent
from engine.endurance.baseline import FIRST_FILES, Baseline, Sample
from engine.endurance.duty import Duty
from engine.endurance.levels import METRICS, Levels
from engine.endurance.onset import onset_of
from engine.endurance.persistence import LASTING_FILES, Streak
from engine.endurance.result import Alarm, Event, Row, State
from engine.endurance.settings import TrendSettings

_STOPPED_SHARE = 0.1  # of the baseline's RMS: no damage makes a turning bearing this quiet


class _Like:
    """The baseline and the streaks of a channel's files at one speed and load."""

    def __init__(self, duty: Duty, baseline: Baseline) -> None:
        self.duty, self.baseline = duty, baseline
        self.streaks = {key: Streak(metric.kind) for key, metric in METRICS.items()}
        self.warned: set[str] = set()  # metrics above their warning level in the latest file

    @property
    def pending(self) -> bool:
        return any(streak.over for key, streak in self.streaks.items() if METRICS[key].kind != "spiky")

    def forget_from(self, number: int) -> None:
        """Forget the files from `number` on, so that a past alarm cannot mask the next one."""
        self.baseline.samples = [each for each in self.baseline.samples if each.number < number]
        for streak in self.streaks.values():
            streak.forget_from(number)


class ChannelMonitor:
    def __init__(self, channel: str, settings: TrendSettings) -> None:
        self.typed = settings.typed_for(channel)
        self.alarm: Alarm | None = None  # the active alarm
        self.unit: str | None = None
        self._settings = settings
        self._likes: list[_Like] = []  # the most recently used first
        self._latest: deque[Row] = deque(maxlen=LASTING_FILES)
        self._usable = 0
        self._idle = True  # whether every file so far was plain noise
        self._calm = 0  # consecutive files in which the alarm's causes were below their levels
        self._told = 0  # the number of the file with the latest event
        self._extent = UNMEASURED
        self._has_baseline = self._began_sound = False  # at the time of the alarm
        self._graded_over = 0  # files over which severity is graded: as many as confirmed the alarm
        self._stop_reached = False

    @property
    def baseline(self) -> Baseline | None:
        """Return the baseline at the latest speed and load."""
        return self._likes[0].baseline if self._likes else None

    @property
    def duties(self) -> int:
        return len(self._likes)

    @property
    def levels(self) -> dict[str, Levels]:
        norms = self.baseline.norms if self.baseline else {}
        return {key: norm.levels for key, norm in norms.items()} | self.typed

    def assess(self, row: Row, duty: Duty, channels: int) -> Row:
        """Return `row` with its state filled in. It must already have its place in the run."""
        point, chosen = row.point, self._settings.baseline
        if problem := point.problem or self._other_unit(point.unit):
            return replace(row, state="stopped" if point.stopped else "bad_signal", problem=problem)
        self.unit, self._usable = point.unit, self._usable + 1
        # Before a chosen baseline nothing is learned, but the user's own levels hold from the first file.
        run_in = bool(chosen and row.number < chosen[0])
        if self._idle and not point.plain_noise:
            self._idle = False
            if not (self.alarm or point.location or point.impacts):
                self._likes.clear()  # the rig has started, and its standstill must not be a baseline
        like = self._like(duty)
        self.prepare(row.number)
        baseline = like.baseline
        if point.values["rms"] < _STOPPED_SHARE * baseline.usual_rms():
            return replace(row, state="stopped", problem=notice("far_below_baseline"))

        warned, alarmed = self._compare(row, like)
        # One file a little above a warning level is scatter, unless the user set that level.
        over = alarmed | (warned & (like.warned | self.typed.keys()))
        like.warned = warned
        over |= self._at_stop(row)
        if not run_in:
            baseline.samples.append(Sample(row.number, row.seconds(self._settings.interval_s), point))
        norm = baseline.norms.get("rms")
        row = replace(row, growth=point.values["rms"] / norm.middle if norm else None)
        self._latest.append(row)
        self._release(row, warned | alarmed)
        events = self._events(row.number, like, alarmed, channels * len(point.values))
        state: State = "run_in" if run_in else "normal" if baseline.settled else "baseline"
        if over:
            state = "warning"
        if self.alarm:
            state, over = "alarm", alarmed
        keys = tuple(key for key in METRICS if key in over)
        return replace(row, state=state, over=keys, extent=self._extent, events=events)

    def prepare(self, number: int) -> None:
        """Bring the latest baseline up to date before file `number` is judged."""
        if self._likes:
            self._likes[0].baseline.prepare(number, calm=not (self.alarm or self._likes[0].pending))

    def _other_unit(self, unit: str | None) -> Notice | None:
        return (
            notice("other_unit", unit=unit, first=self.unit) if self._usable and unit != self.unit else None
        )

    def _like(self, duty: Duty) -> _Like:
        if like := next((each for each in self._likes if each.duty.is_like(duty)), None):
            like.duty = like.duty.completed_by(duty)
            self._likes.remove(like)
        else:
            like = _Like(duty, self._new_baseline(duty))
        self._likes.insert(0, like)
        return like

    def _new_baseline(self, duty: Duty) -> Baseline:
        """Return a new duty's baseline. It borrows levels, since a failing bearing may slow the rig."""
        lenders = [each for each in self._likes if each.baseline.stretch]
        if not lenders:
            return Baseline(self._settings.baseline, {})
        lender = min(
            lenders, key=lambda each: duty.most_louder_than(each.duty) * each.duty.most_louder_than(duty)
        )
        norms = lender.baseline.widest
        borrowed = {key: norm for key, norm in norms.items() if METRICS[key].kind == "score"}
        borrowed["rms"] = norms["rms"].scaled(duty.most_louder_than(lender.duty))
        return Baseline(self._settings.baseline, borrowed)

    def _compare(self, row: Row, like: _Like) -> tuple[set[str], set[str]]:
        """Return the metrics above their warning level, and those above their alarm level."""
        warned, alarmed, levels = set(), set(), self.levels
        for key, value in row.point.values.items():
            if key in levels:
                # Damage that the envelope analysis newly names since the baseline counts at any score.
                named = row.point.location == key and key not in like.baseline.named | self.typed.keys()
                if value >= levels[key].alarm or named:
                    alarmed.add(key)
                if value >= levels[key].warning or named:
                    warned.add(key)
            like.streaks[key].add(row.number, value, key in alarmed)
        return warned, alarmed

    def _events(self, number: int, like: _Like, alarmed: set[str], watched: int) -> tuple[Event, ...]:
        """Return all events that this file confirms, since a user's script may act on only one kind."""
        stood = bool(self.alarm)
        if not stood:
            self._raise(number, like, alarmed, watched)
        worse, stop = self._grade(), self._reach_stop()
        happened: dict[Event, bool] = {
            "alarm": bool(self.alarm) and not stood,
            "worse": worse and stood,
            "stop_level": stop,
        }
        if any(happened.values()):
            self._told = number
        return tuple(event for event, so in happened.items() if so)

    def _raise(self, number: int, like: _Like, alarmed: set[str], watched: int) -> None:
        lasting = {
            key: streak
            for key, streak in like.streaks.items()
            if key in alarmed
            and (
                streak.is_lasting(watched, like.baseline.interval_s)
                or (key == "rms" and streak.is_runaway(self.levels[key].alarm))
            )
        }
        if not lasting:
            return
        starts = []
        for key, streak in lasting.items():
            norm = None if key in self.typed else like.baseline.norms.get(key)
            starts.append(streak.numbers[onset_of(np.array(streak.values), streak.over[0], norm)])
        self.alarm, self._calm = Alarm(min(starts), number, tuple(lasting)), 0
        self._graded_over = min(LASTING_FILES, *(len(streak.over) for streak in lasting.values()))
        self._has_baseline = bool(like.baseline.norms)
        self._began_sound = self._has_baseline and not like.baseline.named

    def _grade(self) -> bool:
        """Update the stage of damage, and return whether it changed."""
        if not self._graded_over:
            return False
        gravity, before = attrgetter("gravity"), self._extent.severity
        latest = [max(self._extents(row), key=gravity) for row in list(self._latest)[-self._graded_over :]]
        # Worn edges quieten a spall for a while, but it never heals.
        self._extent = max(self._extent, min(latest, key=gravity), key=gravity)
        return self._extent.severity != before

    def _extents(self, row: Row) -> list[Extent]:
        """Return the file's extents. Growth outranks its own signs only if the baseline showed no damage."""
        own = row.point.extent
        grown = [own.grown("baseline", row.growth or 0)] if self._has_baseline else []
        return grown if self._began_sound else [own, *grown]

    def _reach_stop(self) -> bool:
        needed = 2 if self.alarm else LASTING_FILES  # with damage confirmed, a knock is the less likely cause
        # No knock imitates a length, but not every file shows one, so any two of the latest files confirm it.
        looked_at = {"rms": (list(self._latest)[-needed:], needed), "length_mm": (list(self._latest), 2)}
        for key, (latest, fewest) in () if self._stop_reached else looked_at.items():
            if len(rows := [row for row in latest if key in self._at_stop(row)]) >= fewest:
                self.alarm = self.alarm or Alarm(rows[0].number, rows[-1].number, (key,))
                self._stop_reached = True
                return True
        return False

    def _at_stop(self, row: Row) -> set[str]:
        return {key for key, level in self._settings.stops.items() if row.point.values.get(key, 0) >= level}

    def _release(self, row: Row, over: set[str]) -> None:
        """Clear the alarm once it has been acknowledged and its causes have stayed below their levels."""
        if not self.alarm:
            return
        self._calm = 0 if self._at_stop(row) or over & {"rms", *self.alarm.causes} else self._calm + 1
        if self._calm >= FIRST_FILES and any(
            self._told <= at < row.number for at in self._settings.acknowledged
        ):
            for like in self._likes:
                like.forget_from(self.alarm.onset)
            self.alarm, self._extent, self._stop_reached, self._graded_over = None, UNMEASURED, False, 0
