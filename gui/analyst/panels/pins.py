"""The views that are pinned into the report."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QInputDialog, QLineEdit, QWidget

from engine.core.chart import PinnedView
from engine.core.language.phrases import phrase_as, tr
from engine.diagnosis.result import Diagnosis
from engine.records import history
from gui.widgets.controls import button, label, open_dialog
from gui.widgets.layouts import column, fill, row
from gui.widgets.tables import TextTable

_LONGEST_CAPTION = 400  # characters
Amendment = Callable[[int], Diagnosis]  # changes the diagnosis with this history id, and returns it


class PinsPanel(QWidget):
    amended = Signal(object)  # an Amendment to make

    def __init__(self) -> None:
        super().__init__()
        self._pins: Sequence[PinnedView] = ()
        self.table = TextTable([phrase_as("a pinned plot", "View"), tr("Caption")], single=True)
        self.remove_button = button(tr("Remove"), self._remove)
        self.remove_button.setEnabled(False)
        about = label(tr("These go into this diagnosis's report. Click Pin on a plot."), "muted", wrap=True)
        fill(self, column(about, self.table, row(None, self.remove_button)))
        self.table.itemSelectionChanged.connect(
            lambda: self.remove_button.setEnabled(bool(self.table.selectedIndexes()))
        )

    def show_pins(self, pins: Sequence[PinnedView]) -> None:
        self._pins = pins
        self.table.set_rows([[each.title, each.caption] for each in pins])

    def ask_caption(self, view: PinnedView) -> None:
        dialog = QInputDialog(self.window())
        dialog.setWindowTitle(tr("Pin into the report"))
        dialog.setLabelText(tr("Caption: what should the reader see in this view?"))
        dialog.setOkButtonText(tr("Pin"))
        dialog.setTextValue("")
        for line in dialog.findChildren(QLineEdit):
            line.setMaxLength(_LONGEST_CAPTION)
        dialog.resize(520, dialog.sizeHint().height())
        dialog.textValueSelected.connect(
            lambda text: self.amended.emit(lambda id: history.pin(id, replace(view, caption=text.strip())))
        )
        open_dialog(dialog)

    def _remove(self) -> None:
        view = self._pins[self.table.selectedIndexes()[0].row()]
        self.amended.emit(lambda id: history.unpin(id, view))
