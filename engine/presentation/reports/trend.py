"""The report of an endurance run."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.core.chart import Series
from engine.core.language.numbers import moment, number
from engine.core.language.phrases import Phrase, capitalized, clauses, phrase, phrase_as, tr
from engine.endurance.levels import METRICS
from engine.endurance.result import ChannelTrend, Row, Trend
from engine.presentation.reports.content import (
    Answer,
    Block,
    Cell,
    Column,
    Facts,
    Figure,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
    Toned,
)
from engine.presentation.trend import charts
from engine.presentation.trend.names import (
    AXIS_TITLES,
    STATE_NAMES,
    STATE_TONES,
    age_text,
    state_text,
    why_text,
)
from engine.presentation.trend.summary import summary_of
from engine.presentation.trend.waterfall import waterfall
from engine.presentation.wording.damage import STAGE_NAMES

_MOST_LISTED = 20  # files on the page; a spreadsheet holds them all
_SPECTRA = 28
_STEPS_HIGH = 6  # how many of the waterfall's spectra its tallest line overlaps
_METHOD = phrase(
    "Each file was judged from the files before it. An alarm needs a quantity to stay above its level for "
    "longer than this run's knocks explain. Damage is advancing from 2 and severe from 4 times the "
    "baseline's RMS. The levels describe this run; they are not ISO 20816 zones. Running time is estimated "
    "from the files' times, less stops. No time to failure is given: replayed over real runs, forecasts for "
    "one bearing missed too often."
)
_EVENTS = {
    "alarm": phrase("Alarm confirmed"),
    "worse": phrase("Next stage"),
    "stop_level": phrase("Stop level reached"),
}


def trend_report(trend: Trend, letterhead: Letterhead) -> Report:
    """Return a run's report. It opens with the leading channel, and plots only the informative metrics."""
    blocks: list[Block] = [Text(tr("No recording has been judged yet."))]
    if leading := trend.leading:
        blocks = [_answer(trend, leading), _figure(trend, leading, "rms"), _waterfall(leading)]
        if len(trend.channels) > 1:
            blocks += [Heading(tr("Channels")), _channel_table(trend)]
        blocks += [Heading(tr("The run")), _facts(trend, leading)]
        keys = [*leading.telling[1:3], *{"temperature"}.intersection(leading.metrics)]
        blocks += [_figure(trend, leading, key) for key in dict.fromkeys(keys)]
        for channel in [each for each in trend.channels if each.source] or [leading]:
            blocks += [Heading(tr("Levels of {channel}", channel=channel.title)), _level_table(channel)]
            blocks += [Heading(tr("Course of {channel}", channel=channel.title)), _course(channel)]
        blocks.append(Text(str(_METHOD), muted=True))
    if trend.skipped:
        rows = [(path.name, str(why)) for path, why in trend.skipped.items()][-_MOST_LISTED:]
        title = tr("Files left out ({count:,})", count=len(trend.skipped))
        blocks += [Heading(title), Table([Column(tr("File")), Column(tr("Why"))], rows)]
    sheets = [_sheet(trend), _channel_table(trend)]
    return Report(tr("Trend report"), letterhead, blocks, sheets=sheets, subject=trend.folder.name)


def _answer(trend: Trend, channel: ChannelTrend) -> Answer:
    summary, stage = summary_of(channel), _stage(channel)
    facts = [
        (tr("Recommended action"), summary.action),
        (tr("Onset"), _when(channel.onset)),
        (tr("Reason"), summary.reason),
    ]
    subject = clauses(trend.folder.name, channel.title)
    return Answer(summary.tone, summary.headline, [each for each in facts if each[1]], subject, stage)


def _stage(channel: ChannelTrend) -> str:
    return capitalized(STAGE_NAMES[channel.severity]) if channel.severity else ""


def _when(row: Row | None) -> str:
    if row is None:
        return ""
    when = moment(row.time) if row.time else tr("File {number:,}", number=row.number)
    return (
        tr("{when}, after {running_time}", when=when, running_time=age_text(row)) if age_text(row) else when
    )


def _facts(trend: Trend, channel: ChannelTrend) -> Facts:
    first, last, not_stated = channel.rows[0], channel.rows[-1], tr("Not stated")
    baseline = tr("None")
    if channel.baseline:
        baseline = tr("Files {first} to {last}", first=channel.baseline[0], last=channel.baseline[1])
    duties = tr(
        "{count}, each with its own baseline; the latest one's levels are shown", count=channel.duties
    )
    return Facts(
        [
            (str(phrase_as("endurance test", "Run")), trend.folder.name),
            (
                tr("Running time"),
                age_text(last) and tr("{running_time}, estimated", running_time=age_text(last)),
            ),
            (tr("Recordings"), number(len(channel.rows), ",")),
            (tr("Baseline"), baseline),
            (tr("First file"), first.name),
            (tr("Last file"), last.name),
            (tr("Bearing"), first.point.bearing or not_stated),
            (tr("Speed"), _speeds(channel) or not_stated),
            (tr("Sample rate"), f"{number(first.point.sample_rate_hz, ',.0f')} Hz"),
            (tr("Unit"), channel.unit or not_stated),
            (tr("Speeds and loads"), duties if channel.duties > 1 else ""),
        ]
    )


def _speeds(channel: ChannelTrend) -> str:
    if not (speeds := [row.rpm for row in channel.judged if row.rpm]):
        return ""
    low, high = number(min(speeds), ",.0f"), number(max(speeds), ",.0f")
    return tr("{rpm} rpm", rpm=low if low == high else tr("{low} to {high}", low=low, high=high))


def _channel_table(trend: Trend) -> Table:
    rows: list[list[Cell]] = []
    for each in trend.channels:
        summary = summary_of(each)
        onset = each.onset.number if each.onset else None
        growth = each.judged[-1].growth if each.judged else None
        rows.append([each.title, Toned(summary.headline, summary.tone), _stage(each) or None, onset, growth])
    titles = (phrase("Channel"), phrase("Finding"), phrase("Stage"), phrase("Onset at file"))
    columns = [*map(Column, titles), Column(phrase("RMS over baseline"), ".1f")]
    return Table(columns, rows, "Channels")  # not shown


def _level_table(channel: ChannelTrend) -> Table:
    rows: list[list[Cell]] = []
    for key in channel.metrics:
        measured = [value for value in channel.y(key).tolist() if np.isfinite(value)]
        values: list[Cell] = [measured[-1], max(measured)] if measured else [None, None]
        if METRICS[key].kind == "score" and measured:
            values = [round(measured[-1], 1), round(max(measured), 1)]
        limits: list[Cell] = [None, None, None]
        if levels := channel.levels.get(key):
            limits = [
                levels.warning,
                levels.alarm,
                tr("Typed in") if key in channel.typed else tr("Baseline"),
            ]
        rows.append([METRICS[key].title(channel.unit), *values, *limits])
    numbers = [Column(title, ".3g") for title in (tr("Latest"), tr("Highest"), tr("Warning"), tr("Alarm"))]
    return Table([Column(tr("Quantity")), *numbers, Column(tr("Levels from"))], rows)


def _course(channel: ChannelTrend) -> Table:
    """Return a table of the run's main events. Brief warnings appear only in the spreadsheet."""
    named = {channel.rows[0].number: tr("First file"), channel.rows[-1].number: tr("Last file")}
    named |= {
        row.number: why_text(row) for before, row in pairwise(channel.rows) if row.problem and before.usable
    }
    named = dict(sorted(named.items())[-_MOST_LISTED:])
    named |= {channel.alarm.onset: tr("Onset")} if channel.alarm else {}
    named |= {row.number: str(_EVENTS[row.event]) for row in channel.rows if row.event}
    rows: list[list[Cell]] = [
        [
            row.number,
            row.name,
            row.hours,
            row.point.values["rms"],
            _toned(state_text(row), row),
            named[row.number],
        ]
        for row in channel.rows
        if row.number in named
    ]
    columns = [Column(tr("No.")), Column(tr("File")), Column(tr("Hours"), ".2f")]
    return Table(
        [
            *columns,
            Column(METRICS["rms"].title(channel.unit), ".3g"),
            Column(tr("State")),
            Column(tr("Event")),
        ],
        rows,
    )


def _figure(trend: Trend, channel: ChannelTrend, key: str) -> Figure:
    """Return the plot of a channel's metric, with the other channels of the same unit drawn behind it."""
    axis = channel.axes[0]
    others = [each for each in trend.channels if each is not channel and each.unit == channel.unit]
    series = [charts.curve(each, key, axis, each.title, at) for at, each in enumerate(others, 6)]
    series.append(charts.curve(channel, key, axis, channel.title if others else ""))
    return Figure(
        str(METRICS[key].name),
        str(AXIS_TITLES[axis]),
        str(METRICS[key].title(channel.unit)),
        series,
        charts.onset_marks(channel, axis),
        charts.level_marks(channel, key),
        charts.baseline_spans(channel, axis),
        log_y=METRICS[key].kind in ("level", "spiky"),
        height=165 if key == "rms" else 140,
    )


def _waterfall(channel: ChannelTrend) -> Figure:
    """Return the waterfall plot. Each spectrum is offset by its place in the run, and hides those behind."""
    axis = channel.axes[0]
    running = replace(channel, rows=tuple(channel.judged) or channel.rows)
    rows, hz, decibels = waterfall(running, axis, min(_SPECTRA, len(running.rows)))
    heights = 10 ** ((decibels - (top := float(np.nanmax(decibels)))) / 20)
    step = (rows[-1].x(axis) - rows[0].x(axis)) / _SPECTRA or 1
    series, horizon = [], np.full(len(hz), -np.inf)
    for row, height in zip(rows, heights, strict=True):
        y = row.x(axis) + _STEPS_HIGH * step * height
        after = channel.alarm and row.number >= channel.alarm.onset
        name = tr("From the onset") if after else tr("Before the onset") if channel.alarm else ""
        series.append(Series(hz, np.where(y >= horizon, y, np.nan), name, "danger" if after else 0))
        horizon = np.fmax(horizon, y)
    title = tr(
        "Waterfall; the tallest line is {level:.2g} {unit}", level=10 ** (top / 20), unit=channel.unit or ""
    )
    return Figure(title, tr("Frequency (Hz)"), str(AXIS_TITLES[axis]), series, height=235)


def _toned(state_name: str | Phrase, row: Row) -> Toned:
    return Toned(state_name, STATE_TONES.get(row.state, "muted"))


def _sheet(trend: Trend) -> Table:
    before = ("Channel", "No.", "File", "Time", "State", "Why", "Verdict", "Unit")  # not shown
    # The length comes last, so that the earlier columns keep their places.
    *keys, length = METRICS
    metrics = (METRICS[key].name if METRICS[key].unit is None else METRICS[key].title(None) for key in keys)
    after = ("Stage", "Running hours", "Revolutions", "SHA-256")  # not shown
    rows: list[list[Cell]] = [
        [
            *(
                channel.title,
                row.number,
                row.name,
                row.time,
                _toned(STATE_NAMES[row.state], row),
                why_text(row),
            ),
            *(row.point.verdict, row.point.unit),
            *(row.point.values.get(key) for key in keys),
            *(row.severity, row.hours, row.revolutions, row.point.sha256, row.point.values.get(length)),
        ]
        for channel in trend.channels
        for row in channel.rows
    ]
    return Table(
        [
            *map(Column, before),
            *map(Column, metrics),
            *map(Column, after),
            Column(METRICS[length].title(None)),
        ],
        rows,
        "Trend",
    )  # not shown
