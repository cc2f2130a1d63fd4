"""The features of windows. Each function takes a window per row and returns a row for each."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.fft import dct, idct, next_fast_len, rfft, rfftfreq
from scipy.sparse import csr_array

from engine.core.curve import Array
from engine.dsp.envelope import band_envelopes
from engine.dsp.framing import power_spectra
from engine.dsp.resample import USABLE_BAND
from engine.dsp.tapers import tukey
from engine.dsp.vmd import TOLERANCE
from engine.dsp.vmd_loop import iterate

_TINY = 1e-9
SPECTRUM_BANDS = 64
_ENVELOPE_BANDS = 4
IMPULSE_FEATURES = 4 + _ENVELOPE_BANDS
ENVELOPE_ORDERS = tuple(
    quarters / 4 for quarters in range(2, 48)
)  # the fault lines of common bearings lie below 12
SHAFT_ORDERS = tuple(range(1, 17))


def band_limited(windows: Array) -> Array:
    """Remove what lies above the usable band, where a resampled file differs from a native one."""
    coefficients = dct(windows)
    coefficients[:, int(2 * USABLE_BAND * windows.shape[1]) :] = 0
    return idct(coefficients, overwrite_x=True)


def standardised(windows: Array) -> Array:
    centred = windows - windows.mean(axis=1, keepdims=True)
    return (centred / centred.std(axis=1, keepdims=True)).astype(np.float32)


def time_features(windows: Array) -> Array:
    """Return the second paper's mean, peak to peak, RMS, deviation, margin, pulse, crest and kurtosis."""
    mean, deviation, size = windows.mean(axis=1), windows.std(axis=1), np.abs(windows)
    peak, rms = size.max(axis=1), np.hypot(mean, deviation)
    margin = peak / np.sqrt(size).mean(axis=1) ** 2
    # The paper divides by |mean|, which is close to zero for any vibration.
    pulse = peak / size.mean(axis=1)
    kurtosis = np.mean(np.square(np.square((windows - mean[:, None]) / deviation[:, None])), axis=1)
    return np.column_stack(
        [mean, np.ptp(windows, axis=1), rms, deviation, margin, pulse, peak / rms, kurtosis]
    )


def mode_features(standard: Array, modes: int, alpha: float, max_iterations: int) -> Array:
    """Return each mode's centre frequency, and the logarithms of its energy share and its kurtosis."""
    rows = np.empty((len(standard), 3, modes))
    # This bypasses `vmd`: the windows are standardised already, and transform faster together.
    for row, coefficients in zip(rows, dct(standard), strict=True):
        spectra, row[0], _, _ = iterate(coefficients, modes, float(alpha), TOLERANCE, max_iterations)
        row[1:] = _log_moments(idct(spectra, overwrite_x=True))
    return rows.reshape(len(standard), -1)


def broad_features(standard: Array, revolutions: Sequence[Array]) -> list[Array]:
    """Return spectral shape and impulsiveness, then the envelope spectrum and tones at shaft orders.

    There is one result for each array in `revolutions`, which has a value per window. Transforms are shared.
    """
    power, envelopes = _power(standard), _squared_envelopes(standard)
    bands = (_band_weights(standard.shape[1]) @ power.T).T
    impulsive = np.square(envelopes).mean(axis=2)
    shape = np.log(np.column_stack([bands, time_features(standard)[:, 4:], *impulsive]) + _TINY)
    modulation = (
        _power(np.sqrt(envelopes.reshape(impulsive.size, -1))).reshape(*impulsive.shape, -1).sum(axis=0)
    )
    return [np.hstack([shape, _against_orders(power, modulation, each)]) for each in revolutions]


def _against_orders(power: Array, modulation: Array, revolutions: Array) -> Array:
    """Pool the envelope spectrum and the spectrum by shaft order, so that lines stay put as speed changes."""
    rows = np.empty((len(power), len(ENVELOPE_ORDERS) + len(SHAFT_ORDERS)))
    for turns in set(revolutions.tolist()):
        same = revolutions == turns
        envelope = _pooled(modulation[same], turns, ENVELOPE_ORDERS, 0.25)
        tones = _pooled(power[same], turns, SHAFT_ORDERS, 1)
        shares = envelope / (envelope.sum(axis=1, keepdims=True) + _TINY)
        rows[same] = np.hstack([np.sqrt(shares), np.log(tones + _TINY)])
    return rows


def _power(rows: Array) -> Array:
    length = rows.shape[1]
    return power_spectra(rows - rows.mean(axis=1, keepdims=True), tukey(length, 0.5)) / length**2


def _pooled(power: Array, revolutions: float, orders: tuple[float, ...], width: float) -> Array:
    weights = _order_weights(power.shape[1], revolutions, orders, width)
    return power[:, : len(weights)] @ weights


@lru_cache(maxsize=16)
def _order_weights(bins: int, revolutions: float, orders: tuple[float, ...], width: float) -> Array:
    return _triangles(np.arange(bins) / revolutions, np.array(orders), width)


@lru_cache(maxsize=16)
def _band_weights(length: int) -> csr_array:
    width = USABLE_BAND / SPECTRUM_BANDS
    weights = csr_array(_triangles(rfftfreq(length), (np.arange(SPECTRUM_BANDS) + 0.5) * width, width).T)
    weights.resize(SPECTRUM_BANDS, length // 2 + 1)
    return weights


def _triangles(places: Array, centres: Array, width: float) -> Array:
    """Return triangular weights, a column per band, so that a line's small drift changes a band little."""
    width = max(width, places[1])
    reach = np.searchsorted(places, centres[-1] + width)
    return np.maximum(0, 1 - np.abs(places[:reach, None] - centres) / width).astype(np.float32)


def _squared_envelopes(standard: Array) -> Array:
    """Return squared envelopes with mean one, as bands x windows x time, in equal bands above shaft tones."""
    edges, length = _envelope_bands(standard.shape[1])
    bands = [slice(low, high) for low, high in pairwise(edges)]
    envelopes = np.square(band_envelopes(rfft(standard), bands, length).swapaxes(0, 1), order="C")
    return envelopes / (envelopes.mean(axis=2, keepdims=True) + _TINY)


@lru_cache(maxsize=16)
def _envelope_bands(length: int) -> tuple[list[int], int]:
    """Return the bands' edges in bins, and the number of samples in an envelope."""
    edges = (np.linspace(0.02, USABLE_BAND, _ENVELOPE_BANDS + 1) * length).astype(int)
    return edges.tolist(), next_fast_len(2 * int(np.diff(edges).max()))


def _log_moments(modes: Array) -> Array:
    """Return a row with the logarithm of each mode's mean square, and one with that of its kurtosis."""
    squares, count = np.square(modes), modes.shape[1]
    second = squares.sum(axis=1).astype(float) + 1e-30
    # Once divided by its own energy, even a faint mode's fourth powers fit float32.
    squares *= (1 / second).astype(np.float32)[:, None]
    return np.log([second / count, np.square(squares).sum(axis=1) * count + 1e-30])
