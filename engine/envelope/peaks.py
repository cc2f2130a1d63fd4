"""The lines of envelope spectra: where they are, and which belong to the shaft or the mains."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import kernel
from engine.dsp.ranks import largest

SPEED_TOLERANCE = 0.05  # how far off a stated speed may be
NOISE_PEAK = 3.0  # a level that noise passes in one bin of twenty
MAINS_HZ = (50, 60)
_MAINS_HARMONICS = 20
_SET_ASIDE_HARMONICS, _SET_ASIDE_PLAY = 10, 0.005  # a neighbouring bearing slips too


@dataclass(frozen=True, eq=False)
class Peaks:
    """One entry per local maximum, over all the bands."""

    band: Array
    hz: Array
    level: Array
    depth: Array

    def where(self, kept: Array) -> Self:
        at = kept.nonzero()[0] if kept.dtype == bool else kept
        return type(self)(self.band[at], self.hz[at], self.level[at], self.depth[at])


def find_peaks(levels: Array, depths: Array, bin_hz: float) -> Peaks:
    return Peaks(*_maxima(*(np.ascontiguousarray(each, np.float32) for each in (levels, depths)), bin_hz))


@kernel
def _maxima(levels: Array, depths: Array, bin_hz: float) -> tuple[Array, Array, Array, Array]:
    bands, bins = levels.shape
    tops, count = np.empty(levels.size // 2 + 1, np.intp), 0
    for at in range(bands):
        row = levels[at]
        for i in range(1, bins - 1):  # with no branch, which noise would make a guess
            tops[count] = at * bins + i
            count += (row[i] > NOISE_PEAK) & (row[i] > row[i - 1]) & (row[i] >= row[i + 1])
    band, hz, level, depth = np.empty(count, np.intp), np.empty(count), np.empty(count), np.empty(count)
    kept = 0
    for each in range(count):
        at, i = divmod(tops[each], bins)
        # The taper's side lobes and the skirt of a strong line are not lines of their own.
        if levels[at, i] > 0.01 * largest(levels[at, max(i - 6, 0) : i + 7]):
            before, top, after = (
                np.sqrt(levels[at, i - 1]),
                np.sqrt(levels[at, i]),
                np.sqrt(levels[at, i + 1]),
            )
            offset = 2 * (after - before) / (before + 2 * top + after)  # exact under a Hann taper
            band[kept], hz[kept] = at, (i + offset) * bin_hz
            level[kept], depth[kept] = levels[at, i], depths[at, i]
            kept += 1
    return band[:kept], hz[:kept], level[:kept], depth[:kept]


def is_mains(peaks: Peaks, bin_hz: float, unconfirmed_hz: float | None) -> Array:
    """Multiples of 50 or 60 Hz, in the bands that show hum at that frequency or twice it."""
    hum = np.zeros(len(peaks.hz), bool)
    for mains in MAINS_HZ:
        multiple = is_multiple(peaks.hz, mains, bin_hz) & (peaks.hz < (_MAINS_HARMONICS + 0.5) * mains)
        telling = multiple & (np.abs(peaks.hz - 1.5 * mains) < mains) & (peaks.level > 8)
        hum |= multiple & (np.bincount(peaks.band, telling)[peaks.band] > 0)
        # A shaft that turns at mains frequency cannot be measured apart from it, but has the same multiples.
        if unconfirmed_hz and abs(mains / unconfirmed_hz - 1) <= SPEED_TOLERANCE:
            hum |= is_multiple(peaks.hz, mains, 2 * bin_hz)
    return hum


def is_multiple(hz: Array, base_hz: float, bin_hz: Array | float) -> Array:
    return np.abs(hz - base_hz * np.rint(hz / base_hz)) <= _width(hz, bin_hz)


def is_set_aside(hz: Array, own_hz: float, bin_hz: float) -> Array:
    nearest = own_hz * np.clip(np.rint(hz / own_hz), 1, _SET_ASIDE_HARMONICS)
    return np.abs(hz - nearest) <= 0.5 * bin_hz + _SET_ASIDE_PLAY * nearest


def _width(hz: Array, bin_hz: Array | float) -> Array:
    """How far a line may lie from its place: the error of locating it, and a little drift."""
    return 0.5 * bin_hz + 0.001 * hz
