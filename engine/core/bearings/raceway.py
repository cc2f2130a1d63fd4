"""The raceway of one ring, and how a rolling element crosses a spall in it."""

import math
from dataclasses import dataclass
from typing import Literal, Self

from engine.core.bearings.bearing import Bearing

Race = Literal["inner", "outer"]

# A loaded element is squeezed by about this share of its diameter, and sinks that far into a spall.
USUAL_DROP = 1e-3


@dataclass(frozen=True)
class Raceway:
    race: Race
    elements: int
    slenderness: float  # the element's diameter over the pitch diameter
    diameter: float  # the raceway's own, over the pitch diameter
    pitch_mm: float | None  # None where only the fault frequencies are known
    estimated: bool = False

    @classmethod
    def of(cls, bearing: Bearing, race: Race, order: float | None = None) -> Self:
        """Return the raceway. An estimated bearing takes the geometry nearest the found `order`."""
        estimated = bearing.estimated
        if estimated and order:
            plausible = (Bearing.from_geometry("", each) for each in bearing.alternatives)
            bearing = min(plausible, key=lambda each: abs((each.bpfo, each.bpfi)[race == "inner"] - order))
        geometry, elements = bearing.geometry, bearing.bpfo + bearing.bpfi
        ratio = abs(bearing.bpfi - bearing.bpfo) / elements
        slenderness = geometry.element_mm / geometry.pitch_mm if geometry else ratio
        diameter = 1 + ratio if race == "outer" else 1 - ratio
        pitch_mm = geometry.pitch_mm if geometry else None
        return cls(race, round(elements), slenderness, diameter, pitch_mm, estimated)

    @property
    def spacing_deg(self) -> float:
        return 360 / self.elements

    def mm(self, degrees: float | None) -> float | None:
        return degrees and self.pitch_mm and math.radians(degrees) * self.diameter * self.pitch_mm / 2

    def bridged_deg(self, drop: float = USUAL_DROP) -> float:
        """Return the arc of a spall, at both ends together, over which an element rests on an edge.

        The element strikes only once it has sunk by `drop` times its diameter, so the two impacts lie that
        much closer together than the edges.
        """
        # The chord at that depth, between two curvatures, is 2 d sqrt(drop x diameter).
        return math.degrees(4 * self.slenderness * math.sqrt(drop / self.diameter))
