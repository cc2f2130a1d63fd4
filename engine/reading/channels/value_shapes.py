"""Tests of a series' shape, regardless of its name. Each test takes finite values."""

import numpy as np

from engine.core.curve import Array

_ENOUGH = 64  # samples, below which vibration can look like anything


def is_whole(values: Array) -> bool:
    return bool(np.all(values == np.rint(values)))


def rises(values: Array) -> bool:
    """Tell whether the values rise as a clock or a counter does, allowing for an occasional restart."""
    steps = np.diff(values)
    return bool((steps > 0).any() and (steps < 0).sum() <= 0.02 * (steps > 0).sum())


def is_ramp(values: Array) -> bool:
    """Tell whether the values rise. A short series must also rise evenly, which vibration does not."""
    if len(values) < 3 or not rises(values):
        return False
    steps = np.diff(values)
    return len(values) >= _ENOUGH or bool(np.ptp(steps) <= 0.3 * steps.mean())


def is_counter(values: Array) -> bool:
    return is_whole(values) and bool(np.mean(np.diff(values) == 1) > 0.9)


def swings_about_zero(values: Array) -> bool:
    return len(values) >= _ENOUGH and bool(0.1 < np.mean(values < 0) < 0.9)


def is_slow(values: Array) -> bool:
    """Tell whether the values drift like a temperature: always positive, and rarely from low to high."""
    if len(values) < 4 * _ENOUGH or values.min() <= 0:
        return False
    # Quantiles are used so that one large impact cannot make the rest look still.
    low, high = np.quantile(values, [0.1, 0.9])
    return bool(high > low) and _swings(values, (low + high) / 2, (high - low) / 3).size < 3


def is_pulse_train(values: Array) -> bool:
    """Tell whether the values rest at one of two levels, and switch between them regularly."""
    low, high = values.min(), values.max()
    if len(values) < _ENOUGH or np.mean(np.abs(values - (low + high) / 2) > 0.3 * (high - low)) < 0.9:
        return False
    periods = np.diff(_swings(values, (low + high) / 2, 0.2 * (high - low)))
    # Fast switching about zero is more likely a hard-clipped resonance.
    shortest = 50 if abs(low + high) < 0.5 * (high - low) else 4
    if len(periods) < 2 or np.median(periods) < shortest:
        return False
    return bool(np.mean(np.abs(np.diff(periods)) <= 1 + 0.05 * periods[1:]) > 0.9)


def is_magnitude(values: Array) -> bool:
    """Tell whether the values are non-negative and mostly near zero, as in a spectrum but not a waveform."""
    if len(values) < _ENOUGH or values.min() < 0:
        return False
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    return bool(low < 0.2 * middle and high > 12 * middle and np.mean(values == low) < 0.05)


def _swings(values: Array, middle: float, margin: float) -> Array:
    """Return the indices where the values pass from below `middle - margin` to above `middle + margin`."""
    clear = np.flatnonzero(np.abs(values - middle) > margin)
    above = values[clear] > middle
    return clear[1:][above[1:] & ~above[:-1]]
