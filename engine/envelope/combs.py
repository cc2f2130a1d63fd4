"""The search for one fault's comb of harmonics and sidebands, over every band and every slip."""

import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import kernel, kernel_part
from engine.dsp.ranks import sort_few
from engine.envelope.comb_fit import best_fits, sought
from engine.envelope.comb_tests import LINE_LEVEL, Backdrop, tested
from engine.envelope.evidence import Strength
from engine.envelope.patterns import Pattern
from engine.envelope.peaks import Peaks
from engine.envelope.spectra import Spectra

_ALONE = 1.25  # the margin that a single band needs
_CLUTTER_RANK = 40  # more lines than one fault makes strong, so a band's line of this rank marks its clutter
_STRENGTHS: tuple[Strength, ...] = ("none", "weak", "clear")


@dataclass(frozen=True)
class Comb:
    """A pattern where it fits best."""

    pattern: Pattern
    band: int
    hz: float
    spread: float
    score: float  # mean dB of its lines above the band's clutter, less if they are doubtful or shallow
    strength: Strength
    margin: float  # how many times over it meets the hardest condition for "clear"
    # The height of its sidebands, as a share of its own.
    with_shaft: float = 0.0
    with_cage: float = 0.0


class CombSearch:
    """`candidates` are the peaks that a fault may claim, which the shaft's and the mains' are not."""

    def __init__(self, spectra: Spectra, candidates: Peaks, shaft_hz: float, doubt: float) -> None:
        """The shaft's true frequency may be off by the share `doubt`."""
        self._spectra, self._shaft_hz, self._doubt = spectra, shaft_hz, doubt
        self._candidates, self._sums = candidates, spectra.sums(candidates)
        bands, peaks = len(spectra.bands), spectra.peaks
        ranked = _tallest(candidates.band, candidates.hz, candidates.level, 0.25 * shaft_hz, bands)
        self._clutter, strongest = np.maximum(LINE_LEVEL, ranked[:, -1]), ranked[:, 0].copy()
        loudest = _tallest(peaks.band, peaks.hz, peaks.level, 0.9 * shaft_hz, bands)[:, 0].copy()
        whitened = np.array([band.whitened for band in spectra.bands])
        self._backdrop = Backdrop(whitened, strongest, loudest, spectra.floor_bins / 3)

    def without(self, taken: Array) -> Self:
        """A search among the other candidates, which still have to stand out beside those taken."""
        search = copy.copy(self)
        search._sums = self._spectra.sums(self._candidates.where(~taken))
        return search

    def best(self, pattern: Pattern) -> Comb:
        comb = sought(pattern, self._shaft_hz, self._doubt, self._spectra.bin_hz)
        fits, trials = best_fits(comb, self._sums, self._clutter, self._backdrop.whitened)
        results = tested(comb, self._sums, self._spectra.all_sums, self._backdrop, fits, trials)
        band, rank, score, margin, with_shaft, with_cage = _best_band(fits, results)
        hz, spread, _ = fits[band].tolist()
        return Comb(pattern, band, hz, spread, score, _STRENGTHS[rank], margin, with_shaft, with_cage)


@kernel
def _best_band(fits: Array, results: Array) -> tuple[int, int, float, float, float, float]:
    """It, its rank and its score; then the margin and the sidebands' heights, which all bands decide."""
    certainty, depth, margin = results[0], results[1], results[2]
    first = second = 0.0
    for each in margin:
        first, second = max(first, each), max(second, min(first, each))
    # Bands overlap, so true impacts pass in several. One of dozens can pass narrowly by luck.
    most, best, seen, sidebands = max(second, first / _ALONE), (0, 0.0, 0), 0, np.zeros((2, len(fits)))
    for band in range(len(fits)):
        rank = int(min(margin[band], most) >= 1) + int(certainty[band] >= 0.9 and depth[band] >= 0.7)
        score = fits[band, 2] * min(certainty[band], 1.0) * min(depth[band], 1.0) ** 2
        if rank > best[0] or (rank == best[0] and score >= best[1]):
            best = rank, score, band
        if rank:
            sidebands[0, seen], sidebands[1, seen] = results[3, band], results[4, band]
            seen += 1
    with_shaft, with_cage = _typical(sidebands[0, : max(seen, 1)]), _typical(sidebands[1, : max(seen, 1)])
    return best[2], best[0], best[1], most, with_shaft, with_cage


@kernel_part
def _typical(heights: Array) -> float:
    sort_few(heights)
    place = 0.6 * (len(heights) - 1)
    below, above = heights[int(place)], heights[min(int(place) + 1, len(heights) - 1)]
    return float(below + (above - below) * (place % 1))


@kernel
def _tallest(band: Array, hz: Array, level: Array, lowest_hz: float, bands: int) -> Array:
    """A row for each band: the level of its tallest peak above that frequency, then of its next lines."""
    tallest = np.zeros((bands, _CLUTTER_RANK))
    for i in range(len(band)):
        own, at = band[i], _CLUTTER_RANK - 1
        if hz[i] > lowest_hz and level[i] > min(max(tallest[own, at], LINE_LEVEL), tallest[own, 0]):
            while at and tallest[own, at - 1] < level[i]:
                tallest[own, at], at = tallest[own, at - 1], at - 1
            tallest[own, at] = level[i]
    return tallest
