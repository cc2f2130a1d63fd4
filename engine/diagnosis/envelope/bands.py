"""The frequency bands that are demodulated."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.core.curve import Array, Range

_FINEST_OVERLAPPING_LEVEL, _FINEST_LEVEL = 3, 8  # each level halves the width
_NARROW_BANDS = 6  # bands kept at each finer level, counted from the lowest frequency


@dataclass(frozen=True)
class Bank:
    """A filter bank, with band edges as fractions of the Nyquist frequency.

    A wide band's squared envelope is the sum of those of the half-overlapping bands inside it. That loses
    next to nothing, and saves the longest transforms.
    """

    overlapping: tuple[Range, ...]
    separate: tuple[Range, ...] = ()
    summed: tuple[Range, ...] = ()

    @property
    def demodulated(self) -> tuple[Range, ...]:
        return self.overlapping + self.separate

    @cached_property
    def edges(self) -> Array:
        """Return the edges of each band as a row, with the summed bands last."""
        return np.array(self.demodulated + self.summed)

    @cached_property
    def sums(self) -> Array:
        """Return a row for each summed band that marks the overlapping bands inside it."""
        inside = [[low <= a and b <= high for a, b in self.overlapping] for low, high in self.summed]
        return np.array(inside, np.float32).reshape(len(self.summed), len(self.overlapping))

    def nearest(self, band: Range) -> int:
        return int(np.abs(self.edges - band).sum(axis=1).argmin())


def bank_for(sample_rate_hz: float, top_hz: float, narrowest_hz: float) -> Bank:
    """Return the bank for envelopes that reach `top_hz`. Narrow bands cover only low frequencies."""
    widths_hz = sample_rate_hz / 2 ** np.arange(2, _FINEST_LEVEL + 2)
    overlapping = min(int(np.sum(widths_hz >= 1.2 * top_hz)), _FINEST_OVERLAPPING_LEVEL)
    return _bank(overlapping, int(np.sum(widths_hz >= narrowest_hz)))


@lru_cache
def _bank(overlapping: int, finest: int) -> Bank:
    separate = [
        (step / 2**level, (step + 1) / 2**level)
        for level in range(overlapping + 1, finest + 1)
        for step in range(min(_NARROW_BANDS, 2**level))
    ]
    summed = [band for level in range(overlapping) for band in _half_overlapping(level)]
    return Bank(_half_overlapping(overlapping), tuple(separate), tuple(summed))


def _half_overlapping(level: int) -> tuple[Range, ...]:
    steps = 2 ** (level + 1)
    return tuple((step / steps, (step + 2) / steps) for step in range(steps - 1))
