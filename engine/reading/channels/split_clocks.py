"""A clock that is spread over several columns: hours, minutes and seconds, and their fractions."""

import numpy as np

from engine.core.curve import Array
from engine.core.units import find_unit
from engine.reading.channels import value_shapes
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.names import role_in, unit_in
from engine.reading.channels.roles import LOOKED_AT

_FIRST_COLUMNS = 5  # a clock must begin within this many columns


def join_clock_columns(table: list[Channel]) -> None:
    """Make each column of such a clock a time column that holds the whole time, in seconds."""
    for first in range(min(_FIRST_COLUMNS, len(table) - 2)):
        for count in (3, 1):
            parts, rest = table[first : first + count], table[first + count : -1]
            if not rest or (times := _whole_seconds(parts)) is None:
                continue
            step = 1.0
            for column in rest[:2]:  # milliseconds may be followed by microseconds
                if not (fraction := _fraction(column, times, step, is_named=count == 1 or step < 1)):
                    break
                times, step, parts = times + column.values * fraction, fraction, [*parts, column]
            if step < 1:
                metadata = Metadata(unit="s", recorded_at=parts[0].metadata.recorded_at)
                for column in parts:
                    column.role, column.values, column.metadata = "time", times, metadata
                return


def _whole_seconds(parts: list[Channel]) -> Array | None:
    if len({len(column.values) for column in parts}) > 1:
        return None
    if len(parts) == 3:
        if not all(_counts_below(column, top) for column, top in zip(parts, (24, 60, 61), strict=True)):
            return None
        hour, minute, second = (part.values.astype(np.float64) for part in parts)
        return np.unwrap(hour * 3600 + minute * 60 + second, period=86_400)
    (column,) = parts
    unit, steps = _unit_of(column), np.diff(column.finite(LOOKED_AT))
    is_clock = unit == 1 or (unit is None and (column.role == "index" or role_in(column.name) == "time"))
    is_coarse = _counts_below(column, np.inf) and np.mean(steps == 0) > 0.5 and (steps >= 0).all()
    return column.values.astype(np.float64) if is_clock and is_coarse else None


def _fraction(column: Channel, times: Array, step: float, is_named: bool) -> float | None:
    """Return the seconds per count of the column, if it holds fractions of the steps of `times`.

    With `is_named`, a column that names no unit is accepted only if it restarts as `times` advances.
    """
    if len(column.values) != len(times) or not _counts_below(column, 1e9):
        return None
    top, turns_over = np.nanmax(column.values), np.nanmax(times) > np.nanmin(times)
    if not (fraction := _unit_of(column)):
        if is_named and not turns_over:
            return None
        decade = 10 ** np.ceil(np.log10(max(top, 2)))
        fraction = step / (decade if turns_over or top > 1e6 else 1e6 if top > 999 else 1e3)
    joined = times[:LOOKED_AT] + column.values[:LOOKED_AT] * fraction
    # A sample number that never restarts is not a fraction of a second.
    restarts = not turns_over or (np.diff(column.values) < 0).any()
    return fraction if 0 < top * fraction <= step and restarts and value_shapes.rises(joined) else None


def _counts_below(column: Channel, top: float) -> bool:
    head = column.finite(LOOKED_AT)
    return len(head) > 2 and value_shapes.is_whole(head) and head.min() >= 0 and head.max() < top


def _unit_of(column: Channel) -> float | None:
    unit = find_unit(column.metadata.unit) or unit_in(column.name) or find_unit(column.name)
    return unit.factor if unit and unit.quantity == "time" else None
