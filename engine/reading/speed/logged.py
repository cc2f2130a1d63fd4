"""The speed from a column that logs it."""

from itertools import groupby

import numpy as np

from engine.core.curve import Array
from engine.core.speed import Speed

_KNOTS_PER_SECOND = 20
_LEAP = 0.5  # share of the highest speed; a jump between this and zero is a dropout
_STEADY = 0.015  # a smaller relative variation is a logger's rounding and noise


def speed_from_log(rpm: Array, seconds: float) -> Speed | None:
    """Return the speed from values spread evenly over `seconds`, gaps allowed, or None at a standstill."""
    blocks = np.array_split(rpm, max(1, min(len(rpm), round(_KNOTS_PER_SECOND * seconds))))
    ends = np.cumsum([len(block) for block in blocks])
    knots = [
        ((end - len(block) / 2) / len(rpm) * seconds, abs(float(np.median(known))))
        for end, block in zip(ends, blocks, strict=True)
        if len(known := block[np.isfinite(block)])
    ]
    knots = _without_dropouts(knots)
    if not knots:
        return None
    times, values = np.array([(0, knots[0][1]), *knots, (seconds, knots[-1][1])]).T
    if np.median(values) <= 0:
        return None
    return Speed("logged", times, np.maximum(values, 1e-3 * values.max())).steady_within(_STEADY)


def _without_dropouts(knots: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Drop brief runs of zero next to high speeds. A shaft slows before it stops, so they are dropouts."""
    runs = [list(run) for _, run in groupby(knots, lambda knot: knot[1] == 0)]
    fast = _LEAP * max((rpm for _, rpm in knots), default=0)
    kept = []
    for number, run in enumerate(runs):
        beside = [each[-1] for each in runs[:number][-1:]] + [each[0] for each in runs[number + 1 :][:1]]
        is_brief = len(run) <= _KNOTS_PER_SECOND
        if run[0][1] or not (is_brief and beside and all(rpm > fast for _, rpm in beside)):
            kept += run
    return kept
