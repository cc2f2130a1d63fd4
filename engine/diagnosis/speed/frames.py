"""Short-time spectra on a logarithmic axis, and the likeliest way to slide them onto one pattern.

`turn` is always the number of samples in a revolution at the mean speed.
"""

import math
from itertools import pairwise

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from engine.core.control import Control
from engine.core.curve import Array
from engine.dsp.framing import frames_at, power_spectra
from engine.dsp.interpolation import interpolated
from engine.dsp.noise_floor import running_floor
from engine.dsp.statistics import median
from engine.dsp.tapers import hann

ORDERS = 32  # the highest shaft order that is used
STEP = 0.004  # of the logarithmic axis
BATCH_SAMPLES = 2**19  # samples of the views that are processed at once
_TREND_STEPS = 60  # steps along the axis; anything broader is background and not a line
_FLOOR_FRAMES = 512  # enough for a median
_FLOOR_ORDERS = 5
_OVERLAPPING = 3  # frames on each side that overlap a given frame
_SLOPE_COST, _JUMP_COST = 0.08, 8.0


def frames(
    views: Array, turn: float, revolutions: float, control: Control, overlapping: bool = True
) -> tuple[Array, Array]:
    """Return the lines in each short frame along a logarithmic axis, and the middle of each frame."""
    length = min(views.shape[1], round(revolutions * turn))
    last = views.shape[1] - length
    hop = length // 4 if overlapping else max(1, last // max(1, round(last / length)))
    starts = np.arange(0, last + 1, hop)
    size = next_fast_len(2 * length, real=True)
    orders = np.exp(np.arange(math.log(1.5), math.log(min(ORDERS, turn / 2.1)), STEP))
    places, width = orders * size / turn, round(_FLOOR_ORDERS * size / turn) | 1
    lines = np.zeros((len(starts), len(orders)), np.float32)
    together = max(1, BATCH_SAMPLES // (len(starts) * size))
    for first in range(0, len(views), together):
        control.check()
        framed = frames_at(views[first : first + together], slice(None, None, hop), length)
        parts = [framed[:, some] for some in _batches(len(starts), size)]
        power = np.hstack([power_spectra(each, hann(length), size, int(places[-1]) + 4) for each in parts])
        lines += interpolated(_heights(power, width), places)
    lines -= uniform_filter1d(lines, _TREND_STEPS)
    lines *= (orders**0.25).astype(np.float32)  # at higher orders, one step of the axis spans more bins
    lines /= lines.std(axis=1, keepdims=True) + np.float32(1e-20)
    return lines, starts + length / 2


def _batches(count: int, size: int) -> list[slice]:
    """Return slices of `count` frames of `size` samples, so that a long recording needs little memory."""
    together = max(1, BATCH_SAMPLES // size)
    return [slice(first, first + together) for first in range(0, count, together)]


def _heights(power: Array, width: int) -> Array:
    """Return log heights over the noise floor, summed over the views with their variances as weights."""
    power *= 1 / (power.mean(axis=-1, keepdims=True) + np.float32(1e-30))
    usual = median(power[:, :: -(-power.shape[1] // _FLOOR_FRAMES)].swapaxes(1, 2).copy())
    floor = running_floor(usual, width)
    power *= 1 / (floor[:, None] + np.float32(1e-4))  # an envelope has nothing above its band's width
    power *= 1 / (4 * median(power[..., ::3])[..., None] + np.float32(1e-30))
    power += 1
    heights = np.log(power, out=power).reshape(len(power), -1)
    variance = np.einsum("vi,vi->v", heights, heights) / heights.shape[1] - heights.mean(axis=1) ** 2
    return (variance @ heights).reshape(power.shape[1:])


class Matcher:
    """Measures how well each frame fits a pattern slid by -reach to reach steps, in sigmas of chance."""

    def __init__(self, lines: Array, reach: int) -> None:
        self._lines, self._reach = lines, reach
        self._size = next_fast_len(lines.shape[1] + reach, real=True)
        self._spectra = rfft(lines, self._size)

    def to(self, patterns: Array) -> Array:
        """Match the frames to one pattern each, or all to the same."""
        match = np.empty((len(self._lines), 2 * self._reach + 1), np.float32)
        for some in _batches(len(match), self._size):
            own = patterns if len(patterns) == 1 else patterns[some]
            norms = 2 * np.sqrt(np.einsum("fs,fs->f", own, own))[:, None] + np.float32(1e-20)
            circular = irfft(rfft(own / norms, self._size).conj() * self._spectra[some], self._size)
            match[some] = np.hstack([circular[:, -self._reach :], circular[:, : self._reach + 1]])
        return match

    def to_others(self, path: Array | None = None) -> Array:
        """Match each frame to the sum of all that share no sample with it, so that none confirms itself."""
        slid, steps = self._lines, self._lines.shape[1]
        if path is not None:
            margin = int(np.abs(path).max())
            padded = np.zeros((len(slid), steps + 2 * margin), np.float32)
            padded[:, margin : margin + steps] = slid
            slid = frames_at(padded, slice(None), steps)[np.arange(len(path)), path + margin]
        width = 2 * _OVERLAPPING + 1
        return self.to(slid.sum(axis=0) - width * uniform_filter1d(slid, width, axis=0, mode="constant"))


def likeliest(match: Array) -> tuple[Array, float]:
    """Return the path with the best total match less the cost of its changes, and that total.

    This is the Viterbi algorithm. The path is counted in steps from the middle of the axis.
    """
    totals, (count, steps) = match.astype(float), match.shape
    slope = _SLOPE_COST * np.arange(steps)
    for before, total in pairwise(totals):
        from_below = np.maximum.accumulate(before + slope)
        from_below -= slope
        from_above = np.maximum.accumulate(before[::-1] + slope)
        jump = before.max() - _JUMP_COST
        from_above -= slope
        total += np.maximum(np.maximum(from_below, from_above[::-1]), jump)
    costs = np.minimum(np.concatenate([slope[:0:-1], slope]), _JUMP_COST)
    path = [int(totals[-1].argmax())]
    for frame in range(count - 2, -1, -1):
        first = steps - 1 - path[-1]
        path.append(int((totals[frame] - costs[first : first + steps]).argmax()))
    return np.array(path[::-1]) - steps // 2, float(totals[-1, path[0]])


def smoothed(path: Array) -> Array:
    """Smooth out the path's rounding to whole steps, but keep any real jump in speed."""
    steps = np.diff(path, prepend=path[0]).astype(float)
    jumps = np.cumsum(steps * (np.abs(steps) > 30))
    return gaussian_filter1d(path - jumps, 1, mode="nearest") + jumps
