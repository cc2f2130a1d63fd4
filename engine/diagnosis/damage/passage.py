"""The averaged passage of a rolling element over a defect, and the entry and exit in it.

A linear predictor takes the housing's ringing out of the signal, which leaves each impact as a short spike.
The spikes' envelope is then cut into passages, and these are aligned with each other and averaged.
"""

from dataclasses import replace

import numpy as np
from scipy import fft
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from engine.core.bearings.raceway import Raceway
from engine.core.curve import Array, Curve, Range
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.damage.length import Passage
from engine.dsp.envelope import band_envelopes
from engine.dsp.statistics import median

_FEWEST_PASSAGES, _MOST_PASSAGES, _MOST_SAMPLES = 16, 80, 2**19
_FEWEST_POINTS, _MOST_POINTS = 24, 600  # in one passage
_RINGING_SAMPLES = 24  # a predictor this long removes a dozen resonances, and no echo
# With fewer samples between two spikes, they may be one impact that came by a fast path and a slow one.
_FEWEST_GAP_SAMPLES = 20
_RISE_DB = 7  # a new impact stands this far over the ringing before it
_WEAKER_DB = 15  # the most by which one of entry and exit is weaker than the other
_STANDS_DB, _QUIET_DB = 12, 4  # over the floor: a spike that noise cannot imitate, and no impact at all
_ECHO_DB = 3  # an echo is at least this much weaker than its source
_ECHO_SHARE = 0.6  # of a second impact's energy: if the first foretells more, it is an echo


def passage_of(signal: Signal, speed: Speed, order: float, raceway: Raceway) -> Passage | None:
    """Return the passage for impacts at `order`, or None if there are too few or they come too fast."""
    period = signal.sample_rate_hz * 60 / speed.mean_rpm / order
    count = fft.prev_fast_len(
        min(len(signal.samples), int(_MOST_PASSAGES * period), _MOST_SAMPLES), real=True
    )
    if period < _FEWEST_POINTS or count < _FEWEST_PASSAGES * period:
        return None
    first = (len(signal.samples) - count) // 2
    samples = signal.samples[first : first + count]
    spectrum = fft.rfft(((samples - samples.mean()) / (samples.std() or 1)).astype(np.float32))
    points = int(min(period, _MOST_POINTS))
    # An exit keeps its angle when the speed changes, so the envelope is read in steps of angle.
    knots = np.arange(0, count, points)
    passed = np.cumsum(speed.at((first + knots) / signal.sample_rate_hz)) * (points / period / speed.mean_rpm)
    steps = (np.interp(np.arange(passed[0], passed[-1], 1 / points), passed, knots) + 0.5).astype(int)
    if len(steps) < _FEWEST_PASSAGES * points // 2:  # the shaft nearly stands still in this part
        return None
    spikes = _unpredicted(spectrum, count, int(min(_RINGING_SAMPLES, period / 10)))
    envelope = gaussian_filter1d(np.abs(spikes), max(1, period / 300))[steps]
    if not len(windows := _aligned(envelope, points)):
        return None
    levels, step_deg = _mean_db(envelope, windows), raceway.spacing_deg / points
    degrees = (np.arange(points) - points // 2) * step_deg
    curve = Curve(degrees.astype(np.float32), levels.astype(np.float32))
    passage = Passage(raceway, curve, len(windows), max(2 * step_deg, raceway.spacing_deg / 150))
    if levels.max() < _STANDS_DB:
        return passage
    if events := _two_impacts(levels, _FEWEST_GAP_SAMPLES * points / period):
        entry, exit_ = events
        # A weaker impact before the stronger may be the echo of the previous passage.
        source, copy = (entry, exit_) if levels[entry] > levels[exit_] else (exit_, entry + points)
        pair = steps.take(windows[:, :1] + (source, copy), mode="clip").T
        if abs(levels[entry] - levels[exit_]) < _ECHO_DB or not _is_echo(spikes, *pair):
            return replace(passage, marks=(float(degrees[entry]), float(degrees[exit_])))
    if levels.max() < _WEAKER_DB + _QUIET_DB:  # the weaker impact could be lost in the noise
        return passage
    plain = band_envelopes(spectrum, [slice(int(2 * count / period), None)], count)[0][steps]
    return replace(passage, stretch=_disturbed(degrees, levels, _mean_db(plain, windows)))


def _unpredicted(spectrum: Array, count: int, predictor: int) -> Array:
    """Return the analytic signal of what the `predictor` samples before each sample do not foretell."""
    correlation = fft.irfft(np.abs(spectrum) ** 2, count)[: predictor + 1].astype(float)
    correlation[0] = correlation[0] * (1 + 1e-6) + 1e-30  # keeps the equations solvable for pure tones
    lags = np.abs(np.subtract.outer(np.arange(predictor), np.arange(predictor)))
    taps = np.append(1, -np.linalg.solve(correlation[lags], correlation[1:])).astype(np.float32)
    unpredicted = spectrum * fft.rfft(taps, count)
    unpredicted[: len(spectrum) // 16] = 0
    return fft.ifft(unpredicted, count)


def _aligned(envelope: Array, points: int) -> Array:
    """Return a row of indices for each of the stronger half of the passages.

    Either impact may be the louder, so aligning the peaks would mix entries with exits. The passages are
    matched with one typical passage instead, and then with their median.
    """
    offsets, size = np.arange(points) - points // 2, fft.next_fast_len(len(envelope), real=True)
    tops, transform = _stronger_tops(envelope, points), fft.rfft(envelope, size)
    if len(tops) < _FEWEST_PASSAGES // 4:
        return np.empty((0, points), int)
    tops = tops[np.argsort(envelope[tops])[[len(tops) // 2]]]
    for _ in range(2):
        template, pattern = median(envelope[tops + offsets[:, None]]), np.zeros(size, np.float32)
        pattern[np.arange(points) - template.argmax()] = template - template.mean()
        match = fft.irfft(transform * fft.rfft(pattern).conj(), size)[: len(envelope)]
        if not len(tops := _stronger_tops(match, points)):
            break
    return tops[:, None] + offsets


def _stronger_tops(values: Array, points: int) -> Array:
    tops = np.flatnonzero(values == maximum_filter1d(values, int(1.4 * points)))
    tops = tops[(tops >= points) & (tops < len(values) - points)]
    return tops[values[tops] >= median(values[tops])] if len(tops) else tops


def _mean_db(envelope: Array, windows: Array) -> Array:
    levels = 20 * np.log10(median(envelope[windows].T) + 1e-20)
    return levels - np.quantile(levels, 0.2)


def _two_impacts(levels: Array, least_gap: float) -> tuple[int, int] | None:
    """Return the entry and the exit, unless the passage holds fewer or more than two distinct impacts."""
    top, lowest = int(levels.argmax()), max(levels.max() - _WEAKER_DB, _STANDS_DB - _ECHO_DB)
    # A peak's rise is its height over the lowest point between it and the tallest peak.
    valleys = np.r_[np.minimum.accumulate(levels[top::-1])[:0:-1], np.minimum.accumulate(levels[top:])]
    rising = np.flatnonzero((levels - valleys >= _RISE_DB) & (levels >= lowest))
    if not len(rising):
        return None
    other = int(rising[levels[rising].argmax()])
    entry, exit_ = sorted((top, other))
    # What comes after the exit is its ringing or echo, but nothing may strike before the entry.
    is_first = np.diff([*rising[rising < entry], entry, entry]).max() < least_gap
    return (entry, exit_) if exit_ - entry >= least_gap and is_first else None


def _is_echo(spikes: Array, firsts: Array, seconds: Array) -> bool:
    """Return whether one fixed filter turns each first impact into the second.

    An echo keeps its delay and its size from one passage to the next. A true exit keeps only its angle, and
    that loosely.
    """
    near = (firsts[:, None] + np.arange(-2, 3)).ravel()
    sources = spikes.take(near[:, None] + np.arange(-4, 5), mode="wrap")
    second = spikes.take(near + int(median(seconds - firsts)), mode="wrap")
    foretold = sources @ np.linalg.lstsq(sources, second, rcond=1e-3)[0]
    return bool(np.linalg.norm(foretold) ** 2 > _ECHO_SHARE * np.linalg.norm(second) ** 2)


def _disturbed(degrees: Array, levels: Array, plain: Array) -> Range | None:
    """Return the stretch outside which no impact can hide, or None if the rest of the passage is not quiet.

    A gentle entry shows only at low frequencies, so the `plain` envelope has a say in where it starts.
    """
    loud = levels >= levels.max() - _WEAKER_DB
    loud |= (plain - np.minimum.accumulate(plain) >= _RISE_DB) & (plain >= _QUIET_DB) & (degrees < 0)
    start, end = degrees[loud][[0, -1]].tolist()
    return (start, end) if end - start < np.ptp(degrees) / 3 else None
