"""A trend as JSON and as lines of text."""

import math
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from engine.language.numbers import number
from engine.language.phrases import Text, paragraph, tr
from engine.trend.growth import doubling_hours
from engine.trend.levels import METRICS
from engine.trend.result import ChannelTrend, Row, Trend
from engine.trend.summary import summary_of
from engine.wording.notices import say, sentences

_OF_THE_LEADER = (
    "onset",
    "location",
    "channel",
    "state",
    "severity",
    "reason",
    "action",
    "hours",
    "revolutions",
)


def trend_json(trend: Trend, only: Collection[Path] | None = None) -> dict[str, object]:
    """`only` limits the files under "recordings"."""
    leading = _channel_json(trend.leading) if trend.leading else {}
    return {
        "folder": str(trend.folder),
        **{key: leading.get(key) for key in _OF_THE_LEADER},
        "channels": [_channel_json(channel) for channel in trend.channels],
        "recordings": [
            _row_json(row)
            for channel in trend.channels
            for row in channel.rows
            if only is None or row.point.source.path in only
        ],
        "skipped": [{"file": path.name, "reason": str(why)} for path, why in trend.skipped.items()],
        "passed_over": sentences(trend.passed_over),
    }


def trend_text(trend: Trend) -> str:
    """The answers come last, where a terminal leaves them in view."""
    lines = [line for each in trend.channels for line in (each.title, *map(row_text, each.rows), "")]
    lines += [skipped_text(path, why) for path, why in trend.skipped.items()]
    lines += sentences(trend.passed_over)
    lines += [summary_text(each) for each in sorted(trend.channels, key=lambda each: each is trend.leading)]
    return "\n".join(lines) or tr("No recordings yet.")


def row_text(row: Row) -> str:
    values = row.point.values
    rms, kurtosis = (
        f"{number(values['rms'], '.4g')} {row.point.unit or ''}",
        number(values["kurtosis"], ".3g"),
    )
    numbers = tr("RMS {rms} kurtosis {kurtosis}", rms=rms.ljust(12), kurtosis=kurtosis.ljust(6))
    return f"{row.number:>5}  {row.name}  {numbers}  {row.state_name:<16}  {row.why}".rstrip()


def summary_text(channel: ChannelTrend) -> str:
    summary = summary_of(channel)
    headline = tr("{channel}: {headline}.", channel=channel.title, headline=summary.headline)
    return paragraph([headline, summary.reason, summary.action])


def skipped_text(path: Path, why: Text) -> str:
    return tr("Skipped {file}: {why}", file=path.name, why=why)


def _channel_json(channel: ChannelTrend) -> dict[str, object]:
    summary, onset, last = summary_of(channel), channel.onset, channel.rows[-1]
    doubling = doubling_hours(channel.since_onset)
    return {
        "channel": channel.name,
        "name": channel.title,
        "unit": channel.unit,
        "onset": onset.name if onset else None,
        "onset_hours": onset.hours if onset else None,
        "location": channel.location,
        "source": channel.source,
        "carries": channel.carries,
        "state": channel.state,
        "severity": channel.severity,
        "acknowledged": channel.acknowledged if channel.alarm else None,
        "doubling_hours": doubling if doubling and math.isfinite(doubling) else None,
        "hours": last.hours,
        "revolutions": last.revolutions,
        "reason": summary.reason,
        "action": summary.action,
        "baseline": channel.baseline and list(channel.baseline),
        "levels": {
            key: asdict(each) | {"typed": key in channel.typed, "unit": METRICS[key].unit_for(channel.unit)}
            for key, each in channel.levels.items()
        },
        "stop_rms": channel.stop_rms,
    }


def _row_json(row: Row) -> dict[str, object]:
    point = row.point
    return {
        "file": row.name,
        "path": str(point.source.path),
        "channel": point.channel,
        "number": row.number,
        "time": row.time.isoformat() if row.time else None,
        "hours": row.hours,
        "revolutions": row.revolutions,
        "state": row.state,
        "severity": row.severity,
        "event": row.event,
        "over": list(row.over),
        "problem": row.problem and say(row.problem),
        "location": point.location,
        "verdict": point.verdict,
        **{key: point.values.get(key) for key in METRICS},
    }
