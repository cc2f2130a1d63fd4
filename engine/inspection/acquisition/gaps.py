"""Finds lost samples by the clock, since WASAPI, sound servers and a sleeping computer drop them silently."""

import math
import sys
import time

from engine.core.curve import Array

BLOCK_S = 0.02
SHORTEST_GAP_S = 0.05  # a block may wait in the driver until it is full, and then for Python
PATIENCE_S = 4  # how long a stream may be silent or late before it is given up
_SLOW_CRYSTAL = 1.001  # no converter's clock is further off


class BrokenOff(Exception):
    """The stream cannot go on without a gap in the samples."""

    def __init__(self, code: str) -> None:
        self.code = code  # of a notice


def now() -> float:
    """Return seconds on a clock that runs while the computer sleeps, and that nobody can set."""
    if sys.platform == "win32":
        return time.perf_counter()
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class GapFinder:
    """Holds late blocks back until the stream has caught up with the clock.

    Samples that were only delayed arrive in the end, and the stream is then on time again. After a loss it
    stays late for ever. So a block that is on time proves that nothing before it is missing.
    """

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._due = math.inf  # when the latest block would have arrived with no delay
        self._held: list[Array] = []
        self._held_since = 0.0

    def proven(self, block: Array, arrived: float) -> list[Array]:
        """Take the next block, and return those that are now known to follow on with no gap."""
        self._due = min(arrived, self._due + _SLOW_CRYSTAL * len(block) / self._rate)
        if not self._held:
            self._held_since = arrived
        self._held.append(block)
        if arrived - self._due < SHORTEST_GAP_S:
            proven, self._held = self._held, []
            return proven
        if arrived - self._held_since > PATIENCE_S:
            raise BrokenOff("samples_lost")
        return []
