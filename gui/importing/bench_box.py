"""A choice among the saved benches."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile
from engine.records.profiles import list_profiles
from gui.widgets.controls import tooltip


class BenchBox(QComboBox):
    chosen = Signal(object)  # a BenchProfile or None; only when the user picks

    def __init__(self) -> None:
        super().__init__()
        self._benches: list[BenchProfile | None] = [None]
        tip = tr(
            "A bench's standing answers: channel, rate, unit, speed and bearing. They fill only what "
            "a file leaves open."
        )
        self.setToolTip(tooltip(tip))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.activated.connect(lambda: self.chosen.emit(self.bench()))

    def bench(self) -> BenchProfile | None:
        return self._benches[self.currentIndex()]

    def show_bench(self, bench: BenchProfile | None) -> None:
        """List the benches and select `bench`. It may be unsaved, as from another computer's model."""
        self._benches = list(dict.fromkeys([None, *list_profiles(), bench]))
        self.clear()
        self.addItems([(each.name or tr("Last answers")) if each else tr("None") for each in self._benches])
        self.setCurrentIndex(self._benches.index(bench))

    def showPopup(self) -> None:
        self.show_bench(self.bench())  # another window may have saved one
        super().showPopup()
