"""A lab's named limits."""

import math
from dataclasses import dataclass

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.inspection.grading.bands import QUANTITIES, band_scale

_SPEED_TOLERANCE = (0.98, 1.01)


@dataclass(frozen=True)
class Limits:
    """A named set of noise limits. The field names are part of the stored format."""

    name: str
    rpm: float  # the nominal speed at which the limits apply
    most: dict[str, float]  # the upper limit of each quantity; an absent one is not limited
    derived_from: int = 0  # the number of good bearings used; 0 if the limits were typed in
    full_bands: bool = False  # never halve the band edges, as for limits saved by early releases

    @property
    def band_scale(self) -> float:
        return 1 if self.full_bands else band_scale(self.rpm)

    def check(self) -> None:
        if not self.most or set(self.most) - set(QUANTITIES):
            raise InputError(
                phrase("The limits name nothing that is measured."),
                phrase("Give a limit for at least one band."),
            )
        if not all(0 < value < math.inf for value in (self.rpm, *self.most.values())):
            raise InputError(
                phrase("The limits need a nominal speed, and positive numbers."), phrase("Correct them.")
            )


def in_tolerance(rpm: float, nominal: float) -> bool:
    return _SPEED_TOLERANCE[0] <= round(rpm / nominal, 6) <= _SPEED_TOLERANCE[1]
