"""Validation of the numbers that a script passes in."""

from typing import Any

import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase


def channel_rows(given: Any) -> Array:
    """Return a row of finite float64 samples for each channel."""
    values = np.asarray(given).squeeze()
    if values.dtype.kind not in "iuf" or values.ndim not in (1, 2) or not values.size:
        cause = phrase("The samples are an array of {kind} with the shape {shape}.")
        remedy = phrase("Give real numbers, in one column for each channel.")
        raise InputError(cause.given(kind=str(values.dtype), shape=str(np.shape(given))), remedy)
    rows = np.atleast_2d(values.T if values.shape[0] > values.shape[-1] else values)
    if len(bad := np.flatnonzero(~np.isfinite(rows).all(axis=0))):
        cause = phrase("The sample at index {index} is NaN (not a number) or infinite.", index=int(bad[0]))
        raise InputError(cause, phrase("Mend it, or choose a stretch that leaves it out."))
    return rows.astype(np.float64, order="C")


def positive(given: Any, name: Phrase) -> Array:
    values = np.asarray(given)
    if not (values.dtype.kind in "iuf" and values.size and (np.isfinite(values) & (values > 0)).all()):
        cause = phrase("The {name} “{text}” is not a positive number.", name=name, text=str(given)[:40])
        raise InputError(cause, phrase("Correct it."))
    return values.astype(float)
