"""Layouts written as nested calls, so that the code has the shape of the screen.

    self.setLayout(column(self.message, (self.table, 1), row(None, self.close_button)))

A part is a widget or a layout. `(part, share)` gives it a share of the spare room, and None is a stretch.
"""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLayout,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QWidget,
)

from engine.core.language.phrases import Text

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
_Widget = TypeVar("_Widget", bound=QWidget)


def row(*parts: Part, spacing: int = -1) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing)


def column(*parts: Part, spacing: int = -1) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing)


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    for part in parts:
        inside, share = part if isinstance(part, tuple) else (part, 0)
        if inside is None:
            layout.addStretch()
        elif isinstance(inside, QLayout):
            layout.addLayout(inside, share)
        else:
            layout.addWidget(inside, share)
    return layout


def form(*rows: tuple[Text, QWidget | QLayout] | QWidget | QLayout) -> QFormLayout:
    """Return a form of titled fields. A part with no title takes the whole width."""
    layout = QFormLayout()
    for each in rows:
        if isinstance(each, tuple):
            layout.addRow(str(each[0]), each[1])
        else:
            layout.addRow(each)
    return layout


def fill(widget: _Widget, layout: QLayout, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> _Widget:
    """Give a widget its layout, with these margins (left, top, right, bottom) in place of the style's."""
    layout.setContentsMargins(*margins)
    widget.setLayout(layout)
    return widget


def panel(layout: QLayout) -> QWidget:
    """Return a layout as one widget, which can be hidden, disabled or put into a splitter."""
    return fill(QWidget(), layout)


def card(layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", "card")
    made.setLayout(layout)
    return made


def spaced(page: QWidget) -> QWidget:
    """Wrap a tab's page in a widget that leaves a gap above it."""
    return fill(QWidget(), column(page), (0, 6, 0, 0))


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def splitter(name: str, direction: Qt.Orientation, sizes: Mapping[QWidget, int]) -> QSplitter:
    """Return a splitter of the widgets in these proportions. The window remembers its sizes by `name`."""
    made = QSplitter(direction, childrenCollapsible=False)
    made.setObjectName(name)
    for widget in sizes:
        made.addWidget(widget)
    made.setSizes(list(sizes.values()))
    return made


def set_corner(tabs: QTabWidget, controls: QWidget) -> None:
    """Put controls beside the tabs. Qt would squeeze them to the tabs' height, so the tabs get theirs."""
    tabs.setCornerWidget(controls)
    height = controls.sizeHint().height()
    tabs.tabBar().setStyleSheet(f"QTabBar::tab {{ padding-top: 0; padding-bottom: 0; height: {height}px; }}")


def fit_screen(window: QWidget, width: int, height: int) -> None:
    """Resize a window, to less if the screen has no room for it and its title bar."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(16, 40)))
