"""The assembly of a run's points into its trend."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.core.bearings.places import Location
from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.endurance.alarms import ChannelMonitor
from engine.endurance.baseline import FIRST_FILES
from engine.endurance.duty import duties_of
from engine.endurance.order import FileOrder, in_order
from engine.endurance.points import Run
from engine.endurance.result import Alarm, ChannelTrend, Row, Trend
from engine.endurance.running import revolutions, running_seconds
from engine.endurance.settings import TrendSettings
from engine.endurance.sources import with_sources
from engine.endurance.versions import in_sequence, versions_of

_STRAY = phrase("Its name or time gives it no place among the others. Name it like them to include it.")
_NAMED_BY_SCORE: tuple[Location, ...] = ("outer", "inner", "element")  # cage lines come with any damage


def trend_of(run: Run, settings: TrendSettings, control: Control | None = None) -> Trend:
    settings.check()
    files = versions_of(run.points)
    stated = {path: versions[0][0].recorded_at for path, versions in files.items()}
    order = in_order(run.folder, stated, [path for path in run.skipped if path not in files], settings.dates)
    skipped = run.skipped | {path: _STRAY for path in order.strays if path in files}
    if order.readings:
        return Trend(run.folder, (), skipped, order.readings)
    sequence = in_sequence(files, order.times, run.skipped)
    read = [(points, time) for points, time in sequence if points]
    if not read:
        return Trend(run.folder, (), skipped)
    channels: dict[str, list[Row]] = {}
    widths = [len(points) for points, _ in read]
    single = max(widths) == 1
    for number, (points, time) in enumerate(read, 1):
        for point in points:
            # A file's only channel may be named after the file.
            name = read[0][0][0].channel if single else point.channel
            channels.setdefault(name, []).append(Row(point, number, time))
    later = {points[0].identity: after for after, (points, _) in enumerate(sequence[::-1]) if points}
    trends = [
        _channel(
            name, rows, widths, later[rows[-1].point.identity], run, order, settings, control or Control()
        )
        for name, rows in channels.items()
    ]
    return Trend(run.folder, tuple(with_sources(trends)), skipped, passed_over=run.passed_over)


def _channel(
    name: str,
    rows: list[Row],
    widths: list[int],
    unread: int,
    run: Run,
    order: FileOrder,
    settings: TrendSettings,
    control: Control,
) -> ChannelTrend:
    monitor = ChannelMonitor(name, settings)
    duties = duties_of([row.point for row in rows], run.folder)
    for at, (row, duty) in enumerate(zip(rows, duties, strict=True)):
        control.check()
        rows[at] = monitor.assess(replace(row, rpm=duty.rpm, pace=duty.pace), duty, widths[row.number - 1])
    monitor.prepare(rows[-1].number + 1)
    rows = _with_hours(rows, settings)
    told = max((row.number for row in rows if row.event), default=0)
    return ChannelTrend(
        name=name,
        title=settings.title_of(name),
        unit=monitor.unit or rows[0].point.unit,
        rows=tuple(rows),
        baseline=monitor.baseline.stretch if monitor.baseline else None,
        levels=monitor.levels,
        typed=frozenset(monitor.typed),
        duties=monitor.duties,
        alarm=monitor.alarm,
        location=_location([row for row in rows if row.judged], monitor.alarm),
        # An acknowledgement beyond the last file belongs to an earlier run in this folder.
        acknowledged=not told or any(told <= at <= len(widths) for at in settings.acknowledged),
        unread=unread,
        unplaced=sum(path not in run.skipped for path in order.strays),
        backlog=run.backlog,
        silent_s=run.silent_s,
        stops=settings.stops,
    )


def _with_hours(rows: list[Row], settings: TrendSettings) -> list[Row]:
    seconds = [row.seconds(settings.interval_s) for row in rows]
    if seconds[0] is None:
        return rows
    running = running_seconds(np.array(seconds), np.array([row.state == "stopped" for row in rows]))
    turns = revolutions(running, np.array([row.rpm for row in rows], float))
    return [
        replace(row, hours=float(running[at]) / 3600, revolutions=None if turns is None else float(turns[at]))
        for at, row in enumerate(rows)
    ]


def _location(rows: list[Row], alarm: Alarm | None) -> Location | None:
    """Return the place that the first clear files after the onset name, since damage spreads later.

    With no alarm, return the place that most of the latest files name. One file among many is not enough.
    """
    rows = [row for row in rows if row.number >= alarm.onset] if alarm else rows[-FIRST_FILES:]
    clear = [row.point.location for row in rows if row.point.location]
    if not alarm:
        return Counter(clear).most_common(1)[0][0] if 2 * len(clear) > len(rows) else None
    for place, count in Counter(clear[:5]).most_common(1):
        if count > 1:
            return place
    risen = [key for key in _NAMED_BY_SCORE if key in alarm.causes]
    return risen[0] if len(risen) == 1 else None
