"""Bringing a recording down to a model's rate."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array

USABLE_BAND = 1 / 2.56  # of the sample rate; above it, recorders' anti-alias filters differ
_STOP_DB = 90
_BLOCK = 2**20


def resample(samples: Array, from_hz: float, to_hz: float, control: Control) -> Array:
    """Resample the signal and remove its mean. The usable band stays flat and free of aliasing."""
    ratio = _ratio(from_hz, to_hz)
    centred = samples - samples.mean()
    if ratio == 1:
        return centred
    from scipy.signal import resample_poly  # slow to import, and most recordings are at their model's rate

    up, down = ratio.numerator, ratio.denominator
    taps = _low_pass(max(up, down))
    # Working in blocks lets a long job be cancelled. They overlap by more than the filter's length.
    margin, block = len(taps) // (up * down) + 1, _BLOCK // down + 1  # in steps of `down` samples
    parts = []
    for step in range(0, -(-len(centred) // down), block):
        control.check()
        lead = min(step, margin)
        piece = centred[(step - lead) * down : (step + block + margin) * down]
        parts.append(resample_poly(piece, up, down, window=taps)[lead * up : (lead + block) * up])
    return np.concatenate(parts)


def resampled_length(length: int, from_hz: float, to_hz: float) -> int:
    return math.ceil(length * _ratio(from_hz, to_hz))


def _ratio(from_hz: float, to_hz: float) -> Fraction:
    # The ratio is right within 0.05 %, a small part of one spectral line of a window.
    return 1 / Fraction(from_hz / to_hz).limit_denominator(1000)


@lru_cache(maxsize=8)
def _low_pass(factor: int) -> Array:
    from scipy.signal import firwin, kaiserord

    count, beta = kaiserord(_STOP_DB, 2 * (1 - 2 * USABLE_BAND) / factor)
    return firwin(count | 1, 1 / factor, window=("kaiser", beta))
