"""Values between the samples of a series."""

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import kernel

_ONE, _TWO, _THREE, _FOUR, _FIVE, _HALF = map(np.float32, (1, 2, 3, 4, 5, 0.5))


@kernel
def resampled(series: Array, places: Array) -> Array:
    """Each row at those places, by cubic convolution: good up to a quarter of their rate."""
    firsts, weights = np.empty(len(places), np.uint32), np.empty((len(places), 4), np.float32)
    for i in range(len(places)):
        place = min(places[i] if places[i] > 1 else 1.0, series.shape[1] - 3.0)
        firsts[i], t = int(place) - 1, np.float32(place - int(place))
        weights[i, 0], weights[i, 1] = t * (t * (_TWO - t) - _ONE), t * t * (_THREE * t - _FIVE) + _TWO
        weights[i, 2], weights[i, 3] = t * (t * (_FOUR - _THREE * t) + _ONE), t * t * (t - _ONE)
    results = np.empty((len(series), len(places)), series.dtype)
    for row in range(len(series)):
        for i in range(len(places)):
            total = weights[i, 0] * series[row, firsts[i]]
            for step in range(1, 4):
                total += weights[i, step] * series[row, firsts[i] + step]
            results[row, i] = _HALF * total
    return results
