"""The form for the device that a bench records from, and its inputs."""

from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QSpinBox

from engine.core.errors import InputError
from engine.core.language.phrases import Text, paragraph, tr
from engine.core.notice import notice
from engine.core.recording import Wiring
from engine.inspection.acquisition.devices import Device, devices_called, list_devices
from engine.inspection.acquisition.plan import inputs_in
from engine.presentation.wording.notices import say
from engine.reading.setup_text import field_text, parse_field
from gui.tasks import Task
from gui.widgets.controls import label, tooltip
from gui.widgets.layouts import form, row


class WiringForm(QFrame):
    changed = Signal()
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._devices: list[Device] = []
        self.lister = Task(self, self._show_devices, self.failed)
        self.device_box = QComboBox(placeholderText=tr("Choose a device"))
        self.device_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.device_box.setAccessibleName(tr("Device"))
        self.about = label(role="muted", wrap=True)
        self.inputs, self.tacho = QLineEdit("1"), QSpinBox(maximum=256)
        self.inputs.setToolTip(tooltip(tr("Those with a vibration sensor, such as 1, 3 or 1-4.")))
        self.tacho.setSpecialValueText(tr("None"))
        self.fields: dict[str, QLineEdit] = {}
        self.device_row = row((self.device_box, 1))
        self.form = form(self.device_row, self.about)
        self.form.setVerticalSpacing(5)
        self.setLayout(self.form)
        self.add_field(
            "sample_rate_hz",
            tr("Sample rate (Hz)"),
            tr("The device must run at it: nothing is resampled."),
            tr("The device's own"),
        )
        self.form.addRow(tr("Inputs"), self.inputs)
        self.form.addRow(tr("Tacho input"), self.tacho)
        self.add_field(
            "full_scale_v",
            tr("Full scale (V)"),
            tr("The peak voltage at which the input clips, at its present gain."),
        )
        for edited in (self.device_box.activated, self.tacho.valueChanged, self.inputs.textEdited):
            edited.connect(self._follow)

    def add_field(self, name: str, title: str, tip: Text, blank: str = "") -> None:
        self.fields[name] = field = QLineEdit(placeholderText=blank or tr("Not stated"))
        field.setToolTip(tooltip(tip))
        field.textEdited.connect(self._follow)
        self.form.addRow(title, field)

    def showEvent(self, event: QShowEvent) -> None:
        if not (self._devices or self.lister.running):
            self.lister.start(lambda control: list_devices())

    def wiring(self) -> Wiring:
        """Return the wiring as entered. Raise InputError for a missing device or an unreadable field."""
        if not (device := self._device_name()):
            raise InputError(tr("No device is chosen."), tr("Choose one, or the simulated rig to try it."))
        rate, volts = self.number("sample_rate_hz"), self.number("full_scale_v")
        inputs, tacho = inputs_in(self.inputs.text()), self.tacho.value() or None
        return Wiring(device, round(rate) if rate else None, inputs, tacho, volts)

    def number(self, name: str) -> float | None:
        return cast(float | None, parse_field(name, self.fields[name].text()))

    def show_wiring(self, wiring: Wiring | None) -> None:
        wiring = wiring or Wiring(self._device_name())
        self._fill_devices(wiring.device)
        for name in ("sample_rate_hz", "full_scale_v"):
            self.fields[name].setText(field_text(getattr(wiring, name)))
        self.inputs.setText(", ".join(map(str, wiring.inputs)))
        self.tacho.setValue(wiring.tacho_input or 0)
        self._follow()

    def _device_name(self) -> str:
        return str(self.device_box.currentData() or "")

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
        """Describe the chosen device, and disable the fields that do not apply to it."""
        chosen = self._device_name()
        fitting = devices_called(chosen, self._devices) if chosen else []
        device = fitting[0] if len(fitting) == 1 else None
        in_volts = bool(device and device.calibration and device.calibration.unit == "V")
        own_scale = bool(device and (device.calibration or device.simulates))
        unused = {
            "sensitivity_mv_per_g": own_scale and not in_volts,
            "full_scale_v": own_scale,
            "pulses_per_rev": not self.tacho.value(),
        }
        for name, field in self.fields.items():
            field.setEnabled(not unused.get(name))
        self.about.setText(_about(device) if device else "")
        self.about.setVisible(bool(device))


def _about(device: Device) -> str:
    if device.simulates:
        return tr("Simulated: a 6205 at {rpm:,} rpm, unless you give others.", rpm=1800)
    if not device.direct:
        return say(notice("may_be_resampled", device=device.name))
    facts = tr("Inputs: {inputs}. Usual rate: {rate:,} Hz.", inputs=device.inputs, rate=device.usual_rate_hz)
    return paragraph([facts, tr("Its own calibration is used.") if device.calibration else ""])
