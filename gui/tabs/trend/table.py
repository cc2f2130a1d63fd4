"""The files of a run, each with its state."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.core.language.phrases import phrase, phrase_as, tr
from engine.endurance.result import Row
from engine.presentation.trend.names import STATE_TONES, state_text, why_text
from engine.presentation.wording.findings import VERDICT_NAMES
from gui import theme
from gui.icons import icon
from gui.widgets.controls import tooltip
from gui.widgets.tables import style_table

TONE_ICONS = {"danger": "fault", "warning": "inconclusive", "good": "healthy", "muted": "info"}
_TITLES = (phrase_as("number", "No."), phrase("File"), phrase("State"), phrase("Diagnosis"), phrase("Why"))
_STATE, _VERDICT = 2, 3
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractTableModel):
    rows: Sequence[Row] = ()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(_TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return str(_TITLES[section]) if shown else None

    def data(self, index: _Index, role: int = 0) -> object:
        row = self.rows[index.row()]
        tone = STATE_TONES.get(row.state, "muted")
        if role == Qt.ItemDataRole.DisplayRole:
            verdict = next((str(name) for key, name in VERDICT_NAMES.items() if key == row.point.verdict), "")
            return (str(row.number), row.name, state_text(row), verdict, why_text(row))[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(
                "\n".join(
                    filter(None, [str(row.point.source.path), why_text(row), tr("Double-click to open.")])
                )
            )
        if index.column() == _STATE and role == Qt.ItemDataRole.DecorationRole:
            return icon(TONE_ICONS[tone] if row.usable else "bad_signal", tone)
        if index.column() == _STATE and role == Qt.ItemDataRole.ForegroundRole:
            return theme.colour(tone)
        return None


class FileTable(QTableView):
    opened = Signal(object)  # a Row
    selected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._model = _Rows(self)
        self.setModel(self._model)
        style_table(self)
        self.setAccessibleName(tr("Files of the run"))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(50)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.activated.connect(lambda index: self.opened.emit(self._model.rows[index.row()]))
        self.selectionModel().currentRowChanged.connect(self._announce)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Show the rows and keep the selection. Scroll to the newest unless the user has scrolled away."""
        bar, current = self.verticalScrollBar(), self.currentIndex().row()
        place, following = bar.value(), bar.value() == bar.maximum()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.setColumnHidden(_VERDICT, not any(row.point.verdict for row in rows))
        for column in range(len(_TITLES) - 1):
            needed = max(self.sizeHintForColumn(column) + 12, self.horizontalHeader().sectionSizeHint(column))
            self.setColumnWidth(column, min(260, max(needed, 150 if column else 0)))
        self.setCurrentIndex(self._model.index(current, 0))
        self._announce(self.currentIndex())
        if following:
            self.scrollToBottom()
        else:
            bar.setValue(place)

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        super().resizeEvent(event)
        if following:
            self.scrollToBottom()

    def _announce(self, index: QModelIndex) -> None:
        self.selected.emit(self._model.rows[index.row()] if index.isValid() else None)
