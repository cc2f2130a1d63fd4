"""The onset of the change that led to an alarm."""

import numpy as np

from engine.core.curve import Array
from engine.endurance.levels import Norm

_FEW = 5  # files


def onset_of(values: Array, alarm_from: int, norm: Norm | None) -> int:
    """Return the onset's index in `values`, tracing a ramp back to the baseline's scatter or to a step."""
    start = alarm_from
    if norm is None:
        return start
    for level in (norm.levels.warning, norm.edge):
        before, after = values[max(0, start - _FEW) : start], values[start : start + _FEW]
        if not len(before) or np.median(before) - norm.middle < (np.median(after) - norm.middle) / 3:
            break
        # Damage speeds up, so a rise far slower than what followed it is drift.
        earliest = max(0, start - 3 * (len(values) - start) - _FEW) if level == norm.edge else 0
        above = np.where(values[earliest:start] >= level, 1, -1)
        start -= int(np.argmax(np.append(0, np.cumsum(above[::-1]))))
    return start
