"""The dialog for everything that is saved of a bench."""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile
from engine.records.profiles import is_name_taken, save_profile
from gui.importing.answers import AnswersForm
from gui.library.wiring_form import WiringForm
from gui.widgets.controls import label, tick_box
from gui.widgets.dialogs import FormDialog
from gui.widgets.layouts import card, column, form, row


class BenchDialog(FormDialog):
    def __init__(self, parent: QWidget, bench: BenchProfile | None) -> None:
        super().__init__(parent, tr("Bench"))
        self._own_name = bench.name if bench else ""
        self.form, self.wiring = AnswersForm(bench), WiringForm()
        self.form.ask_everything()
        self.name = QLineEdit(self._own_name, placeholderText=tr("Name of the bench"), maxLength=80)
        self.wiring.show_wiring(bench.wiring if bench else None)
        self.wiring.failed.connect(self.message.show_warning)
        self.speeds_box = tick_box(
            tr("A bare number in a file's name is its speed"), bool(bench and bench.speeds_in_names)
        )
        self.records_box = tick_box(tr("BearingLab records from this bench"), bool(bench and bench.wiring))
        self.records_box.toggled.connect(self.wiring.setEnabled)
        self.wiring.setEnabled(self.records_box.isChecked())
        files = card(column(self.form, self.speeds_box))
        left = column(label(tr("What its files leave open"), "heading"), files)
        sides = row((left, 4), (column(self.records_box, (self.wiring, 1)), 3))
        self.lay_out(form((tr("Name"), self.name)), (sides, 1))
        self.setMinimumWidth(810)
        self.name.setFocus()

    def done(self, result: int) -> None:
        self.wiring.lister.cancel()
        super().done(result)

    def save(self) -> BenchProfile:
        name = " ".join(self.name.text().split())
        if is_name_taken(name, self._own_name):
            raise InputError(tr("There is a bench called “{name}”.", name=name), tr("Choose another name."))
        wiring = self.wiring.wiring() if self.records_box.isChecked() else None
        sensor = self.form.sensor.text().strip()
        bench = BenchProfile(name, self.form.answers(), sensor, wiring, self.speeds_box.isChecked())
        save_profile(bench)
        return bench
