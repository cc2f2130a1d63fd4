"""Regular impacts that no fault of the bearing explains."""

import math

import numpy as np

from engine.envelope.combs import Comb, CombSearch
from engine.envelope.patterns import Pattern
from engine.envelope.peaks import Peaks

_SLOWEST_ORDER = 0.3
_PEAKS_SEEN, _LINES_TRIED = 60, 6


def strongest_train(search: CombSearch, peaks: Peaks, shaft_hz: float) -> Comb | None:
    """Clear impacts at any rate that one of the tallest of these peaks suggests."""
    levels = peaks.level * (peaks.hz > _SLOWEST_ORDER * shaft_hz)
    most = min(_PEAKS_SEEN, int(np.count_nonzero(levels)))
    if not most:
        return None
    tall = np.argpartition(-levels, most - 1)[:most]
    lines: dict[int, float] = {}  # each once, in whichever band
    for order in (peaks.hz[tall[np.argsort(-levels[tall])]] / shaft_hz).tolist():
        lines.setdefault(round(math.log(order) / 0.005), order)
        if len(lines) == _LINES_TRIED:
            break
    orders = [order / part for order in lines.values() for part in (1, 2, 3)]
    ranges = tuple((0.999 * order, 1.001 * order) for order in orders if order > _SLOWEST_ORDER)
    comb = search.best(Pattern(None, 1, ranges))
    return comb if comb.strength == "clear" else None


def belongs_to(stranger: Comb, fault: Comb, shaft_hz: float) -> bool:
    """Whether it is a low harmonic or a near sideband of the fault's lines."""
    side, ratio = abs(stranger.hz - fault.hz) / shaft_hz, stranger.hz / fault.hz
    # An element may strike the two races unequally, which adds lines halfway between its own.
    multiples = (0.5, 1, 2, 3) if fault.pattern.place == "element" else (1, 2, 3)
    harmonic = any(abs(ratio / multiple - 1) < 0.01 for multiple in multiples)
    return harmonic or (side < 2.5 and abs(side - round(side)) < 0.02)
