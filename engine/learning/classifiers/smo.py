"""The SVM's cross-validation, compiled.

A search fits hundreds of thousands of small two-class problems, and scikit-learn spends most of each on
checks and copies. This solves the same problem by the same working-set rule; saved models come from SVC.
"""

import numpy as np

from engine.core.curve import Array
from engine.dsp.compiled import kernel

_TOLERANCE = 1e-3
_MOST_STEPS = 20_000  # reached only where c is huge and the classes overlap


@kernel
def fit_class_pair(
    gram: Array,
    labels: Array,
    train: Array,
    test: Array,
    pair: tuple[int, int],
    c: float,
    votes: Array,
    used: Array,
) -> None:
    """Fit one pair of classes on one fold, add to the test rows' `votes` and mark support vectors `used`."""
    first, second = pair
    rows = np.empty(len(labels), np.int64)
    count = 0
    for row in range(len(labels)):
        if train[row] and (labels[row] == first or labels[row] == second):
            rows[count] = row
            count += 1
    low, high, errors = np.empty(count), np.empty(count), np.empty(count)
    for i in range(count):
        low[i], high[i], errors[i] = (0.0, c, 1.0) if labels[rows[i]] == first else (-c, 0.0, -1.0)
    weights = np.zeros(count)
    bias = _solve(gram, rows, low, high, errors, weights)
    outputs = np.full(len(test), bias)
    for i in range(count):
        if weights[i] != 0:
            used[rows[i]] = True
            for j in range(len(test)):
                outputs[j] += weights[i] * gram[rows[i], test[j]]
    for j in range(len(test)):
        votes[j, first if outputs[j] > 0 else second] += 1


@kernel
def _solve(gram: Array, rows: Array, low: Array, high: Array, errors: Array, weights: Array) -> float:
    """Fill in the signed `weights` by sequential minimal optimisation, and return the bias."""
    count = len(weights)
    own = np.empty((count, count), np.float32)  # a row is fetched when first needed: most never are
    fetched = np.zeros(count, np.bool_)
    top = bottom = 0.0
    for _ in range(_MOST_STEPS):
        rising, falling, top, bottom, best = -1, -1, -1e30, 1e30, 0.0
        for i in range(count):
            if errors[i] > top and weights[i] < high[i]:
                rising, top = i, errors[i]
        if rising < 0:
            return -1.0  # the first class has no rows in this fold
        near = _row(own, fetched, gram, rows, rising)
        for i in range(count):
            if weights[i] > low[i]:
                bottom = min(bottom, errors[i])
                gap, curvature = top - errors[i], max(2.0 - 2.0 * near[i], 1e-12)
                if gap > 0 and gap * gap > best * curvature:
                    falling, best = i, gap * gap / curvature
        if falling < 0 or top - bottom < _TOLERANCE:
            break
        step = (top - errors[falling]) / max(2.0 - 2.0 * near[falling], 1e-12)
        step = min(step, high[rising] - weights[rising], weights[falling] - low[falling])
        weights[rising] += step
        weights[falling] -= step
        far = _row(own, fetched, gram, rows, falling)
        for i in range(count):
            errors[i] -= step * (np.float64(near[i]) - np.float64(far[i]))
    return (top + bottom) / 2


@kernel
def _row(own: Array, fetched: Array, gram: Array, rows: Array, index: int) -> Array:
    if not fetched[index]:
        fetched[index] = True
        for i in range(len(fetched)):
            own[index, i] = gram[rows[index], rows[i]]
    return own[index]
