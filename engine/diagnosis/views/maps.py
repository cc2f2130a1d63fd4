"""The spectrogram and the order map, made anew for whatever part is in view."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.fft import prev_fast_len

from engine.core.control import Control
from engine.core.curve import Array, Range
from engine.diagnosis.views.conversion import clock_of
from engine.diagnosis.views.excerpt import Excerpt
from engine.diagnosis.views.spectrum import LONGEST, frame_spectra, true_peaks

COLUMNS, _ROWS = 480, 200  # fewer than a plot has pixels, so that drawing drops no line
_SHORTEST, _FEWEST_TURNS = 64, 8


@dataclass(frozen=True, eq=False)
class Map:
    values: Array  # columns x rows
    x: Range  # the outer edges
    y: Range

    def cell(self, x: float, y: float) -> tuple[int, int]:
        columns, rows = self.values.shape
        return int(np.interp(x, self.x, (0, columns - 1e-6))), int(np.interp(y, self.y, (0, rows - 1e-6)))

    def divided(self, x_by: float, y_by: float) -> "Map":
        (left, right), (bottom, top) = self.x, self.y
        return Map(self.values, (left / x_by, right / x_by), (bottom / y_by, top / y_by))


def time_map(excerpt: Excerpt, orders: bool, seconds: Range, hz: Range, control: Control) -> Map:
    """Return a map of the highest RMS in each cell. A narrower frequency range gets longer frames."""
    signal = excerpt.in_angle(control) if orders else excerpt.signal
    rate_hz, count = signal.sample_rate_hz, len(signal.samples)
    edges = np.linspace(*seconds, COLUMNS + 1) - excerpt.start_s
    frame_s = math.sqrt((seconds[1] - seconds[0]) / (hz[1] - hz[0]))
    if orders and excerpt.course and excerpt.shaft_hz:
        edges = np.interp(edges, *clock_of(excerpt.course, excerpt.signal.seconds))
        frame_s = max(frame_s, _FEWEST_TURNS / excerpt.shaft_hz)
    length = prev_fast_len(min(count, LONGEST // 16, max(_SHORTEST, round(frame_s * rate_hz))), real=True)
    columns = []
    for left, right in zip(edges[:-1] * rate_hz, edges[1:] * rate_hz, strict=True):
        control.check()
        middles = np.linspace(left, right, math.ceil(2 * (right - left) / length) + 2)[1:-1]
        starts = np.clip(middles - length / 2, 0, count - length).astype(int)
        heights = true_peaks(frame_spectra(signal.samples, starts, length).max(axis=0))[1]
        column, shown_hz = pooled(heights, rate_hz / length, hz, _ROWS)
        columns.append(column)
    return Map(np.array(columns), seconds, shown_hz)


def pooled(values: Array, step: float, wanted: Range, most: int) -> tuple[Array, Range]:
    """Max-pool the first axis into at most `most` cells, and return them with the range they cover."""
    first = int(np.clip(round(wanted[0] / step), 0, len(values) - 1))
    last = int(np.clip(round(wanted[1] / step) + 1, first + 1, len(values)))
    run = math.ceil((last - first) / most)
    kept = np.maximum.reduceat(values[first:last], np.arange(0, last - first, run))
    return kept, ((first - 0.5) * step, (first - 0.5 + run * len(kept)) * step)
