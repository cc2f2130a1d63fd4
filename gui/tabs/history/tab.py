"""The History tab: the lab's record, with one search over its diagnoses, specimens, lots and reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QTabBar, QWidget

from engine.core.control import Control
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, phrase, plural, tr
from engine.records import history
from engine.records.lab import finding
from engine.records.lab.track_record import model_names, track_records
from gui.lab.transfer import transfer_actions
from gui.results.browser import ResultsBrowser
from gui.results.result import Result
from gui.results.table import DATE, FILE, FINDING, SPECIMEN, VERDICT
from gui.tabs.history.events import LotsPage, ReportsPage
from gui.tabs.history.filters import Filters
from gui.tabs.history.specimens import SpecimensPage
from gui.tabs.history.track_record import TrackRecordPage
from gui.tasks import Task
from gui.widgets.controls import (
    ElidedLabel,
    action,
    button,
    confirm,
    menu_button,
)
from gui.widgets.empty_state import EmptyState
from gui.widgets.layouts import column, row, stack
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

FIRST_LISTED = (300, 100, 100, 100)  # the newest matches on each page
_MORE = 20  # times as many, after a click
_DIAGNOSES, _SPECIMENS, _LOTS, _REPORTS, _TRACK_RECORD = range(5)
# Each page's title, and what it says while it is empty.
_PAGES: tuple[tuple[Phrase, Phrase, Phrase], ...] = (
    (
        phrase("Diagnoses"),
        phrase("No diagnoses yet"),
        phrase("Every diagnosis is kept here, with its plots."),
    ),
    (
        phrase("Jobs and specimens"),
        phrase("No jobs or specimens yet"),
        phrase("Select a diagnosis and click File, or begin with a new job."),
    ),
    (
        phrase("Lots"),
        phrase("No lots yet"),
        phrase("Every lot that you grade is kept here, with its decision."),
    ),
    (
        phrase("Reports"),
        phrase("No reports yet"),
        phrase("Every report that you export is kept here as it was issued."),
    ),
    (
        phrase("Track record"),
        phrase("No teardowns yet"),
        phrase("Record what you find on opening bearings, to see how often the verdicts were right."),
    ),
)


@dataclass(frozen=True)
class Listed:
    wanted: history.Search
    most: Sequence[int]
    lists: list[Any]  # what each page shows
    counts: list[int]


class HistoryTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._found: Listed | None = None
        self._delay = QTimer(self, singleShot=True, interval=200)
        self._delay.timeout.connect(self._search)
        self.message = message = MessageBar()
        self._searcher = Task(self, self._show, message.show_error)
        self._deleter = Task(self, workspace.history_changed, message.show_error)
        self.filters, self.count = Filters(), ElidedLabel(role="muted")
        self.browser = ResultsBrowser(
            workspace, (DATE, VERDICT, FINDING, SPECIMEN, FILE), Qt.SortOrder.DescendingOrder, 0.43
        )
        self.browser.add_action(action(self, tr("Show the specimen"), self._show_specimen))
        self.browser.add_action(action(self, tr("Delete from the history…"), self._delete))
        self.specimens, self.lots = SpecimensPage(workspace, message), LotsPage(workspace, message)
        self.reports, self.track_record = ReportsPage(workspace, message), TrackRecordPage(workspace, message)
        self._pages = (self.browser, self.specimens, self.lots, self.reports, self.track_record)
        self.export_button = button(
            tr("Export report…"),
            self._export,
            tr("On the selected rows, or all that are shown."),
            primary=True,
        )
        self.export_button.setEnabled(False)
        self.transfers = transfer_actions(self, workspace)
        self.job_button = button(tr("New job…"), self.specimens.new_job)
        self.empty = EmptyState("", "", self.job_button)
        self.more_button = button(tr("Show more"), partial(self._search, more=True))
        self.page_bar = QTabBar(expanding=False)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self._stack = stack(self.empty, *self._pages)
        for title, _, _ in _PAGES:
            self.page_bar.addTab(str(title))
        self.job_button.hide()
        self.more_button.hide()
        menu = QMenu(self)
        menu.addActions(self.transfers)
        self.backup_button = menu_button(
            tr("Backup"), menu, tr("Back up, restore, or take in a colleague's job.")
        )
        bar = row(self.filters, (self.count, 1), self.more_button, self.backup_button, self.export_button)
        self.setLayout(column(bar, self.page_bar, self.message, (self._stack, 1)))

    def _connect(self) -> None:
        self.browser.failed.connect(self.message.show_error)
        self.browser.succeeded.connect(self.message.show_success)
        self._searcher.emitted.connect(lambda found: self._show_diagnoses(found[-1]))
        self._workspace.history_changed.connect(self._search_soon)
        self.filters.changed.connect(self._search_soon)
        self.page_bar.currentChanged.connect(self._turn_page)
        self.specimens.created.connect(self.filters.clear)

    def menu_actions(self) -> dict[str, list[QAction]]:
        find = action(self, tr("&Find in history"), self.filters.text.setFocus, "Ctrl+F")
        return {"file": self.transfers, "edit": [find]}

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.browser.prepare)
        if not event.spontaneous():
            self._search()  # the command line or another copy of the program may have added records

    def _search_soon(self) -> None:
        # Only typing restarts the delay, or else busy watches would put the search off for ever.
        if self.isVisible() and (self.sender() is self.filters or not self._delay.isActive()):
            self._delay.start()

    def _search(self, more: bool = False) -> None:
        wanted, last = self.filters.wanted(), self._found
        most = last.most if last and last.wanted == wanted else FIRST_LISTED
        most = [_MORE * each for each in FIRST_LISTED] if more else most
        self._searcher.start(partial(find, wanted, most, self.page_bar.currentIndex() == _TRACK_RECORD))

    def _turn_page(self) -> None:
        if self.page_bar.currentIndex() == _TRACK_RECORD:
            self._search()
        elif self._found:
            self._fill_page(self._found)

    def _show(self, found: Listed) -> None:
        is_new = not self._found or self._found.wanted.text != found.wanted.text
        self._found, counts = found, found.counts
        for at, (count, (title, _, _)) in enumerate(zip(counts[:_TRACK_RECORD], _PAGES, strict=False)):
            shown = number(min(count, found.most[at]), ",") + ("+" if count >= found.most[at] else "")
            self.page_bar.setTabText(at, f"{title}  {shown}" if count else str(title))
        # If new words match only on another page, that page is shown.
        if is_new and found.wanted.text and not counts[self.page_bar.currentIndex()] and any(counts):
            with QSignalBlocker(self.page_bar):
                self.page_bar.setCurrentIndex(next(at for at, count in enumerate(counts) if count))
        self._fill_page(found)

    def _show_diagnoses(self, results: list[Result]) -> None:
        if self.page_bar.currentIndex() == _DIAGNOSES and results is not self.browser.table.results:
            self.browser.table.set_results(results)

    def _fill_page(self, found: Listed) -> None:
        at = self.page_bar.currentIndex()
        fillers: tuple[Callable[[Any], None], ...] = (
            self._show_diagnoses,
            self.specimens.show_groups,
            self.lots.show_events,
            self.reports.show_events,
            lambda records: self.track_record.show_records(*records),
        )
        fillers[at](found.lists[at])
        count = found.counts[at]
        self.export_button.setEnabled(bool(count))
        self.filters.verdict_box.setEnabled(at == _DIAGNOSES)
        self.filters.setEnabled(at != _TRACK_RECORD)
        cut = at != _TRACK_RECORD and count >= found.most[at]
        self.more_button.setVisible(cut and found.most == FIRST_LISTED)
        self.count.setText(
            tr("The newest {count:,}; narrow the search for older ones", count=found.most[at]) if cut else ""
        )
        if found.wanted == history.Search() or at == _TRACK_RECORD:
            self.empty.set_text(*_PAGES[at][1:])
        else:
            self.empty.set_text(tr("Nothing matches"), tr("Try fewer words, another verdict or other dates."))
        self.job_button.setVisible(at == _SPECIMENS)
        self._stack.setCurrentWidget(self._pages[at] if count else self.empty)

    def _export(self) -> None:
        page = self._pages[self.page_bar.currentIndex()]
        if isinstance(page, ResultsBrowser):
            page.export(selected_first=True)
        else:
            page.export()

    def _show_specimen(self) -> None:
        current = self.browser.table.current()
        if not (current and current.record.owner):
            self.message.show_info(tr("This diagnosis is not filed yet. Click File to give it a specimen."))
            return
        self.specimens.choose(current.record.owner)
        self._found = None
        self.filters.clear(current.record.specimen)
        self.page_bar.setCurrentIndex(_SPECIMENS)
        self._search()

    def _delete(self) -> None:
        ids = [each.record.id for each in self.browser.table.selected() if each.record.id]
        question = plural(
            "Delete {count:,} diagnosis for good? Recordings and exported reports are not touched.",
            "Delete {count:,} diagnoses for good? Recordings and exported reports are not touched.",
            len(ids),
        )
        if confirm(self, question, tr("Delete")):
            self._deleter.start(lambda control: history.delete(ids))


def find(wanted: history.Search, most: Sequence[int], with_track_record: bool, control: Control) -> Listed:
    """Search the record. The diagnoses are emitted as soon as they are found."""
    results: list[Result] = []

    def deliver(records: list[history.Record]) -> None:
        results.extend(map(Result, records))
        control.emit(results)
        control.check()

    found = finding.find(wanted, most[_DIAGNOSES], most[_SPECIMENS], most[_LOTS], most[_REPORTS], deliver)
    checked = (track_records(), model_names()) if with_track_record else ([], {})
    listed = sum(len(specimens) or 1 for _, specimens in found.groups)
    counts = [len(found.records), listed, len(found.lots), len(found.reports), len(checked[0])]
    return Listed(wanted, most, [results, found.groups, found.lots, found.reports, checked], counts)
