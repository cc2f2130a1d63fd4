"""Channels from cells that are already in memory: a sheet, or a text file that runs sideways."""

from datetime import date, datetime, time, timedelta
from itertools import zip_longest
from typing import Any

import pandas as pd

from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.tables.body import read_table
from engine.reading.tables.layout import find_layout

_HEAD_ROWS = 300


def read_grid(rows: list[list[Any]]) -> list[Channel]:
    """Return the channels in the cells, or none if they hold no table of numbers. An empty cell is ""."""
    widest = max((len(row) - row.count("") for row in rows[:_HEAD_ROWS]), default=0)
    if len(rows) <= limits.MOST_CHANNELS < widest:
        rows = [list(row) for row in zip_longest(*rows, fillvalue="")]
    layout = find_layout([[_text(cell) for cell in row] for row in rows[:_HEAD_ROWS]])
    if layout is None:
        return []
    cells = pd.DataFrame(rows[layout.first_row :], dtype=object)
    for column in layout.columns:
        if column.is_clock:
            cells[column.index] = cells[column.index].map(_clock_text)
    return read_table([cells.mask(cells == "").infer_objects()], layout)


def _clock_text(cell: Any) -> str:
    # python-calamine gives a date with no time for exactly midnight.
    return f"{cell} 00:00:00" if type(cell) is date else _text(cell)


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        # With an exponent, the point in 1.234 cannot be taken for a thousands separator.
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15e}"
    if isinstance(cell, timedelta):
        cell = (datetime.min + cell % timedelta(days=1)).time()
    return cell.isoformat() if isinstance(cell, time) else str(cell)
