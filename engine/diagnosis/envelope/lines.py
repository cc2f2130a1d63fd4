"""The lines of one spectrum, placed to a fraction of a bin."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.core.curve import Array


@dataclass(frozen=True, eq=False)
class Lines:
    at: Array  # in bins
    heights: Array  # log of each level over the detection threshold

    def tallest(self, count: int) -> Self:
        kept = np.sort(np.argsort(-self.heights)[:count])
        return type(self)(self.at[kept], self.heights[kept])

    def height_at(self, bins: Array) -> Array:
        """Return the square root of the line's height at each bin, fading with distance from the line."""
        return np.interp(bins, *self._outline)

    @cached_property
    def _outline(self) -> tuple[Array, Array]:
        corners = self.at[:, None] + np.outer(0.55 + 0.0012 * self.at, (-1, 0, 1))
        heights = np.outer(np.sqrt(self.heights), (0, 1, 0))
        return np.maximum.accumulate(np.append(0, corners)), np.append(0, heights)


def lines_of(levels: Array, least: float) -> Lines:
    inner = levels[1:-1]
    tops = np.flatnonzero((inner > least) & (inner > levels[:-2]) & (inner >= levels[2:])) + 1
    before, top, after = np.sqrt(levels[tops + np.array([[-1], [0], [1]])])
    offsets = 2 * (after - before) / (before + 2 * top + after)  # exact under a Hann taper
    return Lines(tops + offsets.astype(float), np.log(levels[tops] / least))
