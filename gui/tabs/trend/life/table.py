"""The table into which bearing lives are typed."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from engine.core.language.phrases import phrase, phrase_as, tr
from engine.endurance.life.lives import Life
from engine.reading.setup_text import field_text
from gui.widgets.tables import TextTable, selected_rows

_COLUMNS = {
    "name": phrase("Bearing"),
    "life": phrase("Life"),
    "failed": phrase_as("in a life test", "Failed"),
    "group_size": phrase("Group size"),
}
_ANSWERS = {"yes": phrase("yes"), "no": phrase("no")}


class LivesTable(TextTable):
    """An editable table of lives that always ends in an empty row to type into."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__(list(_COLUMNS.values()))
        self.setAccessibleName(tr("Lives"))
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectItems)
        self.setEditTriggers(
            QTableWidget.EditTrigger.AllEditTriggers & ~QTableWidget.EditTrigger.CurrentChanged
        )
        self.setShowGrid(True)
        self.verticalHeader().show()
        self.setRowCount(1)
        self.itemChanged.connect(self._take_edit)

    def cells(self) -> dict[int, dict[str, str]]:
        """Return the cells of each non-empty row, keyed by row number, counting from 1."""
        rows = {at + 1: self._row(at) for at in range(self.rowCount())}
        return {number: cells for number, cells in rows.items() if any(cells.values())}

    def add(self, lives: Sequence[Life]) -> None:
        with QSignalBlocker(self):
            for each in lives:
                at = self.rowCount() - 1
                self.insertRow(at)
                life, failed = (
                    field_text(float(f"{each.life:.10g}")),
                    _ANSWERS["yes" if each.failed else "no"],
                )
                texts = (each.name, life, str(failed), str(each.group_size))
                for column, text in enumerate(texts):
                    self.setItem(at, column, QTableWidgetItem(text))
        self.edited.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Delete:
            super().keyPressEvent(event)
            return
        for at in sorted(selected_rows(self) - {self.rowCount() - 1}, reverse=True):
            self.removeRow(at)
        self.edited.emit()

    def _row(self, at: int) -> dict[str, str]:
        items = (self.item(at, column) for column in range(len(_COLUMNS)))
        cells = {
            name: item.text().strip() if item else "" for name, item in zip(_COLUMNS, items, strict=True)
        }
        answers = {str(word).casefold(): answer for answer, word in _ANSWERS.items()}
        return cells | {"failed": answers.get(cells["failed"].casefold(), cells["failed"])}

    def _take_edit(self, item: QTableWidgetItem) -> None:
        cells = self._row(item.row())
        if cells["life"] and not cells["failed"]:
            with QSignalBlocker(self):
                self.setItem(
                    item.row(), list(_COLUMNS).index("failed"), QTableWidgetItem(str(_ANSWERS["yes"]))
                )
        if any(self._row(self.rowCount() - 1).values()):
            self.insertRow(self.rowCount())
        self.edited.emit()
