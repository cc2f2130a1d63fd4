"""A labelled data set, cut into windows at one rate."""

from dataclasses import dataclass

import numpy as np

from engine.curve import Array
from engine.errors import InputError
from engine.learning.card import FaultClass, SplitKind, TrainingFile
from engine.learning.windows import Windows
from engine.settings import Method

FEWEST_REVOLUTIONS = 2  # in a window, for orders to be told apart
_MOST_NAMED = 12


@dataclass(frozen=True, eq=False)
class Dataset:
    windows: Windows
    classes: tuple[FaultClass, ...]
    files: tuple[TrainingFile, ...]  # what `windows.row` counts
    sample_rate_hz: float
    units: frozenset[str | None]
    healthy_rms: dict[str, float]  # of the loudest healthy recording, per known unit
    remarks: tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(each.label for each in self.classes)

    @property
    def revolutions(self) -> Array:
        return self.windows.rpm / 60 * self.windows.length / self.sample_rate_hz

    @property
    def orders_usable(self) -> bool:
        return bool(np.all(self.revolutions >= FEWEST_REVOLUTIONS))

    def check_units(self, method: Method) -> None:
        if not method.vmd and len(self.units) > 1:
            units = ", ".join(sorted(unit or "not stated" for unit in self.units))
            raise InputError(
                f"{method.name} compares signal levels, but the recordings differ in unit ({units}).",
                "State every recording's unit and sensitivity, or use a method with VMD.",
            )

    def describe(self, kind: SplitKind, test: Array) -> str:
        """What a fold sets aside, for the report."""
        if kind in ("time", "shuffled"):
            return f"{100 * np.mean(test):.0f} % of the windows"
        files = [self.files[row] for row in np.unique(self.windows.row[test])]
        names = list(dict.fromkeys(file.specimen if kind == "specimens" else file.name for file in files))
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        return f"{kind} {', '.join(names[:_MOST_NAMED])}{more}"
