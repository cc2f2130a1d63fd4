"""The commands on selected diagnoses, which the tables of results and a specimen's timeline share."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.analyst.opener import AnalystOpener
from gui.lab.before_after import BeforeAfterDialog, Pair, read_pair
from gui.lab.filing import FileDiagnosesDialog, read_filing
from gui.results.labelling import Labeller
from gui.results.result import Result
from gui.results.sign_off import SignOffDialog
from gui.tasks import Task
from gui.widgets.controls import open_dialog
from gui.workspace import Workspace


class Commands(QObject):
    failed = Signal(object)  # an InputError
    succeeded = Signal(str)

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._parent = workspace, parent
        self.labeller, self._opener = Labeller(workspace, self), AnalystOpener(workspace, parent)
        self._filer = Task(self, lambda found: self._open(FileDiagnosesDialog(parent, *found)))
        self._comparer = Task(self, self._show_pair)
        for task in (self.labeller, self._opener, self._filer, self._comparer):
            task.failed.connect(self.failed)
        self.labeller.succeeded.connect(self.succeeded)

    def analyse(self, result: Result) -> None:
        self._opener.open(lambda control: result)

    def sign_off(self, results: Sequence[Result], owner: str = "", opened: bool = False) -> None:
        """Ask for a sign-off, or with `opened` for a teardown."""
        dialog = SignOffDialog(results, self._parent, self._workspace, owner, self.labeller)
        dialog.teardown_box.setChecked(opened)
        self._open(dialog)

    def file(self, results: Sequence[Result]) -> None:
        self._filer.start(partial(read_filing, results))

    def compare(self, results: list[Result]) -> None:
        self._comparer.start(partial(read_pair, results))

    def _open(self, dialog: SignOffDialog | FileDiagnosesDialog) -> None:
        dialog.accepted.connect(self._workspace.history_changed)
        open_dialog(dialog)

    def _show_pair(self, pair: Pair) -> None:
        dialog = BeforeAfterDialog(pair, self._parent)
        dialog.finished.connect(self._workspace.history_changed)  # a report may have been issued
        open_dialog(dialog)
