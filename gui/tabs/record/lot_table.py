"""The grading report's table of bearings, on screen. Only the visible rows are formatted as text."""

import re

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.language.phrases import tr
from engine.presentation.reports.content import Table, Toned
from gui import theme
from gui.widgets.tables import Index, style_table

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_BEFORE_UNIT = re.compile(r" (?=\()|(?=\uff08)")  # a Chinese bracket has no space before it


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = Table([], [])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        title = _BEFORE_UNIT.sub("\n", self.table.columns[section].title)
        return title if role == _Role.DisplayRole else _alignment(section, role)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        cells = self.table.rows[index.row()]
        if role == _Role.DisplayRole:
            return self.table.texts(cells)[index.column()]
        if role == _Role.ForegroundRole and isinstance(cell := cells[index.column()], Toned):
            return theme.colour(cell.tone)
        return _alignment(index.column(), role)


def _alignment(column: int, role: int) -> object:
    numeric = role == _Role.TextAlignmentRole and column > 1
    return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter if numeric else None


class LotTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setAccessibleName(tr("Bearings of the lot"))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        style_table(self)

    def show_table(self, table: Table) -> None:
        self._rows.beginResetModel()
        self._rows.table = table
        self._rows.endResetModel()
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.resizeColumnsToContents()
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
