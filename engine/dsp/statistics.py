"""The median that every analysis uses."""

import numpy as np

from engine.core.curve import Array


def median(values: Array) -> Array:
    """Return the median of finite values along the last axis. On short rows, `np.median` is far slower."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
