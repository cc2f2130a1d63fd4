"""The dialog for defining the user's own bearing, from its geometry or the maker's fault orders."""

from dataclasses import astuple
from typing import NamedTuple

from PySide6.QtWidgets import QFormLayout, QLineEdit, QTabWidget, QWidget

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, Text, phrase, tr
from engine.presentation.wording.findings import orders_text
from engine.records import catalogue
from gui.widgets.controls import explained, label
from gui.widgets.dialogs import FormDialog
from gui.widgets.layouts import form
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


class BearingDialog(FormDialog):
    def __init__(self, parent: QWidget, bearing: Bearing | None = None) -> None:
        edited = bool(bearing and catalogue.is_users_own(bearing.name))  # else it is new, or a copy
        super().__init__(parent, tr("Edit bearing") if edited else tr("New bearing"))
        self._edited = edited
        self.name = QLineEdit(placeholderText=tr("Maker and size"), maxLength=80)
        self.source = QLineEdit(placeholderText=tr("Where the numbers come from, such as a data sheet"))
        self.pages = QTabWidget()
        self.geometry_fields = self._add_page(tr("From geometry"), _GEOMETRY)
        self.order_fields = self._add_page(tr("From fault orders"), _ORDERS)
        self.preview = label(role="muted")
        names = form((tr("Name"), self.name), (tr("Source"), self.source))
        rings = label(tr("For a turning inner ring and a fixed outer ring."), "muted")
        self.lay_out(names, self.pages, self.preview, rings)
        self.setMinimumWidth(480)
        self.pages.currentChanged.connect(self._show_orders)
        if bearing:
            self._fill(bearing)
        self._show_orders()

    def _add_page(self, title: str, fields: tuple[_Field, ...]) -> list[NumberBox]:
        rows, boxes = QFormLayout(page := QWidget()), []
        for name, unit, highest, decimals, tip in fields:
            box = NumberBox(
                suffix=unit if unit in ("", "°") else f" {unit}", decimals=decimals, maximum=highest
            )
            box.valueChanged.connect(self._show_orders)
            rows.addRow(str(name), explained(box, tip))
            boxes.append(box)
        self.pages.addTab(page, title)
        return boxes

    def _fill(self, bearing: Bearing) -> None:
        self.name.setText(bearing.name)
        self.name.setReadOnly(self._edited)  # manifests and benches refer to it by name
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

    def save(self) -> Bearing:
        bearing = self._bearing()
        assert bearing
        if not self._edited and catalogue.is_users_own(bearing.name):
            taken = tr("You already have a bearing called “{name}”.", name=bearing.name)
            raise InputError(taken, tr("Choose another name."))
        catalogue.save_bearing(bearing)
        return bearing
