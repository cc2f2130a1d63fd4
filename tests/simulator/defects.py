"""The vibration that a simulated defect makes."""

from typing import Literal

import numpy as np
from scipy.ndimage import uniform_filter1d

from engine.core.curve import Array
from tests.simulator.parts import Parts

# What matters to the vibration is not which ring is damaged, but whether that ring turns against the load.
Kind = Literal["fixed", "turning", "element", "cage"]
_FEWEST_BALLS_BPFI = 4.2


def defect(
    parts: Parts, kind: Kind, order: float, cage_order: float, elements: int, exact: bool = False
) -> Array:
    """Return impacts at `order`, through the housing's resonances, with an RMS of 1.

    `exact` impacts hardly vary, so their spectrum is all lines and whitening leaves little of them.
    """
    # A shallow dent under a heavy load rocks the whole housing rather than making it ring.
    rocking = not exact and kind in ("fixed", "turning") and parts.chance(0.12)
    if kind == "element" and not exact and parts.chance(0.2):
        struck = bursts(parts, order)
    else:
        # No two elements are quite alike, and a damaged one strikes the two races unequally.
        cycle = parts.rng.standard_normal({"element": 2, "cage": 1}.get(kind, elements))
        most = (0.002, 0.3, 0.004) if exact or rocking else (0.035 if kind == "element" else 0.012, 0.7, 0.04)
        jitter, scatter, spread = (
            parts.spread(*ends) for ends in zip((0.0001, 0.03, 0.0005), most, strict=True)
        )
        struck = parts.impacts(order, jitter, scatter, spread, cycle * parts.spread(0.02, 0.35))
    struck *= _load(parts, kind, order, cage_order)
    if not (exact or rocking):
        struck = _spalled(parts, struck, parts.per_turn / order, kind)
    cycles = order / parts.per_turn
    span = (min(2 * cycles, 0.1), min(12 * cycles, 0.3)) if rocking else (0.04, 0.44)
    return parts.ringing(
        struck, int(parts.rng.integers(1, 7)), span, parts.spread(0.002, 0.03 if rocking else 0.15)
    )


def _load(parts: Parts, kind: Kind, order: float, cage_order: float) -> Array | float:
    """Return how hard the defect is struck at each moment."""
    if kind == "turning":
        # Under a mostly axial load, every element bears nearly alike.
        depth = parts.between(0, 0.4) if parts.chance(0.08) else parts.between(0.4, 1)
        return _load_zone(parts, 1, depth) * _uneven(parts, 1, 0.7, 5)
    gain: Array | float = _uneven(parts, 1, 0.25) if parts.chance(0.6) else 1.0
    if kind == "element":
        gain *= _load_zone(parts, cage_order * parts.pick(1, 1, 1, 2), parts.between(0.2, 1))
        if parts.chance(0.5):  # a ball turns its damage away from the races for a while
            gain *= np.maximum(parts.drift(parts.spread(2, 20)) + parts.between(-0.3, 1.2), 0.05)
    elif kind == "fixed" and parts.chance(0.3):
        gain = swelling(parts)
    elif kind == "fixed" and parts.chance(0.25 if order < _FEWEST_BALLS_BPFI else 0.02):
        # Outside the load zone, a defect is struck only when the shaft whirls against it. At a higher order
        # nothing would tell that from another bearing's inner race.
        gain = _load_zone(parts, 1, parts.between(0.6, 1), 20) * _uneven(parts, 1, 0.5)
    if parts.chance(0.25):  # a worn cage, or one element that is larger
        gain *= _uneven(parts, parts.pick(cage_order, cage_order, cage_order, 0.5), 0.6)
    return gain


def _load_zone(parts: Parts, order: float, depth: float, narrowest: float = 4) -> Array:
    return 1 - depth * (1 - parts.swell(order, parts.spread(0.6, narrowest)))


def _uneven(parts: Parts, order: float, most: float, harmonics: int = 4) -> Array:
    """Return a gain of no particular shape that repeats at `order`, as the path to the sensor changes."""
    return np.exp(parts.spread(most / 12, most) * parts.tones(order, harmonics, parts.between(0, 1)))


def swelling(parts: Parts) -> Array:
    """Return the gain with which unbalance and play make even a fixed ring's impacts swell.

    It has the first three multiples of shaft speed, and gives sidebands of up to half the line.
    """
    tallest = parts.between(0.25, 0.55)
    waves = [tallest * parts.between(0.35, 1) * (4 * parts.swell(order) - 2) for order in (1, 2, 3)]
    gain = np.maximum(1 + np.sum(waves, axis=0) / (linear := parts.pick(1, 1, 1.6)), 0.02)
    return gain if linear > 1 else np.sqrt(gain)


def bursts(parts: Parts, order: float) -> Array:
    """Return short bursts of impacts at `order`, each burst starting at a random phase."""
    length = int(parts.rng.integers(3, 9))
    count = int(parts.turns[-1] * order / length * parts.spread(0.08, 0.7)) + 2
    turns = parts.rng.uniform(0, parts.turns[-1], (count, 1)) + np.arange(length) / order
    sizes = np.exp(parts.spread(0.05, 0.6) * parts.rng.standard_normal((count, 1))).repeat(length, axis=1)
    return parts.clicks(turns.ravel(), sizes.ravel())


def _spalled(parts: Parts, struck: Array, period: float, kind: Kind) -> Array:
    """Shape the impacts: a pit gives one click, a spall adds an exit click, and a long spall gives noise."""
    longest = 0.08 if kind == "cage" else parts.pick(0.25, 0.6)
    length = max(2, int(parts.between(0.05, 1) * longest * period))
    if parts.chance(0.3):
        return uniform_filter1d(struck, length) * parts.noise()
    if parts.chance(0.25):
        return struck + parts.between(-1, 1) * np.roll(struck, length // 2)
    return struck
