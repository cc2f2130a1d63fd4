"""Channels from the cells below a table's header, shared by text files and workbooks."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.core.spill import allocate_array, in_turn
from engine.reading import limits, spellings
from engine.reading.channels.channel import Channel
from engine.reading.tables.cells import CLOCK, MISSING
from engine.reading.tables.channel_table import apply_channel_table
from engine.reading.tables.layout import Layout, SourceColumn, numbered

_MOST_FOOTER_ROWS = 30
_MOST_BAD_CELLS = 100


def read_table(blocks: Iterable[pd.DataFrame], layout: Layout, expected_rows: int = 0) -> list[Channel]:
    """Build channels from `blocks` of rows, indexed from 0 at the first sample, with NaN for empty cells.

    Later blocks may lack some columns, though never the first.
    """
    channels = [
        Channel(
            column.name,
            np.empty(0),
            column.metadata,
            "label" if column.is_label else None,
            column.index + 1,
            aliases=(numbered(column.index),),
        )
        for column in layout.columns
    ]
    blanks, overflowing, count = [], [], 0
    held = dict.fromkeys(channels, 0)
    for block in in_turn(blocks):
        block.index += layout.first_row + 1
        in_all = expected_rows * sum(column.index in block for column in layout.columns)
        for column, channel in zip(layout.columns, channels, strict=True):
            if column.index in block:
                more = _values(block[column.index], column, channel, layout.decimal)
                channel.values = _extended(channel.values, count, more, expected_rows if count else 0, in_all)
                held[channel] += len(more)
        limits.check_values(sum(held.values()))
        blanks.append(_blank_rows(block, channels[0].values[count : count + len(block)]))
        count += len(block)
        for extra in (block[name].to_numpy() for name in block.columns.tolist() if name >= layout.width):
            filled = np.flatnonzero(pd.notna(extra))[:_MOST_BAD_CELLS]
            overflowing += [int(block.index[at]) for at in filled if spellings.readings(str(extra[at]))]
    for column, channel in zip(layout.columns, channels, strict=True):
        channel.values = channel.values[: held[channel]]
        if column.is_clock:
            _run_past_midnight(channel.values)
    rows = _sample_rows(channels, np.concatenate(blanks), layout.first_row + 1)
    if overflowing and min(overflowing) <= rows[-1]:
        raise too_many_cells(min(overflowing))
    for channel in in_turn(channels):
        parsed = bisect_left(rows, layout.first_row + 1 + held[channel])
        _keep(channel, rows[:parsed], layout.first_row + 1)
        channel.unread = len(rows) - parsed
    apply_channel_table(channels, layout.header)
    return channels


def _extended(values: Array, count: int, more: Array, expected: int, in_all: int) -> Array:
    """Write `more` after the first `count` values, growing the array. Unwritten room takes no memory."""
    if count + len(more) > len(values):
        larger = allocate_array(max(expected, 2 * count + len(more)), in_all)
        larger[:count] = values[:count]
        values = larger
    values[count : count + len(more)] = more
    return values


def too_many_cells(row: int) -> InputError:
    return InputError(
        phrase("Row {row} has more cells than the rows around it.", row=row), phrase("Mend that row.")
    )


def _values(cells: pd.Series, column: SourceColumn, channel: Channel, decimal: str) -> Array:
    if column.is_label:
        places, texts = pd.factorize(cells)  # -1 for an empty cell
        return channel.coded(np.array([*(str(text).strip() for text in texts), ""], object))[places]
    if column.is_clock:
        values = _seconds(cells, channel)
    elif cells.dtype.kind in "iuf":
        return cells.to_numpy(np.float64)
    else:
        values = _numbers(cells, decimal, column.suffix)
    for row, cell in cells[np.isnan(values)].dropna().items():
        # Bad cells in the last rows are always kept, since they may be a footer.
        kept = len(channel.bad_cells) < _MOST_BAD_CELLS or row > cells.index[-1] - _MOST_FOOTER_ROWS
        if kept and (text := spellings.plain(str(cell)).strip("\x1a")):
            channel.bad_cells[row] = text
    return values


def _numbers(cells: pd.Series, decimal: str, suffix: str) -> Array:
    def value(cell: object) -> float | None:
        if isinstance(cell, str):
            return spellings.number(spellings.plain(cell).removesuffix(suffix), decimal)
        return cell if type(cell) in (int, float) else None  # type: ignore[return-value]

    return np.array([value(cell) for cell in cells.tolist()], np.float64)


def _seconds(cells: pd.Series, channel: Channel) -> Array:
    """Return seconds since midnight. The rate does not need the date, which may be in any format."""
    text = cells.astype(str)
    if channel.role is None:
        channel.role = "time"
        channel.metadata = replace(
            channel.metadata, unit="s", recorded_at=spellings.moment(str(text.iloc[0]))
        )
    parts = text.str.extract(CLOCK)
    seconds = parts[2].str.replace(",", ".").str.replace(":", ".").astype(float)
    return (parts[0].astype(float).fillna(0) * 3600 + parts[1].astype(float) * 60 + seconds).to_numpy(
        copy=True
    )


def _run_past_midnight(seconds: Array) -> None:
    # A clock wraps after 24 hours, 12 hours or 60 minutes, so always by a whole number of hours.
    known = np.isfinite(seconds)
    turns = np.round(np.diff(seconds[known], prepend=seconds[known][:1]) / 3600)
    seconds[known] -= 3600 * np.cumsum(np.minimum(turns, 0))


def _blank_rows(block: pd.DataFrame, leading: Array) -> Array:
    blank = np.isnan(leading)
    for _, column in block.items() if blank.any() else ():
        unsure = blank & column.notna().to_numpy()
        blank[unsure] = [not str(cell).strip(" \t\xa0\x1a") for cell in column[unsure]]
    return blank


def _sample_rows(channels: list[Channel], blank: Array, first: int) -> Array | range:
    """Return the numbers of the rows that hold samples, without empty rows and notes below the table."""
    leading = channels[0]
    end = len(blank)
    if np.isnan(leading.values[-1]):
        end = int(np.flatnonzero(~np.isnan(leading.values)).max(initial=0)) + 1
        below = np.flatnonzero(~blank[end:]) + end + first
        notes = [leading.bad_cells.get(row, "") for row in below[: _MOST_FOOTER_ROWS + 1]]
        if len(below) > _MOST_FOOTER_ROWS or not all(note and not MISSING.fullmatch(note) for note in notes):
            end = below[-1] - first + 1
        elif notes:
            for channel in channels:
                channel.remarks.append(notice("footer_taken_as_notes", row=int(below[0]), text=notes[0][:30]))
    blank = blank[:end]
    # In a table of one column, an empty row is an empty cell, unless the whole table is double-spaced.
    if not blank.any() or (sum(each.role != "label" for each in channels) == 1 and not blank[1::2].all()):
        return range(first, first + end)
    return np.flatnonzero(~blank) + first


def _keep(channel: Channel, rows: Array | range, first: int) -> None:
    values = channel.values[: len(rows)] if isinstance(rows, range) else channel.values[rows - first]
    if np.isnan(values[-1]):
        end = int(np.flatnonzero(~np.isnan(values)).max(initial=-1)) + 1
        if end and not any(rows[end] <= row <= rows[-1] for row in channel.bad_cells):
            channel.remarks.append(notice("column_ends_early", channel=channel.name, row=int(rows[end])))
            values = values[:end]
    channel.values, channel.rows = values, rows[: len(values)]
