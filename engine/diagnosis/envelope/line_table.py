"""The table of a place's fault lines: where the geometry expects each, and what was found there."""

import math

import numpy as np

from engine.core.bearings.fault_orders import sideband_order
from engine.core.bearings.places import Place
from engine.core.curve import Array
from engine.diagnosis.envelope.demodulation import WHITENED
from engine.diagnosis.envelope.evidence import Line
from engine.diagnosis.envelope.hypotheses import HARMONICS, humps, in_step
from engine.diagnosis.envelope.lines import lines_of
from engine.diagnosis.envelope.scoring import ScoredHypotheses

LINE_LEVEL = 7.0  # noise exceeds this level in one bin of a thousand
_SIDEBANDS = [(harmonic, side) for harmonic in (1, 2, 3) for side in (-1, 1)]
_NUMBERS = np.array([(harmonic, 0) for harmonic in HARMONICS] + _SIDEBANDS)


def line_table(
    scored: ScoredHypotheses, place: Place, order: float, rate: float, levels: Array | None
) -> tuple[Line, ...]:
    """Return the harmonics and sidebands of `rate`, given in bins. Without `levels`, none is marked found."""
    assert scored.bearing and scored.chosen is not None
    speed, spacing = scored.tried.speeds[scored.chosen], sideband_order(scored.bearing, place)
    numbers = _NUMBERS if spacing else _NUMBERS[: len(HARMONICS)]
    expected = numbers @ (order, spacing) * speed
    table = []
    lines = None if levels is None else lines_of(levels, LINE_LEVEL)
    for (harmonic, side), place_bins in zip(numbers.tolist(), expected.tolist(), strict=True):
        if place_bins >= scored.combs.spectra.bins:
            continue
        found_hz, level_db, shared = None, 0.0, False
        if lines is not None:
            at = harmonic * rate + side * spacing * speed
            # The cage's speed, which spaces an element's sidebands, slips too.
            reach = 0.6 + 0.001 * at + abs(side) * spacing * speed * (0.03 if place == "element" else 0.003)
            near = np.flatnonzero(np.abs(lines.at - at) <= reach)
            if len(near):
                tallest = near[lines.heights[near].argmax()]
                found_hz, shared = scored.hz(lines.at[tallest]), bool(in_step(lines.at[tallest], speed))
                level_db = 10 * (lines.heights[tallest] / math.log(10) + math.log10(LINE_LEVEL))
        table.append(Line(harmonic, side, scored.hz(place_bins), found_hz, float(level_db), shared))
    return tuple(table)


def hump_table(scored: ScoredHypotheses, expected_hz: float, rate: float, band: int) -> tuple[Line, ...]:
    heights_db = humps(scored.combs.spectra, np.array(rate), np.array(band))[WHITENED] * 10 / math.log(10)
    return tuple(
        Line(harmonic, 0, harmonic * expected_hz, harmonic * scored.hz(rate) if height > 1 else None, height)
        for harmonic, height in enumerate(heights_db.tolist(), 1)
    )
