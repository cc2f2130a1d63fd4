"""The unit and the scale that a view is shown in."""

from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array
from engine.core.language.phrases import Phrase, phrase
from engine.dsp.indicators import TO_VELOCITY

UNITS = TO_VELOCITY | {"m/s²": (1000.0, -1)}
_OFFERED: dict[str | None, tuple[str, ...]] = {
    "g": ("g", "m/s²", "mm/s"),
    "mm/s": ("mm/s", "g", "m/s²"),
    "µm": ("µm", "mm/s"),
}
_QUIETEST = 1e-12


def units_for(unit: str | None) -> tuple[str | None, ...]:
    """Return the units that a signal can be shown in, its own unit first."""
    return _OFFERED.get(unit, (unit,))


@dataclass(frozen=True)
class Scale:
    decibels: bool = False

    def heights(self, values: Array, power: bool = False) -> Array:
        return (10 if power else 20) * np.log10(np.maximum(values, _QUIETEST)) if self.decibels else values

    def rms_title(self, unit: str | None) -> Phrase:
        if self.decibels:
            return phrase("RMS (dB re 1 {unit})", unit=unit or phrase("unit"))
        return phrase("RMS ({unit})", unit=unit or phrase("no unit"))
