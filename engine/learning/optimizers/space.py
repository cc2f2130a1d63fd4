"""The box that a search moves in, and what an algorithm may know of the search."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array

# Candidates on a log axis are rounded to this many digits, so that a converged swarm hits the cache.
_SIGNIFICANT_DIGITS = 2


@dataclass(frozen=True)
class Dimension:
    low: float
    high: float
    integer: bool = False
    log: bool = False

    def __post_init__(self) -> None:
        if not -math.inf < self.low <= self.high < math.inf or (self.log and self.low <= 0):
            raise ValueError(f"{self.low} to {self.high} is not a usable range")

    @property
    def span(self) -> tuple[float, float]:
        """Return the bounds in the coordinates that the swarm moves in."""
        # Half a step more at each end gives every whole number the same share.
        low, high = (self.low - 0.499, self.high + 0.499) if self.integer else (self.low, self.high)
        return (math.log10(low), math.log10(high)) if self.log else (low, high)

    def values(self, coordinates: Array) -> Array:
        if self.log:
            coordinates = np.array([float(f"{10**each:.{_SIGNIFICANT_DIGITS}g}") for each in coordinates])
        return np.clip(np.round(coordinates) if self.integer else coordinates, self.low, self.high)


@dataclass
class Arena:
    low: Array
    high: Array
    population: int
    iterations: int
    rng: np.random.Generator
    elapsed: float = 0.0  # the papers' t / T, counted in evaluations so that all methods get the same number

    def scatter(self) -> Array:
        return self.rng.uniform(self.low, self.high, (self.population, len(self.low)))

    def clip(self, positions: Array) -> Array:
        return np.clip(positions, self.low, self.high)

    def rebound(self, positions: Array, origins: Array) -> Array:
        """Stop a move that leaves the box half way to the wall, so that the swarm does not pile up there."""
        clipped = self.clip(positions)
        return np.where(clipped == positions, positions, (clipped + origins) / 2)


# An algorithm yields positions, a row each, and is sent their values. It never ends by itself.
Moves = Generator[Array, Array, None]
Algorithm = Callable[[Arena], Moves]


def keep_better(positions: Array, values: Array, moved: Array, moved_values: Array) -> None:
    """Accept, in place, each move that is no worse. Ties let a swarm cross the plateaus of an error rate."""
    better = moved_values <= values
    positions[better], values[better] = moved[better], moved_values[better]
