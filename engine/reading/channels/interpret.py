"""Gives each series that a reader found its number, role, unit and sample rate."""

from collections import Counter

from engine.core.spill import in_turn
from engine.reading.channels.channel import Channel
from engine.reading.channels.roles import identify
from engine.reading.channels.sensor_rows import split_by_sensor
from engine.reading.channels.time_columns import apply_axes, doubt_impossible_rate, find_clocks


def interpret(series: list[Channel]) -> list[Channel]:
    split = [channel for table in _tables(series) for channel in split_by_sensor(table)]
    # Channels that were not split keep the file's order.
    order = {channel: place for place, channel in enumerate(series)}
    channels = sorted(split, key=lambda channel: order.get(channel, len(series)))
    repeats = Counter(channel.name.casefold() for channel in channels)
    is_numbered = len({channel.number for channel in channels} - {0}) == len(channels)
    for place, channel in enumerate(in_turn(channels), 1):
        channel.number = channel.number if is_numbered else place
        identify(channel)
        if repeats[channel.name.casefold()] > 1:
            channel.name += f" #{channel.number}"
    tables = _tables(channels)
    clocks = [find_clocks(table) for table in tables]
    for table, own in zip(tables, clocks, strict=True):
        apply_axes(
            table, own or [clock for each in clocks for clock in each if _nearly_spans(clock, table[0])]
        )
    for channel in channels:
        doubt_impossible_rate(channel)
    return channels


def _tables(channels: list[Channel]) -> list[list[Channel]]:
    tables: dict[tuple[str, int], list[Channel]] = {}
    for channel in channels:
        # A table's columns belong together even where one ends early.
        length = len(channel.values) if channel.rows is None else 0
        tables.setdefault((channel.group, length), []).append(channel)
    return list(tables.values())


def _nearly_spans(clock: Channel, channel: Channel) -> bool:
    """Tell whether the clock is about as long as the channel. A vector such as 0:dt:T has one value more."""
    return clock.group == channel.group and abs(len(clock.values) - len(channel.values)) <= 2
