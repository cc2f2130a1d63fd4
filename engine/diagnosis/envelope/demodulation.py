"""The squared envelopes of a bank of bands, plain and whitened."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import fft

from engine.core.control import Control
from engine.core.curve import Array
from engine.diagnosis.envelope.bands import Bank
from engine.dsp.envelope import band_envelopes, whitened
from engine.dsp.statistics import median
from engine.dsp.tapers import tukey

PLAIN, WHITENED = 0, 1
_BATCH_POINTS = 2**18  # points transformed at once; bounds memory use and the delay of a cancel
_STRETCH_REVOLUTIONS = 3  # long enough to hold an impact of any fault, even a cage fault
_FRAMES_PER_STRETCH = 64
_SLICES = 64


class Demodulated(NamedTuple):
    """Fourier transforms of one piece of a recording, with no taper."""

    envelopes: Array  # (plain, whitened) x bands x bins; each envelope has a mean of 1
    direct: Array  # the transform of the signal itself, scaled to unit variance
    density: Array  # the signal's power in equal frequency slices, scaled to a mean of 1
    tonality: Array  # each slice's mean magnitude against its RMS: near 1 for noise, near 0 for tones


def demodulate(piece: Array, bank: Bank, bins: int, revolutions: float, control: Control) -> Demodulated:
    """Return the first `bins` bins of each transform. The shaft turns `revolutions` times in the piece."""
    stretches = max(1, int(revolutions / _STRETCH_REVOLUTIONS))
    spectrum = fft.rfft(_without_knocks(piece, stretches) * tukey(len(piece), 0.01))
    magnitude = np.abs(spectrum)
    views = np.stack([spectrum, whitened(spectrum)])
    envelopes, done, last = np.empty((2, len(bank.edges), bins), np.complex64), 0, len(spectrum) - 1
    for share, bands in groupby(bank.demodulated, lambda band: band[1] - band[0]):
        width, starts = max(1, int(share * last)), [int(low * last) for low, _ in bands]
        # The padding keeps the squaring from folding anything back into the bins that are kept.
        size = fft.next_fast_len(max(width, bins) + bins, real=True)
        together = 2 * max(1, _BATCH_POINTS // (4 * size))
        for first in range(0, len(starts), together):
            control.check()
            batch = band_envelopes(
                views, [slice(at, at + width) for at in starts[first : first + together]], size
            )
            np.square(batch, out=batch)
            _limit_knocks(batch, stretches)
            envelopes[:, done : done + batch.shape[1]] = fft.rfft(batch)[..., :bins]
            done += batch.shape[1]
    parts = envelopes.view(np.float32)
    for row, inside in enumerate(bank.sums, done):
        first, count = int(inside.argmax()), int(inside.sum())
        parts[:, first : first + count].sum(axis=1, out=parts[:, row])
    parts *= 1 / (parts[..., :1] + np.float32(1e-30))
    slices = magnitude[: last // _SLICES * _SLICES].reshape(_SLICES, -1)
    power = np.einsum("sb,sb->s", slices, slices) / slices.shape[1] + 1e-30
    direct = spectrum[:bins] / np.float32(np.sqrt(power.mean() * len(piece)))
    return Demodulated(envelopes, direct, power / power.mean(), slices.mean(axis=1) ** 2 / power * 4 / np.pi)


def _without_knocks(piece: Array, stretches: int) -> Array:
    """Scale the piece to a peak of 1 and attenuate rare knocks, which whitening would make repeat."""
    centred = piece - piece.mean()
    scaled = np.empty(len(piece), np.float32)
    np.multiply(centred, 1 / (max(centred.max(), -centred.min()) or 1), out=scaled, casting="same_kind")
    frame = max(8, len(piece) // (stretches * _FRAMES_PER_STRETCH))
    jolts = _peaks(np.abs(np.diff(scaled)), frame) + np.float32(1e-20)
    recurring = median(_peaks(jolts, _FRAMES_PER_STRETCH))
    if not 3 * recurring < jolts.max() < 1e6 * recurring:
        return scaled
    gain = np.pad(np.minimum(1, recurring / jolts), 1, "edge")
    gain = np.minimum(np.minimum(gain[:-2], gain[2:]), gain[1:-1])
    return scaled * np.interp(np.arange(len(piece)), frame * np.arange(len(gain)), gain).astype(np.float32)


def _limit_knocks(envelopes: Array, stretches: int) -> None:
    """Clip, in place, peaks far above the recurring ones. A knock may show in one band only."""
    peaks = _peaks(envelopes, max(1, envelopes.shape[-1] // stretches))
    # The second bound keeps the cap above the filter's ringing when a knock occurs in silence.
    caps = np.maximum(2 * median(peaks), 1e-3 * peaks.max(axis=-1))
    np.minimum(envelopes, caps[..., None], out=envelopes)


def _peaks(values: Array, run: int) -> Array:
    return np.maximum.reduceat(values, np.arange(0, values.shape[-1], run), axis=-1)
