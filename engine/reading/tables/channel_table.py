"""A table that describes the channels, one to a row, apart from their samples."""

from collections.abc import Sequence

from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import metadata_from, setting_field
from engine.reading.channels.names import words
from engine.reading.tables.cells import TextRow

_NAME_HEADINGS = {"signalname", "channelname", "name", "label", "title", "tag", "信号名", "名称", "通道名称"}


def apply_channel_table(channels: Sequence[Channel], rows: Sequence[TextRow]) -> None:
    """Give each channel the name and the settings of a row that begins with its heading, or its number."""
    by_key = {_key(channel.name): channel for channel in channels}
    headings: TextRow = []
    for row in rows:
        first = row[0] if row else ""
        channel = by_key.get(_key(first)) or (by_key.get(_key(f"CH{first}")) if first.isdecimal() else None)
        if channel and headings:
            cells = dict(zip(headings[1:], row[1:], strict=False))
            channel.metadata = channel.metadata.over(metadata_from(cells.items()))
            channel.rename(next((cell for key, cell in cells.items() if _key(key) in _NAME_HEADINGS), ""))
        elif any(_key(cell) in _NAME_HEADINGS or setting_field(cell) == "unit" for cell in row[1:]):
            headings = row
        elif sum(map(bool, row)) < 2:  # the title of the next section
            headings = []


def _key(text: str) -> str:
    return "".join(word.lstrip("0") or "0" for word in words(text))
