"""The peaks of a spectrum, and the families of lines that a cursor marks."""

from dataclasses import dataclass

import numpy as np

from engine.core.chart import Mark
from engine.core.curve import Curve
from engine.core.language.phrases import phrase

_HARMONICS, _SIDEBANDS = 12, 4
_CANDIDATES = 20
_APART = 1 / 200  # least spacing of peaks, as a share of the range, so one hump cannot fill the table


@dataclass(frozen=True)
class Cursor:
    hz: float
    sidebands: bool = False
    spacing_hz: float | None = None

    def marks(self) -> list[Mark]:
        if not self.sidebands:
            first = Mark(self.hz, phrase("1× {hz:,.2f} Hz", hz=self.hz), "good")
            return [first, *(Mark(n * self.hz, f"{n}×", "good") for n in range(2, _HARMONICS + 1))]
        sides = [side for side in range(-_SIDEBANDS, _SIDEBANDS + 1) if side and self.spacing_hz]
        centre = phrase("{hz:,.2f} ± {spacing:,.2f} Hz") if self.spacing_hz else phrase("{hz:,.2f} Hz")
        return [
            Mark(self.hz, centre.given(hz=self.hz, spacing=self.spacing_hz), "good"),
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
    """Return the peak that a click at `hz` most likely means: the further off, the taller it must be."""
    peaks = tallest_peaks(curve, hz - reach_hz, hz + reach_hz, _CANDIDATES)
    likeliest = max(
        peaks, key=lambda peak: peak[1] * 1e-3 ** (((peak[0] - hz) / reach_hz) ** 2), default=None
    )
    return likeliest[0] if likeliest else hz


def stepped(curve: Curve, hz: float, steps: int) -> float:
    """Return the frequency that lies that many of the spectrum's lines from `hz`."""
    return float(curve.x[np.clip(np.abs(curve.x - hz).argmin() + steps, 1, len(curve.x) - 1)])
