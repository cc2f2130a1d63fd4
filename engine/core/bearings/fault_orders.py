"""The fault orders of each place in a bearing. Orders are multiples of shaft speed."""

from dataclasses import dataclass
from itertools import groupby

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import Place
from engine.core.curve import Range

LOWEST_ORDER = 2.3  # the lowest fault order of a race or an element in any bearing
USUAL_CAGE_ORDER = 0.4
_USUAL_FASTEST_ORDER = 7.0  # for a bearing that is not named


def order_of(bearing: Bearing, place: Place) -> float:
    return {"outer": bearing.bpfo, "inner": bearing.bpfi, "element": 2 * bearing.bsf, "cage": bearing.ftf}[
        place
    ]


def fastest_order(bearing: Bearing | None) -> float:
    return max(bearing.bpfi, 2 * bearing.bsf) if bearing else _USUAL_FASTEST_ORDER


def sideband_order(bearing: Bearing, place: Place) -> float:
    """Return the order at which the damage passes through the load zone, or 0 if it stays put."""
    turning = "outer" if bearing.outer_ring_turns else "inner"
    return {turning: 1.0, "element": bearing.ftf}.get(place, 0.0)


def order_ranges(bearing: Bearing, place: Place) -> list[Range]:
    """Return the lowest and highest order of each plausible count of elements, before any slip."""
    if not bearing.estimated:
        return [(order_of(bearing, place),) * 2]
    ranges = []
    for _, geometries in groupby(bearing.alternatives, lambda geometry: geometry.elements):
        ends = [Bearing.from_geometry("", geometry) for geometry in geometries]
        orders = [
            order_of(end.with_outer_ring_turning() if bearing.outer_ring_turns else end, place)
            for end in ends
        ]
        ranges.append((min(orders), max(orders)))
    return ranges


@dataclass(frozen=True)
class Impacts:
    """Regular impacts that no fault of the bearing explains."""

    hz: float
    order: float | None  # None where the speed is not known
    with_shaft: bool  # at a whole or half multiple of shaft speed, as from vanes or looseness
