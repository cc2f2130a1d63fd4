"""The noise floor under the lines of power spectra, which lie along the last axis."""

import numpy as np
from scipy.ndimage import median_filter

from engine.core.curve import Array

_MEDIAN_OF = 40  # about this many bins of a long block are used; a taper correlates neighbours


def over_floor(power: Array, width: int, averages: float) -> Array:
    """Return the power divided by the mean noise power over about `width` bins."""
    block = max(1, width // 2)
    return power / floor_from(block_medians(power, block, averages), block, power.shape[-1])


def block_medians(power: Array, block: int, averages: float) -> Array:
    """Return the noise's mean in each block of bins, from a median that lines do not lift."""
    blocks = power[..., : power.shape[-1] // block * block].reshape(*power.shape[:-1], -1, block)
    ordered = np.sort(blocks[..., :: max(1, block // _MEDIAN_OF)])
    means = ordered[..., ordered.shape[-1] // 2] / np.float32((1 - 1 / (9 * averages)) ** 3)
    # Rounding error is not noise, so nothing counts as more than 70 dB below the strongest line.
    return np.maximum(means, 1e-7 * power.max(axis=-1, keepdims=True) + np.float32(1e-30))


def floor_from(medians: Array, block: int, bins: int) -> Array:
    """Return a value for each bin, smoothed over neighbouring blocks."""
    padded = np.concatenate([medians[..., :1], medians, medians[..., -1:], medians[..., -1:]], axis=-1)
    edges = np.sqrt(padded[..., :-1]) * np.sqrt(padded[..., 1:])
    floor = np.diff(edges)[..., None] * (np.arange(block, dtype=np.float32) / block)
    floor += edges[..., :-1, None]
    return floor.reshape(*medians.shape[:-1], -1)[..., :bins]


def running_floor(power: Array, width: int) -> Array:
    """Return each row's median over `width` bins. Unlike blocks, it follows a floor that falls steeply."""
    return np.array([median_filter(row, width, mode="nearest") for row in power])
