"""The rig's running time and revolutions at each file, with stops left out."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.core.curve import Array

_NEIGHBOURS = 10  # intervals on either side
_STOP = 3  # times the usual interval


def running_seconds(seconds: Array, stopped: Array) -> Array:
    """Return the running time at each file.

    A long gap counts as a stop. It is compared with nearby gaps, since a bench may change its interval.
    """
    gaps = np.diff(seconds)
    if len(gaps) > 2:
        around = sliding_window_view(np.pad(gaps, _NEIGHBOURS, "reflect"), 2 * _NEIGHBOURS + 1)
        usual = _usual(around)
        gaps = np.where((gaps > _STOP * usual) & (usual > 0), usual, gaps)
    # The rig stopped or started at some moment between a running file and a stopped one.
    turning = 1 - (stopped[:-1].astype(float) + stopped[1:]) / 2
    return np.append(0, np.cumsum(gaps * turning))


def usual_interval(seconds: Sequence[float]) -> float | None:
    """Return the usual interval between the latest files."""
    return float(_usual(np.diff(seconds[-2 * _NEIGHBOURS :]))) if len(seconds) > 1 else None


def _usual(gaps: Array) -> Array:
    """Return the upper quartile of the gaps, not the median, since a bench may write files in batches."""
    return np.quantile(gaps, 0.75, axis=-1, method="lower")


def revolutions(running_s: Array, rpm: Array) -> Array | None:
    """Return the revolutions at each file, or None unless most have a speed. NaN speeds are interpolated."""
    known = np.flatnonzero(np.isfinite(rpm))
    if 2 * len(known) <= len(rpm):
        return None
    rpm = np.interp(np.arange(len(rpm)), known, rpm[known])
    return np.append(0, np.cumsum(np.diff(running_s) * (rpm[:-1] + rpm[1:]) / 120))
