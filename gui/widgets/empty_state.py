"""The placeholder of an empty tab, which tells the user what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QVBoxLayout

from engine.core.language.phrases import Text
from gui.widgets.controls import IconView, label, row


class EmptyState(QFrame):
    def __init__(self, title: Text, text: Text, *buttons: QPushButton) -> None:
        super().__init__()
        self.setProperty("role", "empty")
        self.title = label(title, "title", wrap=True)
        self.text = label(text, "muted", wrap=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column = row(None, self.text, None)
        for index, stretch in enumerate((1, 3, 1)):
            column.setStretch(index, stretch)
        layout = QVBoxLayout(self)
        layout.setSpacing(12)
        layout.addStretch(4)
        layout.addLayout(row(None, IconView("bearing", "accent", 64), None))
        layout.addWidget(self.title)
        layout.addLayout(column)
        layout.addSpacing(4)
        layout.addLayout(row(None, *buttons, None))
        layout.addStretch(5)

    def set_text(self, title: Text, text: Text) -> None:
        self.title.setText(str(title))
        self.text.setText(str(text))
