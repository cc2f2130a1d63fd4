import gc
from collections import deque
from pathlib import Path
from weakref import WeakSet

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from gui import file_dialogs, main_window, tasks, theme
from gui.main_window import MainWindow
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


@pytest.fixture(autouse=True)
def started_tasks(monkeypatch):
    started, begin = WeakSet(), tasks.Task._begin
    monkeypatch.setattr(tasks.Task, "_begin", lambda task, run: (started.add(task), begin(task, run)))
    return started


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
        QApplication.sendEvent(widget, QDragEnterEvent(QPointF(5, 5), *how))
        QApplication.sendEvent(widget, QDropEvent(QPointF(5, 5), *how))

    return drag


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """`open_window()` starts a copy of the program, as `gui.app.run` does."""
    windows = []

    def start():
        windows.append(window := MainWindow())
        window.recovery.restore()
        window.resize(1366, 700)
        window.show()
        return window

    yield start
    monkeypatch.setattr(main_window, "confirm", lambda *_: True)
    for window in windows:
        if window.isVisible():
            window.close()
    tasks.stop_all()
    for window in windows:
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def idle(qtbot, started_tasks):
    """`idle()` waits until no job runs and none is about to."""

    def quiet():
        # A job's thread ends before its task has passed the result on, which may start the next job.
        undelivered = any(isValid(task) and task.running for task in started_tasks)
        timers = (timer for top in QApplication.topLevelWidgets() for timer in top.findChildren(QTimer))
        due = any(timer.isSingleShot() and timer.isActive() and timer.interval() <= 500 for timer in timers)
        return not (tasks.busy() or undelivered or due)

    def wait(grace_ms=150):
        qtbot.waitUntil(quiet, timeout=180_000)
        qtbot.wait(grace_ms)  # for what is drawn or done on a later turn
        if not quiet():
            wait(grace_ms)

    return wait


@pytest.fixture
def export_to(qtbot, choose, click):
    """`export_to(path, button)` clicks a button that opens the export dialog, and exports from there."""

    def export(path, button):
        def fill_in():
            dialog = QApplication.activeModalWidget()
            dialog.format_box.setCurrentIndex(dialog.format_box.findData(path.suffix))
            dialog.findChild(tasks.Task).failed.connect(dialog.reject)
            dialog.findChild(tasks.Task).done.connect(dialog.close)  # it stays open to show a warning
            qtbot.waitUntil(dialog.export_button.isEnabled, timeout=60_000)
            click(dialog.export_button)

        choose(path)
        QTimer.singleShot(0, fill_in)
        click(button)

    return export
