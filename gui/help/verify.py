"""Help > Verify installation: runs the self-test, and exports its dated record."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QWidget

from engine.core.control import Control
from engine.core.language.phrases import paragraph, phrase, tr
from engine.presentation.reports.content import Letterhead, Text
from gui.export.by_format import export_report
from gui.export.dialog import export
from gui.help.probes import qt_probes
from gui.tasks import Task
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import column
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel

if TYPE_CHECKING:
    from engine.presentation.reports.selftest import SelfTest

_ABOUT = phrase(
    "This checks the calculations against independent references, reads a file of each format, and does each "
    "job from recording to report. It uses simulated recordings, changes nothing of yours, and takes a "
    "minute or two."
)


class VerifyDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Verify installation"))
        self.outcome: SelfTest | None = None
        self.message = MessageBar()
        self.task = Task(self, self._show, self.message.show_error)
        self.record = BlocksView()
        self.record.show_blocks([Text(str(_ABOUT))])
        self.export_button = button(
            tr("Export the record…"), self._export, tr("A dated record to file."), primary=True
        )
        self.export_button.setEnabled(False)
        buttons = dialog_buttons(self, self.export_button, leave=tr("Close"))
        self.setLayout(column(self.message, (self.record, 1), ProgressPanel(self.task), buttons))
        self.resize(860, 600)
        self.task.cancelled.connect(self.reject)
        self.finished.connect(self.task.cancel)
        self.task.start(_selftest)

    def _show(self, outcome: "SelfTest") -> None:
        self.outcome = outcome
        (self.message.show_success if outcome.passed else self.message.show_error)(outcome.headline)
        self.record.show_blocks(outcome.report(Letterhead()).blocks)
        self.export_button.setEnabled(True)

    def _export(self) -> None:
        if self.outcome and (path := export(self, tr("Self-test"), self.outcome.report)):
            self.message.show_info(
                paragraph([self.outcome.headline, tr("The record was saved as {path}.", path=path)])
            )


def _selftest(control: Control) -> "SelfTest":
    from engine.workflows.selftest.run import selftest

    return selftest(export_report, control, qt_probes())
