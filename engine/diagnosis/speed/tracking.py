"""Tracking of a changing speed from the vibration alone.

A change of speed slides every line along a logarithmic frequency axis, so short-time spectra are matched to
their own common pattern and the smoothest likely path is taken, as in Leclere, Andre and Antoni's multi-order
approach. That needs neither the bearing nor the speed. The phases of the tallest lines then sharpen the path.
"""

import math

import numpy as np
from scipy.fft import fft, ifft, irfft, next_fast_len
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.speed import Speed
from engine.diagnosis.envelope.spectra import Spectra
from engine.diagnosis.speed.frames import BATCH_SAMPLES, ORDERS, STEP, Matcher, frames, likeliest, smoothed
from engine.dsp.framing import frames_at, power_spectra
from engine.dsp.interpolation import interpolated
from engine.dsp.noise_floor import over_floor
from engine.dsp.statistics import median
from engine.dsp.tapers import hann

_WIDEST = 1.2  # largest log ratio between any speed and the speed in the search's seed frame
_REACH = round(_WIDEST / STEP)
_FEWEST_REVOLUTIONS = 16
_STEADY = 0.02  # a smaller change is no more than the elements' slip
_LARGE = 0.1
_WOBBLE = 0.05
_BESIDE_LINE = 4  # bins on each side of a line; enough to resolve a ninth of the recording


def track(spectra: Spectra, seconds: float, control: Control) -> Speed | None:
    """Return the speed profile, from spectra made at a steady speed within about a factor of two of it.

    The profile has that speed as its mean. The result is None if the speed is steady or cannot be tracked.
    """
    about_hz = spectra.shaft_hz
    if seconds * about_hz < _FEWEST_REVOLUTIONS or spectra.sample_rate_hz < ORDERS * about_hz:
        return None
    views, rate_hz = _views(spectra)
    turn = rate_hz / about_hz  # samples
    pace, proven = _coarse(views, turn, control)
    if pace is None:
        return None
    for revolutions, reach in ((6, 0.08), (12, 0.03)):
        pace = _corrected(pace, _slid(_in_angle(views, pace), turn, revolutions, reach, control))
    for smoothing in (1.5, 1.5, 2, 2):
        control.check()
        pace = _corrected(pace, _by_phase(_in_angle(views, pace), turn, smoothing))
    change = np.ptp(np.quantile(pace, [0.05, 0.95]))
    if change < _STEADY:
        return None
    steady, followed = _sharpness(views, turn), _sharpness(_in_angle(views, pace), turn)
    # A path that the frames prove may blur the lines a little, since a large step can lose the phase.
    # A path that noise or a knock has bent changes little, and does not sharpen the lines.
    if followed < (steady + 8 if not proven else steady + 3 if change < _LARGE else 0.85 * steady):
        return None
    knots = np.linspace(0, len(pace) - 1, min(len(pace), round(8 * len(pace) / turn))).astype(int)
    return Speed("measured", np.append(knots / rate_hz, seconds), 60 * about_hz * pace[np.append(knots, -1)])


def lasts_throughout(spectra: Spectra, line: float | None) -> bool:
    """Return whether the line at that bin is there from start to end in one phase, as at a steady speed."""
    if not line:
        return False
    # A wobbling speed gives steady lines too, but with sidebands.
    reach = max(_BESIDE_LINE, round(_WOBBLE * line))
    near = slice(round(line) - reach, round(line) + reach + 1)
    if spectra.segments > 1 or near.start < 1 or near.stop > spectra.bins:
        return False
    around = np.vstack([each[:, near] for each in spectra.tracked[0]])
    around = around[(np.abs(around[:, reach]) / np.abs(around).sum(axis=1).clip(1e-30)).argmax()]
    course = ifft(around, 8 * reach)[_BESIDE_LINE // 2 : -_BESIDE_LINE // 2]
    heights = np.abs(course)
    in_phase = np.abs(fft(course, 8 * len(course))).max() / heights.sum()
    return bool(heights.min() > 0.5 * heights.mean() and in_phase > 0.95)


def _views(spectra: Spectra) -> tuple[Array, float]:
    """Return a few envelopes of each channel and the signal itself, with unit variance, and their rate."""
    top_hz = min(spectra.sample_rate_hz / 2, 1.5 * ORDERS * spectra.shaft_hz)
    points = next_fast_len(2 * math.ceil(top_hz / spectra.bin_hz), real=True)
    views = np.hstack([irfft(np.vstack(segment), points) for segment in spectra.tracked])
    views -= views.mean(axis=1, keepdims=True)
    views /= np.sqrt(np.einsum("vs,vs->v", views, views) / views.shape[1])[:, None] + np.float32(1e-20)
    return views, points * spectra.bin_hz


def _coarse(views: Array, turn: float, control: Control) -> tuple[Array | None, bool]:
    """Return each sample's speed over the mean (None if steady fits as well), and whether that is proven."""
    # Frames that do not overlap are a quarter of the work, and mostly enough to show a steady speed.
    for overlapping in (False, True):
        lines, middles = frames(views, turn, 6, control, overlapping)
        if _stand_still(lines):
            return None, False
    matcher = Matcher(lines, _REACH)
    still = matcher.to_others()[:, _REACH].sum()
    best, most = None, still
    for seed in np.linspace(0, len(lines) - 1, 7).astype(int)[1::2]:
        path, gain = likeliest(matcher.to(lines[seed : seed + 1]))
        for _ in range(3):
            control.check()
            before = path - int(median(path))
            path, gain = likeliest(matcher.to_others(before))
            if np.array_equal(path - int(median(path)), before):  # another round would give the same
                break
        if gain > most:
            best, most = path, gain
    if best is None or np.ptp(best) * STEP < _STEADY / 2:
        return None, False
    pace = np.exp(np.interp(np.arange(views.shape[1]), middles, smoothed(best) * STEP))
    return pace / pace.mean(), most > max(1.03 * still, 5 * len(lines))


def _stand_still(lines: Array) -> bool:
    # Each half is matched to the other, since each side of a step in speed would match itself.
    half = (len(lines) + 1) // 2
    halves = np.repeat(
        [lines[half:].sum(axis=0), lines[:half].sum(axis=0)], [half, len(lines) - half], axis=0
    )
    return bool(np.mean(np.abs(Matcher(lines, _REACH).to(halves).argmax(axis=1) - _REACH) <= 2) > 0.93)


def _in_angle(views: Array, pace: Array) -> Array:
    return interpolated(views, _moments(pace))


def _moments(pace: Array) -> Array:
    """Return the sample position at which each equal step of shaft angle is reached."""
    samples = np.arange(len(pace))
    return np.interp(samples, np.cumsum(pace) - pace[0], samples)


def _corrected(pace: Array, excess: Array) -> Array:
    """Return `pace` corrected by `excess`, the fraction by which the shaft is faster at each angle."""
    pace = pace * (1 + np.interp(np.arange(len(pace)), _moments(pace), excess))
    return pace / pace.mean()


def _slid(views: Array, turn: float, revolutions: float, reach: float, control: Control) -> Array:
    lines, middles = frames(views, turn, revolutions, control)
    path, _ = likeliest(Matcher(lines, round(reach / STEP)).to_others())
    return np.interp(np.arange(views.shape[1]), middles, smoothed(path) * STEP)


def _levels(views: Array, turn: float, revolutions: float) -> tuple[Array, float]:
    """Return spectra over their noise floor, averaged over frames of that length, and a frame's samples."""
    length = min(views.shape[1], next_fast_len(round(revolutions * turn), real=True))
    starts, taper = slice(None, None, length // 2), hann(length)
    batches = np.array_split(views, min(len(views), views.size // BATCH_SAMPLES + 1))
    power = np.vstack(
        [power_spectra(frames_at(each, starts, length), taper).mean(axis=1) for each in batches]
    )
    count = (views.shape[1] - length) // (length // 2) + 1
    levels = over_floor(power, min(power.shape[1], max(64, round(2 * length / turn))), float(count))
    levels[:, : round(0.7 * length / turn)] = levels[:, round(ORDERS * length / turn) :] = 0
    return levels, length


def _by_phase(views: Array, turn: float, revolutions: float) -> Array:
    levels, length = _levels(views, turn, 16)
    tops = np.where(levels == maximum_filter1d(levels, 7, axis=1), levels, 0)
    samples = np.arange(views.shape[1])
    stride = max(1, int(turn / 2))
    starts = samples[::stride]
    tall = np.flatnonzero(tops >= 3)
    view, at = np.divmod(tall[np.argsort(-tops.flat[tall])[:16]], tops.shape[1])
    lines = _mixed_down(views, view, at / length, stride)
    lines = gaussian_filter1d(lines, revolutions * turn / stride, mode="constant")
    turning = lines[:, 1:] * np.conj(lines[:, :-1])
    turning *= np.exp(-1j * np.angle(turning.sum(axis=1, keepdims=True)))
    turning /= np.mean(np.abs(lines) ** 2, axis=1, keepdims=True) + 1e-30
    advance = (2 * np.pi / length * stride * at)[:, None]  # each line's phase advance over one stride
    trust = np.log(tops[view, at, None] / 2) * advance
    drift, weight = (
        (trust * turning.imag).sum(axis=0),
        (trust * advance * np.abs(turning)).sum(axis=0) + 1e-12,
    )
    excess = gaussian_filter1d(drift / (weight + 0.05 * weight.mean()), 1)
    return np.interp(samples, starts[1:], excess)


def _mixed_down(views: Array, rows: Array, cycles_per_sample: Array, stride: int) -> Array:
    """Return the amplitude and phase of a line in each of those rows, over each stride."""
    strides = np.pad(views, ((0, 0), (0, -views.shape[1] % stride))).reshape(len(views), -1, stride)
    angles = -2j * np.pi * cycles_per_sample[:, None]
    within = np.exp(angles * np.arange(stride)).astype(np.complex64)
    lines = np.exp(angles * np.arange(0, views.shape[1], stride))
    for line, row, wave in zip(lines, rows, within, strict=True):
        line *= (strides[row] @ wave.view(np.float32).reshape(-1, 2)).view(np.complex64)[:, 0]
    return lines


def _sharpness(views: Array, turn: float) -> float:
    """Return the summed log heights of the tallest lines above the level that noise reaches."""
    pooled = _levels(views, turn, 128)[0].max(axis=0)
    tops = pooled[pooled == maximum_filter1d(pooled, 9)]
    return float(np.log(np.maximum(np.sort(tops)[-12:] / 5, 1)).sum())
