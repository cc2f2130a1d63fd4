"""Spectra in which a sine reads its RMS, wherever it falls between two lines."""

import math

import numpy as np
from scipy.fft import prev_fast_len, rfft

from engine.core.control import Control
from engine.core.curve import Array, Curve
from engine.core.recording import Signal
from engine.dsp.framing import frames_at
from engine.dsp.tapers import hann

LONGEST = 2**20  # samples in one transform; a longer signal is averaged


def line_spectrum(signal: Signal, control: Control, resolution_hz: float = 0) -> tuple[Curve, int]:
    """Return the RMS spectrum, by default at the finest resolution, and how many spectra were averaged."""
    count = len(signal.samples)
    wanted = round(signal.sample_rate_hz / resolution_hz) if resolution_hz else LONGEST
    length = prev_fast_len(min(count, max(wanted, 16), LONGEST), real=True)
    starts = np.linspace(0, count - length, max(1, round(2 * count / length) - 1)).astype(int)
    power = np.zeros(length // 2 + 1, np.float32)
    for some in np.array_split(starts, math.ceil(len(starts) * length / LONGEST)):
        control.check()
        power += np.square(frame_spectra(signal.samples, some, length)).sum(axis=0)
    lines, heights = true_peaks(np.sqrt(power / len(starts)))
    return Curve(lines * (signal.sample_rate_hz / length), heights), len(starts)


def frame_spectra(samples: Array, starts: Array, length: int) -> Array:
    """Return a row of RMS amplitudes for each frame, under a Hann taper."""
    frames = frames_at(samples, starts, length)
    taper = hann(length)
    frames = (frames - frames.mean(axis=1, keepdims=True)).astype(np.float32)
    return np.abs(rfft(frames * taper)) * np.float32(math.sqrt(2) / taper.sum())


def true_peaks(heights: Array) -> tuple[Array, Array]:
    """Return each line's position and height, with each peak corrected to the sine that would cause it.

    Halfway between two lines, a Hann taper alone reads 15 % low.
    """
    places, heights = np.arange(len(heights), dtype=float), heights.copy()
    at = np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:])) + 1
    before, top, after = heights[at - 1], heights[at], heights[at + 1]
    offset = np.clip(2 * (after - before) / (before + 2 * top + after), -0.5, 0.5)
    places[at] += offset
    heights[at] *= (1 - offset**2) / np.sinc(offset)
    return places, heights
