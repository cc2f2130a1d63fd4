"""A bearing's geometry, and the fault frequencies that follow from it."""

import math
from dataclasses import dataclass, replace

from engine.core.language.phrases import Text


@dataclass(frozen=True)
class Geometry:
    """The internal geometry of a bearing, for one that the catalogue lacks.

    Attributes:
        elements: The balls or rollers in one row.
        element_mm, pitch_mm: The elements' diameter, and that of the circle through their centres.
        contact_angle_deg: Zero for a radial bearing.

    Example:
        >>> bearinglab.diagnose(bearinglab.simulate("inner"), bearinglab.Geometry(9, 7.94, 39.04)).location
        'inner'
    """

    elements: int
    element_mm: float
    pitch_mm: float
    contact_angle_deg: float = 0.0


@dataclass(frozen=True)
class Bearing:
    """Fault frequencies as multiples of shaft speed. The inner ring turns, unless `outer_ring_turns`."""

    name: str
    bpfo: float
    bpfi: float
    bsf: float  # a damaged element strikes both races, so its line is at twice this
    ftf: float
    geometry: Geometry | None = None
    source: Text = ""
    # An estimate lists, for each plausible element count, the geometries with the smallest and largest
    # elements. The fields above then describe the likeliest one.
    alternatives: tuple[Geometry, ...] = ()
    outer_ring_turns: bool = False

    @property
    def estimated(self) -> bool:
        return bool(self.alternatives)

    def with_outer_ring_turning(self) -> "Bearing":
        """Return this bearing with its outer ring turning, which changes only the cage frequency."""
        return self if self.outer_ring_turns else replace(self, ftf=1 - self.ftf, outer_ring_turns=True)

    @classmethod
    def from_geometry(cls, name: str, geometry: Geometry, source: Text = "") -> "Bearing":
        slenderness = geometry.element_mm / geometry.pitch_mm
        ratio = slenderness * math.cos(math.radians(geometry.contact_angle_deg))
        ftf = (1 - ratio) / 2
        bpfo, bpfi = geometry.elements * ftf, geometry.elements * (1 - ftf)
        return cls(name, bpfo, bpfi, (1 - ratio**2) / (2 * slenderness), ftf, geometry, source)
