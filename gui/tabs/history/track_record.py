"""The page that shows how often the verdicts agreed with the lab's own teardowns."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import tr
from engine.presentation.reports.teardown import track_record_blocks, track_record_report
from engine.records.lab.track_record import TrackRecord
from gui.export.dialog import export
from gui.results.labelling import Labeller
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button
from gui.widgets.layouts import column, fill, row
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace


class TrackRecordPage(QWidget):
    def __init__(self, workspace: Workspace, message: MessageBar) -> None:
        super().__init__()
        self._message = message
        self._shown: tuple[list[TrackRecord], dict[str, str]] = ([], {})
        self.view, self._labeller = BlocksView(), Labeller(workspace, self)
        self.dataset_button = button(
            tr("Add all to the dataset"),
            self._labeller.add,
            tr("Every recording that has a teardown, with its true label."),
        )
        fill(self, column(self.view, ProgressPanel(self._labeller), row(self.dataset_button, None)))
        self._labeller.failed.connect(message.show_error)
        self._labeller.succeeded.connect(message.show_success)

    def show_records(self, records: list[TrackRecord], names: dict[str, str]) -> None:
        self._shown = records, names
        self.view.show_blocks(track_record_blocks(records, names))

    def export(self) -> None:
        if path := export(self, tr("Track record"), partial(track_record_report, *self._shown)):
            self._message.show_success(tr("The report was saved as {path}.", path=path))
