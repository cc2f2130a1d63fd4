"""The places of damage to tick, and for a teardown the class and size of each."""

from collections.abc import Iterable

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from engine.core.bearings.places import CONDITION_NAMES, FAULT_LINES, Location, Place
from engine.core.errors import InputError
from engine.core.language.phrases import capitalized, phrase, tr
from engine.diagnosis.teardown import DAMAGE_MODES, Damage
from engine.reading.setup_text import field_text
from gui.widgets.controls import choice_box, fit_width, select
from gui.widgets.layouts import fill
from gui.widgets.numbers import number_in

_LARGEST_MM = 20_000  # once round a slewing ring


class DamageGrid(QWidget):
    def __init__(self, other_places: Iterable[Location]) -> None:
        super().__init__()
        places: list[Location] = [*FAULT_LINES, *other_places]
        self.places = {
            place: QCheckBox(capitalized(CONDITION_NAMES[place])) for place in dict.fromkeys(places)
        }
        self.details: dict[Place, tuple[QComboBox, QLineEdit, QLineEdit]] = {}
        self._grid = QGridLayout()
        fill(self, self._grid)
        for line, place in enumerate(FAULT_LINES):
            modes = {phrase("Class in ISO 15243"): ""} | {name: code for code, name in DAMAGE_MODES.items()}
            mode = choice_box(tr("Class in ISO 15243"), modes)
            mode.setMaxVisibleItems(len(modes))
            sizes = QLineEdit(placeholderText=tr("Length (mm)")), QLineEdit(placeholderText=tr("Width (mm)"))
            self.details[place] = (mode, *sizes)
            for field in sizes:
                field.setAccessibleName(field.placeholderText())
                fit_width(field)
            for column, widget in enumerate(self.details[place], 1):
                self._grid.addWidget(widget, line, column)
            self.places[place].toggled.connect(self._enable)
        self.show_details(False)

    def show_details(self, shown: bool) -> None:
        """Set the places one below the other with their details, or else side by side."""
        for at, (place, box) in enumerate(self.places.items()):
            self._grid.addWidget(box, *((at, 0) if shown else (0, at)))
            if place == "combined":  # a teardown names each place
                box.setVisible(not shown)
                box.setChecked(box.isChecked() and not shown)
        for widgets in self.details.values():
            for widget in widgets:
                widget.setVisible(shown)
        self._grid.setColumnStretch(1, shown)
        self._grid.setColumnStretch(len(self.places), not shown)
        self._enable()

    def ticked(self) -> tuple[Location, ...]:
        return tuple(place for place, box in self.places.items() if box.isChecked() and self.isEnabled())

    def tick(self, places: Iterable[Location]) -> None:
        ticked = set(places)
        for place, box in self.places.items():
            box.setChecked(place in ticked)

    def damage(self) -> tuple[Damage, ...]:
        return tuple(
            Damage(place, mode.currentData(), _size(length), _size(width))
            for place, (mode, length, width) in self.details.items()
            if place in self.ticked()
        )

    def show_damage(self, damage: Iterable[Damage]) -> None:
        found = {each.place: each for each in damage}
        self.tick(found)
        for place, each in found.items():
            mode, length, width = self.details[place]
            select(mode, each.mode)
            length.setText(field_text(each.length_mm))
            width.setText(field_text(each.width_mm))

    def _enable(self) -> None:
        for place, widgets in self.details.items():
            for widget in widgets:
                widget.setEnabled(self.places[place].isChecked())


def _size(field: QLineEdit) -> float | None:
    if (text := field.text().strip()).casefold().endswith("mm"):
        field.setText(text[:-2].strip())
    if (size := number_in(field)) is not None and not 0 < size <= _LARGEST_MM:
        raise InputError(
            phrase("No damage measures {size:g} mm.", size=size), phrase("Correct it, or leave it empty.")
        )
    return size
