"""Each line of a pattern: where the geometry expects it, and what was found there."""

import math
from bisect import bisect_left
from itertools import accumulate

from engine.envelope.bursts import Bursts
from engine.envelope.comb_fit import Sought, line_places, sought
from engine.envelope.comb_tests import LINE_LEVEL
from engine.envelope.combs import Comb
from engine.envelope.evidence import Line, PlaceEvidence
from engine.envelope.peaks import Peaks
from engine.envelope.spectra import Spectra

_EXACTLY = 0.0005  # of its frequency

Tall = list[tuple[float, float]]  # the frequency and the level of each of a band's lines


def comb_evidence(comb: Comb, free: Peaks, shaft_hz: float, spectra: Spectra) -> PlaceEvidence:
    """`free` are the peaks that a fault may claim. Another is listed where the family passes through it."""
    pattern, bin_hz = comb.pattern, spectra.bin_hz
    assert pattern.place
    own_lines, every = (_tall(peaks, comb) for peaks in (free, spectra.peaks))
    levels, order = spectra.levels[comb.band], _expected_order(comb, shaft_hz)
    family = sought(pattern, shaft_hz, 0, bin_hz)
    places = line_places(family, _family_hz(comb, family, own_lines), comb.spread).tolist()
    lines = []
    for (harmonic, side), (place, reach) in zip(pattern.lines, places, strict=True):
        expected_hz = (harmonic * order + side * pattern.sideband_order) * shaft_hz
        if round(expected_hz / bin_hz) >= len(levels):
            continue
        own = _tallest(own_lines, place, reach)
        found = own or _tallest(every, place, bin_hz / 2 + _EXACTLY * place)
        found_hz, level = found or (None, levels[round(expected_hz / bin_hz)])
        level_db = 10 * math.log10(max(level, 1))
        lines.append(Line(harmonic, side, expected_hz, found_hz, level_db, found != own))
    found_hz = lines[0].found_hz if lines and not lines[0].shared else None
    return PlaceEvidence(pattern.place, order * shaft_hz, found_hz, comb.score, comb.strength, tuple(lines))


def _tall(peaks: Peaks, comb: Comb) -> Tall:
    if comb.strength == "none":
        return []
    own = slice(*peaks.band.searchsorted((comb.band, comb.band + 1)))
    lines = zip(peaks.hz[own].tolist(), peaks.level[own].tolist(), strict=True)
    return [line for line in lines if line[1] >= LINE_LEVEL]


def _family_hz(comb: Comb, family: Sought, tall: Tall) -> float:
    """The fundamental that its harmonics agree on. The search's own is only as fine as its grid."""
    if not tall:
        return comb.hz
    places = line_places(family, comb.hz, comb.spread).tolist()
    votes = sorted(
        (found[0] / harmonic, math.log(found[1]))
        for (harmonic, side), (place, reach) in zip(comb.pattern.lines, places, strict=True)
        if not side and (found := _tallest(tall, place, reach + family.bin_hz / 4))
    )
    passed = list(accumulate(weight for _, weight in votes))
    return votes[bisect_left(passed, passed[-1] / 2)][0] if votes else comb.hz


def _tallest(tall: Tall, hz: float, reach_hz: float) -> tuple[float, float] | None:
    near = [line for line in tall if abs(line[0] - hz) <= reach_hz]
    return max(near, key=lambda line: line[1]) if near else None


def bursts_evidence(comb: Comb, bursts: Bursts, shaft_hz: float) -> PlaceEvidence:
    expected_hz = comb.pattern.order * shaft_hz
    lines = tuple(
        Line(h, 0, h * expected_hz, h * bursts.hz if height > 1 else None, float(height))
        for h, height in enumerate(bursts.heights_db, 1)
    )
    return PlaceEvidence("element", expected_hz, bursts.hz, comb.score, comb.strength, lines)


def _expected_order(comb: Comb, shaft_hz: float) -> float:
    """Of an estimated bearing, that of the plausible geometry which the lines fit."""
    pattern = comb.pattern
    if comb.strength == "none" or len(pattern.ranges) == 1:
        return pattern.order
    return min(
        ((low + high) / 2 for low, high in pattern.ranges), key=lambda mid: abs(mid - comb.hz / shaft_hz)
    )
