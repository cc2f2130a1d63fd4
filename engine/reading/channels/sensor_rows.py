"""Splits a long-format table: one row per sensor and moment, with a key column that names the sensor."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.units import find_unit
from engine.reading import limits
from engine.reading.channels import value_shapes
from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import metadata_from
from engine.reading.channels.names import own_part, role_in, unit_in, words

_KEY = re.compile(
    r"(sensor|channel|chan|ch|axis|node|probe|device|point|variable|tag|address|addr|mac|serial|imu|kanal|achse|传感器|通道|测点)"
    r"(id|name|no|nr|number|编号|号)?"
)
_LOOKED_AT = 4096  # rows
_MOST_IN_TURN, _FEWEST_TURNS = 8, 32


def split_by_sensor(table: list[Channel]) -> list[Channel]:
    """Return each sensor's rows as channels of their own, and drop the columns of text."""
    signals, axes, found = [], [], []
    if len(table) == 1:
        return _dealt_out(table[0])
    if len(table) > limits.MOST_CHANNELS:  # these are separate measurements
        return table
    for sensor, columns in _parts((), table):
        labels = [column for column in columns if column.role == "label"]
        numeric = [column for column in columns if column not in labels]
        found += numeric
        limits.check_series(len(found))
        if sensor:
            own = [column for column in numeric if not _is_axis(column)]
            _name_after("/".join(sensor), own, labels)
            signals += own
            axes += [column for column in numeric if column not in own]
    for number, channel in enumerate(signals + axes, 1):
        channel.number = number
    return found


def _dealt_out(series: Channel) -> list[Channel]:
    """Split a series that interleaves values with their time stamps into columns. Keep any other whole."""
    head = series.values[:_LOOKED_AT].astype(float)
    for width in range(2, min(_MOST_IN_TURN, len(head) // _FEWEST_TURNS) + 1):
        if not any(row == sorted(row) for row in head[: _FEWEST_TURNS * width].reshape(-1, width).T.tolist()):
            continue
        clocks = [at for at in range(width) if (np.diff(head[at::width]) > 0).all()]
        if len(clocks) == 1:
            count = len(series.values) // width * width
            columns = [_taken(series, np.arange(at, count, width), "") for at in range(width)]
            for at, column in enumerate(columns):
                column.name = f"{series.name}, value {at + 1}"  # not shown
            if not value_shapes.is_counter(head[clocks[0] :: width]):
                columns[clocks[0]].role = "time"
            return columns
    return [series] if series.role != "label" else []


def _parts(sensor: tuple[str, ...], table: list[Channel]) -> Iterator[tuple[tuple[str, ...], list[Channel]]]:
    """Yield each sensor's labels and columns. It recurses, for a table keyed by both sensor and axis."""
    likeliest = sorted(table, key=lambda column: not _is_named_as_key(column))
    key = next((column for column in likeliest if _is_key(column, table)), None)
    if key is None:
        yield sensor, table
        return
    if len(blank := np.flatnonzero(np.isnan(key.values))):
        cause = phrase("“{name}” names no sensor at {place}.", name=key.name, place=key.place(int(blank[0])))
        raise InputError(cause, phrase("Mend that row."))
    for code in np.unique(key.values):
        label = key.labels[int(code)] if key.labels else f"{code:.0f}"
        rows = np.flatnonzero(key.values == code)
        yield from _parts((*sensor, label), [_taken(each, rows, label) for each in table if each is not key])


def _is_key(column: Channel, table: list[Channel]) -> bool:
    """Tell whether the column names each row's sensor. States and tachos also take few values, but do not."""
    first = column.finite(_LOOKED_AT)
    unit = find_unit(column.name) or unit_in(column.name)
    is_time = column.role == "time" or (unit is not None and unit.quantity == "time")
    if len(table) < 2 or is_time or not value_shapes.is_whole(first):
        return False
    spread = column.values[:: len(column.values) // _LOOKED_AT + 1]
    codes = np.unique(np.concatenate([first, spread[np.isfinite(spread)]]))
    if not 2 <= len(codes) <= min(limits.MOST_CHANNELS, len(column.values) / 4):
        return False
    # The sensors need only take turns in most rows, since a row may be lost now and then.
    in_turn = (first[len(codes) :] == first[: -len(codes)]) & (np.diff(first)[len(codes) - 1 :] != 0)
    takes_turns = np.count_nonzero(in_turn) > 0.9 * len(in_turn)
    in_blocks = np.count_nonzero(np.diff(spread)) == len(codes) - 1
    shares = np.unique(first, return_counts=True)[1]
    in_bursts = np.count_nonzero(np.diff(first)) >= 4 * len(codes) and shares.min() > shares.mean() / 3
    if column.labels and (takes_turns or (in_bursts and not any(map(_is_even_clock, table)))):
        return True
    if _is_named_as_key(column) and (column.labels or takes_turns or in_blocks or in_bursts):
        return True
    # A seconds or packet counter also has repeating fractions or indices beside it, but is not a key.
    alternates = np.count_nonzero(np.diff(first)) > len(first) / 4
    axes = [
        each
        for each in table
        if len(each.values) >= len(column.values)
        and (column.labels or alternates or role_in(each.name) == "time")
    ]
    one, other = (np.flatnonzero(column.values == code)[: _LOOKED_AT // 64] for code in codes[:2])
    return any(_repeats_its_times(axis, one, other) for axis in axes)


def _repeats_its_times(column: Channel, one: Array, other: Array) -> bool:
    times = column.values[one]
    return len(one) > 3 and bool(np.all(np.diff(times) > 0)) and np.array_equal(times, column.values[other])


def _is_even_clock(column: Channel) -> bool:
    """Tell whether the column is an evenly spaced clock, which means that all rows are from one sensor."""
    values = column.finite(_LOOKED_AT)
    is_clock = column.role == "time" or role_in(column.name) == "time"
    return is_clock and value_shapes.is_ramp(values) and np.diff(values).std() < 0.6 * np.diff(values).mean()


def _is_named_as_key(column: Channel) -> bool:
    return bool(_KEY.fullmatch("".join(words(own_part(column.name)))))


def _is_axis(column: Channel) -> bool:
    """Tell whether the column rises like a time axis, or is a key column with only one value."""
    values = column.finite(_LOOKED_AT)
    return value_shapes.rises(values) or (_is_named_as_key(column) and len(np.unique(values)) == 1)


def _taken(column: Channel, rows: Array, label: str) -> Channel:
    rows = rows[rows < len(column.values)]
    origin = range(1, len(column.values) + 1) if column.rows is None else column.rows
    places = rows + origin.start if isinstance(origin, range) else origin[rows]
    group, remarks = f"{column.group}/{label}", list(column.remarks)
    return replace(column, values=column.values[rows], rows=places, group=group, remarks=remarks, aliases=())


def _name_after(sensor: str, signals: list[Channel], labels: list[Channel]) -> None:
    """Name signals after their sensor. A lone one keeps the unit from its heading or a column of units."""
    if len(signals) != 1:
        for signal in signals:
            signal.name = f"{sensor}/{signal.name}"
        return
    [signal] = signals
    beside = metadata_from(
        (label.name, label.labels[int(code)])
        for label in labels
        for code in np.unique(label.finite(_LOOKED_AT))
    )
    unit = find_unit(signal.metadata.unit) or unit_in(signal.name) or find_unit(beside.unit)
    signal.name, signal.metadata = sensor, replace(signal.metadata, unit=unit.name if unit else None)
