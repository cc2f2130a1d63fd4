"""Which carrier frequencies are modulated, and how fast: the fast spectral coherence.

Each line of a short-time spectrum is multiplied by its lower neighbours, and transformed along time
(Antoni, Xin and Hamzaoui, Mech. Syst. Signal Process. 92, 2017).
"""

import math

import numpy as np
from scipy.fft import fft, next_fast_len, rfft
from scipy.ndimage import uniform_filter1d

from engine.core.control import Control
from engine.core.curve import Range
from engine.diagnosis.views.conversion import clock_of
from engine.diagnosis.views.excerpt import Excerpt
from engine.diagnosis.views.maps import COLUMNS, Map, pooled
from engine.dsp.interpolation import interpolated
from engine.dsp.tapers import hann

_FRAME = 128
_MOST_SAMPLES = 2**19
_TOP_ORDER, _TOP_HZ = 25, 600  # highest modulation frequency, with and without a known speed
_NARROWEST = 3.5  # least band width, in multiples of the modulation frequency: room for three harmonics


class Coherence:
    """The coherence of an excerpt, or of a long one's start. Modulation is in Hz at the mean speed."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt, rate_hz = excerpt, excerpt.signal.sample_rate_hz
        self.seconds = min(excerpt.signal.seconds, _MOST_SAMPLES / rate_hz)
        self.top_hz = min(_TOP_ORDER * excerpt.shaft_hz if excerpt.shaft_hz else _TOP_HZ, rate_hz / 8)
        self._whole: tuple[np.ndarray, float] | None = None

    def between(self, modulation_hz: Range, control: Control) -> Map:
        """Return the map for that range of modulation, with values from 0 (no modulation) to about 1."""
        self._whole = self._whole or self._computed(control)
        values, shown_hz = pooled(*self._whole, modulation_hz, COLUMNS)
        half = self._excerpt.signal.sample_rate_hz / _FRAME / 2
        return Map(values, shown_hz, (-half, (_FRAME + 1) * half))

    def _computed(self, control: Control) -> tuple[np.ndarray, float]:
        signal, course = self._excerpt.signal, self._excerpt.course
        samples = signal.samples[:_MOST_SAMPLES] - signal.samples[:_MOST_SAMPLES].mean()
        samples = np.pad(samples / (np.abs(samples).max() or 1), (0, max(0, 4 * _FRAME - len(samples))))
        line_hz, taper = signal.sample_rate_hz / _FRAME, hann(_FRAME)
        fastest = course.rpm.max() / course.mean_rpm if course else 1
        shifts = np.arange(min(math.ceil(self.top_hz * fastest / line_hz) + 2, _FRAME // 4))
        hop = max(1, _FRAME // ((len(shifts) + 2) * (2 if course else 1)))
        frames = np.lib.stride_tricks.sliding_window_view(samples.astype(np.float32), _FRAME)[::hop]
        lines = rfft(frames * taper).T
        lines /= np.sqrt(np.mean(np.abs(lines) ** 2, axis=1, keepdims=True)) + 1e-20
        neighbours = np.zeros_like(lines)
        for shift in shifts:
            control.check()
            neighbours[shift:] += (-1) ** int(shift) * lines[: len(lines) - shift]
        products, rate_hz = lines * neighbours.conj(), signal.sample_rate_hz / hop
        if course:
            times, even = clock_of(course, self.seconds)
            places = np.interp(np.arange(0, even[-1], 1 / rate_hz), even, times) * rate_hz
            products = interpolated(products, places - _FRAME / 2 / hop)
        products -= products.mean(axis=1, keepdims=True)
        along, points = hann(products.shape[1]), next_fast_len(2 * products.shape[1])
        hz = np.arange(int(self.top_hz * points / rate_hz) + 1) * rate_hz / points
        values = np.abs(fft(products * along, points)[:, : len(hz)]) / along.sum()
        # The transform of the squared taper gives the share of a modulation that the neighbours catch.
        off = hz[:, None] / line_hz - shifts
        caught = np.sinc(off[..., None] + np.arange(-2, 3)) @ np.array([1, 4, 6, 4, 1]) / 6
        return (values / caught.sum(axis=1)).T.astype(np.float32), rate_hz / points


def band_around(shown: Map, modulation_hz: float, carrier_hz: float) -> Range:
    """Return the band of carrier frequencies around `carrier_hz` that shows the same modulation."""
    (column, row), rows = shown.cell(modulation_hz, carrier_hz), shown.values.shape[1]
    profile = uniform_filter1d(shown.values[max(0, column - 3) : column + 4].max(axis=0), 3)
    faint = np.flatnonzero(profile < 0.7 * profile[row])
    low, high = np.interp(
        [faint[faint < row].max(initial=-1) + 1, faint[faint > row].min(initial=rows)], (0, rows), shown.y
    )
    middle, half = (low + high) / 2, max(high - low, _NARROWEST * modulation_hz) / 2
    return max(0.0, middle - half), min(sum(shown.y), middle + half)
