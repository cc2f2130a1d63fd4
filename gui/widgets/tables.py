"""Read-only tables in the program's style."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QTableWidget, QTableWidgetItem

from engine.core.language.phrases import Text
from engine.presentation.reports.content import Table
from gui.widgets.controls import tooltip

Index = QModelIndex | QPersistentModelIndex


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


def selected_rows(table: QTableView) -> set[int]:
    """Return the selected rows. They are read from the selection's ranges, since Qt asks every cell."""
    selection = table.selectionModel().selection()
    ranges = map(selection.at, range(selection.count()))
    return {row for each in ranges for row in range(each.top(), each.bottom() + 1)}


class TextTable(QTableWidget):
    """A short table of plain text. With `single`, only one row can be selected."""

    def __init__(self, titles: Sequence[Text], single: bool = False) -> None:
        super().__init__()
        style_table(self)
        self.set_titles(titles)
        if single:
            self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)

    def selected_row(self) -> int | None:
        return min(selected_rows(self), default=None)

    def fit_columns(self, *stretched: int) -> None:
        """Fit the columns to their texts, and share the rest of the width among those `stretched`."""
        self.setStyleSheet("QTableView::item { padding: 0 10px 0 3px; }")
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for column in stretched:
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def show_table(self, table: Table) -> None:
        self.set_titles([column.title for column in table.columns])
        self.set_rows([table.texts(cells) for cells in table.rows])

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
