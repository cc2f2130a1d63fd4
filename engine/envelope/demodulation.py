"""The squared envelopes of a bank of bands, against time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.fft import prev_fast_len
from scipy.ndimage import minimum_filter1d

from engine.control import Control
from engine.curve import Array
from engine.dsp.compiled import kernel, kernel_part
from engine.dsp.fourier import fast_length, irfft, rfft
from engine.dsp.fourier_steps import plan, real_inverse, real_transform, room, transform
from engine.dsp.ranks import largest, median_of
from engine.dsp.shortcuts import tukey

_BLOCK_SAMPLES = 2**20  # the longest single transform, which bounds memory and the wait for a cancel
_FRAMES_PER_STRETCH = 64
_STRETCH_REVOLUTIONS = 3  # holds at least one impact of any fault, the cage's too


@dataclass(frozen=True)
class Band:
    low_hz: float
    high_hz: float
    whitened: bool
    channel: int = 0


def band_bank(sample_rate_hz: float, narrowest_hz: float) -> Sequence[Band]:
    """Half-overlapping bands, halved in width at each level. Narrow ones are kept only low down."""
    top = sample_rate_hz / 2
    return _bank(top, sum(top / 2**level >= narrowest_hz for level in range(1, 9)))


@lru_cache(maxsize=16)
def _bank(top: float, levels: int) -> tuple[Band, ...]:
    edges = [(0.0, top)]
    for level in range(1, levels + 1):
        width, count = top / 2**level, 2 ** (level + 1) - 1 if level <= 3 else 7
        edges += [(step * width / 2, step * width / 2 + width) for step in range(count)]
    return tuple(Band(low, high, whitened) for whitened in (False, True) for low, high in edges)


def demodulate(
    samples: Array,
    sample_rate_hz: float,
    shaft_hz: float,
    bands: Sequence[Band],
    top_hz: float,
    control: Control,
) -> tuple[Array, float]:
    """A row for each band and a last one for the signal itself, all up to `top_hz`, and their rate.

    The last few samples are left out where that makes the transforms much faster.
    """
    blocks = math.ceil(len(samples) / _BLOCK_SAMPLES)
    block = prev_fast_len(len(samples) // blocks, real=True)
    kept = math.ceil(top_hz * block / sample_rate_hz) + 1  # bins
    stretch = round(_STRETCH_REVOLUTIONS / shaft_hz * sample_rate_hz)
    pieces = [
        _envelopes(_without_knocks(piece, stretch), sample_rate_hz, bands, kept, control)
        for piece in samples[: blocks * block].reshape(blocks, block)
    ]
    series, points = np.hstack(pieces) if blocks > 1 else pieces[0], pieces[0].shape[1]
    _limit_knocks(series[:-1], max(1.0, stretch * points / block))
    return series, sample_rate_hz * points / block


@kernel
def standardise(series: Array) -> Array:
    """Brings each row of float32, in place, to no mean and unit variance. Gives mean over deviation."""
    ratios = np.empty(len(series))
    for at in range(len(series)):
        row, total, squares = series[at], 0.0, 0.0
        for i in range(len(row)):
            total += row[i]
        mean = total / len(row)
        for i in range(len(row)):
            squares += (row[i] - mean) ** 2
        scale = 1 / (math.sqrt(squares / len(row)) + 1e-20)
        for i in range(len(row)):
            row[i] = (row[i] - mean) * scale
        ratios[at] = mean * scale
    return ratios


def _without_knocks(piece: Array, stretch: int) -> Array:
    """Scaled to 1 and turned down around rare knocks, two of which whitening would echo into a train."""
    frame = max(8, stretch // _FRAMES_PER_STRETCH)
    centred, jolts, recurring = _jolts(np.require(piece, float, ["C", "W"]), frame)
    if not 3 * recurring < jolts.max() < 1e6 * recurring:
        return centred
    gain = minimum_filter1d(np.minimum(1, recurring / jolts), 3)
    return centred * np.interp(np.arange(len(piece)), frame * np.arange(len(gain)), gain).astype(np.float32)


@kernel
def _jolts(piece: Array, frame: int) -> tuple[Array, Array, float]:
    """The scaled piece, each frame's largest step between two samples, and the one that recurs all along."""
    count, mean, peak = len(piece), 0.0, np.int64(0)
    for i in range(count):
        mean += piece[i]
    mean /= count
    for i in range(count):
        peak = max(peak, np.float64(abs(piece[i] - mean)).view(np.int64))
    centred, steps = np.empty(count, np.float32), np.empty(count - 1, np.float32)
    for i in range(count):
        centred[i] = (piece[i] - mean) / (np.int64(peak).view(np.float64) if peak else 1.0)
    for i in range(count - 1):
        steps[i] = abs(centred[i + 1] - centred[i]) + np.float32(1e-20)
    jolts = _peaks(steps, float(frame))
    return centred, jolts, median_of(_peaks(jolts, float(_FRAMES_PER_STRETCH)))


@kernel_part
def _peaks(values: Array, run: float) -> Array:
    peaks = np.empty(math.ceil(len(values) / run), np.float32)
    for at in range(len(peaks)):
        peaks[at] = largest(values[int(at * run) : int((at + 1) * run)])
    return peaks


def _envelopes(
    piece: Array, sample_rate_hz: float, bands: Sequence[Band], kept: int, control: Control
) -> Array:
    """Each band's squared envelope, then the signal itself, with no more than their first `kept` bins."""
    spectrum, points = rfft(piece[None], tukey(len(piece), 0.01)), fast_length(2 * kept)
    series, parts = np.empty((len(bands) + 1, points), np.float32), spectrum[0].view(np.float32)
    for size, rows in _batches(tuple(bands), len(piece) / sample_rate_hz, kept):
        control.check()
        _squared_envelopes(parts, rows, kept, size, (plan(size), plan(size // 2), plan(points // 2)), series)
    series[-1] = irfft(spectrum[:, :kept], points)
    return series


@lru_cache(maxsize=16)
def _batches(bands: tuple[Band, ...], bins_per_hz: float, kept: int) -> list[tuple[int, Array]]:
    """Sizes of transform, each with rows of a band's number, its two ends in bins, and if it is whitened."""
    by_size: dict[int, list[tuple[int, int, int, int]]] = {}
    for at, band in enumerate(bands):
        low, high = round(band.low_hz * bins_per_hz), round(band.high_hz * bins_per_hz)
        # Padded just enough that squaring folds nothing back below the highest frequency kept.
        size = fast_length(max(high - low, kept) + kept)
        by_size.setdefault(size, []).append((at, low, high, band.whitened))
    return [
        (size, np.array(rows[first : first + together]))
        for size, rows in by_size.items()
        for together in [_BLOCK_SAMPLES // size + 1]
        for first in range(0, len(rows), together)
    ]


@kernel
def _squared_envelopes(
    spectrum: Array, rows: Array, kept: int, size: int, plans: tuple[Array, Array, Array], series: Array
) -> None:
    """`spectrum` has real and imaginary parts in turn. The plans are for `size`, its half and half a row."""
    planes, spare, points = room(size), room(size), series.shape[1]
    for at in range(len(rows)):
        part, real, imaginary = spectrum[2 * rows[at, 1] : 2 * rows[at, 2]], planes[0], planes[1]
        real[len(part) // 2 : size] = imaginary[len(part) // 2 : size] = 0
        whitened, row, plain = rows[at, 3], series[rows[at, 0]], np.float32(size**-0.5)
        for i in range(len(part) // 2):
            x, y = part[2 * i], part[2 * i + 1]
            # Cepstral pre-whitening: phase alone, so that tones and resonances weigh no more than noise.
            scale = plain / (np.sqrt(x * x + y * y) + np.float32(1e-18)) if whitened else plain
            real[i], imaginary[i] = scale * x, -scale * y  # conjugate, for the inverse transform
        planes, spare = transform(planes, spare, size, plans[0])
        real, imaginary = planes[0], planes[1]
        if rows[at, 2] - rows[at, 1] <= kept:  # and so `size` is a row's
            for i in range(points):
                row[i] = real[i] * real[i] + imaginary[i] * imaginary[i]
            continue
        even, odd = spare[0], spare[1]
        for i in range(size // 2):
            even[i] = real[2 * i] * real[2 * i] + imaginary[2 * i] * imaginary[2 * i]
            odd[i] = real[2 * i + 1] * real[2 * i + 1] + imaginary[2 * i + 1] * imaginary[2 * i + 1]
        planes, spare = real_transform(spare, planes, size // 2, plans[1])
        planes[0, kept : points // 2 + 1] = planes[1, kept : points // 2 + 1] = 0
        real_inverse(planes, spare, points // 2, plans[2], row)


@kernel
def _limit_knocks(envelopes: Array, stretch: float) -> None:
    """Caps, in place, what towers over the peaks that recur all along. A knock may show in one band only."""
    for at in range(len(envelopes)):
        row = envelopes[at]
        peaks = _peaks(row, stretch)
        # Not so low that only the filter's ringing is left of a knock in silence.
        cap = max(np.float32(2) * median_of(peaks), np.float32(1e-3) * largest(peaks))
        trough = np.float32(-0.25) * cap  # the anti-alias filter rings below zero around a knock
        for i in range(len(row)):
            row[i] = cap if row[i] > cap else trough if row[i] < trough else row[i]
