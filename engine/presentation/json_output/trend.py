"""An endurance run, and a life test, as JSON."""

import math
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from engine.endurance.growth import doubling_hours
from engine.endurance.levels import METRICS
from engine.endurance.life.result import LifeTest
from engine.endurance.life.weibull import CONFIDENCE
from engine.endurance.result import ChannelTrend, Row, Trend
from engine.presentation.trend.summary import summary_of
from engine.presentation.wording.notices import say, sentences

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
    """Return a trend as JSON. If `only` is given, "recordings" lists just those files."""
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
        "stop_rms": channel.stops.get("rms"),
        "stop_length_mm": channel.stops.get("length_mm"),
        "length_mm": channel.length_mm,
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


def life_json(test: LifeTest) -> dict[str, object]:
    estimates = vars(test.fit).items()
    return {
        **{name: each.value for name, each in estimates},
        **{f"{name}_interval": list(each.interval) for name, each in estimates},
        "confidence": CONFIDENCE,
        "unit": test.unit,
        "failures": test.failures,
        "suspensions": test.suspensions,
        "rated_l10": test.rated_l10,
        "against_rating": test.against_rating,
        "lives": [vars(each) for each in test.lives],
    }
