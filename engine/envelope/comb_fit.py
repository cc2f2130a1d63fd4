"""Where in each band a comb of harmonics and sidebands fits best."""

import math
from typing import NamedTuple

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import kernel, kernel_part
from engine.dsp.elementary import log
from engine.envelope.line_sums import LineSums, cell_at, excess_between, lift
from engine.envelope.patterns import Pattern
from engine.envelope.peaks import NOISE_PEAK

_SPREADS = (0.001, 0.006)  # of a line, as a share of its frequency: steady running, and wandering slip
_SIDEBAND_WEIGHT = 0.3
_RUN = 16  # trials that are ruled out together
_ONE = np.float32(1)


class Sought(NamedTuple):
    """A pattern at one shaft speed, as kernels can take it."""

    ranges: Array  # of the order, a row for each
    lines: Array  # a row of harmonic and sideband number for each
    harmonics: int
    order: float
    sideband_order: float
    is_race: bool
    is_element: bool
    is_cage: bool
    shaft_hz: float
    doubt: float  # the share by which that may be off
    bin_hz: float


def sought(pattern: Pattern, shaft_hz: float, doubt: float, bin_hz: float) -> Sought:
    return Sought(
        *pattern.tables,
        pattern.harmonics,
        float(pattern.order),
        float(pattern.sideband_order),
        pattern.place in ("inner", "outer"),
        pattern.place == "element",
        pattern.place == "cage",
        float(shaft_hz),
        float(doubt),
        float(bin_hz),
    )


@kernel_part
def stray_hz(bin_hz: float, spread: float, hz: float) -> float:
    """How far from `hz` a line may lie."""
    return 0.75 * bin_hz + spread * hz


@kernel_part
def sideband_spacing_hz(comb: Sought, hz: float) -> float:
    """As `Pattern.spacing_hz`."""
    return comb.sideband_order * (hz / comb.order if comb.is_element else comb.shaft_hz)


@kernel
def line_places(comb: Sought, hz: float, spread: float) -> Array:
    """For each line of the comb with that fundamental, a row of where it lies and how far it may stray."""
    places, spacing = np.empty((len(comb.lines), 2)), sideband_spacing_hz(comb, hz)
    for line in range(len(places)):
        harmonic, side = comb.lines[line, 0], comb.lines[line, 1]
        places[line, 0] = place = harmonic * hz + side * spacing
        places[line, 1] = stray_hz(comb.bin_hz, spread, place) + 0.01 * abs(side) * spacing
    return places


@kernel_part
def near_shaft_line(comb: Sought, hz: float) -> bool:
    order = hz / comb.shaft_hz
    return bool(abs(order - np.rint(order)) < 0.12)


@kernel
def best_fits(comb: Sought, sums: LineSums, clutter: Array, whitened: Array) -> tuple[Array, int]:
    """For each band a row of the best fundamental, line spread and height in dB; and how many were tried."""
    trials, weights = _trials(comb), _weights(comb)
    lines, count = len(weights), len(trials)
    cells, lifts = np.empty((lines, count, 2), np.uint32), np.empty((lines, count), np.float32)
    steady, in_whitened = np.empty(count, np.float32), np.empty(count, np.float32)
    for trial, (hz, spread) in enumerate(trials):
        places = line_places(comb, hz, spread)
        for line in range(lines):
            cells[line, trial, 0] = low = cell_at(sums, places[line, 0] - places[line, 1])
            cells[line, trial, 1] = high = cell_at(sums, places[line, 0] + places[line, 1])
            lifts[line, trial] = lift(low, high)
        # A wide line gathers more by chance, so it has to do clearly better, in a band cleared of tones.
        steady[trial] = spread == _SPREADS[0]
        in_whitened[trial] = 1.0 if steady[trial] else 0.0 if near_shaft_line(comb, hz) else 0.85
    fits, spans = np.empty((len(clutter), 3)), _spans(cells)
    excess, heights = np.zeros(_RUN, np.float32), np.zeros(count + _RUN, np.float32)
    for band in range(len(clutter)):
        for trial in range(count):
            heights[trial] = 0
        scale = np.float32(1 / clutter[band])
        for line in range(lines):
            for run in range(spans.shape[1]):
                # Most bands are noise at most places, and no trial there can rise above the clutter.
                if (
                    excess_between(sums, band, spans[line, run, 0], spans[line, run, 1]) + NOISE_PEAK
                    > clutter[band]
                ):
                    first, end = run * _RUN, min(run * _RUN + _RUN, count)
                    for trial in range(first, end):
                        excess[trial - first] = lifts[line, trial] + excess_between(
                            sums, band, cells[line, trial, 0], cells[line, trial, 1]
                        )
                    _add_heights(heights[first:], excess, np.float32(weights[line]), scale)
        shares, best, most = in_whitened if whitened[band] else steady, 0, np.float32(0)
        for trial in range(count):
            if heights[trial] * shares[trial] > most:
                best, most = trial, heights[trial] * shares[trial]
        fits[band, 0], fits[band, 1], fits[band, 2] = trials[best][0], trials[best][1], heights[best]
    return fits, count


@kernel_part
def _spans(cells: Array) -> Array:
    """For each line, the lowest and the highest cell of each run of trials."""
    spans = np.empty((len(cells), -(-cells.shape[1] // _RUN), 2), np.uint32)
    for line in range(len(cells)):
        for trial in range(cells.shape[1]):
            low, high, run = cells[line, trial, 0], cells[line, trial, 1], trial // _RUN
            if trial % _RUN:
                low, high = min(low, spans[line, run, 0]), max(high, spans[line, run, 1])
            spans[line, run, 0], spans[line, run, 1] = low, high
    return spans


@kernel_part
def _add_heights(heights: Array, levels: Array, weight: np.float32, scale: np.float32) -> None:
    """Apart from its caller, where LLVM would not give it vectors."""
    for trial in range(_RUN):
        ratio = levels[trial] * scale
        heights[trial] += weight * log(ratio if ratio > _ONE else _ONE)


@kernel_part
def _trials(comb: Sought) -> list[tuple[float, float]]:
    """Every fundamental and line spread to try."""
    trials = []
    for each in range(len(comb.ranges)):
        low = comb.ranges[each, 0] * comb.shaft_hz * (1 - comb.doubt)
        high = comb.ranges[each, 1] * comb.shaft_hz * (1 + comb.doubt)
        for spread in _SPREADS:
            widest = 0.7 * spread * low + 0.5 * comb.bin_hz / comb.harmonics
            steps = 2 * math.ceil((high - low) / widest / 2)
            for step in range(steps + 1):
                trials.append((low + (high - low) / max(steps, 1) * step, spread))
    return trials


@kernel_part
def _weights(comb: Sought) -> Array:
    """That turn the lines' natural logarithms into the harmonics' mean dB, which sidebands add to."""
    weights, total = np.empty(len(comb.lines)), 0.0
    for line in range(len(weights)):
        weights[line] = (_SIDEBAND_WEIGHT if comb.lines[line, 1] else 1.0) / math.sqrt(comb.lines[line, 0])
        total += weights[line] if line < comb.harmonics else 0.0
    for line in range(len(weights)):
        weights[line] *= 10 / math.log(10) / total
    return weights
