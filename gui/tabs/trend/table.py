"""The files of a run, each with its state."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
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
_STATE, _VERDICT, _WHY = 2, 3, 4
_ROWS_MEASURED = 30
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


def _cell(row: Row, column: int) -> str:
    if column == _VERDICT:
        return next((str(name) for key, name in VERDICT_NAMES.items() if key == row.point.verdict), "")
    return (
        why_text(row)
        if column == _WHY
        else state_text(row)
        if column == _STATE
        else (str(row.number), row.name)[column]
    )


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
            return _cell(row, index.column())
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
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.sectionResized.connect(self._fit_rows)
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
        width = self.fontMetrics().horizontalAdvance
        for column in range(_WHY):
            texts = {str(_TITLES[column]), *(_cell(row, column) for row in rows[-_ROWS_MEASURED:])}
            self.setColumnWidth(column, min(280, max(map(width, texts)) + (44 if column == _STATE else 20)))
        self.setCurrentIndex(self._model.index(current, 0))
        self._announce(self.currentIndex())
        if following:
            self.scrollToBottom()
        else:
            bar.setValue(place)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Make the rows in sight tall enough for all of "Why". Measuring every row would be slow."""
        bar, metrics, rows = self.verticalScrollBar(), self.fontMetrics(), self._model.rows
        following, usual = bar.value() == bar.maximum(), self.verticalHeader().defaultSectionSize()
        room, grown = QRect(0, 0, self.columnWidth(_WHY) - 14, 9999), False
        for at in range(bar.value(), min(len(rows), bar.value() + self.height() // usual + 1)):
            if why := why_text(rows[at]):
                height = max(usual, metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, why).height() + 8)
                if height != self.rowHeight(at):
                    self.setRowHeight(at, height)
                    grown = True
        if grown and following:
            self.updateGeometries()
            self.scrollToBottom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        bar = self.verticalScrollBar()
        following = bar.value() == bar.maximum()
        super().resizeEvent(event)
        if following:
            self.scrollToBottom()

    def _announce(self, index: QModelIndex) -> None:
        self.selected.emit(self._model.rows[index.row()] if index.isValid() else None)
