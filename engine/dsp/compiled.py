"""The one way that kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba

# Reordering sums is what lets a reduction use vector registers. NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "nsz"}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled on first use, cached on disk, and run without the GIL."""
    return numba.njit(nogil=True, cache=True, fastmath=_FAST_MATH, error_model="numpy")(function)
