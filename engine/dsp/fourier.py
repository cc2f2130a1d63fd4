"""SciPy's transforms of float32 rows, up to three times as fast where `fast_length` chose the size."""

from functools import lru_cache

import numpy as np
import scipy.fft

from engine.curve import Array
from engine.dsp.compiled import kernel, kernel_part
from engine.dsp.fourier_steps import FEWEST, plan, real_inverse, real_transform, room
from engine.dsp.lanes import LANES
from engine.dsp.shortcuts import flat, pieces_of, squared


@lru_cache(maxsize=256)
def fast_length(least: int) -> int:
    return int(2 * LANES * scipy.fft.next_fast_len(-(-max(least, 2 * FEWEST) // (2 * LANES)), real=True))


def rfft(rows: Array, taper: Array | None = None, size: int | None = None) -> Array:
    """Each row under `taper`, padded to `size`."""
    taper, size = flat(rows.shape[1]) if taper is None else taper, size or rows.shape[1]
    if not _is_fast(size, len(taper)):
        return scipy.fft.rfft(_single(rows) * taper, size)
    return _spectra(_single(rows), taper, 1, size // 2, plan(size // 2), False)[:, 0].view(np.complex64)


def irfft(spectra: Array, size: int) -> Array:
    """Bins are cut off or padded to suit `size`."""
    if not _is_fast(size):
        return scipy.fft.irfft(spectra.astype(np.complex64), size)
    return _waves(np.ascontiguousarray(spectra, np.complex64).view(np.float32), size // 2, plan(size // 2))


def spectrogram(series: Array, taper: Array, hop: int, size: int | None = None) -> Array:
    """Rows x pieces x bins: the squared magnitudes of tapered pieces that start `hop` samples apart."""
    size = size or len(taper)
    if not _is_fast(size, len(taper)):
        pieces = pieces_of(_single(series), np.arange(0, series.shape[1] - len(taper) + 1, hop), len(taper))
        return squared(scipy.fft.rfft(np.multiply(pieces, taper, order="C"), size))
    return _spectra(_single(series), taper, hop, size // 2, plan(size // 2), True)


def power(rows: Array, taper: Array, size: int | None = None) -> Array:
    """The squared magnitudes of `rfft`."""
    return spectrogram(rows, taper, 1, size)[:, 0]


def filtered(samples: Array, taps: Array) -> Array:
    """Convolved with an odd number of taps, and not delayed. By overlapping pieces."""
    size, lead = fast_length(8 * len(taps)), len(taps) - 1
    padded = np.pad(samples, (lead // 2, size))
    pieces = pieces_of(padded, np.arange(0, len(samples), size - lead), size)
    return irfft(rfft(pieces) * rfft(taps[None], size=size), size)[:, lead:].ravel()[: len(samples)]


def dct(rows: Array) -> Array:
    return _cosines(rows, inverse=False)


def idct(rows: Array) -> Array:
    return _cosines(rows, inverse=True)


def _is_fast(size: int, samples: int = 0) -> bool:
    return size == fast_length(size) and samples <= size


def _single(rows: Array) -> Array:
    return np.ascontiguousarray(rows, np.float32)


def _cosines(rows: Array, inverse: bool) -> Array:
    size = rows.shape[1]
    if not _is_fast(size):
        return (scipy.fft.idct if inverse else scipy.fft.dct)(_single(rows))
    return _by_makhoul(_single(rows), _quarter_steps(size), plan(size // 2), inverse)


@lru_cache(maxsize=16)
def _quarter_steps(size: int) -> Array:
    angles = np.pi / 2 / size * np.arange(size // 2 + 1)
    return np.array([np.cos(angles), np.sin(angles)], np.float32)


@kernel
def _spectra(series: Array, taper: Array, hop: int, count: int, roots: Array, as_power: bool) -> Array:
    pieces, length = (series.shape[1] - len(taper)) // hop + 1, len(taper)
    results = np.empty((len(series), pieces, count + 1 if as_power else 2 * count + 2), np.float32)
    planes, spare = room(count), room(count)
    for row in range(len(series)):
        for piece in range(pieces):
            samples, even, odd = series[row, piece * hop :], planes[0], planes[1]
            even[length // 2 : count] = odd[length // 2 : count] = 0
            even[(length - 1) // 2] = samples[length - 1] * taper[length - 1]
            for i in range(length // 2):
                even[i], odd[i] = samples[2 * i] * taper[2 * i], samples[2 * i + 1] * taper[2 * i + 1]
            planes, spare = real_transform(planes, spare, count, roots)
            real, imaginary, result = planes[0], planes[1], results[row, piece]
            if as_power:
                for i in range(count + 1):
                    result[i] = real[i] * real[i] + imaginary[i] * imaginary[i]
            else:
                for i in range(count + 1):
                    result[2 * i], result[2 * i + 1] = real[i], imaginary[i]
    return results


@kernel
def _waves(spectra: Array, count: int, roots: Array) -> Array:
    waves, bins = np.empty((len(spectra), 2 * count), np.float32), min(spectra.shape[1] // 2, count + 1)
    planes, spare = room(count), room(count)
    for row in range(len(spectra)):
        spectrum, real, imaginary = spectra[row], planes[0], planes[1]
        real[bins : count + 1] = imaginary[bins : count + 1] = 0
        for i in range(bins):
            real[i], imaginary[i] = spectrum[2 * i], spectrum[2 * i + 1]
        real_inverse(planes, spare, count, roots, waves[row])
    return waves


@kernel
def _by_makhoul(rows: Array, steps: Array, roots: Array, inverse: bool) -> Array:
    """The cosine transform is a turned real one of the even samples and then the odd ones backwards."""
    results, count = np.empty_like(rows), rows.shape[1] // 2
    planes, spare, wave = room(count), room(count), np.empty(2 * count, np.float32)
    cosines, sines, two, half = steps[0], steps[1], np.float32(2), np.float32(0.5)
    for at in range(len(rows)):
        row, result, real, imaginary = rows[at], results[at], planes[0], planes[1]
        if inverse:
            real[0], imaginary[0] = half * row[0], 0
            for i in range(1, count + 1):
                low, high = half * row[i], half * row[_back(row, i)]
                real[i], imaginary[i] = low * cosines[i] + high * sines[i], low * sines[i] - high * cosines[i]
            real_inverse(planes, spare, count, roots, wave)
            for i in range(count):
                result[2 * i], result[2 * i + 1] = wave[i], wave[_back(wave, i + 1)]
        else:
            for i in range(count):
                wave[i], wave[_back(wave, i + 1)] = row[2 * i], row[2 * i + 1]
            for i in range(count):
                real[i], imaginary[i] = wave[2 * i], wave[2 * i + 1]
            planes, spare = real_transform(planes, spare, count, roots)
            real, imaginary = planes[0], planes[1]
            for i in range(count):
                result[i] = two * (real[i] * cosines[i] + imaginary[i] * sines[i])
            for i in range(1, count + 1):
                result[_back(result, i)] = two * (real[i] * sines[i] - imaginary[i] * cosines[i])
    return results


@kernel_part
def _back(row: Array, steps: int) -> np.uint64:
    """The index `-steps` without a sign, whose test would keep a loop from using vectors."""
    return np.uint64(len(row) - steps)
