"""Short-time spectra on a logarithmic axis, and the likeliest way to slide them onto one pattern.

`turn` is always the number of samples in a revolution at the mean speed.
"""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from engine.control import Control
from engine.curve import Array
from engine.dsp.between import resampled
from engine.dsp.compiled import kernel
from engine.dsp.elementary import log
from engine.dsp.fourier import fast_length, irfft, rfft, spectrogram
from engine.dsp.ranks import column_medians, median_of, running_median
from engine.dsp.shortcuts import hann

ORDERS = 32  # how far up the views reach
STEP = 0.004  # of the logarithmic axis
_BATCH_SAMPLES = 2**19  # of views that are worked on together
_TREND_STEPS = 60  # of the axis: what changes more slowly is no line
_FLOOR_FRAMES = 512  # enough for a median
_OVERLAPPING = 3  # frames on either side of one
_SLOPE_COST, _JUMP_COST = 0.08, 8.0


def frames(views: Array, turn: float, revolutions: float, control: Control) -> tuple[Array, Array]:
    """The lines in each short stretch along a logarithmic axis, and the middle of each stretch."""
    length = min(views.shape[1], round(revolutions * turn))
    starts = np.arange(0, views.shape[1] - length + 1, length // 4)
    size = fast_length(2 * length)
    orders = np.exp(np.arange(math.log(1.5), math.log(min(ORDERS, turn / 2.1)), STEP))
    places = orders * size / turn
    lines = np.zeros((len(starts), len(orders)), np.float32)
    together, bins = max(1, _BATCH_SAMPLES // (len(starts) * size)), int(places[-1])
    for first in range(0, len(views), together):
        control.check()
        power = spectrogram(views[first : first + together], hann(length), length // 4, size)
        lines += resampled(_tall(power, round(5 * size / turn) | 1, bins), places)
    _level(lines, orders**0.25)  # higher up, a step of the axis holds more
    return lines, starts + length / 2


@kernel
def _tall(power: Array, width: int, bins: int) -> Array:
    """Logarithms of the heights over the floor, summed over the views by how much each shows."""
    views, count, length = power.shape
    every = -(-count // _FLOOR_FRAMES)
    total, ordered = np.zeros((count, length), np.float32), np.empty((-(-count // every), length), np.float32)
    usual, floor = np.empty(length, np.float32), np.empty(length, np.float32)
    for view in range(views):
        rows, first, second = power[view], 0.0, 0.0
        for frame in range(count):
            row, mean = rows[frame], np.float32(0)
            for i in range(length):
                mean += row[i]
            scale = np.float32(1 / (mean / length + 1e-30))
            for i in range(length):
                ordered[frame // every, i] = row[i] = row[i] * scale
        column_medians(ordered, usual)
        running_median(usual, width, floor)
        for frame in range(count):
            row, own_first, own_second = rows[frame], np.float32(0), np.float32(0)
            for i in range(length):
                row[i] /= floor[i] + np.float32(1e-4)  # an envelope has nothing above its band's width
            scale = np.float32(1 / (4 * median_of(row[:bins]) + 1e-30))
            for i in range(length):
                row[i] = height = log(np.float32(1) + row[i] * scale)
                own_first, own_second = own_first + height, own_second + height * height
            first, second = first + own_first / rows.size, second + own_second / rows.size
        variance = np.float32(second - first * first)
        for frame in range(count):
            for i in range(length):
                total[frame, i] += variance * rows[frame, i]
    return total


@kernel
def _level(lines: Array, weights: Array) -> None:
    """Takes the trend from each frame, weighs it and brings it to unit variance."""
    length = lines.shape[1]
    sums = np.zeros(length + _TREND_STEPS + 1)
    for frame in range(len(lines)):
        row, first, second = lines[frame], 0.0, 0.0
        for i in range(len(sums) - 1):
            at = i - _TREND_STEPS // 2  # mirrored at the ends
            sums[i + 1] = sums[i] + row[-1 - at if at < 0 else min(at, 2 * length - 1 - at)]
        for i in range(length):
            row[i] = (row[i] - (sums[i + _TREND_STEPS] - sums[i]) / _TREND_STEPS) * weights[i]
            first, second = first + row[i], second + row[i] * row[i]
        scale = np.float32(1 / (math.sqrt(max(second / length - (first / length) ** 2, 0.0)) + 1e-20))
        for i in range(length):
            row[i] *= scale


class Matcher:
    """How well each frame fits a pattern slid by -reach to reach steps, in sigmas of chance."""

    def __init__(self, lines: Array, reach: int) -> None:
        self._lines, self._reach = lines, reach
        self._size = fast_length(lines.shape[1] + reach)
        self._spectra = rfft(lines, size=self._size)

    def to(self, patterns: Array) -> Array:
        """There is one pattern for each frame, or one for all."""
        spectra = np.conj(rfft(patterns, size=self._size)) * self._spectra
        return _in_sigmas(irfft(spectra, self._size), patterns, self._reach)

    def to_others(self, path: Array | None = None) -> Array:
        """To the pattern of all that share no sample with the frame, since none may confirm itself."""
        return self.to(_others(self._lines, np.zeros(len(self._lines), np.intp) if path is None else path))


@kernel
def _in_sigmas(circular: Array, patterns: Array, reach: int) -> Array:
    match = np.empty((len(circular), 2 * reach + 1))
    for frame in range(len(match)):
        pattern, squares = patterns[min(frame, len(patterns) - 1)], np.float32(0)
        for i in range(len(pattern)):
            squares += pattern[i] * pattern[i]
        scale, row, below = 1 / (2 * math.sqrt(squares) + 1e-20), circular[frame], circular[frame, -reach:]
        for i in range(reach):
            match[frame, i] = below[i] * scale
        for i in range(reach + 1):
            match[frame, np.uint64(reach + i)] = row[i] * scale
    return match


@kernel
def _others(lines: Array, path: Array) -> Array:
    count, length = lines.shape
    slid, patterns, rest = (
        np.zeros((count, length), np.float32),
        np.empty_like(lines),
        np.zeros(length, np.float32),
    )
    for frame in range(count):
        source, target = lines[frame, max(path[frame], 0) :], slid[frame, max(-path[frame], 0) :]
        for i in range(min(len(source), len(target))):
            target[i] = source[i]
        for i in range(length):
            rest[i] += slid[frame, i]
    for frame in range(count):
        for i in range(length):
            patterns[frame, i] = rest[i]
        for near in range(max(frame - _OVERLAPPING, 0), min(frame + _OVERLAPPING + 1, count)):
            for i in range(length):
                patterns[frame, i] -= slid[near, i]
    return patterns


def likeliest(match: Array) -> tuple[Array, float]:
    """The path through the matches, in steps from the middle, that gains most after its changes' cost.

    The matches are overwritten.
    """
    path, gain = _cheapest(match)
    return path - match.shape[1] // 2, gain


@kernel
def _cheapest(totals: Array) -> tuple[Array, float]:
    """Viterbi's search. `totals` begins as the matches."""
    frames, steps = totals.shape
    reached, path = np.empty(steps), np.empty(frames, np.intp)
    for frame in range(1, frames):
        before, tallest, carried = totals[frame - 1], -np.inf, -np.inf
        for step in range(steps):
            reached[step] = carried = max(before[step], carried - _SLOPE_COST)
            tallest = max(tallest, before[step])
        for step in range(steps - 1, -1, -1):
            carried = max(reached[step], carried - _SLOPE_COST)
            totals[frame, step] += max(carried, tallest - _JUMP_COST)
    for frame in range(frames - 1, -1, -1):
        most, path[frame] = -np.inf, 0
        for step in range(steps):
            cost = min(_SLOPE_COST * abs(step - path[frame + 1]), _JUMP_COST) if frame < frames - 1 else 0.0
            if totals[frame, step] - cost > most:
                most, path[frame] = totals[frame, step] - cost, step
    return path, totals[-1, path[-1]]


def smoothed(path: Array) -> Array:
    """Without the staircase of the axis, but with any true step."""
    steps = np.diff(path, prepend=path[0]).astype(float)
    jumps = np.cumsum(steps * (np.abs(steps) > 30))
    return gaussian_filter1d(path - jumps, 1, mode="nearest") + jumps
