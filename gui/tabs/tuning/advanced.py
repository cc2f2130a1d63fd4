"""The settings that most users never need."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QSpinBox, QWidget

from engine.core.errors import InputError
from engine.core.language.numbers import number
from engine.core.language.phrases import Text, phrase, tr
from engine.learning.settings import (
    CLASSIFIERS,
    LIMITS,
    OPTIMIZERS,
    PARAMETERS,
    VMD_OBJECTIVES,
    Method,
    TrainSettings,
)
from engine.presentation.reports.methods import METHOD_NAMES
from engine.reading.spellings import plausible
from gui.widgets.controls import button, choice_box, explained, label, set_choices, tick_box
from gui.widgets.layouts import fill, form, row

_COUNTS = {
    "population": (
        phrase("Population"),
        phrase("How many candidates the swarm tries at once. More search wider, and take longer."),
    ),
    "iterations": (phrase("Iterations"), phrase("How many times the swarm moves.")),
    "window": (
        phrase("Window"),
        phrase("Samples in each piece that the classifier sees. It should cover a few revolutions."),
    ),
    "windows": (phrase("Windows per class"), phrase("How many pieces are cut from each class's recordings.")),
}
_PARAMETER_TIPS = {
    "K": phrase("How many frequency bands (modes) VMD splits a window into."),
    "alpha": phrase("How narrow each mode is. Higher is narrower."),
    "C": phrase("How closely the classifier follows the training data."),
    "gamma": phrase("How far apart two windows may be and still count as alike."),
    "c": phrase("How closely the SVM follows the training data."),
    "g": phrase("How close two windows must be to count as alike. Higher is stricter."),
}


class AdvancedPanel(QScrollArea):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.method_box = choice_box(tr("Method"), {name: key for key, name in METHOD_NAMES.items()})
        self.method_box.addItem(tr("Another, under Advanced"), "")  # the tab shows this box, beside Start
        self.optimizer = _choice(OPTIMIZERS, tr("The swarm that searches for the best parameters."))
        self.vmd = tick_box(
            tr("Split into modes (VMD)"),
            True,
            tr("Without it, the classifier sees eight overall numbers such as RMS."),
        )
        self.classifier = _choice(CLASSIFIERS, tr("What tells the classes apart."))
        self.objective = _choice(
            {"": phrase("The method's own")} | VMD_OBJECTIVES, tr("What makes a set of modes good.")
        )
        self.counts = {name: _count(*LIMITS[name], tip) for name, (_, tip) in _COUNTS.items()}
        self.seed = explained(
            QSpinBox(maximum=2**31 - 1), tr("The same seed and data always give the same model.")
        )
        self.bounds = {
            name: (explained(QLineEdit(), tip), explained(QLineEdit(), tip))
            for name, tip in _PARAMETER_TIPS.items()
        }
        self._bound_rows = {
            name: row(low, label("–", "muted"), high) for name, (low, high) in self.bounds.items()
        }
        self._lay_out()
        self.vmd.toggled.connect(self._follow_method)
        for choice in (self.method_box, self.optimizer, self.classifier):
            choice.currentIndexChanged.connect(self._follow_method)
        self._follow_method()

    def _lay_out(self) -> None:
        self._form = form(
            (tr("Optimizer"), self.optimizer),
            (tr("Features"), self.vmd),
            (tr("Classifier"), self.classifier),
            (tr("VMD objective"), self.objective),
            *((title, self.counts[name]) for name, (title, _) in _COUNTS.items()),
            (tr("Seed"), self.seed),
            label(tr("Search bounds. Equal ends fix a value."), "muted"),
            *((name, self._bound_rows[name]) for name in PARAMETERS),
            row(None, button(tr("Restore defaults"), self.reset)),
        )
        self.setWidget(content := fill(QWidget(), self._form, (6, 0, 8, 0)))
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(content.minimumSizeHint().width() + 24)

    def method(self) -> Method:
        if name := self.method_box.currentData():
            return Method.named(name)
        return Method(self.optimizer.currentData(), self.vmd.isChecked(), self.classifier.currentData())

    def settings(self) -> TrainSettings:
        """Return the training settings as entered, or raise InputError if they cannot be run."""
        method = self.method()
        counts = {
            name: box.value() if box.value() > box.minimum() else None for name, box in self.counts.items()
        }
        typed = [name for name in method.parameters if any(end.text().strip() for end in self.bounds[name])]
        settings = TrainSettings(
            method.name,
            self.seed.value(),
            counts["window"],
            counts["windows"],
            counts["population"],
            counts["iterations"],
            self.objective.currentData() or None,
            {name: self._ends(name, method) for name in typed},
        )
        settings.check()
        return settings

    def reset(self) -> None:
        self.method_box.setCurrentIndex(0)
        self.objective.setCurrentIndex(0)
        for box in (self.seed, *self.counts.values()):
            box.setValue(box.minimum())
        for low, high in self.bounds.values():
            low.clear()
            high.clear()

    def _ends(self, name: str, method: Method) -> tuple[float, float]:
        low, high = (
            _number(name, end.text()) if end.text().strip() else usual
            for end, usual in zip(self.bounds[name], method.bounds(name), strict=True)
        )
        return low, low if method.optimizer == "fixed" else high

    def _follow_method(self) -> None:
        method = self.method()
        searches = method.optimizer != "fixed"
        for widget in (self.optimizer, self.vmd, self.classifier):
            self._form.setRowVisible(widget, not self.method_box.currentData())
        self._form.setRowVisible(self.objective, method.vmd and searches)
        for name, usual in zip(("population", "iterations"), method.budget, strict=True):
            self.counts[name].setSpecialValueText(tr("Usual ({count})", count=usual))
        for name, ends in self.bounds.items():
            self._form.setRowVisible(self._bound_rows[name], name in method.parameters)
            ends[1].setEnabled(searches)
            for end, value in zip(ends, method.bounds(name), strict=True):
                end.setPlaceholderText(number(value) if end.isEnabled() else "")
        self.changed.emit()


def _choice(names: Mapping[str, Text], tip: Text) -> QComboBox:
    """Return a combo box of the names, with each name's key as its item's data."""
    box = explained(QComboBox(), tip)
    set_choices(box, [(name, key) for key, name in names.items()])
    return box


def _count(least: int, most: int, tip: Text) -> QSpinBox:
    """Return a spin box in which `least` - 1 means "Automatic": the method chooses the value."""
    box = explained(QSpinBox(minimum=least - 1, maximum=most), tip)
    box.setSpecialValueText(tr("Automatic"))
    box.setValue(box.minimum())
    return box


def _number(name: str, text: str) -> float:
    values = plausible(text.strip(), PARAMETERS[name].limits)
    if len(values) != 1:
        least, most = PARAMETERS[name].limits
        raise InputError(
            phrase("“{text}” is not a clear value for {name}.", text=text, name=name),
            phrase("Type a number from {least:.10g} to {most:.10g}.", least=least, most=most),
        )
    return values[0]
