"""The table of a finished comparison."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QVBoxLayout, QWidget

from engine.core.language.phrases import tr
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import button, card, label, row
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
        self.table, self.key = TextTable([]), BlocksView()
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.report_button = button(tr("Export table and plots…"), self.report_requested.emit)
        self.model_button = button(
            tr("Make the selected method the model"), self._request_model, primary=True
        )
        QVBoxLayout(top := card()).addWidget(self.conclusion)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(top)
        layout.addWidget(self.table, 3)
        layout.addWidget(self.key, 2)
        layout.addWidget(self.protocol)
        layout.addLayout(row(None, self.report_button, self.model_button))

    def show_comparison(self, comparison: "Comparison") -> None:
        from engine.presentation.reports.comparison import conclusion, methods_key, protocol, summary_table

        table = summary_table(comparison)
        self._methods = [entrant.method for entrant in comparison.entrants]
        self.conclusion.setText(conclusion(comparison))
        self.protocol.setText(protocol(comparison))
        self.key.show_blocks([methods_key(comparison)])
        self.table.setColumnCount(len(table.columns))
        self.table.setHorizontalHeaderLabels([column.title for column in table.columns])
        self.table.set_rows([table.texts(cells) for cells in table.rows])
        self.table.selectRow(self._methods.index(comparison.leader.method))

    def _request_model(self) -> None:
        self.model_requested.emit(self._methods[self.table.currentRow()])
