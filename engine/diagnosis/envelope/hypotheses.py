"""The hypotheses that are worth scoring: a few shaft speeds, each with a rate of impacts for every source.

Frequencies are counted in bins of the spectra. Nothing here decides: it only finds where each comb of
harmonics fits best, and the scorer then judges the lines there.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.fault_orders import order_ranges
from engine.core.bearings.places import Place
from engine.core.curve import Array
from engine.diagnosis.envelope.demodulation import WHITENED
from engine.diagnosis.envelope.lines import Lines, lines_of
from engine.diagnosis.envelope.spectra import Spectra

# The sources are the four places, then any impacts out of step with the shaft, and any in step with it.
ELEMENT, CAGE, UNEXPLAINED, SYNCHRONOUS, SOURCES = 2, 3, 4, 5, 6
HARMONICS = np.arange(1, 6)
SPEED_RANGE = (0.22, 2.4)  # speeds that one set of spectra covers, as multiples of its nominal speed
SURVEYS_HZ = (30.0, 6.0, 110.0)  # nominal speeds tried in turn when the speed is unknown
SLIP = 0.04  # relative distance from the predicted frequency within which lines are sought
SHAFT_HARMONICS = np.arange(1, 13)
_SHAFT_WEIGHTS = SHAFT_HARMONICS ** np.array([[-1.0], [-0.6]])  # high envelope lines may be a fault's
_NEAR_THE_CLAIM = 0.05
_SPEEDS_RANKED, _SPEEDS = 20, 6
_SYNCHRONOUS_ORDERS = np.array([0.5, *range(1, 13)])
_AROUND = np.arange(-2, 3)
_NOISE = np.float32(1.2)  # the height of noise, as log(1 + level)
_POOLED_NOISE = (8, 4)  # levels that noise seldom passes in the best of all bands, and in one spectrum


def places_of(bearing: Bearing) -> tuple[Place, ...]:
    """Return the places in the order of the sources, with the fixed ring before the rotating one."""
    rings: tuple[Place, Place] = ("inner", "outer") if bearing.outer_ring_turns else ("outer", "inner")
    return (*rings, "element", "cage")


@dataclass(frozen=True, eq=False)
class Combs:
    """The heights of lines, and of the comb of harmonics at every rate, computed once for all hypotheses."""

    spectra: Spectra

    @cached_property
    def tops(self) -> Array:
        return _widened(self.spectra.levels)

    @cached_property
    def heights(self) -> Array:
        """Return heights as bins x bands. Whitened levels count double, since tones beat in plain ones."""
        heights = self.tops[1] + 1
        heights *= heights
        heights *= self.tops[0] + 1
        np.log(heights, out=heights)
        heights -= 3 * _NOISE
        return np.ascontiguousarray(np.maximum(heights, 0, out=heights).T) / 3

    @cached_property
    def pooled(self) -> Array:
        """Return two rows: each bin's highest level in any envelope spectrum, and in any raw spectrum."""
        return np.array([self.spectra.levels.max(axis=(0, 1)), self.spectra.direct.max(axis=0)])

    @cached_property
    def pooled_heights(self) -> Array:
        return np.log1p(_widened(self.pooled))

    @cached_property
    def lines(self) -> list[Lines]:
        return [lines_of(levels, noise) for levels, noise in zip(self.pooled, _POOLED_NOISE, strict=True)]

    @cached_property
    def step(self) -> float:
        """Return the logarithmic step between the rates that are tried."""
        return max(0.001, 2.5 / self.spectra.bins)

    @cached_property
    def rates(self) -> Array:
        slowest = max(1.5, 0.08 * self.spectra.shaft_hz / self.spectra.bin_hz)
        return min(slowest, self.spectra.bins / 4) * np.exp(
            np.arange(0, math.log(max(0.6 * self.spectra.bins / slowest, 2)), self.step)
        )

    @cached_property
    def by_band(self) -> Array:
        """Return the weighted sum of the harmonics' heights, as rates x bands."""
        total = self.heights.take(self.bin_at(self.rates), axis=0)
        for harmonic in HARMONICS[1:].tolist():
            inside = self.rates[: self.rates.searchsorted((self.spectra.bins - 1) / harmonic)]
            total[: len(inside)] += self.heights.take(self.bin_at(harmonic * inside), axis=0) * harmonic**-0.5
        return total

    @cached_property
    def best(self) -> Array:
        """Return each rate's harmonic sum in the band where it is highest."""
        return np.ascontiguousarray(self.by_band.T).max(axis=0)

    def bin_at(self, rates: Array) -> Array:
        """Return the nearest bin to each rate. Rates beyond the spectra get the last bin."""
        return np.minimum((np.abs(rates) + 0.5).astype(np.intp), self.spectra.bins - 1)

    def rate_at(self, rates: Array) -> Array:
        steps = np.log(rates / self.rates[0]) / self.step + 0.5
        return np.minimum(np.maximum(steps.astype(np.intp), 0), len(self.rates) - 1)

    def shaft_heights(self, speeds: Array) -> Array:
        """Return the line heights at the shaft harmonics, as (envelope, signal) x harmonics x speeds."""
        return np.array([lines.height_at(SHAFT_HARMONICS[:, None] * speeds) for lines in self.lines])

    def shaft_comb(self, speeds: Array) -> Array:
        """Return each speed's weighted sum of shaft harmonics, in the signal and in what it modulates."""
        return (_SHAFT_WEIGHTS[..., None] * self.shaft_heights(speeds)).sum(axis=(0, 1))

    def sharpened(self, rates: Array, bands: Array) -> Array:
        """Return each rate as fitted to the centroids of the lines at its harmonics, if there are any."""
        around = self.bin_at(self.bin_at(rates[..., None] * HARMONICS)[..., None] + _AROUND)
        power = np.maximum(self.spectra.levels[:, bands[..., None, None], around].sum(axis=0) / 8 - 1, 0)
        total = power.sum(axis=-1) + 1e-9
        weights, centroids = np.log1p(total) * HARMONICS, (power * around).sum(axis=-1) / total
        return ((weights * centroids).sum(axis=-1) + 0.01 * rates) / (weights @ HARMONICS + 0.01)


@dataclass(frozen=True, eq=False)
class Hypotheses:
    speeds: Array  # if a speed was stated, the first is the best candidate near it
    rates: Array  # speeds x sources
    expected: Array  # speeds x sources: the order of the nearest plausible geometry, or 0 if unknown
    bands: Array  # speeds x sources x the bands that show each best, the best first


def hypotheses(combs: Combs, bearing: Bearing | None, claimed: float | None, trusted: bool) -> Hypotheses:
    """Return the hypotheses to score. If the stated speed `claimed` is `trusted`, no other is tried."""
    speeds = np.array([claimed]) if claimed and trusted else _speeds(combs, bearing, claimed)
    rates, expected = np.zeros((2, len(speeds), SOURCES))
    rates[:, :UNEXPLAINED] = speeds[:, None]
    if bearing:
        orders, centres, _ = _trial_orders(bearing)
        found = np.arange(UNEXPLAINED), _fits(combs, speeds, bearing).argmax(axis=-1)
        rates[:, :UNEXPLAINED] *= orders[found]
        expected[:, :UNEXPLAINED] = centres[found]
    rates[:, UNEXPLAINED] = _unexplained(combs, speeds)
    synchronous = combs.best[combs.rate_at(speeds[:, None] * _SYNCHRONOUS_ORDERS)]
    # Every multiple of the rate of sharp impacts fits about equally well, so the lowest is the true rate.
    slowest = (synchronous >= 0.8 * synchronous.max(axis=1, keepdims=True)).argmax(axis=1)
    rates[:, SYNCHRONOUS] = speeds * _SYNCHRONOUS_ORDERS[slowest]
    merit = combs.by_band[combs.rate_at(rates)]
    merit[:, ELEMENT] += 4 * hump_heights(combs.spectra, rates[:, ELEMENT])
    bands = np.argsort(-merit)[..., np.arange(4) % merit.shape[-1]]
    rates[:, :SYNCHRONOUS] = combs.sharpened(rates[:, :SYNCHRONOUS], bands[:, :SYNCHRONOUS, 0])
    return Hypotheses(speeds, rates, expected, bands)


def in_step(rates: Array, speeds: Array) -> Array:
    """Return whether the spectra cannot tell each rate from a multiple of the speed."""
    return np.abs(rates - speeds * np.maximum(np.rint(rates / speeds), 1)) < 0.35 + 0.0015 * rates


def humps(spectra: Spectra, rates: Array, bands: Array) -> Array:
    """Return how far the floor swells at the first three harmonics of each rate, as logarithms.

    A ball's axis of spin wanders, so its damage may strike in short bursts, which leave humps and no lines.
    """
    edges = rates[..., None] * np.arange(1, 8) / (2 * spectra.block) + 0.5
    count = spectra.log_floors.shape[-1]
    at = bands[..., None] * count + np.minimum(edges.astype(np.intp), count - 1)
    floors = spectra.log_floors.reshape(2, -1).take(at, axis=1)
    return floors[..., 1::2] - (floors[..., :-1:2] + floors[..., 2::2]) / 2


def hump_heights(spectra: Spectra, rates: Array) -> Array:
    """Return by how much the humps in the whitened spectra exceed those of noise, as rates x bands."""
    swelling = humps(spectra, rates[:, None], np.arange(len(spectra.edges)))[WHITENED].sum(axis=-1)
    return np.maximum(swelling - 7 / math.sqrt(min(spectra.block, 80)), 0)


def _speeds(combs: Combs, bearing: Bearing | None, claimed: float | None) -> Array:
    """Return the speeds to try: those at or near the stated one, then the best by shaft or fault lines."""
    about = combs.spectra.shaft_hz / combs.spectra.bin_hz
    tried: Array = np.outer(
        np.concatenate([lines.tallest(40).at for lines in combs.lines]), 1 / np.arange(1, 6)
    )
    tried = np.append(
        tried[(tried > max(SPEED_RANGE[0] * about, 3)) & (tried < SPEED_RANGE[1] * about)], about
    )
    comb, chosen = combs.shaft_comb(tried), []
    if claimed:
        off = np.abs(tried / claimed - 1)
        merit = np.where(off < _NEAR_THE_CLAIM, comb - 30 * off, -1)
        near = _distinct(tried[np.argsort(-merit)[: np.sum(merit >= max(merit.max() / 2, 0))]], [], 2, 0.003)
        chosen = _distinct(np.array([claimed]), near, 3, 0.003)
    ranked = np.argsort(-comb)
    firsts = np.unique(np.rint(np.log(tried[ranked]) / 0.005), return_index=True)[1]
    ranked = ranked[np.sort(firsts)[:_SPEEDS_RANKED]]
    speeds, own = tried[ranked], comb[ranked]
    with_fault = own + _fits(combs, speeds, bearing)[:, :CAGE].max(axis=(1, 2)) / 2 if bearing else own
    by_turns = np.argsort(-np.array([with_fault, own])).T.ravel()
    return np.resize(_distinct(speeds[by_turns], chosen, _SPEEDS, 0.008), _SPEEDS)


def _unexplained(combs: Combs, speeds: Array) -> Array:
    """Return for each speed the rate of the best comb that lies clear of its whole and half multiples."""
    tallest = np.argpartition(-combs.best, len(combs.best) // 5)[: len(combs.best) // 5 + 1]
    rates, halves = combs.rates[tallest].astype(np.float32), speeds[:, None].astype(np.float32) / 2
    apart = (np.abs(rates - halves * np.rint(rates / halves)) > 1 + 0.002 * rates) & (rates > halves / 2)
    return rates[(combs.best[tallest] * apart).argmax(axis=1)]


def _distinct(speeds: Array, chosen: list[float], most: int, share: float) -> list[float]:
    """Extend `chosen` to at most `most` speeds, skipping any that is close to one already taken."""
    chosen = list(chosen)
    for speed in speeds.tolist():
        if len(chosen) < most and all(abs(speed - other) > 0.12 + share * speed for other in chosen):
            chosen.append(speed)
    return chosen


def _fits(combs: Combs, speeds: Array, bearing: Bearing) -> Array:
    """Return each trial order's fit, as speeds x places x orders. Shaft harmonics count for less."""
    orders, _, costs = _trial_orders(bearing)
    rates = speeds[:, None, None] * orders
    fits = combs.best[combs.rate_at(rates)] * (rates < combs.rates[-1])
    return np.where(in_step(rates, speeds[:, None, None]), 0.35 * fits, fits) - costs


@lru_cache(maxsize=16)
def _trial_orders(bearing: Bearing) -> tuple[Array, Array, Array]:
    """Return, per place, the orders to try, the nearest geometric order to each, and the slip penalty."""
    rows = []
    for place in places_of(bearing):
        ranges, slip = np.log(order_ranges(bearing, place)), SLIP / 2 if bearing.estimated else SLIP
        tried = np.arange(ranges.min() - slip, ranges.max() + slip, 0.001)
        nearest = np.clip(tried[:, None], ranges[:, 0], ranges[:, 1])
        nearest = nearest[np.arange(len(tried)), np.abs(nearest - tried[:, None]).argmin(axis=1)]
        rows.append(np.array([tried, nearest])[:, np.abs(tried - nearest) <= slip])
    width = max(row.shape[1] for row in rows)
    tried, nearest = np.stack([row[:, np.arange(width) % row.shape[1]] for row in rows], axis=1)
    return np.exp(tried), np.exp(nearest), 20 * np.abs(tried - nearest)


def _widened(levels: Array) -> Array:
    """Spread each line over nearby bins, more widely at high frequencies. The last bin stays empty."""
    tops = np.zeros_like(levels)
    np.maximum(levels[..., :-2], levels[..., 2:], out=tops[..., 1:-1])
    np.maximum(tops, levels, out=tops)
    for first, shift in ((2000, 2), (5000, 3), (10_000, 6)):
        inner = tops[..., first : -shift - 1]
        if inner.size:
            beside = np.maximum(tops[..., first - shift : -2 * shift - 1], tops[..., first + shift : -1])
            np.maximum(inner, beside, out=inner)
    return tops
