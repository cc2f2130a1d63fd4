"""The curves and marks of a trend plot, which the window and the report share."""

from engine.core.bearings.places import PLACE_COLOURS
from engine.core.chart import Mark, Series
from engine.core.language.phrases import phrase
from engine.endurance.result import ChannelTrend, RunAxis

MOST_DOTS = 200


def curve(
    channel: ChannelTrend, key: str, axis: RunAxis, name: str = "", colour: int | None = None
) -> Series:
    """Return a metric's curve. In the first series colour, a place's score takes that place's colour."""
    colour = colour or PLACE_COLOURS.get(key, 0)
    few = len(channel.rows) <= MOST_DOTS
    return Series(channel.x(axis), channel.y(key), name, colour, "line+dots" if few else "line")


def level_marks(channel: ChannelTrend, key: str) -> list[Mark]:
    marks = []
    if levels := channel.levels.get(key):
        marks.append(Mark(levels.alarm, phrase("Alarm"), "danger", level=True, height=0.42))
        marks.append(Mark(levels.warning, phrase("Warning"), "warning", level=True, height=0.14))
    if key in channel.stops:
        marks.append(Mark(channel.stops[key], phrase("Stop"), "unusual", level=True, height=0.3))
    return marks


def onset_marks(channel: ChannelTrend, axis: RunAxis) -> list[Mark]:
    return [Mark(channel.onset.x(axis), phrase("Onset"), "danger")] if channel.onset else []


def baseline_spans(channel: ChannelTrend, axis: RunAxis) -> list[Mark]:
    if not channel.baseline:
        return []
    start, end = (channel.row(number).x(axis) for number in channel.baseline)
    return [Mark(start, phrase("Baseline"), "accent", until=end)]
