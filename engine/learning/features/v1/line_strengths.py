"""How strongly each place's fault lines stand out around each window, over a span counted in revolutions."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.fft import prev_fast_len

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.fault_orders import order_ranges, sideband_order
from engine.core.bearings.places import Place
from engine.core.control import Control
from engine.core.curve import Array, Range
from engine.core.parallel import parallel_map
from engine.core.speed import Speed
from engine.learning.features.v1.order_envelopes import order_envelopes
from engine.learning.reliance import LINES

ENVELOPES = ("plain", "whitened", "modes")
# Saved models rely on what is measured here, so these never change.
_SPAN_REVOLUTIONS = 16.0  # resolves a fault order from a shaft harmonic a tenth of an order away
_FEWEST_REVOLUTIONS = 4.0
_FEWEST_SAMPLES, _MOST_SAMPLES = 256, 2**21
_HARMONICS = np.arange(1, 4)
_SIDEBAND_SHARE = 0.3
_SPEED_POINTS = 65
_SLIPS: dict[Place, float] = {"outer": 0.03, "inner": 0.02, "element": 0.02, "cage": 0.03}
_SLIP_OF_ESTIMATE = 0.01  # for estimated geometry, whose range of orders is wide already


@dataclass(frozen=True, eq=False)
class LineMeter:
    """Measures the fault lines of one recording, at the model's sample rate."""

    bearing: Bearing
    speed: Speed
    rate: float

    def strengths(self, samples: Array, middles: Array, most_spans: int, control: Control) -> Array:
        """Return strengths as windows x `ENVELOPES` x `LINES`, or NaN if the recording is too short.

        Each window, given by its middle in samples, takes the nearest span. A span reaches beyond its
        windows, so these values must never be used with a split that divides a recording.
        """
        per_revolution = 60 * self.rate / self.speed.mean_rpm
        wanted = max(_FEWEST_SAMPLES, round(_SPAN_REVOLUTIONS * per_revolution))
        length = prev_fast_len(min(wanted, len(samples), _MOST_SAMPLES), real=True)
        if length < max(_FEWEST_SAMPLES, _FEWEST_REVOLUTIONS * per_revolution) or not len(middles):
            return unmeasured(len(middles))
        count = min(most_spans, math.ceil(len(samples) / length - 0.25))
        starts = np.linspace(0, len(samples) - length, count).astype(int)
        nearest = np.abs(middles[:, None] - starts - length / 2).argmin(axis=1)
        used, span_of = np.unique(starts[nearest], return_inverse=True)
        found = parallel_map(lambda start: self._of_span(samples, start, length), used.tolist(), control)
        return np.array(found, np.float32)[span_of]

    def _of_span(self, samples: Array, start: int, length: int) -> Array:
        seconds = np.linspace(start, start + length, 2 if self.speed.is_steady else _SPEED_POINTS) / self.rate
        rpm = self.speed.at(seconds)
        turns = np.append(0, np.cumsum(np.diff(seconds) * (rpm[1:] + rpm[:-1]) / 120))
        span = samples[start : start + length]
        if turns[-1] < _FEWEST_REVOLUTIONS / 2 or not np.ptp(span):  # a near standstill, or a dropout
            return unmeasured(1)[0]
        sought = [_sought(self.bearing, place) for place in LINES]
        top_order = _HARMONICS[-1] * max(high for ranges, _ in sought for _, high in ranges) + 1
        found = order_envelopes(span, turns, top_order)
        return np.array(
            [
                [_strength(levels, found.bins_per_order, *each) for each in sought]
                for levels in (found.plain, found.whitened, found.modes)
            ]
        )


def unmeasured(windows: int) -> Array:
    return np.full((windows, len(ENVELOPES), len(LINES)), np.nan, np.float32)


def is_measured(strengths: Array) -> Array:
    return np.isfinite(strengths).all(axis=(1, 2))


@lru_cache(maxsize=64)
def _sought(bearing: Bearing, place: Place) -> tuple[list[Range], float]:
    """Return the ranges in which the place's order may lie, and the spacing of its sidebands."""
    slip = _SLIP_OF_ESTIMATE if bearing.estimated else _SLIPS[place]
    ranges = [(low * (1 - slip), high * (1 + slip)) for low, high in order_ranges(bearing, place)]
    return ranges, sideband_order(bearing, place)


def _strength(levels: Array, bins_per_order: float, ranges: list[Range], spacing: float) -> float:
    """Return the mean level of one fault's lines, in the band and at the slip where it is highest."""
    step = 1 / (_HARMONICS[-1] * bins_per_order)
    orders = np.concatenate([np.arange(low, high, step) for low, high in ranges])
    harmonics = orders[:, None] * _HARMONICS

    def mean_at(lines: Array) -> Array:
        return levels.take(np.rint(lines * bins_per_order).astype(int), axis=1, mode="clip").mean(axis=2)

    strength = mean_at(harmonics)
    if spacing:
        sidebands = mean_at(np.hstack([harmonics[:, :2] - spacing, harmonics[:, :2] + spacing]))
        strength += _SIDEBAND_SHARE * (sidebands - strength)
    return float(strength.max())
