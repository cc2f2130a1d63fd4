"""How far above the good bearings' median a limit lies."""

import numpy as np

from engine.core.curve import Array

# At least 3 dB: that is a new source as strong as all the rest, and remounting a sensor can do less.
# At most 8 dB: a whole ISO 20816 zone never passes as scatter, however few or unlike the bearings are.
MARGINS_DB = (3.0, 8.0)
DEVIATIONS = 4


def margin_db(residuals: Array) -> Array:
    """Return the margin of each column. A bad bearing among the rows does not widen it."""
    return np.clip(DEVIATIONS * scatter(residuals), *MARGINS_DB)


def scatter(residuals: Array) -> Array:
    """Return a robust standard deviation about zero, from the median absolute residual."""
    return 1.4826 * np.median(np.abs(residuals), axis=0) if len(residuals) else np.zeros(residuals.shape[1:])
