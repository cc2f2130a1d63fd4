"""The buttons at the foot of a dialog, and the dialog that saves a form."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QDialog, QPushButton, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import Text, tr
from gui.widgets.controls import button
from gui.widgets.layouts import Part, column, row
from gui.widgets.message import MessageBar


def dialog_buttons(dialog: QDialog, main: QPushButton, *leading: Part, leave: Text = "") -> QBoxLayout:
    """Return the row of `leading`, a button that leaves the dialog, and `main`, which Enter presses."""
    main.setDefault(True)
    return row(*(leading or [None]), button(leave or tr("Cancel"), dialog.reject), main)


class FormDialog(QDialog):
    """A dialog that stays open, and says why, for as long as `save` refuses what was typed."""

    saved = Signal(object)  # what `save` returned

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.message = MessageBar()
        self.save_button = button(tr("Save"), self._finish, primary=True)

    def lay_out(self, *parts: Part) -> None:
        self.setLayout(column(*parts, self.message, None, dialog_buttons(self, self.save_button)))

    def save(self) -> object:
        """Return what was typed, after storing it if that is this dialog's job. It may raise InputError."""
        raise NotImplementedError

    def _finish(self) -> None:
        try:
            outcome = self.save()
        except InputError as error:
            self.message.show_error(error)
        else:
            self.saved.emit(outcome)
            self.accept()
