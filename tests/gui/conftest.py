import gc
from collections import deque
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from gui import file_dialogs, tasks, theme
from gui.workspace import Workspace


@pytest.fixture(autouse=True)
def like_the_program(qapp, home):
    """The theme, cycle collection on this thread only, and no thread left running."""
    if not qapp.styleSheet():
        theme.install(qapp)
    gc.disable()
    yield
    tasks.stop_all()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def workspace(qapp):
    return Workspace()


@pytest.fixture
def choose(monkeypatch):
    """`choose(path, ...)` answers the next file dialog; `choose()` cancels it."""
    answers = deque()
    monkeypatch.setattr(file_dialogs, "_chosen", lambda dialog: answers.popleft())
    return lambda *paths: answers.append([Path(path) for path in paths])


@pytest.fixture
def click(qtbot):
    """`click(button)`, which must be enabled and visible."""

    def press(widget):
        assert widget.isEnabled() and widget.isVisible()
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    return press


@pytest.fixture
def drop():
    """`drop(widget, path, ...)` drags files onto a widget."""

    def drag(widget, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(widget, QDragEnterEvent(QPoint(5, 5), *how))
        QApplication.sendEvent(widget, QDropEvent(QPoint(5, 5), *how))

    return drag
