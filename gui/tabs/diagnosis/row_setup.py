"""The fields that give the selected rows a speed and a bearing of their own."""

from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.numbers import number
from engine.core.language.phrases import tr
from engine.core.recording import Setup
from engine.reading.setup_text import field_text, parse_field
from engine.records.catalogue import find_bearing
from gui.widgets.bearing_box import BearingBox
from gui.widgets.controls import button, fit_width, label
from gui.widgets.layouts import fill, row


class RowSetup(QWidget):
    applied = Signal(object)  # a Setup
    refused = Signal(object)  # an InputError

    def __init__(self) -> None:
        super().__init__()
        self.speed = QLineEdit(placeholderText=tr("Speed (rpm)"))
        self.speed.setAccessibleName(tr("Speed (rpm)"))
        self.bearing_box = BearingBox(blank=tr("Bearing"))
        self.bearing_box.setMinimumWidth(100)
        self.apply_button = button(
            tr("Apply"),
            self._apply,
            tr("Diagnoses the selected rows again. What you type here outranks all else."),
        )
        fit_width(self.speed)
        for line in filter(None, (self.speed, self.bearing_box.lineEdit())):
            line.returnPressed.connect(self.apply_button.click)
        caption = label(tr("Selected rows"), "muted")
        fill(self, row(caption, self.speed, (self.bearing_box, 1), self.apply_button))

    def show_setup(self, setup: Setup) -> None:
        self.speed.setText(field_text(setup.rpm))
        if setup.bearing != self.bearing_box.name():
            self.bearing_box.set_name(setup.bearing)

    def _apply(self) -> None:
        try:
            rpm = cast(float | None, parse_field("rpm", self.speed.text()))
            if bearing := self.bearing_box.name():
                find_bearing(bearing)
        except InputError as error:
            self.refused.emit(error)
        else:
            self.applied.emit(Setup(rpm=rpm, bearing=bearing))


def setup_text(setup: Setup) -> str:
    speed = tr("{rpm} rpm", rpm=number(setup.rpm, ",.6g")) if setup.rpm else None
    return "\n".join(filter(None, [speed, setup.bearing]))
