"""The dialog for defining the user's own bearing, from its geometry or the maker's fault orders."""

from dataclasses import astuple
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QDialog,
    QFormLayout,
    QLineEdit,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, Text, phrase, tr
from engine.presentation.wording.findings import orders_text
from engine.records import catalogue
from gui.widgets.controls import button, label, row, tooltip
from gui.widgets.message import MessageBar
from gui.widgets.numbers import NumberBox


class _Field(NamedTuple):
    title: Phrase
    unit: Text
    highest: float
    decimals: int
    tip: Phrase


def _order(title: Phrase, tip: Phrase) -> _Field:
    return _Field(title, phrase("× shaft"), 999, 4, tip)


_GEOMETRY = (
    _Field(
        phrase("Rolling elements"), "", catalogue.MOST_ELEMENTS, 0, phrase("The balls or rollers in one row.")
    ),
    _Field(phrase("Element diameter"), "mm", 1000, 3, phrase("Of one ball or roller.")),
    _Field(
        phrase("Pitch diameter"),
        "mm",
        20_000,
        3,
        phrase("Of the circle through the centres of the elements."),
    ),
    _Field(
        phrase("Contact angle"), "°", 90, 2, phrase("0 for a deep-groove ball or cylindrical roller bearing.")
    ),
)
_ORDERS = (
    _order(
        phrase("BPFO (outer race)"), phrase("Elements passing one point of the outer race, per revolution.")
    ),
    _order(
        phrase("BPFI (inner race)"), phrase("Elements passing one point of the inner race, per revolution.")
    ),
    _order(
        phrase("BSF (element spin)"),
        phrase("Turns of one element. Halve a maker's “element defect frequency”."),
    ),
    _order(phrase("FTF (cage)"), phrase("Turns of the cage per revolution: about 0.4.")),
)


class BearingDialog(QDialog):
    saved = Signal(object)  # the Bearing

    def __init__(self, parent: QWidget, bearing: Bearing | None = None) -> None:
        super().__init__(parent)
        self._edited = bool(bearing and catalogue.is_users_own(bearing.name))  # else it is new, or a copy
        self.setWindowTitle(tr("Edit bearing") if self._edited else tr("New bearing"))
        self.name = QLineEdit(placeholderText=tr("Maker and size"), maxLength=80)
        self.source = QLineEdit(placeholderText=tr("Where the numbers come from, such as a data sheet"))
        self.pages = QTabWidget()
        self.geometry_fields = self._add_page(tr("From geometry"), _GEOMETRY)
        self.order_fields = self._add_page(tr("From fault orders"), _ORDERS)
        self.preview = label(role="muted")
        self.message = MessageBar()
        self.save_button = button(tr("Save"), self._save, primary=True)
        self._lay_out()
        self.pages.currentChanged.connect(self._show_orders)
        if bearing:
            self._fill(bearing)
        self._show_orders()

    def _add_page(self, title: str, fields: tuple[_Field, ...]) -> list[NumberBox]:
        page, boxes = QWidget(), []
        form = QFormLayout(page)
        for name, unit, highest, decimals, tip in fields:
            box = NumberBox(
                suffix=unit if unit in ("", "°") else f" {unit}", decimals=decimals, maximum=highest
            )
            box.setToolTip(tooltip(tip))
            box.valueChanged.connect(self._show_orders)
            form.addRow(str(name), box)
            boxes.append(box)
        self.pages.addTab(page, title)
        return boxes

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow(tr("Name"), self.name)
        form.addRow(tr("Source"), self.source)
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        layout.addWidget(self.pages)
        layout.addWidget(self.preview)
        layout.addWidget(label(tr("For a turning inner ring and a fixed outer ring."), "muted"))
        layout.addWidget(self.message)
        layout.addLayout(row(None, button(tr("Cancel"), self.reject), self.save_button))
        self.save_button.setDefault(True)
        self.setMinimumWidth(480)

    def _fill(self, bearing: Bearing) -> None:
        self.name.setText(bearing.name)
        self.name.setReadOnly(self._edited)  # manifests and profiles refer to it by name
        self.source.setText(str(bearing.source))
        orders = (bearing.bpfo, bearing.bpfi, bearing.bsf, bearing.ftf)
        sizes = astuple(bearing.geometry) if bearing.geometry else ()
        for box, value in zip((*self.order_fields, *self.geometry_fields), (*orders, *sizes), strict=False):
            box.setValue(value)
        self.pages.setCurrentIndex(0 if sizes else 1)

    def _bearing(self) -> Bearing | None:
        """Return the bearing as entered, or None until enough fields are filled in."""
        name, source = " ".join(self.name.text().split()), self.source.text().strip()
        if self.pages.currentIndex() == 1:
            bpfo, bpfi, bsf, ftf = (box.value() for box in self.order_fields)
            return Bearing(name, bpfo, bpfi, bsf, ftf, None, source) if all((bpfo, bpfi, bsf, ftf)) else None
        elements, element_mm, pitch_mm, angle = (box.value() for box in self.geometry_fields)
        if not (elements and element_mm and pitch_mm):
            return None
        return Bearing.from_geometry(name, Geometry(int(elements), element_mm, pitch_mm, angle), source)

    def _show_orders(self) -> None:
        bearing = self._bearing()
        self.preview.setText(
            orders_text(bearing) if bearing else tr("Fill in the numbers to see the fault orders.")
        )
        self.save_button.setEnabled(bearing is not None)

    def _save(self) -> None:
        if not (bearing := self._bearing()):
            return
        if not self._edited and catalogue.is_users_own(bearing.name):
            self.message.show_error(
                tr("You already have a bearing called “{name}”. Choose another name.", name=bearing.name)
            )
            return
        try:
            catalogue.save_bearing(bearing)
        except InputError as error:
            self.message.show_error(error)
            return
        self.saved.emit(bearing)
        self.accept()
