"""The shaft's speed as a function of time, and where that knowledge came from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from engine.core.curve import Array

SpeedSource = Literal["tacho", "logged", "measured", "stated"]


@dataclass(frozen=True, eq=False)
class Speed:
    """A speed curve, linear between points that span the recording. A steady speed has one point."""

    source: SpeedSource
    seconds: Array
    rpm: Array

    @classmethod
    def steady(cls, rpm: float, source: SpeedSource = "stated") -> "Speed":
        return cls(source, np.zeros(1), np.array([float(rpm)]))

    @property
    def is_steady(self) -> bool:
        return len(self.rpm) == 1

    @cached_property
    def turns(self) -> Array:
        """Return the number of revolutions made up to each point."""
        return np.append(0, np.cumsum(np.diff(self.seconds) * (self.rpm[1:] + self.rpm[:-1]) / 120))

    @property
    def mean_rpm(self) -> float:
        return float(self.rpm[0] if self.is_steady else 60 * self.turns[-1] / np.ptp(self.seconds))

    @property
    def range_rpm(self) -> tuple[float, float]:
        """Return the lowest and highest speed, ignoring the extreme 1 % of the time at each end."""
        if self.is_steady:
            return self.mean_rpm, self.mean_rpm
        low, high = np.quantile(self.at(np.linspace(self.seconds[0], self.seconds[-1], 200)), [0.01, 0.99])
        return float(low), float(high)

    def steady_within(self, share: float) -> "Speed":
        low, high = self.range_rpm
        return Speed.steady(self.mean_rpm, self.source) if high - low < share * high else self

    def at(self, seconds: Array) -> Array:
        return np.interp(seconds, self.seconds, self.rpm)

    def with_mean(self, rpm: float, source: SpeedSource) -> "Speed":
        return Speed(source, self.seconds, self.rpm * (rpm / self.mean_rpm))

    def between(self, start_s: float, end_s: float) -> "Speed":
        """Return the speed over this stretch, with time counted from `start_s`."""
        if self.is_steady:
            return self
        inside = self.seconds[(self.seconds > start_s) & (self.seconds < end_s)]
        seconds = np.concatenate([[start_s], inside, [end_s]])
        return replace(self, seconds=seconds - start_s, rpm=self.at(seconds))
