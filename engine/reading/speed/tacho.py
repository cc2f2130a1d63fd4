"""The speed from a tacho's or an encoder's pulses."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d, median_filter

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.core.speed import Speed

_FEWEST_PULSES = 4
_MOST_IRREGULAR = 0.3  # share of the pulses
_STEADY = 0.002
_KNOTS_PER_TURN = 4


def speed_from_pulses(found: Array, seconds: float, pulses_per_rev: float) -> tuple[Speed, list[Notice]]:
    """Return the speed from pulse times in a recording of `seconds`. Missed and extra pulses are mended."""
    times = _without_extra(found)
    if len(times) < _FEWEST_PULSES:
        raise InputError(
            phrase("The tacho channel has too few pulses."), phrase("Check the channel and the tacho's gap.")
        )
    beats = np.diff(times) / _usual_gaps(times)
    steps = np.maximum(np.rint(beats), 1)
    extra, missed = len(found) - len(times), int((steps - 1).sum())
    if extra + np.count_nonzero(np.abs(beats - 1) > 0.25) > _MOST_IRREGULAR * len(found):
        raise InputError(
            phrase("The tacho channel's pulses are too irregular to give a speed."),
            phrase("Check the channel."),
        )
    turns = np.append(0, np.cumsum(steps)) / pulses_per_rev
    # The angle is sampled once a revolution, so that unevenly spaced teeth do not look like speed ripple.
    whole = np.arange(int(turns[-1]) + 1.0) if pulses_per_rev > 1 and turns[-1] >= _FEWEST_PULSES else turns
    moments = np.interp(whole, turns, times)
    knots = np.interp(
        np.arange(_KNOTS_PER_TURN * (len(whole) - 1) + 1) / _KNOTS_PER_TURN, np.arange(len(whole)), moments
    )
    rpm = gaussian_filter1d(60 * PchipInterpolator(moments, whole)(knots, 1), 2, mode="nearest")
    # A long wait for the first pulse, or after the last, is a standstill.
    first, last = (
        min(rpm[end], 60 * 3 / pulses_per_rev / max(wait, 1e-9))
        for end, wait in ((0, times[0]), (-1, seconds - times[-1]))
    )
    speed = Speed("tacho", np.concatenate([[0], knots, [seconds]]), np.concatenate([[first], rpm, [last]]))
    notices = [notice("pulses_mended", missed=missed, extra=extra)] if missed or extra else []
    return speed.steady_within(_STEADY), notices


def pulse_times(values: Array, sample_rate_hz: float) -> Array:
    """Return the rising edges' times. An edge must cross the middle third of the range, to reject ripple."""
    some = values[np.isfinite(values)]
    if not len(some):
        return np.empty(0)
    # The levels skip only a few extreme samples: those may be spikes, but pulses may be very short.
    rank = min(_FEWEST_PULSES - 1, len(some) - 1)
    low, high = np.partition(some, [rank, -1 - rank])[[rank, -1 - rank]].astype(float)
    upper = low + 0.65 * (high - low)
    clear = np.flatnonzero((values > upper) | (values < low + 0.35 * (high - low)))
    above = values[clear] > upper
    rising = np.flatnonzero(above[1:] & ~above[:-1])
    before, after = clear[rising], clear[rising + 1]
    start, end = values[before].astype(float), values[after].astype(float)
    return (before + (after - before) * ((low + high) / 2 - start) / (end - start)) / sample_rate_hz


def _usual_gaps(times: Array) -> Array:
    return median_filter(np.diff(times), 11, mode="mirror")


def _without_extra(times: Array) -> Array:
    """Remove each extra pulse: one whose two neighbours are only about one usual gap apart."""
    for _ in range(3):
        if len(times) < _FEWEST_PULSES:
            break
        span = np.pad((times[2:] - times[:-2]) / _usual_gaps(times)[1:], 1, constant_values=2)
        misfit = np.abs(span - 1)
        times = times[~((span < 1.4) & (misfit < np.roll(misfit, 1)) & (misfit <= np.roll(misfit, -1)))]
    return times
