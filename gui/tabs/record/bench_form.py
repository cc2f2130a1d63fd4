"""The form that describes the recording bench: its device, inputs, calibration, speed and bearing."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QLineEdit, QSpinBox

from engine.core.errors import InputError
from engine.core.language.phrases import paragraph, phrase, tr
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Setup, Wiring
from engine.inspection.acquisition.devices import Device, list_devices
from engine.inspection.acquisition.plan import inputs_in
from engine.presentation.wording.notices import say
from engine.reading.setup_text import field_text, parse_field
from engine.records.profiles import list_profiles, save_profile
from gui.importing.bench_box import BenchBox
from gui.preferences import preferences
from gui.tasks import Task
from gui.widgets.bearing_box import BearingBox
from gui.widgets.controls import button, confirm, label, row, tooltip

_NO_BENCH = BenchProfile("", Setup())
_FIELDS = {
    "sample_rate_hz": (
        phrase("Sample rate (Hz)"),
        phrase("The device's own"),
        phrase("The device must run at it: nothing is resampled."),
    ),
    "pulses_per_rev": (
        phrase("Pulses per turn"),
        phrase("Not stated"),
        phrase("The tacho's pulses in one revolution."),
    ),
    "sensitivity_mv_per_g": (
        phrase("Sensitivity (mV/g)"),
        phrase("Not stated"),
        phrase("From the sensor's calibration sheet."),
    ),
    "full_scale_v": (
        phrase("Full scale (V)"),
        phrase("Not stated"),
        phrase("The peak voltage at which the input clips, at its present gain."),
    ),
    "rpm": (phrase("Speed (rpm)"), phrase("Not stated"), phrase("The shaft's. A tacho outranks it.")),
}


class BenchForm(QFrame):
    changed = Signal()
    failed = Signal(object)
    saved = Signal(str)
    looking = Signal()  # devices are about to be listed again, so the open one must be released

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._devices: list[Device] = []
        self._base, self._lister = _NO_BENCH, Task(self)
        self.bench_box, self.bearing_box, self.device_box = BenchBox(), BearingBox(), QComboBox()
        self.device_box.setPlaceholderText(tr("Choose a device"))
        self.device_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.look_button = button(
            tr("Look again"), self._look_again, tr("For a device that has just been plugged in.")
        )
        self.about = label(role="muted", wrap=True)
        self.inputs, self.tacho = QLineEdit("1"), QSpinBox(maximum=256)
        self.inputs.setToolTip(tooltip(tr("Those with a vibration sensor, such as 1, 3 or 1-4.")))
        self.tacho.setSpecialValueText(tr("None"))
        self.fields = {name: QLineEdit(placeholderText=str(blank)) for name, (_, blank, _) in _FIELDS.items()}
        for name, (*_, tip) in _FIELDS.items():
            self.fields[name].setToolTip(tooltip(tip))
        self.name = QLineEdit(placeholderText=tr("Name of the bench"))
        self.save_button = button(tr("Save"), self._save, tr("Keep all this as a bench profile."))
        self._lay_out()
        self.bench_box.chosen.connect(self.show_bench)
        for edited in (self.device_box.activated, self.tacho.valueChanged, self.inputs.textEdited):
            edited.connect(self._follow)
        for field in self.fields.values():
            field.textEdited.connect(self._follow)
        self._lister.done.connect(self._show_devices)
        self._lister.failed.connect(self.failed)
        last = preferences().value("record/bench")
        self.show_bench(next((each for each in list_profiles() if each.name == last), None))

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setVerticalSpacing(5)
        titled = {name: (str(title), self.fields[name]) for name, (title, *_) in _FIELDS.items()}
        form.addRow(tr("Bench"), self.bench_box)
        form.addRow(devices := row(self.device_box, self.look_button))
        devices.setStretch(0, 1)
        form.addRow(self.about)
        for title, field in (
            titled["sample_rate_hz"],
            (tr("Inputs"), self.inputs),
            (tr("Tacho input"), self.tacho),
            *(titled[name] for name in ("pulses_per_rev", "sensitivity_mv_per_g", "full_scale_v", "rpm")),
            (tr("Bearing"), self.bearing_box),
        ):
            form.addRow(title, field)
        form.addRow(saving := row(self.name, self.save_button))
        for each in (devices, saving):
            each.setSpacing(6)
        self.setFixedWidth(
            max(self.fontMetrics().horizontalAdvance("0" * 46), self.minimumSizeHint().width())
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not (self._devices or self._lister.running):
            self._lister.start(lambda control: list_devices())

    def bench(self) -> BenchProfile:
        """Return the bench as entered, or raise InputError if a field cannot be read.

        The bench keeps the saved profile's name only while it equals that profile.
        """
        if not self._device_name():
            raise InputError(tr("No device is chosen."), tr("Choose one, or the simulated rig to try it."))
        values: dict[str, Any] = {
            name: parse_field(name, field.text()) for name, field in self.fields.items()
        }
        rate, volts = values.pop("sample_rate_hz"), values.pop("full_scale_v")
        inputs, tacho = inputs_in(self.inputs.text()), self.tacho.value() or None
        wiring = Wiring(self._device_name(), rate and round(rate), inputs, tacho, volts)
        setup = replace(self._base.setup, bearing=self.bearing_box.name(), **values)
        bench = replace(self._base, setup=setup, wiring=wiring)
        return bench if bench == self._base else replace(bench, name="")

    def show_bench(self, bench: BenchProfile | None) -> None:
        self._base = base = bench or _NO_BENCH
        wiring = base.wiring or Wiring(self._device_name())
        self.bench_box.show_bench(bench)
        self._fill_devices(wiring.device)
        for name, field in self.fields.items():
            field.setText(field_text(getattr(wiring if hasattr(wiring, name) else base.setup, name)))
        self.inputs.setText(", ".join(map(str, wiring.inputs)))
        self.tacho.setValue(wiring.tacho_input or 0)
        self.bearing_box.set_name(base.setup.bearing)
        self.name.setText(base.name)
        preferences().setValue("record/bench", base.name)
        self._follow()

    def _device_name(self) -> str:
        return str(self.device_box.currentData() or "")

    def _look_again(self) -> None:
        self.looking.emit()
        self._lister.start(lambda control: list_devices(look_again=True))

    def _show_devices(self, found: tuple[list[Device], InputError | None]) -> None:
        self._devices, trouble = found
        self._fill_devices(self._device_name())
        self._describe()
        if trouble:
            self.failed.emit(trouble)

    def _fill_devices(self, chosen: str) -> None:
        """List the devices. `chosen` stays selected even while unplugged; none is selected by default."""
        self.device_box.clear()
        for device in self._devices:
            self.device_box.addItem(str(device.title), device.name)
        if chosen and self.device_box.findData(chosen) < 0:
            self.device_box.addItem(chosen, chosen)
        self.device_box.setCurrentIndex(self.device_box.findData(chosen))
        self.device_box.view().setMinimumWidth(self.device_box.view().sizeHintForColumn(0) + 30)

    def _follow(self) -> None:
        self._describe()
        self.changed.emit()

    def _describe(self) -> None:
        device = next((each for each in self._devices if each.name == self._device_name()), None)
        own_scale = bool(device and (device.calibration or device.simulates))
        for name in ("sensitivity_mv_per_g", "full_scale_v"):
            self.fields[name].setEnabled(not own_scale)
        self.fields["pulses_per_rev"].setEnabled(bool(self.tacho.value()))
        self.about.setText(_about(device) if device else "")
        self.about.setVisible(bool(device))

    def _save(self) -> None:
        name = " ".join(self.name.text().split())
        others = {each.name.casefold() for each in list_profiles()} - {self._base.name.casefold()}
        try:
            bench = replace(self.bench(), name=name)
            if name.casefold() in others and not confirm(
                self, tr("There is a bench called “{name}”.", name=name), tr("Replace it")
            ):
                return
            save_profile(bench)
        except InputError as error:
            self.failed.emit(error)
        else:
            self.show_bench(bench)
            self.saved.emit(tr("The bench “{name}” is saved.", name=name))


def _about(device: Device) -> str:
    if device.simulates:
        return tr("Simulated: a 6205 at {rpm:,} rpm, unless you give others.", rpm=1800)
    if not device.direct:
        return say(notice("may_be_resampled", device=device.name))
    facts = tr("Inputs: {inputs}. Usual rate: {rate:,} Hz.", inputs=device.inputs, rate=device.usual_rate_hz)
    return paragraph([facts, tr("Its own calibration is used.") if device.calibration else ""])
