"""Uses every button, menu item, list and page once, so that none can raise unnoticed."""

import re
import sys
from functools import partial

from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QMenu,
    QMessageBox,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from engine.core.errors import Cancelled
from gui import file_dialogs
from gui.analyst import listening
from gui.tabs.dataset import files
from tests.gui.test_languages import fill_every_tab
from tests.lab_record import fill

# These close the program, or run for long or until they are stopped. Each has a test of its own.
LEFT_OUT = re.compile(r"Exit|Start|Watch|Compare$|Listen|Record \(|Try|Verify|Language|Theme")
# These come last, since they take away what the other controls work on.
LAST = re.compile(r"Remove|Delete|Clear|Close|Cancel|Save|OK|New (data|lot)|Forget|Undo|Redo")
MOST_ROWS = 8


def steps_in(window):
    """Yield the name and the action of each step that the window offers now, with pages turned last."""
    shown = [
        each
        for each in (window, *window.findChildren(QWidget))
        if each.window() is window and each.isVisible() and each.isEnabled()
    ]
    for widget in shown:
        for name, step in steps_of(widget):
            yield f"{path_of(widget)}: {name.replace('&', '')}", step


def steps_of(widget):
    if isinstance(widget, QAbstractButton) and not (hasattr(widget, "menu") and widget.menu()):
        yield widget.text() or widget.toolTip(), widget.click
    elif isinstance(widget, QAbstractButton):
        yield from items_of(widget.menu())
    elif isinstance(widget, QComboBox) and widget.count():
        name = f"{widget.accessibleName() or widget.toolTip()} list"
        yield name, partial(try_choices, widget)
    elif isinstance(widget, QTabBar):
        for at in filter(widget.isTabEnabled, filter(widget.isTabVisible, range(widget.count()))):
            yield f"page {at}", partial(widget.setCurrentIndex, at)
    elif isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
        model = widget.model()
        for at in reversed(range(min(model.rowCount(), MOST_ROWS) if model else 0)):
            yield f"row {at}", partial(widget.setCurrentIndex, model.index(at, 0))
    yield from items_of(widget)


def items_of(holder):
    for action in holder.actions():
        if not (action.isEnabled() and action.isVisible()) or LEFT_OUT.match(action.text().replace("&", "")):
            continue
        if menu := action.menu():
            menu.aboutToShow.emit()
            yield from items_of(menu)
        elif action.text():
            yield action.text(), action.trigger


def path_of(widget):
    """Return the names of the program's own classes around the widget, up to its window."""
    own = [type(widget).__name__] if type(widget).__module__.startswith("gui") else []
    return " ".join(filter(None, ["" if widget.isWindow() else path_of(widget.parentWidget()), *own]))


def try_choices(box):
    for at in (box.count() - 1, box.currentIndex()):
        box.setCurrentIndex(at)
        box.activated.emit(at)


def rank(name):
    step = name.split(": ", 1)[1]
    return 3 if LAST.match(step) else 2 if step.startswith("page ") else step.startswith("row ")


class Explorer:
    def __init__(self, settle):
        self.settle, self.done, self.open = settle, [], []

    def explore(self, window, come_back=lambda: None):
        self.open.append(window)
        while isValid(window) and window.isVisible():
            come_back()
            steps = {name: step for name, step in steps_in(window) if self.is_new(name)}
            if not steps:
                break
            self.done.append(name := min(steps, key=rank))
            sys.stdout.write(f"{name}\n")  # pytest shows these if a step fails
            steps[name]()
            self.settle()
            for other in QApplication.topLevelWidgets():
                if isValid(other) and other.isVisible() and other not in self.open:
                    self.visit(other)
        self.open.remove(window)

    def visit(self, window):
        self.settle()
        if not isinstance(window, QMessageBox | QMenu):
            self.explore(window)
        if isValid(window):
            window.close()
        return 0

    def is_new(self, name):
        return name not in self.done and not LEFT_OUT.match(name.split(": ", 1)[1])


def test_no_control_raises(open_window, rig, model, idle, tmp_path, monkeypatch):
    def cancel(*_):
        raise Cancelled

    explorer = Explorer(partial(idle, 10))
    monkeypatch.setattr(QDialog, "exec", lambda dialog: dialog.show() or explorer.visit(dialog))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: 0)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setattr(file_dialogs, "_chosen", lambda dialog: [])
    monkeypatch.setattr(files, "download_cwru", cancel)
    monkeypatch.setattr(listening, "_play", cancel)
    fill(tmp_path)
    window = open_window()
    fill_every_tab(window, rig, model, tmp_path)
    idle()
    for name in window.tabs:
        explorer.explore(window, partial(window.show_tab, name))
    reached = {name.split(":")[0].split()[0] for name in explorer.done if name[0] != ":"}
    assert len(explorer.done) > 300 and len(reached) > 15, reached
