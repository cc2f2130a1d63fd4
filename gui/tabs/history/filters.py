"""The History tab's one search field, and its filters by verdict and date."""

from datetime import datetime, time, timedelta

from PySide6.QtCore import QDate, QLocale, Signal
from PySide6.QtWidgets import QDateEdit, QLineEdit, QWidget

from engine.core.language.choice import language, region
from engine.core.language.phrases import phrase, phrase_as, tr
from engine.records.history import Search
from gui.results.browser import VerdictBox
from gui.widgets.controls import choice_box, explained, fit_width, label
from gui.widgets.layouts import fill, row

_BETWEEN_DATES = 0
_DAYS = {
    phrase("Any date"): None,
    phrase("Today"): 1,
    phrase("Last 7 days"): 7,
    phrase("Last 30 days"): 30,
    phrase("Between…"): _BETWEEN_DATES,
}


class Filters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = QLineEdit(
            placeholderText=tr("Search by serial, customer, report or lot"), clearButtonEnabled=True
        )
        tip = tr(
            "Parts of any field: job, customer, order, serial, bearing, report number, note, "
            "lot, supplier, file or SHA-256."
        )
        explained(self.text, tip)
        fit_width(self.text, "0" * 36)
        self.verdict_box, self.period_box = VerdictBox(), choice_box(tr("Date"), _DAYS)
        today = QDate.currentDate()
        self.since, self.until = _date_edit(today.addMonths(-1)), _date_edit(today)
        self._dates = (self.since, label(phrase_as("between two dates", "and"), "muted"), self.until)
        fill(self, row(self.text, self.verdict_box, self.period_box, *self._dates))
        boxes = (box.currentIndexChanged for box in (self.verdict_box, self.period_box))
        for edited in (self.text.textChanged, self.since.dateChanged, self.until.dateChanged, *boxes):
            edited.connect(self._follow)
        self._follow()

    def wanted(self) -> Search:
        days, since, before = self.period_box.currentData(), None, None
        if days:
            since = datetime.combine(datetime.now(), time()) - timedelta(days - 1)
        elif days == _BETWEEN_DATES:
            since, last = sorted(datetime(*edit.date().getDate()) for edit in (self.since, self.until))
            before = last + timedelta(1)
        return Search(self.text.text().strip(), self.verdict_box.currentData(), since, before)

    def clear(self, text: str = "") -> None:
        self.text.setText(text)
        for box in (self.verdict_box, self.period_box):
            box.setCurrentIndex(0)

    def _follow(self) -> None:
        for widget in self._dates:
            widget.setVisible(self.period_box.currentData() == _BETWEEN_DATES)
        self.changed.emit()


def _date_edit(day: QDate) -> QDateEdit:
    edit = QDateEdit(day)
    edit.setCalendarPopup(True)
    edit.setLocale(QLocale(language()))  # for the calendar's months and days
    edit.setDisplayFormat(region().date_format.replace("%Y", "yyyy").replace("%m", "MM").replace("%d", "dd"))
    edit.setDateRange(QDate(2000, 1, 1), QDate(2999, 1, 1))
    return edit
