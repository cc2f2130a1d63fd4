"""Reading a series between its samples."""

import numpy as np

from engine.core.curve import Array

_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]], np.float32) / 2


def interpolated(series: Array, places: Array) -> Array:
    """Interpolate each row at `places` by cubic convolution, good up to a quarter of the sample rate."""
    places = np.clip(places, 1, series.shape[1] - 3)
    whole = places.astype(np.intp)
    part = (places - whole).astype(np.float32)
    weights = _CATMULL_ROM.T @ np.array([np.ones_like(part), part, part * part, part * part * part])
    result = series.take(whole - 1, axis=1) * weights[0]
    for step in (1, 2, 3):
        result += series.take(whole + (step - 1), axis=1) * weights[step]
    return result
