"""The base of the dialogs that write one entry to the record."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import Text, tr
from engine.diagnosis.sign_off import LONGEST_NAME
from gui.preferences import preferences
from gui.tasks import Job, Task
from gui.widgets.controls import button
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import column, fill
from gui.widgets.message import MessageBar


class SavingDialog(QDialog):
    """A form that stays open, with all that was typed, until its entry is saved."""

    saved = Signal(object)  # what the job returned

    def __init__(self, parent: QWidget, title: Text) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(title))
        self.form, self.message = QFormLayout(), MessageBar()
        self.task = Task(self, self._finish, self.refuse)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.save_button = button(tr("Save"), self._save, primary=True)
        fill(self, column(self.form, self.message, dialog_buttons(self, self.save_button)), (16, 16, 16, 12))
        self._awaited: list[Task] = []
        self.wait_for(self.task)

    def job(self) -> Job:
        """Return the job that saves what was typed. It may raise InputError, at once or when run."""
        raise NotImplementedError

    def wait_for(self, task: Task) -> None:
        """Allow no saving while `task` runs."""
        self._awaited.append(task)
        for changed in (task.started, task.ended):
            changed.connect(self._enable)

    def refuse(self, error: InputError) -> None:
        self.message.show_error(error)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # The fields were added after the buttons, so Qt would start on Cancel, where Enter discards the form.
        if not self.focusWidget():
            self.save_button.setFocus()
            self.focusNextChild()

    def reject(self) -> None:
        if not self.task.running:  # a write in progress cannot be cancelled
            super().reject()

    def _enable(self) -> None:
        self.save_button.setEnabled(not any(task.running for task in self._awaited))

    def _save(self) -> None:
        self.message.clear()
        try:
            self.task.start(self.job())
        except InputError as error:
            self.message.show_error(error)

    def _finish(self, outcome: object) -> None:
        self.saved.emit(outcome)
        self.accept()


class NameField(QLineEdit):
    """The name of whoever signs, which is remembered for the next entry."""

    def __init__(self) -> None:
        super().__init__(str(preferences().value("analyst", "")), maxLength=LONGEST_NAME)

    def signed(self) -> str:
        preferences().setValue("analyst", name := self.text().strip())
        return name
