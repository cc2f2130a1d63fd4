"""The window's one choice of bench, which every tab uses."""

from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import tr
from gui.importing.bench_box import BenchBox
from gui.widgets.controls import button, label, open_dialog, row
from gui.workspace import Workspace


class BenchChoice(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.box = workspace, BenchBox()
        self.box.setMinimumContentsLength(16)
        self.manage_button = button(tr("Manage…"), self.manage, tr("Benches, bearings and limits"))
        caption = label(tr("Be&nch"), "muted")
        caption.setBuddy(self.box)
        self.setLayout(layout := row(caption, self.box, self.manage_button))
        layout.setContentsMargins(0, 0, 9, 3)
        self.box.chosen.connect(workspace.set_bench)
        for changed in (workspace.bench_changed, workspace.library_changed):
            changed.connect(self._show_bench)
        self._show_bench()

    def manage(self) -> None:
        from gui.library.dialog import LibraryDialog

        open_dialog(LibraryDialog(self._workspace, self.window()))

    def _show_bench(self) -> None:
        self.box.show_bench(self._workspace.bench)
