"""The lines that damage in each place makes. Orders are multiples of shaft speed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from itertools import groupby

import numpy as np

from engine.bearings.bearing import Bearing
from engine.bearings.places import Place
from engine.curve import Array, Range

HARMONICS = 5
LOWEST_ORDER = 2.3  # of a race or an element, in any bearing
# Under a heavy load or a changed contact angle the cage runs this far off its geometry. That moves BPFO and
# FTF by as much, and the other two by less.
_SLIPS: dict[Place, float] = {"outer": 0.03, "inner": 0.02, "element": 0.02, "cage": 0.03}
_SLIP_OF_ESTIMATE = 0.01  # whose own range is wide already
_FASTEST_OF_ANY = 8.0  # for a bearing that is not named


@dataclass(frozen=True)
class Pattern:
    place: Place | None  # None for impacts of unknown origin
    order: float
    ranges: tuple[Range, ...]  # in which the order may lie: one for each plausible geometry
    harmonics: int = HARMONICS
    sideband_order: float = 0.0  # at which the damage passes through the load, if it does

    @cached_property
    def lines(self) -> list[tuple[int, int]]:
        """Each line's harmonic and sideband number, the harmonics first."""
        sidebands = [(h, side) for h in (1, 2, 3) for side in (-1, 1)] if self.sideband_order else []
        return [(h, 0) for h in range(1, self.harmonics + 1)] + sidebands

    @cached_property
    def tables(self) -> tuple[Array, Array]:
        """The ranges and the lines, for kernels."""
        return np.array(self.ranges, float), np.array(self.lines, float)

    def admits(self, order: Array) -> Array:
        return reduce(np.logical_or, [(order >= low) & (order <= high) for low, high in self.ranges])

    def spacing_hz(self, train_hz: Array | float, shaft_hz: Array | float) -> Array | float:
        """Of the sidebands. An element's come from the cage, and slip as it does."""
        return self.sideband_order * (train_hz / self.order if self.place == "element" else shaft_hz)


@lru_cache(maxsize=16)
def patterns(bearing: Bearing | None) -> tuple[Pattern, ...]:
    if bearing is None:
        return ()
    turning: Place = "outer" if bearing.outer_ring_turns else "inner"
    sidebands: dict[Place, float] = {turning: 1, "element": bearing.ftf}
    return tuple(
        Pattern(
            place,
            order,
            _ranges(bearing, place),
            7 if place == "cage" else HARMONICS,
            sidebands.get(place, 0),
        )
        for place, order in _orders(bearing).items()
    )


def fastest_order(bearing: Bearing | None) -> float:
    return max((pattern.order for pattern in patterns(bearing)), default=_FASTEST_OF_ANY)


def _orders(bearing: Bearing) -> dict[Place, float]:
    return {"outer": bearing.bpfo, "inner": bearing.bpfi, "element": 2 * bearing.bsf, "cage": bearing.ftf}


def _ranges(bearing: Bearing, place: Place) -> tuple[Range, ...]:
    if not bearing.estimated:
        order = _orders(bearing)[place]
        return ((order * (1 - _SLIPS[place]), order * (1 + _SLIPS[place])),)
    ranges = []
    for _, geometries in groupby(bearing.alternatives, lambda geometry: geometry.elements):
        ends = [Bearing.from_geometry("", geometry) for geometry in geometries]
        orders = [
            _orders(end.with_outer_ring_turning() if bearing.outer_ring_turns else end)[place] for end in ends
        ]
        ranges.append((min(orders) * (1 - _SLIP_OF_ESTIMATE), max(orders) * (1 + _SLIP_OF_ESTIMATE)))
    return tuple(ranges)
