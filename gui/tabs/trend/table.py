"""The files of a run, each with its state."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidgetItem

from engine.core.language.phrases import phrase, phrase_as, tr
from engine.endurance.result import Row
from engine.presentation.trend.names import STATE_TONES, state_text, why_text
from engine.presentation.wording.findings import VERDICT_NAMES
from gui import theme
from gui.icons import TONE_ICONS, icon
from gui.widgets.controls import tooltip
from gui.widgets.tables import TextTable

_TITLES = (phrase_as("number", "No."), phrase("File"), phrase("State"), phrase("Diagnosis"), phrase("Why"))
_FILE, _STATE, _VERDICT, _WHY = 1, 2, 3, 4
_ROWS_MEASURED = 30


class FileTable(TextTable):
    """A table that fills a row only when it comes into sight, since a run may have thousands.

    A model written in Python would have to win the GIL from the watchers for each cell of each repaint.
    """

    opened = Signal(object)  # a Row
    selected = Signal(object)

    def __init__(self) -> None:
        super().__init__(_TITLES, single=True)
        self._rows: Sequence[Row] = ()
        self._filled: dict[int, tuple[str, ...]] = {}
        self.setAccessibleName(tr("Files of the run"))
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollMode(TextTable.ScrollMode.ScrollPerItem)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setStretchLastSection(True)
        for moved in (self.verticalScrollBar().valueChanged, header.sectionResized):
            moved.connect(self._fill_in_sight)
        self.activated.connect(lambda index: self.opened.emit(self._rows[index.row()]))
        self.currentCellChanged.connect(self._announce)
        theme.notifier.changed.connect(self._restyle)

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Show the rows and keep the selection. Scroll to the newest unless the user has scrolled away."""
        following, self._rows = self._is_at_end(), rows
        self._filled = {at: cells for at, cells in self._filled.items() if at < len(rows)}
        self.setRowCount(len(rows))
        self.setColumnHidden(_VERDICT, not any(row.point.verdict for row in rows))
        if rows:
            self._fit_columns()
        if self.currentRow() >= 0 or not rows:
            self._announce()
        if following:
            self.scrollToBottom()
        self._fill_in_sight()

    def resizeEvent(self, event: QResizeEvent) -> None:
        following = self._is_at_end()
        super().resizeEvent(event)
        if following:
            self.scrollToBottom()
        self._fill_in_sight()

    def _fit_columns(self) -> None:
        """Fit the columns to the newest rows. "Why" takes the width that is left."""
        width = self.fontMetrics().horizontalAdvance
        latest = [_cells(row) for row in self._rows[-_ROWS_MEASURED:]]
        for column in range(_WHY):
            widest = max(map(width, {str(_TITLES[column]), *(cells[column] for cells in latest)}))
            self.setColumnWidth(column, min(280, widest + (44 if column == _STATE else 20)))

    def _is_at_end(self) -> bool:
        return self.verticalScrollBar().value() == self.verticalScrollBar().maximum()

    def _fill_in_sight(self) -> None:
        """Fill the rows in sight, and make each tall enough for all of "Why"."""
        following, first = self._is_at_end(), self.verticalScrollBar().value()
        usual, metrics = self.verticalHeader().defaultSectionSize(), self.fontMetrics()
        room, resized = QRect(0, 0, self.columnWidth(_WHY) - 14, 9999), False
        for at in range(max(0, first - 1), min(len(self._rows), first + self.height() // usual + 1)):
            if (cells := _cells(self._rows[at])) != self._filled.get(at):
                self._fill(at, cells)
            height = max(
                usual, metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, cells[_WHY]).height() + 8
            )
            if height != self.rowHeight(at):
                self.setRowHeight(at, height)
                resized = True
        if resized and following:
            self.updateGeometries()
            self.scrollToBottom()

    def _fill(self, at: int, cells: tuple[str, ...]) -> None:
        self._filled[at] = cells
        row, items = self._rows[at], [QTableWidgetItem(text) for text in cells]
        tone = STATE_TONES.get(row.state, "muted")
        items[_FILE].setToolTip(tooltip(f"{row.point.source.path}\n{tr('Double-click to open.')}"))
        items[_STATE].setIcon(icon(TONE_ICONS[tone] if row.usable else "bad_signal", tone))
        items[_STATE].setForeground(theme.colour(tone))
        for column, item in enumerate(items):
            self.setItem(at, column, item)

    def _restyle(self) -> None:
        self._filled = {}
        self._fill_in_sight()

    def _announce(self) -> None:
        at = self.currentRow()
        self.selected.emit(self._rows[at] if 0 <= at < len(self._rows) else None)


def _cells(row: Row) -> tuple[str, ...]:
    verdict = next((str(name) for key, name in VERDICT_NAMES.items() if key == row.point.verdict), "")
    return str(row.number), row.name, state_text(row), verdict, why_text(row)
