"""Finds the stretches that signals share, at any offset, without comparing every pair.

A landmark is a peak of the whitened signal, with the signs of the samples around it. Rounding, scale and
offset leave most of those signs alone. Another recording of the same machine has other noise, so other signs.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import irfft, rfft, rfftfreq
from scipy.ndimage import maximum_filter1d
from scipy.signal import oaconvolve
from scipy.signal.windows import blackmanharris

from engine.core.control import Control
from engine.core.curve import Array
from engine.dsp.framing import even_starts, frames_at, power_spectra
from engine.dsp.tapers import hann

_TAPS = 1024
_BAND = 0.2  # cycles per sample: low enough to interpolate, and to pass any exporter's filter
_SPACING = 64  # a landmark is the highest peak within this many samples on each side
_AROUND = 3 * np.r_[-1:-65:-1, 1:65].reshape(2, 64).T.ravel()  # where the signs are taken, nearest first
_BLOCK = 1 << 20
_BRIEF, _MOST_COMPARED = 1 << 12, 1 << 16  # samples
_LEAST_AGREEMENT, _BRIEF_AGREEMENT = 0.5, 0.8  # phase agreement, from 0 to 1
_MOST_DIFFERENT = 30  # of the 128 signs; unrelated landmarks differ in half
_REPEATED = 6  # the most signs that differ where a signal repeats itself
_MOST_TRIES = 3  # offsets tried for one pair; a periodic signal suggests hundreds
_FEWEST_SHARED, _LEAST_SHARE = 4, 0.25


@dataclass(frozen=True, eq=False)
class Landmarks:
    length: int  # of the signal
    at: Array  # sample indices, rising
    signs: Array  # four 32-bit words each


@dataclass(frozen=True)
class Match:
    first: int
    second: int
    offset: int  # where the second signal starts in the first
    whole: bool  # neither signal holds anything that the other lacks


def landmarks_of(samples: Array, control: Control) -> Landmarks:
    at, signs = [np.empty(0, np.int32)], [np.empty((0, 4), np.uint32)]
    if len(samples) >= _TAPS and np.ptp(samples) > 0:
        taps, mean, scale = _whitener(samples), samples.mean(), np.ptp(samples)
        for start in range(0, len(samples), _BLOCK):
            control.check()
            first = max(0, start - _TAPS)
            part = ((samples[first : start + _BLOCK + _TAPS] - mean) / scale).astype(np.float32)
            peaks, words = _marked(oaconvolve(part, taps, "same"))
            own = (first + peaks >= start) & (first + peaks < start + _BLOCK)
            at.append((first + peaks[own]).astype(np.int32))
            signs.append(words[own])
    distinct = _distinct(np.concatenate(signs))
    return Landmarks(len(samples), np.concatenate(at)[distinct], np.concatenate(signs)[distinct])


def matches(
    signals: Sequence[Landmarks], samples_of: Callable[[int], Array], control: Control
) -> Iterator[Match]:
    """Yield enough matching pairs to connect every group of copies, with `first` before `second`.

    Samples are asked for only where the landmarks agree.
    """
    tries: Counter[tuple[int, int]] = Counter()
    for first, second, offset in _candidates(signals, control).tolist():
        control.check()
        tries[first, second] += 1
        if tries[first, second] > _MOST_TRIES:
            continue
        if match := _confirmed(signals, samples_of, first, second, offset):
            tries[first, second] = _MOST_TRIES
            yield match


def _whitener(samples: Array) -> Array:
    """Return a filter that lowers tones and resonances to the noise. A boost would amplify rounding error."""
    segments = frames_at(
        samples, even_starts(len(samples) - _TAPS, min(128, 2 * len(samples) // _TAPS)), _TAPS
    )
    segments = (segments - segments.mean(axis=1, keepdims=True)) / np.ptp(samples)
    cycles, power = rfftfreq(_TAPS), power_spectra(segments, _taper(_TAPS)).mean(axis=0, dtype=float)
    floor = np.quantile(power[cycles < _BAND], 0.6) + 1e-30
    gain = np.sqrt(floor / np.maximum(maximum_filter1d(power, 3), floor))
    gain *= np.clip(np.minimum(cycles - 0.005, _BAND - cycles) / 0.02, 0, 1)
    return (np.roll(irfft(gain), _TAPS // 2) * hann(_TAPS))[1:].astype(np.float32)


def _taper(length: int) -> Array:
    """Return a taper with side lobes 92 dB down, so that no tone hides the noise beside it."""
    return blackmanharris(length, sym=False)


def _marked(white: Array) -> tuple[Array, Array]:
    height, margin = np.abs(white), _AROUND.max() + 2
    # The height threshold leaves out digital silence.
    peaks = np.flatnonzero(
        (height == maximum_filter1d(height, 2 * _SPACING + 1)) & (height > 1e-4 * height.max())
    )
    peaks = peaks[(peaks >= margin) & (peaks < len(white) - margin)]
    # Each peak is located between samples, so that a resampled copy gives the same position.
    before, top, after = (height[peaks + step] for step in (-1, 0, 1))
    between = peaks + 0.5 * (after - before) / np.maximum(2 * top - before - after, 1e-30)
    whole, rest = np.floor(between).astype(int)[:, None] + _AROUND, (between % 1)[:, None]
    values = (1 - rest) * white[whole] + rest * white[whole + 1]
    return peaks, np.packbits(values * np.sign(white[peaks])[:, None] > 0, axis=1).view(np.uint32)


def _distinct(signs: Array) -> Array:
    """Mark the landmarks that do not recur in their own signal.

    One that recurs comes from the machine itself, and would appear in any recording of it.
    """
    distinct = np.ones(len(signs), bool)
    for lag in range(1, min(32, len(signs))):
        differs = _differences(signs[lag:], signs[:-lag]) > _REPEATED
        distinct[lag:] &= differs
        distinct[:-lag] &= differs
    return distinct


def _differences(signs: Array, others: Array) -> Array:
    return np.bitwise_count(signs ^ others).sum(axis=1)


def _candidates(signals: Sequence[Landmarks], control: Control) -> Array:
    """Return rows of (first, second, offset), likeliest first, by sorting landmarks on each word of signs."""
    found = [np.empty((0, 3), int)]
    if sum(len(each.at) for each in signals):
        owner = np.repeat(np.arange(len(signals), dtype=np.int32), [len(each.at) for each in signals])
        at = np.concatenate([each.at for each in signals])
        signs = np.concatenate([each.signs for each in signals])
        for word in signs.T:
            control.check()
            keyed = np.sort(word.astype(np.uint64) << np.uint64(32) | np.arange(len(word), dtype=np.uint64))
            order, keys = keyed.astype(np.uint32), (keyed >> np.uint64(32)).astype(np.uint32)
            later = np.flatnonzero(keys[1:] == keys[:-1]) + 1
            # Pairing each landmark only with its neighbour and its group's first keeps the count linear.
            one = order[np.r_[later - 1, np.searchsorted(keys, keys[later])]]
            other = order[np.r_[later, later]]
            alike = (owner[one] != owner[other]) & (_differences(signs[one], signs[other]) <= _MOST_DIFFERENT)
            found.append(np.column_stack([owner[one], owner[other], at[one] - at[other]])[alike])
    pairs, votes = np.unique(np.concatenate(found), axis=0, return_counts=True)
    return pairs[np.argsort(-votes, kind="stable")]


def _confirmed(
    signals: Sequence[Landmarks], samples_of: Callable[[int], Array], first: int, second: int, offset: int
) -> Match | None:
    one, other = signals[first], signals[second]
    start, end = max(0, offset), min(one.length, other.length + offset)
    places = other.at + offset
    nearest = np.minimum(np.searchsorted(one.at, places - 2), len(one.at) - 1)
    same = (np.abs(one.at[nearest] - places) <= 2) & (
        _differences(one.signs[nearest], other.signs) <= _MOST_DIFFERENT
    )
    shared = np.flatnonzero(same)
    if len(shared) < _FEWEST_SHARED:
        return None
    throughout = len(shared) >= _LEAST_SHARE * np.count_nonzero((places >= start) & (places < end))
    # A long shared stretch between differing parts also counts, as in spliced files.
    if not throughout and len(shared) < max(4 * _FEWEST_SHARED, _LEAST_SHARE * np.ptp(shared)):
        return None
    begin = max(start, places[shared[0]] - _SPACING)
    stop = min(end, places[shared[-1]] + _SPACING, begin + _MOST_COMPARED)
    # A brief stretch cannot tell close tones from the noise between them, so it must agree better.
    brief = stop - begin < min(_BRIEF, min(one.length, other.length) / 2)
    agreement = _agreement(samples_of(first)[begin:stop], samples_of(second)[begin - offset : stop - offset])
    if (brief and stop - begin < _TAPS) or agreement < (_BRIEF_AGREEMENT if brief else _LEAST_AGREEMENT):
        return None
    longer = max(one.length, other.length)
    whole = throughout and end - start >= 0.98 * longer and np.ptp(shared) + 4 >= 0.9 * len(places)
    return Match(first, second, offset, bool(whole))


def _agreement(one: Array, other: Array) -> float:
    """Return the mean phase agreement, 0 to 1. Separate runs can agree at tones, only copies between them."""
    taper = _taper(len(one))
    cross = rfft((one - one.mean()) * taper) * rfft((other - other.mean()) * taper).conj()
    return abs(np.exp(1j * np.angle(cross[rfftfreq(len(one)) < _BAND])).mean())
