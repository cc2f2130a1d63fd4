"""Results in a table that sorts and filters while rows stream in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QTableView

from engine.core.language.numbers import day, number
from engine.core.language.phrases import Phrase, clauses, phrase, tr
from engine.diagnosis.damage.severity import STAGES
from engine.diagnosis.result import Findings
from engine.presentation.wording.damage import length_in, length_text, stage_text
from engine.presentation.wording.findings import (
    VERDICT_NAMES,
    brief_reason_text,
    confidence_text,
    found_text,
    reason_text,
    rms_text,
    verdict_text,
)
from engine.records.history import Record
from gui import theme
from gui.icons import icon
from gui.results.result import Result
from gui.widgets.controls import tooltip
from gui.widgets.tables import Index, selected_rows, style_table

Role = Qt.ItemDataRole

_RANKS = {verdict: rank for rank, verdict in enumerate(VERDICT_NAMES)}
_BEFORE_BRACKET = re.compile(" ?(?=[(\N{FULLWIDTH LEFT PARENTHESIS}])")
_ANSWERED = {Role.DisplayRole, Role.ToolTipRole, Role.DecorationRole, Role.ForegroundRole}
_ROOT = QModelIndex()
_ROWS_MEASURED, _ICON_ROOM = 100, 24


@lru_cache(maxsize=20_000)
def _natural(text: str) -> str:
    """Return a sort key that puts "run 9" before "run 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


def _finding(record: Record) -> str:
    """Return what was found, or the brief reason if the verdict is neither fault nor healthy."""
    findings = record.standing
    if findings.verdict not in ("fault", "healthy"):
        return brief_reason_text(findings)
    length = length_in(findings)
    extent = clauses(stage_text(findings), length_text(length) if length and length.deg else None)
    return f"{found_text(findings)}\n{extent}".strip()


def _level(record: Record) -> str:
    if not (level := record.findings.level):
        return ""
    rms = rms_text(level.rms, level.unit)
    return f"{rms}\n{tr('{rpm} rpm', rpm=number(level.rpm, ',.0f'))}" if level.rpm else rms


def _worst_first(findings: Findings) -> tuple[float, ...]:
    stage = STAGES.index(findings.severity) if findings.severity else 0
    return _RANKS[findings.outcome], -stage, -(findings.confidence or 0)


@dataclass(frozen=True)
class RecordColumn:
    title: Phrase
    text: Callable[[Record], str]
    key: Callable[[Record], Any] | None = None
    flexible: bool = False  # shares the width that the others leave


VERDICT = RecordColumn(
    phrase("Verdict"),
    lambda record: _BEFORE_BRACKET.sub("\n", verdict_text(record.findings), 1),
    lambda record: _worst_first(record.standing),
)
FILE = RecordColumn(phrase("Recording"), lambda record: record.path.name, flexible=True)
SPECIMEN = RecordColumn(phrase("Specimen"), lambda record: record.specimen, flexible=True)
FINDING = RecordColumn(phrase("Finding"), _finding, flexible=True)
CONFIDENCE = RecordColumn(
    phrase("Confidence"),
    lambda record: confidence_text(record.standing),
    lambda record: record.standing.confidence or 0,
)
LEVEL = RecordColumn(
    phrase("RMS, speed"), _level, lambda record: record.findings.level.rms if record.findings.level else 0
)
DATE = RecordColumn(
    phrase("Date"),
    lambda record: f"{day(record.diagnosed_at)}\n{record.diagnosed_at:%H:%M}",
    lambda record: record.diagnosed_at,
)


class _Prose(QStyledItemDelegate):
    """A delegate that elides a sentence at its end, whereas file names are elided in the middle."""

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideRight


class _Rows(QAbstractTableModel):
    """A table model that does its own sorting, since a proxy model would call Python for every comparison."""

    def __init__(self, columns: Sequence[RecordColumn], parent: QTableView) -> None:
        super().__init__(parent)
        self.columns = columns
        self.shown: list[Result] = []
        self._order = (0, Qt.SortOrder.AscendingOrder)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return str(self.columns[section].title) if across and role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ANSWERED:
            return None
        record, column = self.shown[index.row()].record, self.columns[index.column()]
        if role == Role.DisplayRole:
            return column.text(record)
        if role == Role.ToolTipRole:
            return tooltip(f"{record.path}\n{reason_text(record.standing)}")
        if column is not VERDICT:
            return None
        verdict = record.standing.outcome
        return icon(verdict, verdict) if role == Role.DecorationRole else theme.colour(verdict)

    def replace(self, results: list[Result]) -> None:
        self.beginResetModel()
        self.shown = self._sorted(results)
        self.endResetModel()

    def extend(self, results: list[Result]) -> None:
        self.beginInsertRows(_ROOT, len(self.shown), len(self.shown) + len(results) - 1)
        self.shown += results
        self.endInsertRows()
        self.sort(*self._order)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order)
        self.layoutAboutToBeChanged.emit()
        before, self.shown = self.shown, self._sorted(self.shown)
        rows = {result: row for row, result in enumerate(self.shown)}
        held = self.persistentIndexList()
        moved = [self.createIndex(rows[before[index.row()]], index.column()) for index in held]
        self.changePersistentIndexList(held, moved)
        self.layoutChanged.emit()

    def _sorted(self, results: list[Result]) -> list[Result]:
        column, descending = self.columns[self._order[0]], self._order[1] == Qt.SortOrder.DescendingOrder
        key = column.key or (lambda record: _natural(column.text(record)))
        return sorted(results, key=lambda result: key(result.record), reverse=descending)


class ResultsTable(QTableView):
    selection_changed = Signal()

    def __init__(self, columns: Sequence[RecordColumn], order: Qt.SortOrder) -> None:
        """Build the table, sorted by its first column in `order` until the user chooses another."""
        super().__init__()
        self.results: list[Result] = []
        self._accepts: Callable[[Record], bool] = lambda record: True
        self._rows = _Rows(columns, self)
        self.setModel(self._rows)
        style_table(self)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSortingEnabled(True)
        self.sortByColumn(0, order)
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(True)
        self.setItemDelegateForColumn(columns.index(FINDING), _Prose(self))
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def shown(self) -> list[Result]:
        """Return the results that pass the filter, from top to bottom."""
        return list(self._rows.shown)

    def selected(self) -> list[Result]:
        return [self._rows.shown[row] for row in sorted(selected_rows(self))]

    def current(self) -> Result | None:
        """Return the selected result that was clicked last, or else the first selected one."""
        rows, clicked = selected_rows(self), self.currentIndex().row()
        return self._rows.shown[clicked if clicked in rows else min(rows)] if rows else None

    def set_results(self, results: list[Result]) -> None:
        current = self.current()
        self.results = results
        self._rows.replace([each for each in results if self._accepts(each.record)])
        self._fit_columns()
        if not self._rows.shown:
            self.selection_changed.emit()
            return
        same = (
            row
            for row, each in enumerate(self._rows.shown)
            if current and (each is current or (each.record.id and each.record.id == current.record.id))
        )
        self.selectRow(next(same, 0))

    def add_results(self, results: list[Result]) -> None:
        self.results += results
        if accepted := [each for each in results if self._accepts(each.record)]:
            self._rows.extend(accepted)
            self._fit_columns()
            if not self.selectionModel().hasSelection():
                self.selectRow(0)

    def set_filter(self, accepts: Callable[[Record], bool]) -> None:
        self._accepts = accepts
        self.set_results(self.results)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Hide empty columns, share the width among the rest, and make rows two lines high if needed."""
        columns, rows, metrics = self._rows.columns, self._rows.shown[:_ROWS_MEASURED], self.fontMetrics()
        wishes, tall = {}, False
        for at, column in enumerate(columns):
            texts = {column.text(each.record) for each in rows} - {""}
            # A column that is empty in the measured rows may still have text further down.
            filled = texts or any(column.text(each.record) for each in self._rows.shown[_ROWS_MEASURED:])
            self.setColumnHidden(at, not filled)
            if filled:
                widest = max((metrics.size(0, text[:200]).width() for text in texts), default=0)
                icon_room = _ICON_ROOM if column is VERDICT else 0
                wishes[at] = max(widest + icon_room, metrics.horizontalAdvance(str(column.title)) + 8) + 14
                tall |= any("\n" in text for text in texts)
        flexible = sorted((at for at in wishes if columns[at].flexible), key=wishes.__getitem__)
        room = self.viewport().width() - sum(wish for at, wish in wishes.items() if at not in flexible)
        for served, at in enumerate(flexible):
            share = max(60, room // (len(flexible) - served))
            tall |= wishes[at] > share
            wishes[at] = share if at == flexible[-1] else min(wishes[at], share)
            room -= wishes[at]
        for at, width in wishes.items():
            self.setColumnWidth(at, width)
        self.verticalHeader().setDefaultSectionSize(metrics.height() + (metrics.height() + 6 if tall else 12))
