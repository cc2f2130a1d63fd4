"""The geometries that can lie between a bore and an outside diameter."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.designs import Design
from engine.core.language.phrases import Text, phrase, together

_COUNTS = range(5, 201)
# An element count with less leeway in size is dropped: both proportions would have to be at their extremes.
_LEAST_LEEWAY = 1.02


def estimate(
    name: str, bore_mm: float, outside_mm: float, designs: Sequence[Design], assumption: Text = ""
) -> Bearing | None:
    """Estimate a bearing over all `designs`. Return None if the first, the likeliest, cannot be built."""
    pitch_mm, room_mm = (outside_mm + bore_mm) / 2, outside_mm - bore_mm
    if not (likeliest := _likeliest(designs[0], pitch_mm, room_mm)):
        return None
    by_count: dict[int, list[Geometry]] = defaultdict(list)
    for design in designs:
        for count, slimmest, stoutest in _element_sizes(design, pitch_mm, room_mm):
            by_count[count] += [
                Geometry(count, slimmest, pitch_mm, design.angle_deg.most),
                Geometry(count, stoutest, pitch_mm, design.angle_deg.least),
            ]
    counts = sorted(by_count)
    alternatives = tuple(pick(by_count[count], key=_radial_mm) for count in counts for pick in (min, max))
    span = phrase("{fewest} to {most}", fewest=counts[0], most=counts[-1])
    source = phrase(
        "Estimated from the usual proportions of {kinds:or} bearings of {bore:g} × {outside:g} mm: "
        "{elements} elements in a row, most likely {likeliest}.",
        kinds=[design.kind for design in designs],
        bore=bore_mm,
        outside=outside_mm,
        elements=span if len(counts) > 1 else counts[0],
        likeliest=likeliest.elements,
    )
    bearing = Bearing.from_geometry(name, likeliest, together(source, assumption))
    return replace(bearing, alternatives=alternatives)


def _element_sizes(design: Design, pitch_mm: float, room_mm: float) -> Iterator[tuple[int, float, float]]:
    """Yield each element count with the least and greatest diameter that fit the rings and pitch circle."""
    for count in _COUNTS:
        slimmest = max(design.share.least * room_mm, pitch_mm * _filling(design.arc_deg.least, count, design))
        stoutest = min(design.share.most * room_mm, pitch_mm * _filling(design.arc_deg.most, count, design))
        if stoutest > _LEAST_LEEWAY * slimmest:
            yield count, slimmest, stoutest


def _likeliest(design: Design, pitch_mm: float, room_mm: float) -> Geometry | None:
    usual_mm = design.share.usual * room_mm
    if not (sizes := list(_element_sizes(design, pitch_mm, room_mm))):
        return None
    count, slimmest, stoutest = min(
        sizes, key=lambda size: abs(pitch_mm * _filling(design.arc_deg.usual, size[0], design) - usual_mm)
    )
    return Geometry(count, min(max(usual_mm, slimmest), stoutest), pitch_mm, design.angle_deg.usual)


def _filling(arc_deg: float, count: int, design: Design) -> float:
    """Return element diameter over pitch diameter when `count` touching elements fill the arc."""
    return math.sin(math.radians(arc_deg) / (2 * (count - 1 if design.conrad else count)))


def _radial_mm(geometry: Geometry) -> float:
    return geometry.element_mm * math.cos(math.radians(geometry.contact_angle_deg))
