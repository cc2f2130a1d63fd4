"""The window: five tabs around one workspace.

A tab is `gui.tabs.NAME.tab.NameTab(workspace)`. It may define:

- `menu_actions() -> dict[str, list[QAction]]`, keyed by "File", "Edit" or "Tools". The tab is brought to the
  front when one of them is chosen.
- `unfinished_work() -> str`: what closing now would interrupt, such as "Tuning is still running.", or "".
"""

from PySide6.QtWidgets import QMainWindow

from gui.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self)
