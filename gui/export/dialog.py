"""The one "Export report" dialog. It asks for letterhead, customer's fields, format, language and path.

    export(self, "Training report", lambda letterhead: training_report(card, letterhead))

`export` returns the path once it is written, or None. The report is made on a worker thread, so the function
that makes it must import its own heavy modules and touch no widget. It is called in the report's language.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import language, languages, speaking
from engine.core.language.phrases import tr
from engine.presentation.reports.content import Report
from engine.presentation.reports.formats import FORMATS
from engine.presentation.wording.record import issued_before_text
from engine.records.lab.issuing import Draft, Subject, draft_for
from engine.records.lab.items import LONGEST_FIELD, LONGEST_NOTE
from engine.records.letterhead import Letterhead, load_letterhead, save_letterhead
from engine.workflows.issue import issue
from gui import file_dialogs
from gui.export.by_format import export_report, with_suffix
from gui.export.particulars import ParticularsForm
from gui.export.pictures import LogoField
from gui.preferences import preferences
from gui.tasks import Task
from gui.users_locale import language_name
from gui.widgets.controls import BoundedText, button, choice_box, select, tick_box
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import column, fill, form, panel, row
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel

_PAGED = (".pdf", ".html")
_PAPERS = ("A4", "Letter")  # not shown


@dataclass(frozen=True)
class Scope:
    """One of the reports that the dialog offers."""

    title: str
    name: str  # suggested for the file, without a suffix
    make_report: Callable[[Letterhead, Control], Report]
    batch: int = 0  # a batch's number of recordings, whose details are optional; 0 if not a batch
    subject: Subject = field(default_factory=Subject)  # what the report is filed with


def export(
    parent: QWidget, name: str, make_report: Callable[[Letterhead], Report], owner: str = ""
) -> Path | None:
    scope = Scope("", name, lambda letterhead, _: make_report(letterhead), subject=Subject(owner=owner))
    return run_export(ExportDialog(parent, [scope]))


def run_export(dialog: "ExportDialog") -> Path | None:
    dialog.exec()
    dialog.deleteLater()
    return dialog.written


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, scopes: Sequence[Scope]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export report"))
        self.written: Path | None = None
        self._scopes = scopes
        self.message = MessageBar()
        self._task = Task(self, self._finish, self.message.show_error)
        self._drafter = Task(self, self._show_draft, self._show_no_draft)
        self.progress = ProgressPanel(self._task)
        letterhead = self._stored_letterhead()
        self._add_fields(letterhead)
        self._add_choices(letterhead)
        self.open_box = tick_box(
            tr("Open it afterwards"), preferences().value("report/open") in (True, "true")
        )
        self.export_button = button(
            tr("Export…"), self._export, tr("Asks where to save the report."), primary=True
        )
        self._lay_out()
        self._awaited = (self._task, self._drafter, self.customer.photos.reader)
        for task in self._awaited:
            task.started.connect(self._enable)
            task.ended.connect(self._enable)
        self.finished.connect(self._task.cancel)
        self._draft = Draft()
        self._read_draft()
        self.resize(820, 460)

    def _read_draft(self) -> None:
        subject = self._scope.subject
        self._drafter.start(lambda control: draft_for(subject))

    def _show_no_draft(self, error: InputError) -> None:
        self._show_draft(Draft())
        self.message.show_warning(error)

    def _show_draft(self, draft: Draft) -> None:
        if self._draft.earlier:
            self.message.clear()
        if self.notes.toPlainText() == self._draft.notes:
            self.notes.setPlainText(draft.notes)
        if draft.earlier:
            self.message.show_info(issued_before_text(draft.earlier))
        self.customer.show_draft(draft)
        self._draft = draft

    def _stored_letterhead(self) -> Letterhead:
        try:
            self._stored: Letterhead | None = load_letterhead()
        except InputError as error:
            self._stored = None  # so that the unreadable letterhead is not overwritten
            self.message.show_warning(error)
        return self._stored or Letterhead()

    def _add_fields(self, letterhead: Letterhead) -> None:
        self.lab = QLineEdit(letterhead.lab, maxLength=LONGEST_FIELD)
        self.operator = QLineEdit(
            letterhead.operator, maxLength=LONGEST_FIELD, placeholderText=tr("Who signs it")
        )
        self.logo = LogoField(letterhead.logo)
        self.logo.refused.connect(self.message.show_error)
        self.approver = QLineEdit(
            letterhead.approver, maxLength=LONGEST_FIELD, placeholderText=tr("Signs as well")
        )
        self.notes = BoundedText(tr("Load, mounting, lubricant, what you saw…"), LONGEST_NOTE)
        self.customer = ParticularsForm()
        self.customer.photos.refused.connect(self.message.show_error)

    def _add_choices(self, letterhead: Letterhead) -> None:
        self.scope_box = choice_box(
            tr("Covers"), {each.title: at for at, each in enumerate(self._scopes)}, 20
        )
        self.scope_box.currentIndexChanged.connect(self._read_draft)
        self.format_box = choice_box(
            tr("Format"),
            {f"{title} ({suffix})": suffix for suffix, title in FORMATS.items()},
            tip=tr("PDF is for signing. Excel and CSV hold the numbers, without plots."),
        )
        select(self.format_box, preferences().value("report/format"))
        self.format_box.currentIndexChanged.connect(self._enable)
        self.language_box = choice_box(
            tr("Language"),
            {language_name(code): code for code in (language(), *languages())},
            tip=tr("In Excel and CSV, the names of columns and the codes stay English."),
        )
        select(self.language_box, preferences().value("report/language"))
        self.paper_box = choice_box(tr("Paper"), {paper: paper for paper in _PAPERS})
        select(self.paper_box, letterhead.paper)
        tip = tr("About two pages for each recording, after the summary.")
        self.details_box = tick_box(tr("Add each recording's plots and details"), True, tip)

    def _lay_out(self) -> None:
        self._form = form(
            (tr("&Covers"), self.scope_box),
            (tr("&Lab"), self.lab),
            (tr("Logo"), self.logo),
            (tr("&Operator"), self.operator),
            (tr("&Approver"), self.approver),
            (tr("&Notes"), self.notes),
            (tr("&Format"), self.format_box),
            (tr("Lan&guage"), self.language_box),
            (tr("&Paper"), self.paper_box),
            ("", self.details_box),
        )
        self._form.setSpacing(6)
        self._fields = panel(row((self._form, 1), (self.customer, 1), spacing=24))
        self._form.setRowVisible(self.scope_box, len(self._scopes) > 1)
        buttons = dialog_buttons(self, self.export_button, self.open_box, None, leave=tr("Close"))
        fill(self, column(self._fields, self.message, self.progress, buttons, spacing=10), (16, 16, 16, 12))

    @property
    def _scope(self) -> Scope:
        return self._scopes[self.scope_box.currentIndex()]

    def _enable(self) -> None:
        self._fields.setEnabled(not self._task.running)
        self.export_button.setEnabled(not any(task.running for task in self._awaited))
        self._form.setRowVisible(self.details_box, bool(self._scope.batch))
        for widget in (self.paper_box, self.details_box):
            widget.setEnabled(self.format_box.currentData() in _PAGED)

    def _export(self) -> None:
        suffix = self.format_box.currentData()
        name = f"{self._scope.name} {date.today()}{suffix}"
        path = file_dialogs.save_file(
            self, tr("Save the report"), "reports", name, f"{FORMATS[suffix]} (*{suffix})"
        )
        if not path:
            return
        self.message.clear()
        letterhead = Letterhead(
            self.lab.text().strip(),
            self.operator.text().strip(),
            self.logo.png,
            self.paper_box.currentData(),
            self.approver.text().strip(),
        )
        self._remember(letterhead)
        make_report, notes = self._scope.make_report, self.notes.toPlainText()
        details, particulars = self.details_box.isChecked(), self.customer.particulars()
        report_language, subject = self.language_box.currentData(), self._scope.subject

        def job(control: Control) -> tuple[Path, InputError | None]:
            target = with_suffix(path, suffix)
            with speaking(report_language):
                report = make_report(letterhead, control.part(0, 0.05))
                chapters = report.chapters if details else ()
                report = replace(
                    report, notes=notes or report.notes, chapters=chapters, particulars=particulars
                )
                write = partial(export_report, path=target, control=control.part(0.05, 1))
                return target, issue(report, subject, target, write)

        self._task.start(job)

    def _remember(self, letterhead: Letterhead) -> None:
        preferences().setValue("report/format", self.format_box.currentData())
        chosen = self.language_box.currentData()
        # Only a language other than the window's is kept, so that reports otherwise follow the window.
        preferences().setValue("report/language", "" if chosen == language() else chosen)
        preferences().setValue("report/open", self.open_box.isChecked())
        if self._stored not in (None, letterhead):
            try:
                save_letterhead(letterhead)
            except InputError as error:  # the report itself may still be writable
                self.message.show_warning(error)

    def _finish(self, issued: tuple[Path, InputError | None]) -> None:
        self.written, not_kept = issued
        if self.open_box.isChecked():
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.written)))
        if not_kept:
            self.message.show_warning(not_kept)
        else:
            self.accept()
