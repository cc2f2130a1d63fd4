"""A message inside a tab, in place of a pop-up."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from engine.core.language.phrases import tr
from gui import theme
from gui.icons import icon
from gui.widgets.controls import IconView, label
from gui.widgets.layouts import fill, row

_MOST_CHARACTERS = 900


class MessageBar(QWidget):
    """A bar that is hidden while it has no message. Each `show_` method takes text or an InputError."""

    def __init__(self) -> None:
        super().__init__()
        self._role = "accent"
        self._icon = IconView("info", self._role, 18)
        self._label = label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = QToolButton()
        close.setIcon(icon("close"))
        close.setToolTip(tr("Dismiss"))
        close.clicked.connect(self.clear)
        self._row = row(self._icon, (self._label, 1), close)
        fill(self, self._row, (10, 5, 5, 5))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def add_button(self, button: QWidget) -> None:
        self._row.insertWidget(self._row.count() - 1, button)

    def text(self) -> str:
        return self._label.text()

    def show_info(self, message: object) -> None:
        self._show(message, "info", "accent")

    def show_success(self, message: object) -> None:
        self._show(message, "healthy", "good")

    def show_warning(self, message: object) -> None:
        self._show(message, "fault", "warning")

    def show_error(self, message: object) -> None:
        self._show(message, "fault", "danger")

    def clear(self) -> None:
        self._label.clear()
        self.hide()

    def _show(self, message: object, picture: str, role: str) -> None:
        text = str(message)
        if len(text) > _MOST_CHARACTERS:  # cut the middle, since the remedy is at the end
            text = f"{text[: _MOST_CHARACTERS // 2]} … {text[-_MOST_CHARACTERS // 2 :]}"
        self._role = role
        self._icon.show_icon(picture, role)
        self._label.setText(text)
        self.setVisible(bool(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(self._role, 0.5))
            painter.setBrush(theme.tint(self._role))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
