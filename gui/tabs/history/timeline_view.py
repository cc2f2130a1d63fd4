"""A specimen or a job: its fields, its timeline, and the commands that add to it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from engine.core.language.phrases import phrase, tr
from engine.presentation.reports.content import dotted
from engine.presentation.wording.record import event_text, subject_facts
from engine.records.history import Record
from engine.records.lab import deleting, filing
from engine.records.lab.items import Item, Job, Specimen
from engine.records.lab.timeline import MOST_DIAGNOSES, Event, Timeline, timeline
from gui import file_dialogs
from gui.export.diagnoses import export_diagnoses, rows_of, selection_title
from gui.lab.filing import FilingDialog, NoteDialog
from gui.lab.saving import SavingDialog
from gui.lab.transfer import send_job
from gui.results.commands import Commands
from gui.results.result import Result
from gui.tabs.history.events import DATED, EventBrowser
from gui.tasks import Task
from gui.widgets.controls import (
    ElidedLabel,
    action,
    button,
    confirm,
    label,
    menu_button,
    open_dialog,
)
from gui.widgets.layouts import card, column, fill, row
from gui.widgets.message import MessageBar
from gui.workspace import Workspace


class TimelineView(QWidget):
    edited = Signal(object)  # the id of the job or specimen, which a merge changes

    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        super().__init__()
        self._workspace = workspace
        self.timeline: Timeline | None = None
        self._reader = Task(self, self._show, message.show_error)
        self._writer = Task(self, workspace.history_changed, message.show_error)
        self.commands = Commands(workspace, self)
        self.title, self.facts = ElidedLabel(role="title"), label(role="muted", wrap=True)
        columns = {
            **DATED,
            phrase("Event"): lambda event: event_text(event).kind,
            phrase("Details"): self._summary,
        }
        self.browser = EventBrowser(workspace, message, columns, 0.52)
        self.browser.table.setWordWrap(True)
        self.browser.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 8)
        self._add_buttons()
        buttons = self.note_button, self.teardown_button, self.send_button, self.edit_button, self.more_button
        fill(self, column(card(column(row((self.title, 1), *buttons), self.facts)), (self.browser, 1)))
        self.commands.failed.connect(message.show_error)
        self.commands.succeeded.connect(message.show_success)
        self.browser.selection_changed.connect(self._follow_selection)
        self.browser.table.doubleClicked.connect(self._analyse)
        self.setEnabled(False)

    def _add_buttons(self) -> None:
        self.note_button = button(tr("Note or photos…"), self._add_note)
        self.teardown_button = button(
            tr("Teardown…"),
            self._teardown,
            tr("What you found on opening it. It signs off the selected diagnoses, or else the newest."),
        )
        self.send_button = button(
            tr("Send job…"), self._send, tr("Save this job in one file, for a colleague.")
        )
        self.edit_button = button(tr("Edit…"), self._edit)
        self.run_action = action(self, tr("Link an endurance run…"), self._link_run)
        self.delete_action = action(self, tr("Delete…"), self._delete)
        menu = QMenu(self)
        menu.addActions([self.run_action, self.delete_action])
        self.more_button = menu_button(tr("More"), menu, "")
        self.analyse_button = button(tr("Analyse…"), self._analyse)
        self.compare_button = button(
            tr("Compare…"),
            lambda: self.commands.compare(self._selected()),
            tr("Select two diagnoses to see both spectra, and what changed."),
        )
        self.sign_button = button(tr("Sign off…"), lambda: self.commands.sign_off(self._selected()))
        for at, each in enumerate((self.analyse_button, self.compare_button, self.sign_button)):
            self.browser.buttons.insertWidget(at, each)

    @property
    def _subject(self) -> Item:
        assert self.timeline  # the view is disabled without one
        return self.timeline.subject

    def open(self, id: str) -> None:
        self._reader.start(lambda control: timeline(id))

    def _show(self, found: Timeline | None) -> None:
        self.timeline = found
        self.setEnabled(bool(found))
        self.browser.show_events(found.events if found else ())
        self.title.setText(found.subject.key() if found else "")
        facts = [subject_facts(found)] if found else []
        if found and len(found.records) == MOST_DIAGNOSES:
            facts.append(tr("Only the newest {count:,} diagnoses are shown.", count=MOST_DIAGNOSES))
        self.facts.setText("\n".join(filter(None, facts)))
        self.facts.setVisible(bool(self.facts.text()))
        is_specimen = bool(found and found.specimen)
        self.teardown_button.setVisible(is_specimen)
        self.run_action.setEnabled(is_specimen)
        self.send_button.setVisible(bool(found and found.job))

    def _summary(self, event: Event) -> str:
        return dotted(self.timeline.serial_of(event) if self.timeline else "", event_text(event).summary)

    def _selected(self) -> list[Result]:
        return [Result(each) for each in self.browser.selected() if isinstance(each, Record)]

    def _follow_selection(self) -> None:
        count = len(self._selected())
        self.analyse_button.setEnabled(count == 1)
        self.compare_button.setEnabled(count == 2)
        self.sign_button.setEnabled(count > 0)

    def export(self) -> None:
        """Offer a report on all the diagnoses or on the selected ones, with the teardown and photos."""
        if not self.timeline:
            return
        every, selected = [Result(each) for each in reversed(self.timeline.records)], self._selected()[::-1]
        choices = [rows_of(tr("All {count:,} recordings shown", count=len(every)), every, self._subject.id)]
        if 0 < len(selected) < len(every):
            choices.insert(0 if len(selected) > 1 else 1, rows_of(selection_title(selected), selected))
        self.browser.tell_exported(export_diagnoses(self, *choices))

    def _analyse(self) -> None:
        for result in self._selected()[:1]:
            self.commands.analyse(result)

    def _add_note(self) -> None:
        self._open(NoteDialog(self, self._subject))

    def _teardown(self) -> None:
        assert self.timeline
        newest = [Result(each) for each in self.timeline.records[:1]]
        self.commands.sign_off(self._selected() or newest, self._subject.id, opened=True)

    def _send(self) -> None:
        assert self.timeline and self.timeline.job
        send_job(self, self.timeline.job)

    def _edit(self) -> None:
        assert self.timeline
        job, specimen = self.timeline.job or Job(), self.timeline.specimen
        title = tr("Edit the specimen") if specimen else tr("Edit the job")
        dialog = FilingDialog(self, title, replace(job, id="") if specimen else job, specimen)
        dialog.saved.connect(self.edited)
        self._open(dialog)

    def _open(self, dialog: SavingDialog) -> None:
        dialog.accepted.connect(self._workspace.history_changed)
        open_dialog(dialog)

    def _link_run(self) -> None:
        if folder := file_dialogs.open_folder(self, tr("Choose the run's folder"), "runs"):
            self._writer.start(partial(filing.link_run, self._subject.id, folder))

    def _delete(self) -> None:
        subject = self._subject
        question = (
            phrase("Delete the specimen “{name}” for good, with its notes, photos and teardowns?")
            if isinstance(subject, Specimen)
            else phrase("Delete the job “{name}” for good, with its specimens, notes, photos and teardowns?")
        )
        kept = tr("Diagnoses and issued reports stay in the history.")
        if confirm(self, f"{question.given(name=subject.key())}\n{kept}", tr("Delete")):
            self._writer.start(lambda control: deleting.delete_items([subject.id]))
