"""The task that opens the analyst's window from a tab. Importing this module loads no heavy library."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from PySide6.QtWidgets import QWidget

from engine.core.control import Control
from engine.diagnosis.result import Diagnosis
from gui.results.result import Result
from gui.tasks import Task
from gui.workspace import Workspace


class AnalystOpener(Task):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent, self._show)
        self._workspace, self._parent = workspace, parent

    def open(self, find: Callable[[Control], Result]) -> None:
        """Open the window on the result that `find` returns. `find` runs on a worker thread."""

        def job(control: Control) -> tuple[Result, Diagnosis]:
            for heavy in (
                "gui.analyst.jobs",
                "engine.diagnosis.views.coherence",
                "engine.diagnosis.views.sound",
            ):
                import_module(heavy)
            result = find(control)
            return result, result.diagnosis()

        self.start(job)

    def _show(self, found: tuple[Result, Diagnosis]) -> None:
        from gui.analyst.window import AnalystWindow

        result, diagnosis = found
        # The window gets a copy, so that the results table notices a sign-off made there as a change.
        AnalystWindow(self._workspace, replace(result), diagnosis, self._parent)
