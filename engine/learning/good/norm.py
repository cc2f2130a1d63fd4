"""The good bearings' levels and limits, and how one channel compares with them."""

from dataclasses import dataclass

import numpy as np

from engine.core.curve import Array
from engine.learning.good.levels import COLUMNS, IMPULSIVENESS, SHAPE_POINTS, ChannelLevels

_QUIETER_DB = 3  # beyond the margin; a quiet bearing is no worse, but much quieter means another source
_SAME_BENCH = 0.6  # the least correlation between the spectral shapes of one bench


@dataclass(frozen=True, eq=False)
class GoodLevels:
    """The baseline of the good bearings at one speed, in one channel."""

    rpm: float | None
    channel: str  # "" for recordings of one channel
    centre: Array
    shape: Array
    interpolated: bool = False

    def toward(self, faster: "GoodLevels", rpm: float) -> "GoodLevels":
        """Return the baseline at a speed between two. Levels in dB rise with the logarithm of the speed."""
        assert self.rpm and faster.rpm
        share = np.log(rpm / self.rpm) / np.log(faster.rpm / self.rpm)
        centre = self.centre + share * (faster.centre - self.centre)
        return GoodLevels(rpm, self.channel, centre, self.shape + share * (faster.shape - self.shape), True)


@dataclass(frozen=True, eq=False)
class Departure:
    excess: Array  # over the baseline, in dB
    within: bool
    quieter: bool
    odd_windows: Array  # a mask of the windows that exceed their margins
    same_bench: bool  # whether the resonances are the baseline's


@dataclass(frozen=True, eq=False)
class GoodNorm:
    baselines: tuple[GoodLevels, ...]
    margins: Array  # how many dB a recording may exceed its baseline
    window_margins: Array

    def departure(self, levels: ChannelLevels, baseline: GoodLevels) -> Departure:
        excess = levels.mean - baseline.centre
        lengths = np.linalg.norm(levels.shape) * np.linalg.norm(baseline.shape)
        same_bench = bool(levels.shape @ baseline.shape > _SAME_BENCH * lengths)
        louder = bool(np.any(excess > self.margins))
        quieter = bool(np.any((excess < -self.margins - _QUIETER_DB)[:IMPULSIVENESS]))
        # Interpolated levels are less sure, so the resonances must then agree as well.
        within = not (louder or quieter) and (same_bench or not baseline.interpolated)
        odd = np.any(levels.windows - baseline.centre > self.window_margins, axis=1)
        return Departure(excess, within, quieter, odd, same_bench)

    def check(self) -> None:
        rows = (self.margins, self.window_margins, *(each.centre for each in self.baselines))
        shapes = {each.shape.shape for each in self.baselines}
        if {row.shape for row in rows} != {(COLUMNS,)} or shapes != {(SHAPE_POINTS,)}:
            raise ValueError("its limits do not match its levels")
