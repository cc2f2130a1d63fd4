"""Maxima and medians for kernels, in float32, written so that their loops use vectors.

Numbers that are not negative rank as their bits do, and whole numbers need no care for NaN.
"""

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import kernel_part

_HALF, _INFINITE_BITS = np.float32(0.5), np.float32(np.inf).view(np.int32)


@kernel_part
def middle_two(values: Array) -> tuple[np.float32, np.float32]:
    """Of values that are not negative; the same one twice if their number is odd. By bisection."""
    wanted, low, high, reached = (len(values) + 1) // 2, np.int32(0), _INFINITE_BITS, np.int32(len(values))
    while low < high and reached != wanted:
        pivot, count = np.int32(low + (high - low) // 2), np.int32(0)
        for i in range(len(values)):
            count = np.int32(count + (np.float32(values[i]).view(np.int32) <= pivot))
        if count < wanted:
            low = np.int32(pivot + 1)
        else:
            high, reached = pivot, count
    below, above = np.int32(0), _INFINITE_BITS
    for i in range(len(values)):
        bits = np.float32(values[i]).view(np.int32)
        below = max(below, bits if bits <= high else np.int32(0))
        above = min(above, bits if bits > high else _INFINITE_BITS)
    if len(values) % 2 or reached > wanted:
        above = below
    return np.int32(below).view(np.float32), np.int32(above).view(np.float32)


@kernel_part
def median_of(values: Array) -> np.float32:
    """Of values that are not negative."""
    below, above = middle_two(values)
    return _HALF * (below + above)


@kernel_part
def column_medians(rows: Array, medians: Array) -> None:
    """Sorts every column in place, all in the same steps: those of Batcher's merge exchange."""
    count, top = len(rows), 1
    while 2 * top < count:
        top *= 2
    bit = top
    while bit:
        merged, side, gap = top, 0, bit
        while gap:
            for row in range(count - gap):
                if row & bit == side:
                    _order(rows[row], rows[row + gap])
            merged, side, gap = merged // 2, bit, merged - bit
        bit //= 2
    for i in range(len(medians)):
        medians[i] = _HALF * (rows[(count - 1) // 2, i] + rows[count // 2, i])


@kernel_part
def _order(lower: Array, higher: Array) -> None:
    for i in range(len(lower)):
        one, other = lower[i], higher[i]
        lower[i], higher[i] = (one, other) if one < other else (other, one)


@kernel_part
def running_median(values: Array, width: int, medians: Array) -> None:
    """Over an odd `width`, with the values at the two ends continued."""
    half, last = width // 2, len(values) - 1
    window, before = np.empty(width + 2, np.float32), np.empty(width + 2, np.float32)
    for i in range(width + 2):
        window[i] = before[i] = -np.inf if i == 0 else np.inf if i > width else values[0]
    for at in range(-half, last + 1):
        _exchange(before, values[max(at - half - 1, 0)], values[min(at + half, last)], window)
        if at >= 0:
            medians[at] = window[half + 1]
        window, before = before, window


@kernel_part
def _exchange(ordered: Array, old: np.float32, new: np.float32, result: Array) -> None:
    """Both arrays begin and end with an infinity."""
    for i in range(len(ordered) - 2):
        previous, own, following = ordered[i], ordered[i + 1], ordered[i + 2]
        low, high = previous if previous < old else own, own if own < old else following
        kept = high if high < new else new
        result[i + 1] = low if low > kept else kept
