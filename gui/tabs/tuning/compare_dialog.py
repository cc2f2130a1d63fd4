"""The dialog for choosing the methods to compare."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QSpinBox, QTableWidgetItem, QWidget

from engine.core.language.phrases import tr
from engine.learning.settings import MOST_SEEDS, ComparePlan
from engine.presentation.reports.methods import method_words
from gui.widgets.controls import button, explained, label, tick_box
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import column, row
from gui.widgets.tables import TextTable

_OFFERED = (
    "auto",
    "iwoa-vmd-kelm",
    "igwo-svm",
    "iwoa-kelm",
    "gwo-vmd-kelm",
    "ssa-vmd-kelm",
    "pso-vmd-kelm",
    "woa-vmd-svm",
    "iwoa-vmd-lssvm",
    "gwo-svm",
    "pso-svm",
    "iwoa-paper-vmd-kelm",
    "igwo-paper-svm",
    "random-vmd-kelm",
    "fixed-vmd-kelm",
)


class CompareDialog(QDialog):
    chosen = Signal(object)  # a ComparePlan

    def __init__(self, parent: QWidget, last: ComparePlan, current_method: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Compare methods"))
        self.methods = TextTable([tr("Method"), tr("In plain words")], single=True)
        self.methods.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        names = list(dict.fromkeys([*_OFFERED, *last.methods, current_method]))
        self.methods.set_rows([("", method_words(name)) for name in names])
        self.ticks = {name: QTableWidgetItem(name) for name in names}
        for at, (name, tick) in enumerate(self.ticks.items()):
            tick.setCheckState(Qt.CheckState.Checked if name in last.methods else Qt.CheckState.Unchecked)
            self.methods.setItem(at, 0, tick)
        # Qt's automatic column width does not allow for the theme's wider tick box.
        self.methods.setColumnWidth(0, max(map(self.fontMetrics().horizontalAdvance, names)) + 60)
        self.seeds = explained(
            QSpinBox(minimum=1, maximum=MOST_SEEDS, value=last.seeds),
            tr("Runs of each method. More runs tell a real difference from luck."),
        )
        self.cross_validate = tick_box(
            tr("Five-fold cross-validation"),
            last.cross_validate,
            tr("Tests on every part in turn. Five times as long."),
        )
        self.start_button = button(tr("Compare"), self._start, primary=True)
        fairness = tr("Each ticked method gets the same splits and the same number of evaluations.")
        runs = row(label(tr("Seeds")), self.seeds, None, self.cross_validate)
        buttons = dialog_buttons(self, self.start_button)
        self.setLayout(column(label(fairness, wrap=True), self.methods, runs, buttons))
        self.methods.itemChanged.connect(self._follow_ticks)
        self.resize(820, 560)

    def _ticked(self) -> tuple[str, ...]:
        return tuple(name for name, tick in self.ticks.items() if tick.checkState() == Qt.CheckState.Checked)

    def _follow_ticks(self) -> None:
        self.start_button.setEnabled(len(self._ticked()) > 1)

    def _start(self) -> None:
        self.chosen.emit(ComparePlan(self._ticked(), self.seeds.value(), self.cross_validate.isChecked()))
        self.accept()
