"""The stretch of a recording that is louder than the rest, or unlike it, in any band."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import next_fast_len

from engine.core.curve import Array
from engine.core.spill import in_turn
from engine.dsp.framing import even_starts, frames_at, power_spectra

_BLOCK_REVOLUTIONS = 1.5  # so that what happens once a revolution is in every block
_FEWEST_BLOCKS, _MOST_BLOCKS, _FEWEST_SAMPLES, _MOST_SAMPLES = 8, 1000, 256, 2**15
_EDGES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4)  # band edges, as shares of the Nyquist rate
_BATCH_SAMPLES = 2**18
_LOUDER_DB = 6
_ODD_BLOCKS, _ODD_DB, _ODD_SCATTERS = 40, 2, 12  # the sound bearings of five rigs reach two thirds of this
STEADY_SWING_DB = 10  # steady rigs swing by nearly this much in some band


@dataclass(frozen=True)
class LoudStretch:
    start_s: float
    end_s: float
    excess_db: float


def loud_stretch(channels: Sequence[Array], sample_rate_hz: float, shaft_hz: float) -> LoudStretch | None:
    """Return the loud stretch that stands out most, or None. A single knock does not count."""
    count = len(channels[0])
    length = max(
        _FEWEST_SAMPLES, round(_BLOCK_REVOLUTIONS / shaft_hz * sample_rate_hz), count // _MOST_BLOCKS
    )
    if count // length < _FEWEST_BLOCKS:
        return None
    edges = even_starts(count, count // length + 1)
    levels = np.hstack([_block_levels(each, edges[:-1], length) for each in in_turn(channels)])
    # Two blocks in a row must exceed the lower quartile of the same band.
    excess = levels - np.quantile(levels, 0.25, axis=0)
    lasting = np.minimum(excess[:-1], excess[1:]).max(axis=1)
    loud = np.flatnonzero(lasting > max(_LOUDER_DB, lasting.max() / 2))
    if not len(loud):
        return None
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > 3) + 1)
    run = max(runs, key=lambda run: lasting[run].sum())
    start_s, end_s = edges[[run[0], run[-1] + 2]] / sample_rate_hz
    return LoudStretch(float(start_s), float(end_s), float(np.median(lasting[run])))


def odd_stretch(samples: Array, sample_rate_hz: float) -> tuple[float, float] | None:
    """Return the start and end, in seconds, of a stretch whose level is unusual in any band."""
    length = max(_FEWEST_SAMPLES, len(samples) // _ODD_BLOCKS)
    starts = np.arange(len(samples) // length) * length
    if len(starts) < _ODD_BLOCKS // 3:
        return None
    levels = _block_levels(samples, starts, length)
    levels -= np.median(levels, axis=0)
    limits = np.maximum(_ODD_DB, _ODD_SCATTERS * np.median(np.abs(levels), axis=0))
    # The median of three blocks passes over a single knock.
    lasting = np.abs(np.median([levels[:-2], levels[1:-1], levels[2:]], axis=0))
    odd = np.flatnonzero((lasting > limits).any(axis=1)) + 1
    return (
        (starts[odd[0]] / sample_rate_hz, (starts[odd[-1]] + length) / sample_rate_hz) if len(odd) else None
    )


def _block_levels(samples: Array, starts: Array, length: int) -> Array:
    """Return `_band_levels` for all the blocks, a few at a time to save memory."""
    together = _BATCH_SAMPLES // length + 1
    batches = (starts[first : first + together] for first in range(0, len(starts), together))
    return np.vstack([_band_levels(samples, some, length) for some in batches])


def _band_levels(samples: Array, starts: Array, length: int) -> Array:
    """Return the band levels in dB, with a row for the block at each start."""
    size = min(length, _MOST_SAMPLES)
    blocks = frames_at(samples, starts, length // size * size).reshape(-1, size)
    # Differencing keeps strong low-frequency tones from leaking into the bands.
    steps = blocks[:, 1:] - blocks[:, :-1]
    power = power_spectra(steps, 1.0, next_fast_len(size, real=True))
    power = power.reshape(len(starts), -1, power.shape[1]).sum(axis=1)
    edges = (np.array(_EDGES) * power.shape[1]).astype(int)
    return 10 * np.log10(np.add.reduceat(power, edges, axis=1) + 1e-30)
