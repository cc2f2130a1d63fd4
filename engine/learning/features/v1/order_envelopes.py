"""Envelope spectra of a stretch of signal against multiples of shaft speed, for a classifier to read.

Saved models rely on these values, so they never change; a better way gets a new name.
"""

from dataclasses import dataclass

import numpy as np
from scipy.fft import idct, next_fast_len, rfft

from engine.core.curve import Array
from engine.dsp.envelope import band_envelopes, whitened
from engine.dsp.resample import USABLE_BAND
from engine.dsp.tapers import tukey
from engine.dsp.vmd import vmd

_LOWEST = 0.02  # cycles per sample; below lie the shaft's tones
_BANDS = 7  # bands that overlap by half; the whole range is one more
_MODES, _ALPHA, _ITERATIONS, _POOLS = 4, 2000.0, 40, 256
_PADDING = 3  # so that a line between two bins loses little
_FLOOR_ORDERS = 3


@dataclass(frozen=True, eq=False)
class OrderEnvelopes:
    """Envelope spectra as rows of log(1 + power / noise floor), independent of level and of resonance."""

    plain: Array  # a row per frequency band
    whitened: Array  # of the same bands, with tones and resonances levelled
    modes: Array  # of VMD modes
    bins_per_order: float


def order_envelopes(samples: Array, turns: Array, top_order: float) -> OrderEnvelopes:
    """Return the envelope order spectra. `turns` is the shaft angle in revolutions since the start.

    It is given at evenly spaced times from the start to the end of `samples`.
    """
    size, revolutions = len(samples), float(turns[-1])
    centred = samples - samples.mean()
    spectrum = rfft((centred / centred.std()).astype(np.float32))[: int(USABLE_BAND * size)]
    edges = np.linspace(_LOWEST * size, len(spectrum), _BANDS + 2).astype(int)
    bands = [*map(slice, edges, edges[2:]), slice(edges[0], None)]
    parts = [each[band] for each in (spectrum, whitened(spectrum)) for band in bands] + list(
        _modes(spectrum, size)
    )
    points = next_fast_len(int(4 * (top_order + _FLOOR_ORDERS) * revolutions), real=True)
    envelopes = _in_angle(np.array([_envelope(part, points) for part in parts]), turns)
    levels = _over_floor(envelopes, _PADDING * revolutions, top_order)
    plain, white, modes = np.split(levels, [len(bands), 2 * len(bands)])
    return OrderEnvelopes(plain, white, modes, _PADDING * revolutions)


def _modes(spectrum: Array, size: int) -> Array:
    """Return the spectra of the VMD modes, by applying the filters on which the iteration would settle.

    The centres depend only on the power spectrum, so they are found from a short signal with the same one.
    """
    frequencies = np.arange(len(spectrum), dtype=np.float32) / size
    pooled = np.bincount((2 * _POOLS * frequencies).astype(int), np.abs(spectrum) ** 2, _POOLS)
    centres = vmd(idct(np.sqrt(pooled + 1e-20)), _MODES, _ALPHA, max_iterations=_ITERATIONS).centres
    pull = 1 / (_ALPHA * (frequencies - centres[:, None].astype(np.float32)) ** 2 + 1e-6)
    return spectrum * (pull / (1 + pull.sum(axis=0)))


def _envelope(band: Array, points: int) -> Array:
    step = next_fast_len(len(band) // points + 2, real=True)
    return band_envelopes(band, [slice(None)], step * points).reshape(points, step) @ np.ones(
        step, np.float32
    )


def _in_angle(envelopes: Array, turns: Array) -> Array:
    if len(turns) == 2:
        return envelopes
    points = np.arange(envelopes.shape[1])
    places = np.interp(points * turns[-1] / len(points), turns, np.linspace(0, len(points), len(turns)))
    return np.array([np.interp(places, points, row) for row in envelopes], np.float32)


def _over_floor(envelopes: Array, bins_per_order: float, top_order: float) -> Array:
    points = envelopes.shape[1]
    swing = envelopes / (envelopes.mean(axis=1, keepdims=True) + 1e-20) - 1
    width, blocks = int(_FLOOR_ORDERS * bins_per_order), int(top_order / _FLOOR_ORDERS) + 1
    power = np.abs(rfft(swing * tukey(points, 0.3), _PADDING * points))
    power = power[:, : blocks * width] ** 2
    medians = np.sort(power.reshape(len(power), blocks, width))[..., width // 2]
    bins, middles = np.arange(blocks * width), (np.arange(blocks) + 0.5) * width
    floor = np.array([np.interp(bins, middles, row) for row in medians]) / np.log(2)
    # The floor has a lower limit, so that rounding error is not taken for the noise floor.
    return np.log1p(power / np.maximum(floor, 1e-7 * power.max(axis=1, keepdims=True) + 1e-20))
