"""The placeholder of an empty tab, which tells the user what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from engine.core.language.phrases import Text
from gui.widgets.controls import IconView, label
from gui.widgets.layouts import column, row


class EmptyState(QFrame):
    def __init__(self, title: Text, text: Text, *buttons: QPushButton) -> None:
        super().__init__()
        self.setProperty("role", "empty")
        self.title = label(title, "title", wrap=True)
        self.text = label(text, "muted", wrap=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture = row(None, IconView("bearing", "accent", 64), None)
        text_row = row((QWidget(), 1), (self.text, 3), (QWidget(), 1))
        parts = column(picture, self.title, text_row, row(None, *buttons, None), spacing=14)
        parts.insertStretch(0, 4)
        parts.addStretch(5)
        self.setLayout(parts)

    def set_text(self, title: Text, text: Text) -> None:
        self.title.setText(str(title))
        self.text.setText(str(text))
