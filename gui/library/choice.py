"""The window's one choice of bench, which every tab uses."""

from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import tr
from gui.importing.bench_box import BenchBox
from gui.library.dialog import LibraryDialog
from gui.widgets.controls import button, label, open_dialog
from gui.widgets.layouts import fill, row
from gui.workspace import Workspace


class BenchChoice(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.box = workspace, BenchBox()
        self.box.setMinimumContentsLength(16)
        self.manage_button = button(tr("Manage…"), self.manage, tr("Benches, bearings and limits"))
        caption = label(tr("Be&nch"), "muted")
        caption.setBuddy(self.box)
        fill(self, row(caption, self.box, self.manage_button), (0, 3, 9, 3))
        self.box.chosen.connect(workspace.set_bench)
        for changed in (workspace.bench_changed, workspace.library_changed):
            changed.connect(self._show_bench)
        self._show_bench()

    def manage(self) -> None:
        open_dialog(LibraryDialog(self._workspace, self.window()))

    def _show_bench(self) -> None:
        self.box.show_bench(self._workspace.bench)
