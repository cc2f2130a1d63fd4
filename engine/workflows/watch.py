"""Follows a folder while the bench writes into it. Each finished file is diagnosed once, across restarts."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine.core.awake import awake
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import BenchProfile, Setup
from engine.endurance.arrivals import Arrivals, Pace
from engine.endurance.points import Run
from engine.endurance.result import Trend
from engine.endurance.running import usual_interval
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.learning.model import Model
from engine.records.trend import sole_watcher
from engine.workflows.announce import Announcer
from engine.workflows.diagnose import bench_for
from engine.workflows.trend import order_question
from engine.workflows.turns import own_turn
from engine.workflows.watched_files import WatchedFiles

_SMALLEST_GROUP, _LARGEST_GROUP = 8, 200  # files dealt with between two updates


@dataclass(frozen=True)
class Update:
    run: Run
    trend: Trend
    settings: TrendSettings  # those that `trend` was computed with
    fresh: frozenset[Path]  # the files dealt with since the last update
    trouble: str = ""  # such as a folder out of reach; watching goes on


def watch(
    folder: Path,
    setup: Setup,
    bench: BenchProfile | None,
    model: Model | None,
    control: Control,
    settings: Callable[[], TrendSettings] = TrendSettings,
    pace: Pace | None = None,
    one_by_one: bool = False,
) -> Iterator[Update]:
    """Yield the state that earlier watching left, then each change, until `control` is cancelled.

    `settings` is called at each poll of the folder, so that the settings can change during the watch.
    `one_by_one` takes a backlog a file at a time, which leaves room for a window and for other watchers.
    """
    pace, bench, folder = pace or Pace(), bench_for(model, bench), folder.resolve()
    settings().check()
    arrivals, announcer = Arrivals(pace), Announcer(folder)
    files = WatchedFiles(folder, setup, bench, model, control, arrivals)

    def update(fresh: list[Path], backlog: int, trouble: str, silent_s: float | None = None) -> Update:
        with own_turn(control):
            run, chosen = replace(files.run(), backlog=backlog, silent_s=silent_s), settings()
            trend = trend_of(run, chosen, control)
            files.grade(trend)
        if trend.readings:
            trouble = str(order_question(trend))
        if not backlog:  # events from only some of the files could mislead
            trouble = announcer.announce(trend, chosen.command) or trouble
        return Update(run, trend, chosen, frozenset(fresh), trouble)

    # A watcher that has just been cancelled needs a moment to release its lock.
    with sole_watcher(folder, pace.settle), awake():
        with own_turn(control):
            backlog = files.resume()
        yield (last := update([], backlog, ""))
        last_trouble = ""
        while True:
            try:
                with own_turn(control):
                    due, trouble = files.due(settings().dates), ""
            except InputError as error:  # a network share may come back
                due, trouble = [], str(error)
            any_due = bool(due)
            while due:
                # Each update recomputes the whole trend, so a long run gets fewer updates.
                size = min(max(_SMALLEST_GROUP, len(last.run.points) // 20), _LARGEST_GROUP)
                fresh, due = files.handle(due[:size], one_by_one), due[size:]
                if fresh:
                    yield (last := update(fresh, len(due), files.trouble))
            backlog = last.run.backlog if files.waiting() and not any_due else 0
            silent_s = None if backlog else arrivals.silence(time.time(), _interval(last), files.stamps())
            changed = (trouble, settings(), backlog) != (last_trouble, last.settings, last.run.backlog)
            if changed or _is_news(silent_s, last.run.silent_s):
                last_trouble = trouble
                yield (last := update([], backlog, trouble, silent_s))
            control.sleep(pace.poll)


def _interval(update: Update) -> float | None:
    rows = update.trend.channels[0].rows[-100:] if update.trend.channels else ()
    given = update.settings.interval_s
    return usual_interval([at for row in rows if (at := row.seconds(given))]) or given


def _is_news(silent_s: float | None, told_s: float | None) -> bool:
    """Return whether to report a silence: when it begins, when it ends, and whenever it has grown by half."""
    return silent_s > 1.5 * told_s if silent_s and told_s else bool(silent_s) != bool(told_s)
