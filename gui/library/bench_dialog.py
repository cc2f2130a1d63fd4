"""The dialog for everything that a bench profile holds."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile
from engine.records.profiles import is_name_taken, save_profile
from gui.importing.answers import AnswersForm
from gui.library.wiring_form import WiringForm
from gui.widgets.controls import button, card, label, row
from gui.widgets.message import MessageBar


class BenchDialog(QDialog):
    saved = Signal(object)  # the BenchProfile

    def __init__(self, parent: QWidget, bench: BenchProfile | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Bench"))
        self._own_name = bench.name if bench else ""
        self.form, self.wiring, self.message = AnswersForm(bench), WiringForm(), MessageBar()
        self.form.ask_everything()
        self.name = QLineEdit(self._own_name, placeholderText=tr("Name of the bench"), maxLength=80)
        self.wiring.show_wiring(bench.wiring if bench else None)
        self.wiring.failed.connect(self.message.show_warning)
        self.speeds_box = QCheckBox(tr("A bare number in a file's name is its speed"))
        self.speeds_box.setChecked(bool(bench and bench.speeds_in_names))
        self.records_box = QCheckBox(tr("BearingLab records from this bench"))
        self.records_box.setChecked(bool(bench and bench.wiring))
        self.records_box.toggled.connect(self.wiring.setEnabled)
        self.wiring.setEnabled(self.records_box.isChecked())
        self.save_button = button(tr("Save"), self._save, primary=True)
        self.save_button.setDefault(True)
        inside = QVBoxLayout(files := card())
        inside.addWidget(self.form)
        inside.addWidget(self.speeds_box)
        grid = QGridLayout(self)
        grid.addLayout(row(label(tr("Name")), self.name), 0, 0)
        grid.addWidget(label(tr("What its files leave open"), "heading"), 1, 0)
        grid.addWidget(files, 2, 0)
        grid.addWidget(self.records_box, 1, 1)
        grid.addWidget(self.wiring, 2, 1)
        grid.addWidget(self.message, 3, 0, 1, 2)
        grid.addLayout(row(None, button(tr("Cancel"), self.reject), self.save_button), 4, 0, 1, 2)
        grid.setColumnMinimumWidth(0, 450)
        grid.setColumnMinimumWidth(1, 330)
        self.name.setFocus()

    def done(self, result: int) -> None:
        self.wiring.lister.cancel()
        super().done(result)

    def _save(self) -> None:
        name = " ".join(self.name.text().split())
        try:
            if is_name_taken(name, self._own_name):
                raise InputError(
                    tr("There is a bench called “{name}”.", name=name), tr("Choose another name.")
                )
            wiring = self.wiring.wiring() if self.records_box.isChecked() else None
            sensor = self.form.sensor.text().strip()
            bench = BenchProfile(name, self.form.answers(), sensor, wiring, self.speeds_box.isChecked())
            save_profile(bench)
        except InputError as error:
            self.message.show_error(error)
        else:
            self.saved.emit(bench)
            self.accept()
