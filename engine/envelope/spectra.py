"""Squared envelope spectra of a bank of bands, each in multiples of its own noise floor.

Resonances stay put while the speed changes, so bands are demodulated in time and then resampled in angle.
Frequencies are then those that the mean speed would give.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.fft import next_fast_len, prev_fast_len

from engine.control import Control
from engine.curve import Array
from engine.dsp import fourier
from engine.dsp.between import resampled
from engine.dsp.compiled import kernel
from engine.dsp.ranks import largest, middle_two
from engine.dsp.shortcuts import hann
from engine.envelope.demodulation import Band, demodulate, standardise
from engine.envelope.line_sums import LineSums, line_sums
from engine.envelope.peaks import Peaks, find_peaks, is_set_aside
from engine.shaft import Speed

# Beyond this, slip and speed drift smear a line faster than finer bins sharpen it: average instead.
_SEGMENT_REVOLUTIONS = 320
_FEWEST_SAMPLES = 256
_FEWEST_FLOOR_BINS = 128


@dataclass(frozen=True, eq=False)
class Spectra:
    bands: Sequence[Band]  # of every channel
    bin_hz: float
    floor_bins: int  # how many bins each estimate of the floor rests on
    levels: Array  # bands x bins; noise alone is exponentially distributed with a mean of 1
    depths: Array  # bands x bins: how deeply the band's power is modulated; 1 for sharp impacts alone
    direct: Array  # channels x bins: levels of each signal's own spectrum, not demodulated
    set_aside_hz: tuple[float, ...] = ()

    @cached_property
    def peaks(self) -> Peaks:
        peaks = find_peaks(self.levels, self.depths, self.bin_hz)
        for hz in self.set_aside_hz:
            peaks = peaks.where(~is_set_aside(peaks.hz, hz, self.bin_hz))
        return peaks

    @cached_property
    def all_sums(self) -> LineSums:
        return self.sums(self.peaks)

    def sums(self, peaks: Peaks) -> LineSums:
        return line_sums(peaks, len(self.bands), self.levels.shape[1], self.bin_hz)

    @property
    def top_hz(self) -> float:
        return self.bin_hz * (self.levels.shape[1] - 1)


def envelope_spectra(
    channels: Sequence[Array],
    sample_rate_hz: float,
    speed: Speed,
    bands: Sequence[Band],
    top_hz: float,
    control: Control,
) -> Spectra:
    """Up to `top_hz`, averaged over segments that cover the whole recording. Channels are equally long."""
    each = [_of_channel(samples, sample_rate_hz, speed, bands, top_hz, control) for samples in channels]
    if len(each) == 1:
        return each[0]
    return replace(
        each[0],
        bands=[replace(band, channel=channel) for channel in range(len(each)) for band in bands],
        levels=np.vstack([spectra.levels for spectra in each]),
        depths=np.vstack([spectra.depths for spectra in each]),
        direct=np.vstack([spectra.direct for spectra in each]),
    )


def _of_channel(
    samples: Array,
    sample_rate_hz: float,
    speed: Speed,
    bands: Sequence[Band],
    top_hz: float,
    control: Control,
) -> Spectra:
    if len(samples) < _FEWEST_SAMPLES:
        samples = np.pad(samples, (0, _FEWEST_SAMPLES - len(samples)), "edge")
    shaft_hz = speed.mean_rpm / 60
    wanted = min(len(samples), max(_FEWEST_SAMPLES, round(_SEGMENT_REVOLUTIONS / shaft_hz * sample_rate_hz)))
    starts = np.linspace(0, len(samples) - wanted, math.ceil(len(samples) / wanted - 0.1)).astype(int)
    if speed.is_steady:
        segments: Iterator[tuple[Array, float]] = (
            demodulate(samples[start : start + wanted], sample_rate_hz, shaft_hz, bands, top_hz, control)
            for start in starts
        )
    else:
        segments = (
            _in_angle(samples, sample_rate_hz, speed, start, wanted, bands, top_hz, control)
            for start in starts
        )
    weights = power = np.zeros((len(bands) + 1, 1), np.float32)
    for series, rate_hz in segments:
        taper, bin_hz = hann(series.shape[1]), rate_hz / series.shape[1]
        # Each segment counts alike, so that one loud stretch cannot drown the rest.
        weights = weights + (standardise(series)[:, None] * taper.sum()) ** 2
        power = power + fourier.power(series, taper)[:, : max(2, int(top_hz / bin_hz) + 1)]
    floor_bins = min(power.shape[1], max(_FEWEST_FLOOR_BINS, round(shaft_hz / bin_hz)))
    levels = over_floor(power, floor_bins, len(samples) / wanted)
    depths = np.sqrt(power[:-1]) / np.sqrt(weights[:-1] + 1e-30).astype(np.float32)
    return Spectra(bands, bin_hz, floor_bins, levels[:-1], depths, levels[-1:])


def _in_angle(
    samples: Array,
    sample_rate_hz: float,
    speed: Speed,
    start: int,
    length: int,
    bands: Sequence[Band],
    top_hz: float,
    control: Control,
) -> tuple[Array, float]:
    """`start` and `length` count the samples that the same turns would take at the mean speed."""
    shaft_hz, points = (
        speed.mean_rpm / 60,
        fourier.fast_length(math.ceil(3 * top_hz * length / sample_rate_hz) + 4),
    )
    turns = (start + np.arange(points) * length / points) * shaft_hz / sample_rate_hz
    at = np.interp(turns, speed.turns, speed.seconds) * sample_rate_hz
    first = min(int(at[0]), len(samples) - _FEWEST_SAMPLES)
    count = max(_FEWEST_SAMPLES, next_fast_len(math.ceil(at[-1]) - first, real=True))
    piece = samples[first : first + min(count, prev_fast_len(len(samples) - first, real=True))]
    fastest = speed.at(at / sample_rate_hz).max() / speed.mean_rpm
    series, rate_hz = demodulate(piece, sample_rate_hz, shaft_hz, bands, 1.5 * fastest * top_hz, control)
    return resampled(series, (at - first) * rate_hz / sample_rate_hz), points * sample_rate_hz / length


@kernel
def over_floor(power: Array, width: int, averages: float) -> Array:
    """In multiples of the noise's mean, which follows from a running median that lines do not lift."""
    step, median_over_mean = max(1, width // 2), np.float32((1 - 1 / (9 * averages)) ** 3)
    levels, start = np.empty_like(power), (width + 1) // 2
    knots = np.empty((power.shape[1] - width) // step + 1, np.float32)
    for at in range(len(power)):
        row, floor = power[at], levels[at]
        for knot in range(len(knots)):
            knots[knot] = middle_two(row[knot * step : knot * step + width])[1] / median_over_mean
        floor[:start], floor[start + (len(knots) - 1) * step :] = knots[0], knots[-1]
        for knot in range(len(knots) - 1):
            slope = (knots[knot + 1] - knots[knot]) / np.float32(step)
            lowest, stretch = (
                knots[knot] + slope * np.float32(start - width / 2),
                floor[start + knot * step :],
            )
            for i in range(step):
                stretch[i] = lowest + slope * np.float32(np.int32(i))
        # Rounding error is not noise: nothing counts as more than 70 dB below the strongest line.
        least = np.float32(1e-7) * largest(row) + np.float32(1e-30)
        for i in range(len(row)):
            floor[i] = row[i] / (floor[i] if floor[i] > least else least)
    return levels
