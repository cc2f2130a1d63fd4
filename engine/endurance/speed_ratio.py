"""An unrecorded change of speed, detected from the spectrum's tones all shifting by one ratio.

Damage adds tones and noise, but cannot remove the shaft's tones. So the old tones must be gone, and not
merely buried, before new ones count as their shifted copies.
"""

import numpy as np

from engine.core.curve import Array

FARTHEST = 2.5  # largest speed ratio; the lowest race frequencies lie near three times the speed
_MOST_TONES, FEWEST_TONES = 12, 3
_FLOOR_BINS = 40
_TALL = 4  # times the floor, which noise passes in one bin of 60,000
_GONE = 0.5  # a tone below this share of its amplitude counts as gone
_PLAY_BINS, _PLAY = 0.25, 0.001


class Tones:
    """The tones of one amplitude spectrum, located in bins."""

    def __init__(self, spectrum: Array) -> None:
        self._spectrum = spectrum
        self._bins = _tall(spectrum)[:_MOST_TONES]

    def missing_from(self, other: Array) -> int:
        return len(_absent(self._bins, self._spectrum, other)) if len(other) == len(self._spectrum) else 0

    def pace_of(self, other: Array) -> float:
        """Return how many times as fast the shaft turns in `other`, or 1 if that cannot be told."""
        gone = _absent(self._bins, self._spectrum, other)
        if len(gone) < FEWEST_TONES:
            return 1
        old = _located(gone, self._spectrum)
        new = _located(_absent(_tall(other), other, self._spectrum)[:_MOST_TONES], other)
        ratios = np.sort(new / old[:, None], axis=None)
        ratios = ratios[(ratios > 1 / FARTHEST) & (ratios < FARTHEST)]
        if not len(ratios):
            return 1
        moved = ratios[:, None] * old
        misses = np.abs(moved[..., None] - new).min(axis=2)
        found = (misses < _PLAY_BINS * np.maximum(ratios, 1)[:, None] + _PLAY * moved).sum(axis=1)
        best = found.argmax()  # on a tie the slowest wins, since it excuses the least vibration
        in_view = np.count_nonzero(moved[best] < len(other))
        return float(ratios[best]) if found[best] >= max(FEWEST_TONES, in_view / 2) else 1


def _tall(spectrum: Array) -> Array:
    """Return the bins of the peaks that stand far above the noise floor, the most prominent first."""
    blocks = spectrum[: len(spectrum) // _FLOOR_BINS * _FLOOR_BINS].reshape(-1, _FLOOR_BINS)
    if not len(blocks):
        return np.empty(0, int)
    bins = np.arange(3, len(spectrum) - 1)
    floor = np.interp(bins, (np.arange(len(blocks)) + 0.5) * _FLOOR_BINS, np.median(blocks, axis=1))
    heights = spectrum[bins] / (floor + 1e-30)
    tall = (heights > _TALL) & (spectrum[bins] > spectrum[bins - 1]) & (spectrum[bins] >= spectrum[bins + 1])
    return bins[tall][np.argsort(-heights[tall])]


def _absent(bins: Array, own: Array, other: Array) -> Array:
    return bins[other[bins[:, None] + (-1, 0, 1)].max(axis=1) < _GONE * own[bins]]


def _located(bins: Array, spectrum: Array) -> Array:
    before, top, after = spectrum[bins - 1], spectrum[bins], spectrum[bins + 1]
    return bins + 2 * (after - before) / (before + 2 * top + after)  # exact for a tone under a Hann taper
