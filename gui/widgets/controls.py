"""Labels, buttons and fields in the program's style. None of them treats the user's text as markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Literal, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFrame,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from engine.core.language.phrases import Text
from gui import theme
from gui.icons import icon

TextRole = Literal["", "title", "heading", "muted"]
_Shown = TypeVar("_Shown", bound=Text)
_Widget = TypeVar("_Widget", bound=QWidget)


def label(text: Text = "", role: TextRole = "", wrap: bool = False) -> QLabel:
    made = QLabel(str(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if wrap:
        made.setMinimumWidth(60)  # else one long path would widen the window
    made.setProperty("role", role)
    return made


def tooltip(text: Text) -> str:
    """Escape text for setToolTip, which would take `<b>` in a file name for markup. Long text wraps."""
    return f"<p style='white-space:pre-wrap'>{html.escape(str(text))}</p>" if text else ""


def explained(widget: _Widget, tip: Text) -> _Widget:
    widget.setToolTip(tooltip(tip))
    return widget


def button(text: Text, clicked: Callable[[], object], tip: Text = "", primary: bool = False) -> QPushButton:
    """Return a push button. `primary` marks the one obvious next step on a screen."""
    made = explained(QPushButton(str(text)), tip)
    made.setProperty("role", "primary" if primary else "")
    made.pressed.connect(made.setFocus)  # commits a half-typed field, which a click on macOS does not
    made.clicked.connect(lambda: clicked())
    return made


def action(parent: QObject, text: Text, triggered: Callable[[], object], shortcut: str = "") -> QAction:
    made = QAction(str(text), parent)
    made.setShortcut(shortcut)
    made.triggered.connect(lambda: triggered())
    return made


def menu_button(text: Text, menu: QMenu, tip: Text) -> QPushButton:
    made = button(f"{text}   ", lambda: None, tip)  # the style leaves no room for the arrow
    made.setMenu(menu)
    return made


def add_choices(menu: QMenu, names: Mapping[str, Text], chosen: str, choose: Callable[[str], object]) -> None:
    """Add exclusive choices to a menu, with `chosen` ticked. `choose` is called with the key picked."""
    group = QActionGroup(menu)
    for key, name in names.items():
        each = action(group, name, partial(choose, key))
        each.setCheckable(True)
        each.setChecked(key == chosen)
        menu.addAction(group.addAction(each))


def tick_box(text: str, ticked: bool = False, tip: Text = "") -> QCheckBox:
    made = explained(QCheckBox(text), tip)
    made.setChecked(ticked)
    return made


def choice_box(name: Text, choices: Mapping[_Shown, object], letters: int = 0, tip: Text = "") -> QComboBox:
    """Return a combo box from a mapping of texts to data, as wide as the texts or as `letters` characters.

    Key `choices` by `phrase`, not `tr`: two choices that share a translation would become one.
    """
    made = explained(QComboBox(minimumContentsLength=letters), tip)
    made.setAccessibleName(str(name))
    policy = QComboBox.SizeAdjustPolicy
    made.setSizeAdjustPolicy(
        policy.AdjustToMinimumContentsLengthWithIcon if letters else policy.AdjustToContents
    )
    set_choices(made, choices.items())
    return made


def set_choices(box: QComboBox, choices: Iterable[tuple[Text, object]], chosen: object = None) -> None:
    """Replace a combo box's items by these texts and their data, and select `chosen` or else the first."""
    box.clear()
    for text, data in choices:
        box.addItem(str(text), data)
    select(box, chosen)


def select(box: QComboBox, data: object) -> None:
    """Select the item that holds `data`, or the first item if none does."""
    box.setCurrentIndex(max(0, box.findData(data)))


def fit_width(field: QLineEdit, longest: str = "") -> None:
    """Fix a field's width to fit its placeholder and the `longest` text expected, in any language."""
    field.setFixedWidth(
        max(map(field.fontMetrics().horizontalAdvance, (field.placeholderText(), longest))) + 28
    )


def confirm(parent: QWidget, text: Text, verb: Text) -> bool:
    """Return whether the user confirms a step that cannot be undone. `verb` labels the confirming button."""
    box = QMessageBox(QMessageBox.Icon.Warning, "BearingLab", str(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    go_ahead = box.addButton(str(verb), QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is go_ahead


def open_dialog(dialog: QDialog) -> None:
    """Show a dialog over its parent without blocking, and free it once it is closed."""
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class ElidedLabel(QLabel):
    """One line of plain text that is shortened with an ellipsis instead of widening the window."""

    def __init__(self, text: Text = "", role: TextRole = "") -> None:
        super().__init__(str(text), textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class BoundedText(QPlainTextEdit):
    """A multi-line text field that holds at most `most` characters."""

    def __init__(self, placeholder: Text, most: int) -> None:
        super().__init__(placeholderText=str(placeholder), tabChangesFocus=True)
        self._most = most
        self.setMinimumHeight(70)
        self.textChanged.connect(self._cut)

    def _cut(self) -> None:
        if len(text := self.toPlainText()) > self._most:
            self.setPlainText(text[: self._most])
            self.moveCursor(QTextCursor.MoveOperation.End)


class TonedCard(QFrame):
    """A card that is tinted, and marked down its left edge, in the colour of its answer."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.tone = "muted"

    def set_tone(self, tone: str) -> None:
        self.tone = tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(self.tone, 0.06))
            painter.drawRoundedRect(self.rect(), 6, 6)
            painter.setBrush(theme.colour(self.tone))
            painter.setClipRect(0, 0, 5, self.height())
            painter.drawRoundedRect(self.rect(), 6, 6)


class IconView(QWidget):
    """An icon that follows the theme."""

    def __init__(self, name: str, role: str, size: int) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.show_icon(name, role)

    def show_icon(self, name: str, role: str) -> None:
        self._name, self._role = name, role
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icon(self._name, self._role).paint(painter, self.rect())
