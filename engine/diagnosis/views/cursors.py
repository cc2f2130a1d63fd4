"""The peaks of a spectrum, and the families of lines that a cursor marks."""

from dataclasses import dataclass

import numpy as np

from engine.core.chart import Mark
from engine.core.curve import Curve
from engine.core.language.phrases import phrase

_HARMONICS, _SIDEBANDS = 12, 4
_APART = 1 / 200  # least spacing of peaks, as a share of the range, so one hump cannot fill the table


@dataclass(frozen=True)
class Cursor:
    hz: float
    sidebands: bool = False
    spacing_hz: float | None = None

    def marks(self) -> list[Mark]:
        if not self.sidebands:
            return [Mark(n * self.hz, f"{n}×", "good") for n in range(1, _HARMONICS + 1)]
        sides = [side for side in range(-_SIDEBANDS, _SIDEBANDS + 1) if side and self.spacing_hz]
        return [
            Mark(self.hz, phrase("Centre"), "good"),
            *(Mark(self.hz + n * (self.spacing_hz or 0), f"{n:+}", "good", faint=True) for n in sides),
        ]


def part_of(curve: Curve, low: float, high: float) -> Curve:
    """Return the part of the curve from `low` to `high`, with one more point beyond each end."""
    first, last = np.searchsorted(curve.x, [low, high])
    part = slice(max(0, min(first, len(curve.x) - 1) - 1), last + 1)
    return Curve(curve.x[part], curve.y[part])


def tallest_peaks(curve: Curve, low: float, high: float, most: int) -> list[tuple[float, float]]:
    """Return the frequency and height of the tallest peaks, the tallest first."""
    part = part_of(curve, low, high)
    at = np.flatnonzero((part.y[1:-1] > part.y[:-2]) & (part.y[1:-1] >= part.y[2:])) + 1
    x, y = part.x[at], part.y[at]
    peaks: list[tuple[float, float]] = []
    while len(peaks) < most and y.max(initial=0) > 0:
        best = int(y.argmax())
        peaks.append((float(x[best]), float(y[best])))
        y[slice(*np.searchsorted(x, x[best] + _APART * (high - low) * np.array([-1, 1])))] = 0
    return peaks


def snapped(curve: Curve, hz: float, reach_hz: float) -> float:
    """Return the frequency of the tallest peak within reach, or `hz` if there is none."""
    return next((at for at, _ in tallest_peaks(curve, hz - reach_hz, hz + reach_hz, 1)), hz)
