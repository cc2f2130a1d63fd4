"""The table of one file's channels, with the kind of data that each was recognised as."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView

from engine.core.language.numbers import number
from engine.core.language.phrases import phrase_as, tr
from engine.reading.channels.channel import Channel
from engine.reading.channels.choice import describe, selectable
from engine.reading.datasets.scan import Scan
from gui import theme
from gui.widgets.tables import TextTable


class ChannelList(TextTable):
    picked = Signal(str)  # the name of a channel that can be loaded

    def __init__(self) -> None:
        super().__init__(
            [
                phrase_as("number", "No."),
                tr("Channel"),
                phrase_as("what a channel does", "Holds"),
                tr("Samples"),
                tr("Rate (Hz)"),
                tr("Unit"),
            ]
        )
        self._channels: list[Channel] = []
        self.setSelectionMode(TextTable.SelectionMode.SingleSelection)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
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
    rate = channel.metadata.sample_rate_hz
    figures = [number(len(channel.values), ","), number(rate) if rate else "–", channel.metadata.unit or "–"]
    return [str(channel.number), channel.name, str(describe(channel)), *figures]
