"""A labelled data set, cut into windows at one rate."""

from dataclasses import dataclass

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import CONDITION_NAMES
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import Text, phrase
from engine.core.notice import Notice, notice
from engine.learning.card import FaultClass, SplitKind, TrainingFile
from engine.learning.settings import Method
from engine.learning.windows import Windows

FEWEST_REVOLUTIONS = 2  # in a window, for orders to be told apart


@dataclass(frozen=True, eq=False)
class Dataset:
    windows: Windows
    classes: tuple[FaultClass, ...]
    files: tuple[TrainingFile, ...]  # indexed by `windows.row`
    sample_rate_hz: float
    units: frozenset[str | None]
    remarks: tuple[Notice, ...]
    bearing: Bearing | None = None  # where all its recordings name the same one
    strengths: Array | None = None  # of the fault lines around each window, where the method reads them

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(each.label for each in self.classes)

    @property
    def place_names(self) -> tuple[str, ...]:
        """Return the locations in English, as a card stores them. A class with none counts as its own."""
        return tuple(dict.fromkeys(map(_place_name, self.classes)))

    @property
    def places(self) -> Array:
        """Return each class's index in `place_names`."""
        return np.array([self.place_names.index(_place_name(each)) for each in self.classes])

    @property
    def revolutions(self) -> Array:
        return self.windows.rpm / 60 * self.windows.length / self.sample_rate_hz

    @property
    def orders_usable(self) -> bool:
        return bool(np.all(self.revolutions >= FEWEST_REVOLUTIONS))

    def check_units(self, method: Method) -> None:
        if not method.vmd and len(self.units) > 1:
            raise InputError(
                phrase(
                    "{method} compares signal levels, but the recordings differ in unit ({units:list}).",
                    method=method.name,
                    units=unit_names(self.units),
                ),
                phrase("State every recording's unit and sensitivity, or use a method with VMD."),
            )

    def held_out(self, kind: SplitKind, test: Array) -> Notice:
        """Return a notice that says what a fold holds out."""
        if kind in ("time", "shuffled"):
            return notice("held_out_windows", percent=round(100 * float(np.mean(test))))
        files = [self.files[row] for row in np.unique(self.windows.row[test])]
        if kind == "specimens":
            return notice("held_out_specimens", names=list(dict.fromkeys(file.specimen for file in files)))
        return notice("held_out_recordings", names=list(dict.fromkeys(file.name for file in files)))


def unit_names(units: frozenset[str | None]) -> list[Text]:
    return [unit or phrase("not stated") for unit in sorted(units, key=str)]


def _place_name(each: FaultClass) -> str:
    return CONDITION_NAMES[each.location].text if each.location else each.label
