"""How fast damage is growing."""

import math
from collections.abc import Sequence

import numpy as np

from engine.core.curve import Array
from engine.endurance.result import Row

_FEWEST_FILES = 10
_LEAST_RISE = math.log2(1.05)


def doubling_hours(since_onset: Sequence[Row]) -> float | None:
    """Return the RMS's shortest doubling time over the last half, quarter and so on of the damage.

    The result is infinite unless the RMS clearly rises, and None with too few files or no times.
    """
    known = [
        (row.hours, math.log2(row.growth)) for row in since_onset if row.hours is not None and row.growth
    ]
    if len(known) < _FEWEST_FILES:
        return None
    counts = {max(_FEWEST_FILES, len(known) >> halvings) for halvings in range(1, len(known).bit_length())}
    return min(_doubling(*np.array(known[-count:]).T) for count in counts)


def _doubling(hours: Array, doublings: Array) -> float:
    """Return the doubling time from the median slope between files half the span apart, to resist knocks."""
    half = (len(hours) + 1) // 2
    spans, rises = hours[half:] - hours[:-half], doublings[half:] - doublings[:-half]
    clear = (spans > 0).all() and np.quantile(rises, 0.2) > _LEAST_RISE
    return float(1 / np.median(rises / spans)) if clear else math.inf
