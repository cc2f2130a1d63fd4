"""A table of events beside the detail of the selected one, and the pages of lots and of issued reports."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSplitter, QTableView

from engine.core.language.numbers import moment
from engine.core.language.phrases import Phrase, phrase, plural, tr
from engine.presentation.reports.grading import DECISIONS
from engine.presentation.reports.particulars import TITLES
from engine.presentation.wording.record import FIELD_NAMES, decision_text, event_text
from engine.records.history import Record
from engine.records.lab import deleting
from engine.records.lab.issuing import covered_by
from engine.records.lab.items import IssuedReport, Item
from engine.records.lab.lots import KeptLot, load_lot
from engine.records.lab.timeline import Event, ListedLot, time_of
from gui import theme
from gui.export.diagnoses import export_diagnoses, rows_of
from gui.export.lot import export_lot
from gui.results.result import Result
from gui.tabs.history.preview import Preview
from gui.tasks import Task
from gui.widgets.controls import button, confirm, tooltip
from gui.widgets.layouts import column, panel, row
from gui.widgets.message import MessageBar
from gui.widgets.tables import Index, selected_rows, style_table
from gui.workspace import Workspace

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_WIDEST = 170  # pixels, of any column but the last
Columns = Mapping[Phrase, Callable[[Any], str]]  # the last one is coloured, and takes the room that is left
DATED: Columns = {phrase("Date"): lambda event: moment(time_of(event))}


def _key(event: Event) -> object:
    """Return what identifies an event when the record is read again."""
    return event.id if isinstance(event, Record | Item) else (event.header.id, time_of(event))


class _Rows(QAbstractTableModel):
    def __init__(self, columns: Columns, parent: QObject) -> None:
        super().__init__(parent)
        self._columns = list(columns.items())
        self.events: Sequence[Event] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.events)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        across = orientation == Qt.Orientation.Horizontal
        return str(self._columns[section][0]) if across and role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = self._columns[index.column()][1](self.events[index.row()])
            return text if role == _Role.DisplayRole else tooltip(text[:1000])
        if role == _Role.ForegroundRole and index.column() == len(self._columns) - 1:
            tone = _tone(self.events[index.row()])
            return theme.colour(tone) if tone else None
        return None


def _tone(event: Event) -> str:
    if isinstance(event, ListedLot):
        return DECISIONS[event.decision.outcome].tone if event.decision else "muted"
    return event_text(event).tone


class EventBrowser(QSplitter):
    selection_changed = Signal()

    def __init__(self, workspace: Workspace, message: MessageBar, columns: Columns, share: float) -> None:
        """Build the browser. `share` is the fraction of the width that the table takes."""
        super().__init__(childrenCollapsible=False)
        self._workspace, self._message = workspace, message
        self.table, self.preview = QTableView(), Preview(workspace, message)
        self._reader = Task(self, failed=message.show_error)
        self._deleter = Task(self, workspace.history_changed, message.show_error)
        self._rows = _Rows(columns, self)
        self.table.setModel(self._rows)
        style_table(self.table)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = self.table.horizontalHeader()
        header.setResizeContentsPrecision(30)
        header.setSectionResizeMode(len(columns) - 1, QHeaderView.ResizeMode.Stretch)
        self.delete_button = button(tr("Delete…"), self._delete)
        self.buttons = row(self.delete_button, None)
        self.addWidget(panel(column(self.table, self.buttons)))
        self.addWidget(self.preview)
        self.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        self.table.doubleClicked.connect(self.preview.open_report)

    @property
    def events(self) -> Sequence[Event]:
        return self._rows.events

    def selected(self) -> list[Event]:
        return [self.events[at] for at in sorted(selected_rows(self.table))]

    def current(self) -> Event | None:
        return next(iter(self.selected()), None)

    def show_events(self, events: Sequence[Event]) -> None:
        """Show the events. The selection is kept, unless there is a new event at the top."""
        known, chosen = set(map(_key, self.events)), set(map(_key, self.selected()))
        self._rows.beginResetModel()
        self._rows.events = events
        self._rows.endResetModel()
        for at in range(self._rows.columnCount() - 1):
            self.table.resizeColumnToContents(at)
            self.table.setColumnWidth(at, min(self.table.columnWidth(at) + 10, _WIDEST))
        if not events:
            self._follow_selection()
            return
        same = (at for at, each in enumerate(events) if _key(each) in chosen)
        self.table.selectRow(next(same, 0) if _key(events[0]) in known else 0)

    def tell_exported(self, path: Path | None) -> None:
        if path:
            self._message.show_success(tr("The report was saved as {path}.", path=path))
            self._workspace.history_changed.emit()

    def _follow_selection(self) -> None:
        self.preview.show_event(self.current())
        self.delete_button.setEnabled(bool(self._deletable()))
        self.selection_changed.emit()

    def _deletable(self) -> list[str]:
        items = (each.header if isinstance(each, ListedLot) else each for each in self.selected())
        return [each.id for each in items if isinstance(each, Item)]

    def _delete(self) -> None:
        ids = self._deletable()
        question = plural(
            "Delete {count:,} entry for good? Diagnoses and your own files are not touched.",
            "Delete {count:,} entries for good? Diagnoses and your own files are not touched.",
            len(ids),
        )
        if confirm(self, question, tr("Delete")):
            self._deleter.start(lambda control: deleting.delete_items(ids))


class LotsPage(EventBrowser):
    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        columns: Columns = {
            **DATED,
            FIELD_NAMES["number"]: lambda lot: lot.header.number,
            FIELD_NAMES["supplier"]: lambda lot: lot.header.supplier,
            phrase("Decision"): lambda lot: decision_text(lot.decision),
        }
        super().__init__(workspace, message, columns, 0.43)
        self._reader.done.connect(self._export)

    def export(self) -> None:
        if isinstance(listed := self.current(), ListedLot):
            self._reader.start(lambda control: load_lot(listed.header.id))

    def _export(self, kept: KeptLot | None) -> None:
        if kept:
            self.tell_exported(export_lot(self, kept))


class ReportsPage(EventBrowser):
    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        columns: Columns = {
            **DATED,
            TITLES["number"]: lambda report: report.key(),
            phrase("Revision"): lambda report: str(report.revision),
            TITLES["customer"]: lambda report: report.particulars.get("customer", ""),
            TITLES["serial"]: lambda report: report.particulars.get("serial", ""),
            phrase("File"): lambda report: report.name,
        }
        super().__init__(workspace, message, columns, 0.6)
        self._reader.done.connect(self._revise)

    def export(self) -> None:
        """Export the selected report's diagnoses again, starting from what was typed for it."""
        if isinstance(report := self.current(), IssuedReport):
            self._reader.start(lambda control: covered_by(report))

    def _revise(self, records: list[Record]) -> None:
        self.tell_exported(export_diagnoses(self, rows_of("", [Result(each) for each in records])))
