"""The questions that a batch of files leaves open, each asked once."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.core.language.phrases import phrase, tr, verbatim
from engine.core.recording import ALL_CHANNELS, BenchProfile, Setup
from engine.core.units import SIGNAL_UNITS
from engine.reading.datasets.scan import Questions, shared_name
from engine.reading.setup_text import field_text, parse_field
from engine.records.catalogue import find_bearing
from gui.importing.bench_box import BenchBox
from gui.importing.columns import COLUMNS, RING_NAMES, value_name
from gui.widgets.bearing_box import BearingBox
from gui.widgets.controls import choice_box, explained
from gui.widgets.layouts import fill, form

_TITLES = {
    "channel": phrase("&Channel"),
    "sample_rate_hz": phrase("Sample &rate (Hz)"),
    "unit": phrase("&Unit"),
    "sensitivity_mv_per_g": phrase("Sensiti&vity (mV/g)"),
    "rpm": phrase("Shaft &speed (rpm)"),
    "tacho": phrase("&Tacho channel"),
    "pulses_per_rev": phrase("Pu&lses per revolution"),
    "bearing": phrase("&Bearing"),
    "turning_ring": phrase("Turnin&g ring"),
}


class AnswersForm(QWidget):
    changed = Signal()

    def __init__(self, bench: BenchProfile | None) -> None:
        super().__init__()
        self._open: frozenset[str] = frozenset()
        self._asks_everything = False
        self.bench_box = BenchBox()
        self.channel = QComboBox(placeholderText=tr("Choose…"))
        self.rate = QLineEdit(placeholderText=tr("Required, such as 25600 or 25.6 kHz"))
        units = {verbatim(value_name("unit", unit)): unit for unit in SIGNAL_UNITS}
        self.unit = choice_box(tr("Unit"), {phrase("Not known"): None} | units)
        self.tacho = choice_box(tr("Tacho"), {phrase("Not used"): None})
        self.pulses = QLineEdit(placeholderText=tr("Such as 1, or 1024 for an encoder"))
        self.ring = choice_box(
            tr("Turning ring"),
            {phrase("Not stated, so inner"): None} | {name: ring for ring, name in RING_NAMES.items()},
        )
        self.sensitivity = QLineEdit(placeholderText=tr("Optional; turns volts into g"))
        self.rpm = QLineEdit(placeholderText=tr("Needed for fault frequencies"))
        self.bearing = BearingBox(blank=tr("Not known"))
        self.profile_name = QLineEdit(placeholderText=tr("Optional: a name, to be asked no more"))
        self.sensor = QLineEdit(placeholderText=tr("Optional; printed in reports"))
        self._numbers = {
            "sample_rate_hz": self.rate,
            "sensitivity_mv_per_g": self.sensitivity,
            "rpm": self.rpm,
            "pulses_per_rev": self.pulses,
        }
        self._choices = {
            "channel": self.channel,
            "unit": self.unit,
            "tacho": self.tacho,
            "turning_ring": self.ring,
        }
        self._fields: dict[str, QWidget] = {**self._numbers, **self._choices, "bearing": self.bearing}
        self._lay_out()
        self.bench_box.show_bench(bench)
        self._fill_from(bench)
        self.bench_box.chosen.connect(self._fill_from)
        for line in (*self._numbers.values(), self.profile_name):
            line.textChanged.connect(self._follow)
        self.bearing.changed.connect(self._follow)
        for box in self._choices.values():
            box.currentIndexChanged.connect(self._follow)

    def _lay_out(self) -> None:
        explained(self.profile_name, tr("Keeps these answers as a bench. An existing name is replaced."))
        self._form = form(
            (tr("Benc&h"), self.bench_box),
            *((title, explained(self._fields[name], COLUMNS[name][1])) for name, title in _TITLES.items()),
            (tr("S&ave as bench"), self.profile_name),
            (tr("Se&nsor"), self.sensor),
        )
        fill(self, self._form)
        for box in (self.channel, self.tacho):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def ask(self, questions: Questions) -> None:
        self._open = questions.open
        usual, tacho = self.channel.currentData(), self.tacho.currentData()
        self.channel.clear()
        for box, names, chosen in (
            (self.channel, questions.channels, usual),
            (self.tacho, questions.tachos, tacho),
        ):
            _offer(box, names)
            _pick(box, chosen)
        self._follow()

    def ask_everything(self) -> None:
        """Show every field of a bench. Channels are typed, since there are no files to list them."""
        self._open, self._asks_everything = frozenset(_TITLES), True
        for field in (self.bench_box, self.profile_name):
            self._form.setRowVisible(field, False)
        _offer(self.channel, [ALL_CHANNELS])
        for box in (self.channel, self.tacho):
            at = box.currentIndex()
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setCurrentIndex(at)
        for line in (self.rate, self.rpm):
            line.setPlaceholderText(tr("Not stated"))
        self._follow()

    def asked(self) -> list[str]:
        return [name for name in _TITLES if self._form.isRowVisible(self._fields[name])]

    def focus_first(self) -> None:
        for name in self.asked()[:1]:
            self._fields[name].setFocus()

    def pick_channel(self, name: str) -> None:
        """Select a channel, by the name that it shares with the other files' channels if that is offered."""
        _pick(self.channel, name if self.channel.findData(shared_name(name)) < 0 else shared_name(name))

    def answers(self) -> Setup:
        """Return the answers. Raise InputError for an unreadable number or an unknown bearing."""
        values: dict[str, Any] = {
            name: parse_field(name, line.text()) for name, line in self._numbers.items()
        }
        values |= {name: _chosen(name, box) for name, box in self._choices.items()}
        if (bearing := self.bearing.name()) and "bearing" in self._open:
            find_bearing(bearing)
        return Setup(bearing=bearing, **values)

    def _fill_from(self, bench: BenchProfile | None) -> None:
        setup = bench.setup if bench else Setup()
        for name, box in self._choices.items():
            _pick(box, getattr(setup, name))
        for name, line in self._numbers.items():
            line.setText(field_text(getattr(setup, name)))
        self.bearing.set_name(setup.bearing)
        self.sensor.setText(bench.sensor if bench else "")
        self._follow()

    def _follow(self) -> None:
        for name, field in self._fields.items():
            self._form.setRowVisible(field, name in self._open)
        if "unit" in self._open and self.unit.currentData() in ("V", "mV"):
            self._form.setRowVisible(self.sensitivity, True)
        self._form.setRowVisible(self.sensor, bool(self.profile_name.text().strip()) or self._asks_everything)
        self.changed.emit()


def _chosen(name: str, box: QComboBox) -> object:
    """Return the chosen item's value, or else what was typed."""
    is_typed = box.isEditable() and box.currentText() != box.itemText(box.currentIndex())
    return parse_field(name, box.currentText()) if is_typed else box.currentData()


def _offer(box: QComboBox, names: Iterable[str]) -> None:
    for name in names:
        if box.findData(name) < 0:
            box.addItem(value_name("channel", name), name)


def _pick(box: QComboBox, name: str | None) -> None:
    """Select `name`, adding it if needed. None selects the blank item, or nothing if there is none."""
    _offer(box, [name] if name else [])
    box.setCurrentIndex(next((index for index in range(box.count()) if box.itemData(index) == name), -1))
