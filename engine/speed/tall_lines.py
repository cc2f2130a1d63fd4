"""The tallest lines of some spectra, and how likely a comb of harmonics or sidebands makes them."""

import math

import numpy as np

from engine.curve import Array
from engine.envelope.peaks import MAINS_HZ, Peaks
from engine.speed import densities

SHAFT_DRIFT, TRAIN_DRIFT = 0.0005, 0.0012  # of a line, as a share of its frequency; elements also slip
_MOST_LINES = 24
_AROUND = np.arange(-2, 3)[:, None]  # bins, in which a line must be the tallest of any band
_CHANCE = 0.25  # the share of the lines that nothing need account for


class TallLines:
    """Each method that gives a density gives a row for each line, and a column for each hypothesis."""

    def __init__(self, levels: Array, peaks: Peaks, bin_hz: float, least: float) -> None:
        """`peaks` are those of `levels`. Chance seldom gives one above `least`."""
        pooled, tall = levels.max(axis=0), (peaks.level > least) & (peaks.hz > 3 * bin_hz)
        hz, level = peaks.hz[tall], peaks.level[tall]
        around = pooled.take(np.rint(hz / bin_hz).astype(int) + _AROUND, mode="clip")
        tall = (level >= 0.999 * around.max(axis=0)).nonzero()[0]
        tall = tall[np.argsort(-level[tall])[:_MOST_LINES]]
        self.hz, level, self._bin_hz = hz[tall], level[tall], bin_hz
        self._tops, self._single_hz = _single(pooled / least), _single(self.hz)
        self.weight = np.minimum(np.log10(3 * level / least), 1.5) / 1.5 * (level / level[:1]) ** 0.08
        top_hz = bin_hz * levels.shape[1]
        knee_hz = top_hz / 8  # lines crowd at the low end
        chance = 1 / (self.hz + knee_hz) / math.log1p(top_hz / knee_hz)
        chance += 0.1 * self.harmonics(np.array(MAINS_HZ), 20, SHAFT_DRIFT).sum(axis=1)
        self._odds = _single((1 / _CHANCE - 1) / chance)

    def harmonics(self, base_hz: Array, most: int, drift: float) -> Array:
        return densities.of_harmonics(*self._lines(drift), _single(base_hz), most)

    def sidebands(self, train_hz: Array, spacing_hz: Array) -> Array:
        return densities.of_sidebands(*self._lines(TRAIN_DRIFT), _single(train_hz), _single(spacing_hz))

    def orders(self, shaft_hz: Array, orders: Array) -> Array:
        return densities.of_orders(*self._lines(0.004), _single(shaft_hz), _single(orders))

    def height(self, hz: Array) -> Array:
        """0 where there is no line, up to 1 for a tall one, whether or not it is among the tallest."""
        return densities.heights(self._tops, hz.ravel() / self._bin_hz).reshape(hz.shape)

    def evidence(self, density: Array) -> Array:
        return densities.nats(density, self._odds, _single(self.weight)).astype(float)

    def sharpened(self, base_hz: Array, most: int) -> Array:
        """Each base, fitted to the lines at its harmonics."""
        number = np.maximum(np.rint(self.hz / base_hz[:, None]), 1)
        near = np.abs(self.hz - number * base_hz[:, None]) <= 0.6 * self._bin_hz + 0.002 * self.hz
        weight = near * (number <= most) * self.weight**2
        return ((weight * number) @ self.hz + 1e-9 * base_hz) / ((weight * number**2).sum(axis=1) + 1e-9)

    def _lines(self, drift: float) -> tuple[Array, Array]:
        """Where they are, and how far each may stray."""
        return self._single_hz, _single(0.25 * self._bin_hz + drift * self._single_hz)


def _single(values: Array) -> Array:
    return np.ascontiguousarray(values, np.float32)
