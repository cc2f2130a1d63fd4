"""The base class of the main window, with only what the menus need."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QTabWidget, QWidget

from gui.library.choice import BenchChoice
from gui.widgets.message import MessageBar
from gui.workspace import Workspace


class TabbedWindow(QMainWindow):
    workspace: Workspace
    message: MessageBar
    bench_choice: BenchChoice
    pages: QTabWidget
    tabs: dict[str, QWidget]

    def show_tab(self, name: str) -> None:
        self.pages.setCurrentWidget(self.tabs[name])

    def open_paths(self, paths: Sequence[Path]) -> None:
        raise NotImplementedError
