"""The Record tab: one page records and diagnoses, the other grades a lot's noise."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget, QWidget

from engine.core.language.phrases import phrase_as, tr
from gui.tabs.record.grading import GradingPage
from gui.tabs.record.recorder import KEY, RecorderPage
from gui.widgets.controls import action
from gui.widgets.layouts import column, fill
from gui.workspace import Workspace


class RecordTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.recorder, self.grading = RecorderPage(workspace), GradingPage(workspace)
        self.pages = QTabWidget(documentMode=True)
        self.pages.addTab(self.recorder, str(phrase_as("verb", "Record")))
        self.pages.addTab(self.grading, tr("Noise grading"))
        fill(self, column(self.pages), (9, 2, 9, 9))
        self.recorder.measured.connect(lambda measured: self.recorder.show_grade(self.grading.take(measured)))

    def menu_actions(self) -> dict[str, list[QAction]]:
        record = action(self, tr("&Record and diagnose"), self._record, KEY)
        record.setAutoRepeat(False)
        return {"tools": [record, action(self, tr("&Grade noise…"), self._grade)]}

    def unfinished_work(self) -> str:
        return (
            tr("A recording is running. What it has captured is kept.") if self.recorder.task.running else ""
        )

    def _record(self) -> None:
        self.pages.setCurrentWidget(self.recorder)
        self.recorder.record_button.click()

    def _grade(self) -> None:
        self.pages.setCurrentWidget(self.grading)
        self.grading.files_button.click()
