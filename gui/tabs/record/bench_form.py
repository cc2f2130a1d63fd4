"""The chosen bench as the recorder uses it: its wiring, calibration, speed and bearing, open to changes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Setup
from engine.inspection.acquisition.devices import SIMULATED, list_devices
from engine.inspection.acquisition.plan import SIMULATED_DESIGNATION, SIMULATED_RPM
from engine.reading.setup_text import field_text
from engine.records.profiles import is_name_taken, save_profile
from gui.library.wiring_form import WiringForm
from gui.widgets.bearing_box import BearingBox
from gui.widgets.controls import button, confirm
from gui.widgets.layouts import row
from gui.workspace import Workspace

_NO_BENCH = BenchProfile("", Setup())
_SETUP_FIELDS = ("sensitivity_mv_per_g", "pulses_per_rev", "rpm")


class BenchForm(WiringForm):
    saved = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._base, self.bearing_box = _NO_BENCH, BearingBox()
        self.look_button = button(
            tr("Look again"), self._look_again, tr("For a device that has just been plugged in.")
        )
        self.name = QLineEdit(placeholderText=tr("Name of the bench"))
        self.save_button = button(tr("Save"), self._save, tr("Keep all this as a bench."))
        self.device_row.addWidget(self.look_button)
        self.add_field(
            "sensitivity_mv_per_g", tr("Sensitivity (mV/g)"), tr("From the sensor's calibration sheet.")
        )
        self.add_field("pulses_per_rev", tr("Pulses per turn"), tr("The tacho's pulses in one revolution."))
        self.add_field("rpm", tr("Speed (rpm)"), tr("The shaft's. A tacho outranks it."))
        self.form.addRow(tr("Bearing"), self.bearing_box)
        self.form.addRow(row(self.name, self.save_button, spacing=6))
        self.device_row.setSpacing(6)
        self.setFixedWidth(
            max(self.fontMetrics().horizontalAdvance("0" * 46), self.minimumSizeHint().width())
        )
        for changed in (self.changed, self.lister.done):
            changed.connect(self._show_needed)
        workspace.bench_changed.connect(lambda: self.show_bench(workspace.bench))
        self.show_bench(workspace.bench)

    def bench(self) -> BenchProfile:
        """Return the bench as entered, or raise InputError if a field cannot be read.

        The bench keeps the saved profile's name only while it equals that profile.
        """
        wiring = self.wiring()
        values: dict[str, Any] = {name: self.number(name) for name in _SETUP_FIELDS}
        setup = replace(self._base.setup, bearing=self.bearing_box.name(), **values)
        bench = replace(self._base, setup=setup, wiring=wiring)
        return bench if bench == self._base else replace(bench, name="")

    def show_bench(self, bench: BenchProfile | None) -> None:
        self._base = base = bench or _NO_BENCH
        for name in _SETUP_FIELDS:
            self.fields[name].setText(field_text(getattr(base.setup, name)))
        self.bearing_box.set_name(base.setup.bearing)
        self.name.setText(base.name)
        self.show_wiring(base.wiring)

    def _show_needed(self) -> None:
        """Hide the fields that the device does not use, and say what a blank speed or bearing means."""
        for field in self.fields.values():
            self.form.setRowVisible(field, field.isEnabledTo(self))
        simulated = self.device_box.currentData() in (each.name for each in SIMULATED)
        self.fields["rpm"].setPlaceholderText(str(SIMULATED_RPM) if simulated else tr("Not stated"))
        if bearing := self.bearing_box.lineEdit():
            bearing.setPlaceholderText(SIMULATED_DESIGNATION if simulated else tr("Not stated"))

    def _look_again(self) -> None:
        self.changed.emit()  # this releases the open device, which would block the listing
        self.lister.start(lambda control: list_devices(look_again=True))

    def _save(self) -> None:
        name = " ".join(self.name.text().split())
        try:
            bench = replace(self.bench(), name=name)
            if is_name_taken(name, self._base.name) and not confirm(
                self, tr("There is a bench called “{name}”.", name=name), tr("Replace it")
            ):
                return
            save_profile(bench)
        except InputError as error:
            self.failed.emit(error)
        else:
            self.show_bench(bench)
            self._workspace.set_bench(bench)
            self.saved.emit(tr("The bench “{name}” is saved.", name=name))
