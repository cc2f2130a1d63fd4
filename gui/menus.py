"""The menu bar: the window's own commands, and those that the tabs contribute."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from engine.core.folders import data_folder
from engine.core.language.phrases import tr
from gui import file_dialogs, theme
from gui.help.about import show_about
from gui.help.guide import GuideWindow
from gui.help.verify import VerifyDialog
from gui.language_menu import add_language_menu
from gui.models.dialog import ModelsDialog
from gui.preferences import preferences
from gui.tabbed_window import TabbedWindow
from gui.widgets.controls import action, add_choices, open_dialog

_MOST_RECENT = 8


def fill_menu_bar(window: TabbedWindow) -> None:
    bar = window.menuBar()
    file, edit, view, tools, help = map(
        bar.addMenu, (tr("&File"), tr("&Edit"), tr("&View"), tr("&Tools"), tr("&Help"))
    )
    _fill_edit(edit, window)
    _add_tab_actions({"file": file, "edit": edit, "tools": tools}, window)
    file.addAction(action(window, tr("Open &model…"), partial(_open_model, window), "Ctrl+Shift+M"))
    file.addMenu(_RecentMenu(window))
    file.addSeparator()
    file.addAction(leave := action(window, tr("E&xit"), window.close, "Ctrl+Q"))
    leave.setMenuRole(QAction.MenuRole.QuitRole)
    _fill_view(view, window)
    tools.addAction(
        action(window, tr("&Models…"), lambda: open_dialog(ModelsDialog(window.workspace, window)), "Ctrl+L")
    )
    tools.addAction(
        action(window, tr("Benches, bearings and l&imits…"), window.bench_choice.manage, "Ctrl+B")
    )
    tools.addAction(action(window, tr("Show the &data folder"), _show_data_folder))
    help.addAction(action(window, tr("&Guide"), partial(_show_guide, window), "F1"))
    help.addAction(action(window, tr("&Verify installation…"), lambda: open_dialog(VerifyDialog(window))))
    help.addSeparator()
    help.addAction(action(window, tr("&About BearingLab"), partial(show_about, window)))


def _add_tab_actions(menus: dict[str, QMenu], window: TabbedWindow) -> None:
    for name, tab in window.tabs.items():
        for key, actions in getattr(tab, "menu_actions", dict)().items():
            for each in actions:
                each.triggered.connect(lambda _=False, name=name: window.show_tab(name))
            menus[key].addActions(actions)
            menus[key].addSeparator()


def _fill_edit(menu: QMenu, window: TabbedWindow) -> None:
    stack = window.workspace.undo_stack
    for each, keys in (
        (stack.createUndoAction(window, tr("&Undo")), QKeySequence.StandardKey.Undo),
        (stack.createRedoAction(window, tr("&Redo")), QKeySequence.StandardKey.Redo),
    ):
        each.setShortcuts(keys)
        each.triggered.connect(lambda: window.show_tab("dataset"))  # so that the user sees the edit
        menu.addAction(each)
    menu.addSeparator()


def _fill_view(menu: QMenu, window: TabbedWindow) -> None:
    for number, (name, tab) in enumerate(window.tabs.items(), 1):
        menu.addAction(action(window, tab.accessibleName(), partial(window.show_tab, name), f"Ctrl+{number}"))
    menu.addSeparator()
    add_choices(menu.addMenu(tr("&Theme")), theme.CHOICES, theme.chosen(), theme.choose)
    add_language_menu(menu, window.message)


def _open_model(window: TabbedWindow) -> None:
    if path := file_dialogs.model_to_open(window):
        window.open_paths([path])


def _show_data_folder() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(data_folder().absolute())))


def _show_guide(window: TabbedWindow) -> None:
    guide = window.findChild(GuideWindow) or GuideWindow(window)
    guide.show_topic(list(window.tabs)[window.pages.currentIndex()])


class _RecentMenu(QMenu):
    """The menu of recently opened manifests and models."""

    def __init__(self, window: TabbedWindow) -> None:
        super().__init__(tr("Open &recent"), window)
        self._window = window
        workspace = window.workspace
        workspace.manifest_path_changed.connect(lambda: _remember(workspace.manifest_path))
        workspace.model_changed.connect(lambda: _remember(workspace.model_path))
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for path in _recent():
            folder = self.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideMiddle, 360)
            text = f"{path.name}   ({folder})".replace("&", "&&")
            self.addAction(action(self, text, partial(self._window.open_paths, [path])))
        if self.isEmpty():
            self.addAction(tr("Nothing yet")).setEnabled(False)


def _recent() -> list[Path]:
    return [Path(line) for line in str(preferences().value("recent", "")).split("\n") if line]


def _remember(path: Path | None) -> None:
    if path:
        paths = dict.fromkeys([path.absolute(), *_recent()])
        preferences().setValue("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
