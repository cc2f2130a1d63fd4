"""The table of one file's channels, with the kind of data that each was recognised as."""

from PySide6.QtCore import Signal

from engine.core.language.numbers import number
from engine.core.language.phrases import phrase, phrase_as
from engine.reading.channels.channel import Channel
from engine.reading.channels.choice import describe, selectable
from engine.reading.datasets.scan import Scan
from gui import theme
from gui.importing.columns import value_name
from gui.widgets.tables import TextTable

_TITLES = (
    phrase_as("number", "No."),
    phrase("Channel"),
    phrase_as("what a channel does", "Holds"),
    phrase("Samples"),
    phrase("Rate (Hz)"),
    phrase("Unit"),
)


class ChannelList(TextTable):
    picked = Signal(str)  # the name of a channel that can be loaded

    def __init__(self) -> None:
        super().__init__(_TITLES, single=True)
        self._channels: list[Channel] = []
        self.fit_columns(1)
        self.cellClicked.connect(self._pick)

    def show_scan(self, scan: Scan | None, meant: str | None) -> None:
        self._channels = scan.channels if scan else []
        usable = selectable(self._channels)
        self.set_rows([_cells(channel) for channel in self._channels])
        for row, channel in enumerate(self._channels):
            if channel.name == meant:
                self.selectRow(row)
            for column in range(self.columnCount()):
                if channel not in usable and (item := self.item(row, column)):
                    item.setForeground(theme.colour("muted"))

    def _pick(self, row: int) -> None:
        if self._channels[row] in selectable(self._channels):
            self.picked.emit(self._channels[row].name)


def _cells(channel: Channel) -> list[str]:
    rate, unit = channel.metadata.sample_rate_hz, value_name("unit", channel.metadata.unit or "–")
    figures = [number(len(channel.values), ","), number(rate) if rate else "–", unit]
    return [str(channel.number), channel.name, str(describe(channel)), *figures]
