"""The extent of the damage at each place that an analysis has located."""

from dataclasses import replace

from engine.core.bearings.places import Location
from engine.core.bearings.raceway import Raceway
from engine.diagnosis.analysis import Analysis
from engine.diagnosis.damage.length import Passage
from engine.diagnosis.damage.passage import passage_of
from engine.diagnosis.damage.severity import Extent
from engine.diagnosis.damage.signs import signs_of


def with_extents(analysis: Analysis) -> Analysis:
    """Add each clear fault's extent. Only a raceway has a passage: a ball turns its defect away at random."""
    evidence, speed, bearing = analysis.evidence, analysis.speed, analysis.options.bearing
    if not (evidence and evidence.faults and speed and bearing):
        return analysis
    if analysis.only_in_stretch and (loud := analysis.loud):
        part = replace(analysis.recording, signals=(analysis.signal,), speed=speed)
        part = part.between(loud.start_s, loud.end_s)
        signal, speed = part.signals[0], part.speed or speed
    else:
        signal = analysis.signal
    extents: dict[Location, Extent] = {}
    passages: list[Passage] = []
    for found in sorted(evidence.places, key=lambda each: -each.score):
        if found.place not in evidence.faults:
            continue
        order, passage = found.hz / (evidence.shaft_hz or 1), None
        if found.place == "inner" or found.place == "outer":
            passage = passage_of(signal, speed, order, Raceway.of(bearing, found.place, order))
        passages += filter(None, [passage])
        signs = signs_of(signal, speed.mean_rpm, bearing, order * speed.mean_rpm / 60)
        extents[found.place] = Extent(signs, passage.length if passage else None)
    return replace(analysis, extents=extents, passages=tuple(passages))


def extent_at(analysis: Analysis, location: Location) -> Extent:
    """Return the extent at a place. Where only a model names it, the levels alone are measured."""
    if measured := analysis.extents.get(location):
        return measured
    if location == "combined" and analysis.extents:
        return replace(next(iter(analysis.extents.values())), length=None)
    speed, evidence = analysis.speed, analysis.evidence
    hz = next((each.hz for each in evidence.places if each.place == location), None) if evidence else None
    return Extent(signs_of(analysis.signal, speed.mean_rpm if speed else None, analysis.options.bearing, hz))
