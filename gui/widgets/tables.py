"""Read-only tables in the program's style."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QTableWidget, QTableWidgetItem

from engine.core.language.phrases import Text
from gui.widgets.controls import tooltip


def style_table(table: QTableView) -> None:
    """Give a table the program's style: it is read-only, whole rows are selected, and Tab leaves it."""
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.setAlternatingRowColors(True)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 12)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class TextTable(QTableWidget):
    """A short table of plain text."""

    def __init__(self, titles: Sequence[Text]) -> None:
        super().__init__()
        style_table(self)
        self.set_titles(titles)

    def set_titles(self, titles: Sequence[Text]) -> None:
        self.setColumnCount(len(titles))
        self.setHorizontalHeaderLabels(list(map(str, titles)))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)

    def set_rows(self, rows: Sequence[Sequence[Text]]) -> None:
        self.setRowCount(0)
        self.setRowCount(len(rows))
        for number, cells in enumerate(rows):
            for column, text in enumerate(cells):
                item = QTableWidgetItem(str(text))
                item.setToolTip(tooltip(text))
                self.setItem(number, column, item)
