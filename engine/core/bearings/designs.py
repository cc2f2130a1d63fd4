"""The proportions that each kind of bearing is made in."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.core.bearings.boundary import outside_diameters
from engine.core.language.phrases import Phrase, phrase


class Span(NamedTuple):
    least: float
    usual: float
    most: float


_RADIAL = Span(0, 0, 0)


@dataclass(frozen=True)
class Design:
    kind: Phrase
    share: Span  # element diameter over (outside - bore), with the pitch circle taken midway between them
    arc_deg: Span  # the arc of the pitch circle that one row's elements fill when pushed together
    angle_deg: Span = _RADIAL
    # Conrad assembly: the balls go in through the crescent between the offset rings, which holds about
    # half a circle of them. The arc then runs from the first ball's centre to the last one's.
    conrad: bool = False


DEEP_GROOVE = Design(phrase("deep-groove ball"), Span(0.275, 0.3, 0.33), Span(174, 186, 198), conrad=True)
_LIGHT_DEEP_GROOVE = replace(DEEP_GROOVE, share=Span(0.26, 0.287, 0.32), arc_deg=Span(174, 188, 203))
ANY_DEEP_GROOVE = replace(DEEP_GROOVE, share=Span(0.22, 0.275, 0.33), arc_deg=Span(162, 186, 205))
ANGULAR = Design(
    phrase("angular-contact ball"), Span(0.265, 0.305, 0.345), Span(260, 305, 342), Span(15, 40, 40)
)
# The light series are also made with small balls, for spindles.
LIGHT_ANGULAR = replace(ANGULAR, share=Span(0.18, 0.29, 0.34), angle_deg=Span(15, 15, 40))
# Double-row bearings are made both with and without a filling slot.
DOUBLE_ROW = Design(
    phrase("double-row angular-contact ball"), Span(0.24, 0.29, 0.325), Span(190, 215, 310), Span(20, 30, 45)
)
DOUBLE_ROW_DEEP_GROOVE = replace(DOUBLE_ROW, kind=phrase("double-row deep-groove ball"), angle_deg=_RADIAL)
FOUR_POINT = Design(
    phrase("four-point ball"), Span(0.28, 0.315, 0.345), Span(275, 315, 342), Span(35, 35, 35)
)
SELF_ALIGNING = Design(
    phrase("self-aligning ball"), Span(0.21, 0.255, 0.3), Span(223, 265, 310), Span(6, 10, 22)
)
CYLINDRICAL = Design(phrase("cylindrical roller"), Span(0.225, 0.272, 0.29), Span(230, 288, 313))
TAPERED = Design(phrase("tapered roller"), Span(0.2, 0.235, 0.275), Span(280, 312, 335), Span(9, 13, 22))
STEEP_TAPERED = replace(TAPERED, angle_deg=Span(24, 28, 30))
SPHERICAL = Design(phrase("spherical roller"), Span(0.2, 0.255, 0.29), Span(260, 310, 335), Span(6, 10, 17))


def deep_groove(bore_mm: float, outside_mm: float, may_be_narrow: bool) -> Design:
    """Return the deep-groove design for a size.

    Makers agree closely on the common sizes, and much less on miniature, large, thin and narrow ones.
    """
    series = {name for name, sizes in outside_diameters().items() if sizes.get(bore_mm) == outside_mm}
    if 10 < bore_mm <= 120:
        if series & {"2", "3", "4"}:
            return DEEP_GROOVE
        if "0" in series and not may_be_narrow:
            return _LIGHT_DEEP_GROOVE
    return ANY_DEEP_GROOVE
