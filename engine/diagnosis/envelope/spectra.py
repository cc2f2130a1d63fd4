"""Squared envelope spectra of a bank of bands, each in multiples of its own noise floor.

Resonances stay put while the speed changes, so bands are demodulated in time and then resampled in angle.
Frequencies are then those that the mean speed would give.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import fft

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.fault_orders import fastest_order
from engine.core.control import Control
from engine.core.curve import Array, Range
from engine.core.speed import Speed
from engine.core.spill import in_turn
from engine.diagnosis.envelope.bands import Bank, bank_for
from engine.diagnosis.envelope.demodulation import PLAIN, WHITENED, Demodulated, demodulate
from engine.dsp.noise_floor import block_medians, floor_from

# In longer segments, slip and drift smear a line more than finer bins sharpen it, so segments are averaged.
_SEGMENT_REVOLUTIONS = 320
_FEWEST_SAMPLES, _MOST_SAMPLES = 256, 2**23  # of a segment
_FEWEST_BINS = 96
_HARMONICS_REACHED, _ORDERS_REACHED = 5.6, 33  # harmonics of the fastest fault; shaft orders for the tracker
_FEWEST_BLOCK_BINS = 24
_TRACKED_CHANNELS = 3  # more would cost memory, and show the same speed
_TRACKED = (
    (PLAIN, (0.0, 1.0)),
    *((WHITENED, band) for band in ((0.0, 1.0), (0.0, 1 / 8), (1 / 8, 1 / 4), (1 / 4, 1 / 2), (1 / 2, 1.0))),
)


@dataclass(frozen=True, eq=False)
class Spectra:
    """The envelope spectra of all channels' bands, channel after channel. Noise has a mean level of 1."""

    sample_rate_hz: float
    shaft_hz: float  # the speed that the bands and the frequency range were chosen for
    bin_hz: float
    segments: int  # how many were averaged
    block: int  # bins per value of `floors`
    edges: Array  # bands x 2, as fractions of the Nyquist frequency
    channels: Array  # the channel of each band
    levels: Array  # (plain, whitened) x bands x bins
    floors: Array  # (plain, whitened) x bands x blocks: the noise floor, as squared modulation depth
    direct: Array  # channels x bins: the levels of each signal's own spectrum
    direct_floors: Array  # channels x blocks, as shares of the signal's variance
    density: Array  # channels x slices, as in `Demodulated`
    tonality: Array
    # The tracker reads these: per segment, transforms of the first channels and a few of their envelopes.
    tracked: Sequence[Sequence[Array]] = ()

    @property
    def bins(self) -> int:
        return self.levels.shape[-1]

    @cached_property
    def log_floors(self) -> Array:
        """Return the logarithms of `floors` at the edges of their blocks."""
        logs = np.log(np.concatenate([self.floors[..., :1], self.floors, self.floors[..., -1:]], axis=-1))
        return (logs[..., :-1] + logs[..., 1:]) / 2

    def band_hz(self, band: int) -> Range:
        low, high = (self.edges[band] * self.sample_rate_hz / 2).round(6).tolist()
        return low, high

    def without(self, hz: Array, reach_hz: Array) -> Self:
        """Return the spectra with no lines within reach of those frequencies."""
        levels = self.levels.copy()
        for low, high in np.clip(np.c_[hz - reach_hz, hz + reach_hz] / self.bin_hz + (-1, 3), 0, None):
            gap = levels[..., int(low) : int(high)]
            np.minimum(gap, 1, out=gap)
        return replace(self, levels=levels)


def envelope_spectra(
    channels: Sequence[Array],
    sample_rate_hz: float,
    speed: Speed,
    bearing: Bearing | None,
    control: Control,
    band_hz: Range | None = None,
    for_tracking: bool = True,
) -> Spectra:
    """Return the spectra, averaged over segments that cover the recording. `band_hz` replaces the bank."""
    shaft_hz, count = speed.mean_rpm / 60, max(len(channels[0]), _FEWEST_SAMPLES)
    fastest_hz = fastest_order(bearing) * shaft_hz
    top_hz = min(max(_HARMONICS_REACHED * fastest_hz, _ORDERS_REACHED * shaft_hz), sample_rate_hz / 2)
    bank = bank_for(sample_rate_hz, top_hz, 3 * fastest_hz)
    if band_hz:
        bank = Bank(((2 * band_hz[0] / sample_rate_hz, 2 * band_hz[1] / sample_rate_hz),))
    wanted = np.clip(_SEGMENT_REVOLUTIONS / shaft_hz * sample_rate_hz, 2 * _FEWEST_SAMPLES, _MOST_SAMPLES)
    segments = max(1, math.ceil(count / wanted - 0.1))
    length = fft.prev_fast_len(count // segments, real=True)
    bin_hz = sample_rate_hz / length
    bins = min(max(int(top_hz / bin_hz) + 1, _FEWEST_BINS), length // 2)
    cutter = _Cutter(sample_rate_hz, speed, bank, segments, length, bins, control)
    averages = (
        cutter.averaged(each, for_tracking and at < _TRACKED_CHANNELS)
        for at, each in enumerate(in_turn(channels))
    )
    power, direct, density, tonality, tracked = zip(*averages, strict=True)
    block = min(max(_FEWEST_BLOCK_BINS, round(shaft_hz / bin_hz / 2)), bins // 3)
    levels, floors = _over_floor(np.hstack(power) if len(power) > 1 else power[0], block, segments)
    return Spectra(
        sample_rate_hz,
        shaft_hz,
        bin_hz,
        segments,
        block,
        np.tile(bank.edges, (len(channels), 1)),
        np.arange(len(channels)).repeat(len(bank.edges)),
        levels,
        floors,
        *_over_floor(np.array(direct), block, segments),
        np.array(density),
        np.array(tonality),
        list(zip(*tracked[:_TRACKED_CHANNELS], strict=True)),
    )


def _over_floor(power: Array, block: int, averages: int) -> tuple[Array, Array]:
    floors = block_medians(power, block, averages)
    power /= floor_from(floors, block, power.shape[-1])
    return power, floors


@dataclass(frozen=True, eq=False)
class _Cutter:
    """Cuts channels into segments of equally many revolutions, `length` samples long at the mean speed."""

    sample_rate_hz: float
    speed: Speed
    bank: Bank
    segments: int
    length: int
    bins: int
    control: Control

    @property
    def _revolutions(self) -> float:
        return self.length / self.sample_rate_hz * self.speed.mean_rpm / 60

    def averaged(self, samples: Array, is_tracked: bool) -> tuple[Array, Array, Array, Array, list[Array]]:
        if len(samples) < _FEWEST_SAMPLES:
            samples = np.pad(samples, (0, _FEWEST_SAMPLES - len(samples)), "edge")
        totals: list[Array] = []
        tracked, rows = [], [(view, self.bank.nearest(band)) for view, band in _TRACKED]
        for each in self._in_time(samples) if self.speed.is_steady else self._in_angle(samples):
            if is_tracked:
                tracked.append(np.array([*(each.envelopes[row] for row in rows), each.direct]))
            own = [_hann_power(each.envelopes), _hann_power(each.direct), each.density, each.tonality]
            totals = [np.add(a, b, out=a) for a, b in zip(totals, own, strict=True)] if totals else own
        if self.segments > 1:
            totals = [total / np.float32(self.segments) for total in totals]
        power, direct, density, tonality = totals
        return power, direct, density, tonality, tracked

    def _in_time(self, samples: Array) -> Iterator[Demodulated]:
        for piece in samples[: self.segments * self.length].reshape(self.segments, -1):
            yield demodulate(piece, self.bank, self.bins, self._revolutions, self.control)

    def _in_angle(self, samples: Array) -> Iterator[Demodulated]:
        rate, speed, points = self.sample_rate_hz, self.speed, fft.next_fast_len(3 * self.bins, real=True)
        for segment in range(self.segments):
            turns = (segment + np.arange(points) / points) * self._revolutions
            at = np.interp(turns, speed.turns, speed.seconds) * rate
            count = fft.next_fast_len(max(_FEWEST_SAMPLES, math.ceil(at[-1] - at[0]) + 1), real=True)
            count = min(count, fft.prev_fast_len(len(samples), real=True))
            first = min(int(at[0]), len(samples) - count)
            fastest = speed.at(at / rate).max() / speed.mean_rpm
            bins = min(max(math.ceil(self.bins * fastest * count / self.length), 2), count // 2)
            timed = demodulate(
                samples[first : first + count], self.bank, bins, self._revolutions, self.control
            )
            envelopes, direct = (_resampled(each, (at - first) / count, self.bins) for each in timed[:2])
            yield timed._replace(envelopes=envelopes, direct=direct)


def _resampled(transforms: Array, shares: Array, bins: int) -> Array:
    """Return the transforms of the same series, resampled at those fractions of their length."""
    size = fft.next_fast_len(4 * transforms.shape[-1], real=True)
    series = fft.irfft(transforms, size, norm="forward")
    whole, part = np.divmod(np.clip(shares * size, 0, size - 1.001), 1)
    before, after = (series.take(whole.astype(int) + step, axis=-1) for step in (0, 1))
    before += (after - before) * part.astype(np.float32)
    return np.ascontiguousarray(fft.rfft(before, norm="forward")[..., :bins])


def _hann_power(transforms: Array) -> Array:
    """Return each series' power spectrum under a Hann taper. Its mean is first cleared, in place."""
    transforms[..., 0] = 0
    tapered = np.zeros_like(transforms)
    inner = tapered[..., 1:-1]
    np.add(transforms[..., :-2], transforms[..., 2:], out=inner)
    inner *= -0.5
    inner += transforms[..., 1:-1]
    power = np.abs(tapered)
    return np.square(power, out=power)
