"""How far above the middle of the good ones a limit lies."""

import numpy as np

from engine.core.curve import Array

# Twice the power is a new source as strong as all that was there; mounting a sensor again can do less.
# One zone of ISO 20816 is never passed as scatter, however few or unlike the good ones are.
MARGINS_DB = (3.0, 8.0)
DEVIATIONS = 4


def margin_db(residuals: Array) -> Array:
    """For each column. A bad bearing among the rows does not widen it."""
    return np.clip(DEVIATIONS * scatter(residuals), *MARGINS_DB)


def scatter(residuals: Array) -> Array:
    """A standard deviation about zero, from the median."""
    return 1.4826 * np.median(np.abs(residuals), axis=0) if len(residuals) else np.zeros(residuals.shape[1:])
