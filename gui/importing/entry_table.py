"""An editable table of recordings. It only reports edits; its owner applies them and sets what it shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QTableView, QWidget

from engine.core.bearings.places import CONDITION_NAMES
from engine.core.errors import InputError, OpenQuestion
from engine.core.language.numbers import number
from engine.core.language.phrases import plural, tr
from engine.core.recording import Entry, Source
from engine.core.units import SIGNAL_UNITS
from engine.presentation.wording.notices import sentences
from engine.reading.datasets.scan import Reading, Scan, questions
from engine.records.catalogue import list_bearings
from gui import theme
from gui.icons import icon
from gui.importing.cell_editors import CellEditors
from gui.importing.columns import (
    COLUMNS,
    READ_ONLY,
    RING_NAMES,
    edited,
    own_text,
    own_value,
    shown_value,
    value_name,
)
from gui.widgets.controls import tooltip
from gui.widgets.tables import Index, selected_rows, style_table

_Role = Qt.ItemDataRole
_WIDEST = 230
_ROWS_MEASURED = 100


class EntryTable(QTableView):
    """The table of entries. Typing in one of several selected rows changes them all."""

    changed = Signal(object, object)  # the new entries, and a description of the edit
    refused = Signal(object)  # an InputError
    current_changed = Signal()

    def __init__(self, fields: Sequence[str], scans: Mapping[Path, Scan]) -> None:
        super().__init__()
        self.fields, self._scans = list(fields), scans
        self.rows = _Rows(self.fields, self.set_text, self)
        self.setModel(self.rows)
        self.setItemDelegate(CellEditors(self._choices, self))
        style_table(self)
        triggers = QTableView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setStretchLastSection(True)
        self.selectionModel().currentRowChanged.connect(lambda *_: self.current_changed.emit())

    def show_entries(self, entries: Sequence[Entry]) -> None:
        old, self.rows.entries = self.rows.entries, entries
        if len(old) == len(entries) and all(
            a.source.path == b.source.path for a, b in zip(old, entries, strict=True)
        ):
            self.viewport().update()
        else:
            row = self.currentIndex().row()
            self.rows.beginResetModel()
            self.rows.endResetModel()
            self.select_rows([min(max(row, 0), len(entries) - 1)] if entries else [])
        self._fit_columns()

    def show_readings(self, readings: Mapping[Source, Reading]) -> None:
        self.rows.readings = readings
        self.viewport().update()
        self._fit_columns()

    def current_entry(self) -> Entry | None:
        row = self.currentIndex().row()
        return self.rows.entries[row] if 0 <= row < len(self.rows.entries) else None

    def select_rows(self, rows: Iterable[int]) -> None:
        runs: list[list[int]] = []
        for row in sorted(row for row in rows if row < len(self.rows.entries)):
            if runs and runs[-1][1] == row - 1:
                runs[-1][1] = row
            else:
                runs.append([row, row])
        selection = QItemSelection()
        for first, last in runs:
            selection.select(self.rows.index(first, 0), self.rows.index(last, len(self.fields) - 1))
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().select(selection, flags.ClearAndSelect)
        if runs:
            self.selectionModel().setCurrentIndex(self.rows.index(runs[0][0], 0), flags.NoUpdate)

    def edit_selected(self, field: str) -> None:
        if rows := selected_rows(self):
            row = self.currentIndex().row()
            index = self.rows.index(row if row in rows else min(rows), self.fields.index(field))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.edit(index)

    def set_text(self, row: int, field: str, text: str) -> None:
        rows = selected_rows(self) if row in selected_rows(self) else {row}
        try:
            entries = edited(self.rows.entries, rows, field, text)
        except InputError as error:
            self.refused.emit(error)
        else:
            self.changed.emit(
                entries, plural("edit {count:,} recording", "edit {count:,} recordings", len(rows))
            )

    def with_stretch(self, start_s: float | None, end_s: float | None) -> list[Entry]:
        """Return the entries with this stretch set in the current row and in every selected row."""
        rows = {self.currentIndex().row(), *selected_rows(self)}
        return [
            replace(entry, source=replace(entry.source, start_s=start_s, end_s=end_s))
            if row in rows
            else entry
            for row, entry in enumerate(self.rows.entries)
        ]

    def _choices(self, index: Index) -> list[str] | None:
        """Return the choices that the cell's editor offers, or None for free text."""
        entries, row, field = self.rows.entries, index.row(), self.fields[index.column()]
        if field in ("label", "specimen"):
            return sorted({getattr(entry, field) for entry in entries} - {""})
        if field in ("channel", "tacho"):
            paths = {entries[each].source.path for each in sorted({row, *selected_rows(self)})[:100]}
            asked = questions([(self._scans[p], Source(p)) for p in paths if p in self._scans])
            if field == "tacho":
                return ["", *asked.tachos]
            return [value_name(field, name) for name in asked.channels]
        if field == "bearing":
            with suppress(InputError):
                return ["", *(bearing.name for bearing in list_bearings())]
        fixed: dict[str, Iterable[str]] = {
            "location": CONDITION_NAMES,
            "unit": SIGNAL_UNITS,
            "turning_ring": RING_NAMES,
        }
        return ["", *(value_name(field, value) for value in fixed[field])] if field in fixed else None

    def _fit_columns(self) -> None:
        """Fit the columns to a sample of rows. Qt's own fitting asks each cell for every role, and stalls."""
        if self.state() == QTableView.State.EditingState:
            return
        sample = self.rows.entries[:: len(self.rows.entries) // _ROWS_MEASURED + 1]
        readings = [self.rows.readings.get(entry.source) for entry in sample]
        for column, field in enumerate(self.fields[:-1]):
            texts = {_text(entry, field, reading) for entry, reading in zip(sample, readings, strict=True)}
            needed = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
            needed += 40 if field == "file" else 18  # a file may have a warning sign
            self.setColumnWidth(
                column, min(max(needed, self.horizontalHeader().sectionSizeHint(column)), _WIDEST)
            )


class _Rows(QAbstractTableModel):
    def __init__(self, fields: list[str], typed: Callable[[int, str, str], None], parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: Sequence[Entry] = ()
        self.readings: Mapping[Source, Reading] = {}
        self._fields, self._typed = fields, typed

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        title, tip = COLUMNS[self._fields[section]]
        return str(title) if role == _Role.DisplayRole else tooltip(tip)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags if self._fields[index.column()] in READ_ONLY else flags | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in _SERVED_ROLES or not index.isValid():
            return None
        entry, field = self.entries[index.row()], self._fields[index.column()]
        reading = self.readings.get(entry.source)
        problem = reading.problem if reading else None
        colour = "warning" if isinstance(problem, OpenQuestion) else "danger" if problem else "muted"
        if role == _Role.DisplayRole:
            return _text(entry, field, reading)
        if role == _Role.EditRole:
            return own_text(entry, field)
        if role == _Role.ToolTipRole:
            return tooltip(_explanation(entry, field, reading))
        if role == _Role.DecorationRole:
            return icon("fault", colour) if field == "file" and problem else None
        if field == "status":
            return theme.colour(colour)
        return theme.colour("muted") if own_value(entry, field) is None else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        self._typed(index.row(), self._fields[index.column()], str(value))
        return True


_SERVED_ROLES = {
    _Role.DisplayRole,
    _Role.EditRole,
    _Role.ToolTipRole,
    _Role.DecorationRole,
    _Role.ForegroundRole,
}


def _text(entry: Entry, field: str, reading: Reading | None) -> str:
    value = shown_value(entry, field, reading)
    return number(value, ".7g") if isinstance(value, float | int) else value or ""


def _explanation(entry: Entry, field: str, reading: Reading | None) -> str:
    if field == "file":
        return "\n".join([str(entry.source.path), *(f"{key}: {note}" for key, note in entry.notes.items())])
    if field == "status" and reading:
        return str(reading.problem.explanation) if reading.problem else "\n".join(sentences(reading.remarks))
    if own_value(entry, field) is None and shown_value(entry, field, reading):
        return tr("From the file or the bench. Type a value to overrule it.")
    return own_text(entry, field)
