"""The table of a finished comparison."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.core.language.phrases import tr
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button, label
from gui.widgets.layouts import card, column, fill, row
from gui.widgets.tables import TextTable

if TYPE_CHECKING:
    from engine.learning.validation.comparison import Comparison


class ComparisonView(QWidget):
    model_requested = Signal(str)  # the selected row's method
    report_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._methods: list[str] = []
        self.conclusion, self.protocol = label(wrap=True), label("", "muted", wrap=True)
        self.table, self.key = TextTable([], single=True), BlocksView()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.report_button = button(tr("Export table and plots…"), self.report_requested.emit)
        self.model_button = button(
            tr("Make the selected method the model"), self._request_model, primary=True
        )
        body = column(card(column(self.conclusion)), (self.table, 3), (self.key, 2), self.protocol)
        fill(self, column(body, row(None, self.report_button, self.model_button)), (0, 6, 0, 0))

    def show_comparison(self, comparison: "Comparison") -> None:
        from engine.presentation.reports.comparison import conclusion, methods_key, protocol, summary_table

        self._methods = [entrant.method for entrant in comparison.entrants]
        self.conclusion.setText(conclusion(comparison))
        self.protocol.setText(protocol(comparison))
        self.key.show_blocks([methods_key(comparison)])
        self.table.show_table(summary_table(comparison))
        self.table.fit_columns()
        self.table.selectRow(self._methods.index(comparison.leader.method))

    def _request_model(self) -> None:
        self.model_requested.emit(self._methods[self.table.currentRow()])
