"""A figure's axes: their range, and round numbers to mark them with."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array
from engine.core.language.numbers import number


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    log: bool = False

    def share(self, values: Array | float) -> Array:
        """Return each value's position along the axis, from 0 to 1. Values beyond the ends are clipped."""
        held = np.minimum(np.maximum(values, self.low, dtype=float), self.high)
        if self.log:
            return np.log(held / self.low) / math.log(self.high / self.low)
        return (held - self.low) / (self.high - self.low)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


def linear_axis(low: float, high: float, most_ticks: int, whole: bool = False) -> Axis:
    """Return a linear axis with round ticks. With `whole`, the ticks are whole numbers, as for counts."""
    if high - low <= 1e-9 * abs(high):
        margin = abs(high) / 10 or 1
        low, high = low - margin, high + margin
    step = max(_round_step((high - low) / most_ticks), whole)
    values = [step * n for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    decimals = max(0, -math.floor(math.log10(step)))
    spec = f",.{decimals}f" if 1e-5 <= step < 1e7 else ".6g"
    return Axis(low, high, [(value, _tick(value, spec)) for value in values])


def log_axis(low: float, high: float, most_ticks: int) -> Axis:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    decades = math.log10(high / low)
    if decades < 1:
        return Axis(low, high, linear_axis(low, high, most_ticks).ticks, log=True)
    multiples = (1, 2, 5) if 3 * decades <= most_ticks + 1 else (1,)
    powers = range(first, last + 1, math.ceil(decades / most_ticks))
    values = [multiple * 10.0**power for power in powers for multiple in multiples]
    ticks = [(value, _tick(value, ",g")) for value in values if low <= value <= high]
    return Axis(low, high, ticks, log=True)


class PlacedNames(list[str]):
    """The names of an axis's ticks, each at a value of its own instead of at 0, 1, 2 and so on."""

    def __init__(self, names: Mapping[float, str]) -> None:
        super().__init__(names.values())
        self.places = list(names)


def named_axis(names: Sequence[str]) -> Axis:
    places = names.places if isinstance(names, PlacedNames) else range(len(names))
    return Axis(places[0] - 0.6, places[-1] + 0.6, list(zip(places, names, strict=True)))


def _tick(value: float, spec: str) -> str:
    return number(value, spec).replace("-", "−")


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(multiple * power for multiple in (1, 2, 5, 10) if multiple * power >= least * (1 - 1e-9))
