"""Excel workbooks: a table of samples on any sheet, and settings on that sheet or another."""

from pathlib import Path

from engine.core.control import Control
from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import Statement, metadata_from, statements_in
from engine.reading.tables.channel_table import apply_channel_table
from engine.reading.tables.grid import read_grid
from engine.reading.tables.sheets import sheets

_MOST_SETTINGS_ROWS = 64


def read_workbook(path: Path, control: Control) -> list[Channel]:
    tables: dict[str, list[Channel]] = {}
    settings: list[Statement] = []
    notes: list[list[str]] = []
    found = list(sheets(path))
    has_long_sheet = any(len(rows) > _MOST_SETTINGS_ROWS for _, rows in found)
    for name, rows in found:
        control.check()
        if has_long_sheet and len(rows) <= _MOST_SETTINGS_ROWS:
            notes += [[str(cell).strip().removesuffix(".0") for cell in row] for row in rows]
            settings += [pair for row in rows for pair in statements_in("\t".join(map(str, row)))]
        elif channels := read_grid(rows):
            tables[name] = channels
        limits.check_channels(sum(map(len, tables.values())))
    stated = metadata_from(settings).for_all()
    for name, channels in tables.items():
        apply_channel_table(channels, notes)
        for channel in channels:
            channel.group, channel.metadata = name, channel.metadata.over(stated)
            if len(tables) > 1:
                channel.name, channel.number = f"{name}/{channel.name}", 0
    return [channel for channels in tables.values() for channel in channels]
