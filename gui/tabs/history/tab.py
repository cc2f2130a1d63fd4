"""The History tab: search by specimen, date or verdict, and export a report again."""

from datetime import datetime, time, timedelta
from functools import partial

from PySide6.QtCore import QDate, QLocale, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QDateEdit, QLineEdit, QStackedLayout, QVBoxLayout, QWidget

from engine.core.control import Control
from engine.core.language.choice import language, region
from engine.core.language.phrases import phrase, phrase_as, plural, tr
from engine.records import history
from gui.results.browser import ResultsBrowser, VerdictBox
from gui.results.result import Result
from gui.results.table import DATE, FILE, FINDING, SPECIMEN, VERDICT
from gui.tasks import Task
from gui.widgets.controls import (
    ElidedLabel,
    action,
    button,
    choice_box,
    confirm,
    fit_width,
    label,
    row,
    tooltip,
)
from gui.widgets.empty_state import EmptyState
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

_MOST_ROWS = 5000
_BETWEEN_DATES = 0
_DAYS = {
    phrase("Any date"): None,
    phrase("Today"): 1,
    phrase("Last 7 days"): 7,
    phrase("Last 30 days"): 30,
    phrase("Between…"): _BETWEEN_DATES,
}


class HistoryTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._searcher, self._deleter = Task(self), Task(self)
        self._delay = QTimer(self, singleShot=True, interval=200)
        self._delay.timeout.connect(self._search)
        self.message = MessageBar()
        self._add_filters()
        self.browser = ResultsBrowser(
            workspace, (DATE, VERDICT, FINDING, SPECIMEN, FILE), Qt.SortOrder.DescendingOrder, 0.43
        )
        self.browser.add_action(action(self, tr("Delete from the history…"), self._delete))
        self.empty = EmptyState("", "")
        self._stack = QStackedLayout()
        self._stack.addWidget(self.browser)
        self._stack.addWidget(self.empty)
        layout = QVBoxLayout(self)
        filters = row(
            self.text, self.verdict_box, self.period_box, *self._dates, self.count, self.export_button
        )
        filters.setStretchFactor(self.count, 1)
        layout.addLayout(filters)
        layout.addWidget(self.message)
        layout.addLayout(self._stack, 1)
        for failed in (self._searcher.failed, self._deleter.failed, self.browser.failed):
            failed.connect(self.message.show_error)
        self.browser.succeeded.connect(self.message.show_success)
        self._searcher.done.connect(self._show)
        self._deleter.done.connect(lambda _: workspace.history_changed.emit())
        workspace.history_changed.connect(self._search_soon)

    def _add_filters(self) -> None:
        self.text = QLineEdit(placeholderText=tr("Search by specimen or file"), clearButtonEnabled=True)
        self.text.setToolTip(
            tooltip(tr("Words from a specimen, a file name or a folder, or a file's SHA-256."))
        )
        fit_width(self.text, "0" * 32)
        self.verdict_box = VerdictBox()
        self.period_box = choice_box(tr("Date"), _DAYS)
        today = QDate.currentDate()
        self.since, self.until = _date_edit(today.addMonths(-1)), _date_edit(today)
        self._dates = (self.since, label(phrase_as("between two dates", "and"), "muted"), self.until)
        for widget in self._dates:
            widget.hide()
        self.count = ElidedLabel(role="muted")
        self.export_button = button(
            tr("Export report…"),
            lambda: self.browser.export(selected_first=True),
            tr("On the selected rows, or all that are shown."),
            primary=True,
        )
        self.export_button.setEnabled(False)
        self.text.textChanged.connect(self._search_soon)
        for box in (self.verdict_box, self.period_box):
            box.currentIndexChanged.connect(self._search_soon)
        for edit in (self.since, self.until):
            edit.dateChanged.connect(self._search_soon)

    def menu_actions(self) -> dict[str, list[QAction]]:
        return {"edit": [action(self, tr("&Find in history"), self.text.setFocus, "Ctrl+F")]}

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.browser.prepare)
        if not event.spontaneous():
            self._search()  # the command line or another copy of the program may have added records

    def _search_soon(self) -> None:
        if self.isVisible():
            self._delay.start()
        for widget in self._dates:
            widget.setVisible(self.period_box.currentData() == _BETWEEN_DATES)

    def _wanted(self) -> history.Search:
        days, since, before = self.period_box.currentData(), None, None
        if days:
            since = datetime.combine(datetime.now(), time()) - timedelta(days - 1)
        elif days == _BETWEEN_DATES:
            since, last = sorted(datetime(*edit.date().getDate()) for edit in (self.since, self.until))
            before = last + timedelta(1)
        return history.Search(self.text.text().strip(), self.verdict_box.currentData(), since, before)

    def _search(self) -> None:
        self._searcher.start(partial(_find, self._wanted()))

    def _show(self, results: list[Result]) -> None:
        count = len(results)
        self.browser.table.set_results(results)
        self.export_button.setEnabled(bool(results))
        if count == _MOST_ROWS:
            self.count.setText(tr("The newest {count:,}; narrow the search for older ones", count=count))
        else:
            self.count.setText(tr("{count:,} found", count=count) if count else "")
        if self._wanted() == history.Search():
            self.empty.set_text(tr("No diagnoses yet"), tr("Every diagnosis is kept here, with its plots."))
        else:
            self.empty.set_text(tr("Nothing matches"), tr("Try fewer words, another verdict or other dates."))
        self._stack.setCurrentWidget(self.browser if results else self.empty)

    def _delete(self) -> None:
        ids = [each.record.id for each in self.browser.table.selected() if each.record.id]
        question = plural(
            "Delete {count:,} diagnosis for good? Recordings and exported reports are not touched.",
            "Delete {count:,} diagnoses for good? Recordings and exported reports are not touched.",
            len(ids),
        )
        if confirm(self, question, tr("Delete")):
            self._deleter.start(lambda control: history.delete(ids))


def _date_edit(day: QDate) -> QDateEdit:
    edit = QDateEdit(day)
    edit.setCalendarPopup(True)
    edit.setLocale(QLocale(language()))  # for the calendar's months and days
    edit.setDisplayFormat(region().date_format.replace("%Y", "yyyy").replace("%m", "MM").replace("%d", "dd"))
    edit.setDateRange(QDate(2000, 1, 1), QDate(2999, 1, 1))
    return edit


def _find(wanted: history.Search, control: Control) -> list[Result]:
    return [Result(record) for record in history.search(wanted, _MOST_ROWS)]
