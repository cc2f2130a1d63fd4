"""The window that sets two measurements side by side."""

from PySide6.QtWidgets import QDialog, QWidget

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.diagnosis.result import Diagnosis
from engine.presentation.reports.before_after import before_after_blocks, in_order
from engine.presentation.reports.content import Figure
from gui.export.diagnoses import export_diagnoses, rows_of
from gui.lab.figure import FigurePlot
from gui.results.result import Result
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import column, row
from gui.widgets.message import MessageBar

Pair = list[tuple[Result, Diagnosis]]


def read_pair(results: list[Result], control: Control) -> Pair:
    """Return both results with their diagnoses, the earlier measurement first."""
    pair = [(each, each.diagnosis()) for each in results]
    return pair if in_order([diagnosis for _, diagnosis in pair])[0] is pair[0][1] else pair[::-1]


class BeforeAfterDialog(QDialog):
    def __init__(self, pair: Pair, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Before and after"))
        self._pair = pair
        self.changes, self.message = BlocksView(), MessageBar()
        self.plots = (FigurePlot(), FigurePlot())
        self.swap_button = button(tr("Swap"), self._swap, tr("Exchange before and after."))
        self.export_button = button(tr("Export report…"), self._export, primary=True)
        sides = row((self.changes, 1), (column(*((plot, 1) for plot in self.plots)), 1))
        buttons = dialog_buttons(self, self.export_button, self.swap_button, None, leave=tr("Close"))
        self.setLayout(column((sides, 1), self.message, buttons))
        self.resize(1240, 620)
        self._show()

    def _show(self) -> None:
        _, *blocks = before_after_blocks(*(diagnosis for _, diagnosis in self._pair))
        figures = [block for block in blocks if isinstance(block, Figure)]
        self.changes.show_blocks(blocks)
        for at, plot in enumerate(self.plots):
            plot.setVisible(at < len(figures))
            plot.show_figure(figures[at] if at < len(figures) else None)

    def _swap(self) -> None:
        self._pair = self._pair[::-1]
        self._show()

    def _export(self) -> None:
        rows = rows_of("", [result for result, _ in self._pair], compared=True)
        if path := export_diagnoses(self, rows):
            self.message.show_success(tr("The report was saved as {path}.", path=path))
