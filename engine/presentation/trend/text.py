"""A trend as lines of text."""

from collections.abc import Collection
from pathlib import Path

from engine.core.language.numbers import number
from engine.core.language.phrases import Text, paragraph, tr
from engine.endurance.result import ChannelTrend, Row, Trend
from engine.presentation.trend.names import state_text, why_text
from engine.presentation.trend.summary import summary_of
from engine.presentation.wording.notices import sentences


def trend_text(trend: Trend) -> str:
    """Return a line for each file, then the channels' summaries, which a terminal thus leaves in view."""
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
    return f"{row.number:>5}  {row.name}  {numbers}  {state_text(row):<16}  {why_text(row)}".rstrip()


def summary_text(channel: ChannelTrend) -> str:
    summary = summary_of(channel)
    headline = tr("{channel}: {headline}.", channel=channel.title, headline=summary.headline)
    return paragraph([headline, summary.reason, summary.action])


def skipped_text(path: Path, why: Text) -> str:
    return tr("Skipped {file}: {why}", file=path.name, why=why)


def update_text(trend: Trend, fresh: Collection[Path], backlog: int, trouble: str) -> str:
    """Return what `trend --watch` prints: the new files, and then the leading channel's summary."""
    several = len(trend.channels) > 1
    rows = [row for channel in trend.channels for row in channel.rows if row.point.source.path in fresh]
    rows.sort(key=lambda row: row.number)
    lines = [f"{row_text(row)}  [{row.point.channel}]" if several else row_text(row) for row in rows]
    lines += [skipped_text(path, why) for path, why in trend.skipped.items() if path in fresh]
    if (leading := trend.leading) and not backlog:
        lines.append(summary_text(leading))
    return "\n".join(filter(None, [*lines, trouble])) or tr("Waiting for recordings.")
