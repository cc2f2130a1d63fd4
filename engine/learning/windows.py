"""Labelled windows with their origins, so that a split can keep related windows together."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from engine.core.curve import Array
from engine.dsp.framing import frames_at

STRETCHES = 5
_LASTING = 0.05  # the shortest run that counts, as a share of a recording's windows
_MOST_OVERLAP = 8  # windows over one sample, by default; more are near copies


@dataclass(frozen=True, eq=False)
class Windows:
    """A set of windows. Every array has one value per window."""

    samples: Array  # float32, a row per window; the rows are empty after `without_samples`
    length: int
    label: Array  # index of the class
    row: Array  # index of the data set's row
    file: Array  # rows cut from one file, or that share a stretch of signal, share this number
    specimen: Array  # -1 where not named
    rpm: Array  # NaN where not known
    start: Array  # in samples from the start of the file, or of the earliest file that it overlaps
    stretch: Array  # which part of its recording, counted from the end
    noisy: Array  # whether this is a copy with noise added

    def __len__(self) -> int:
        return len(self.label)

    @classmethod
    def joined(cls, parts: Sequence["Windows"]) -> "Windows":
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
        return cls(length=parts[0].length, **arrays)

    def where(self, chosen: Array) -> "Windows":
        return Windows(length=self.length, **{name: getattr(self, name)[chosen] for name in _ARRAYS})

    def without_samples(self) -> "Windows":
        """Return a copy without the samples, which is cheap to select from."""
        return replace(self, samples=np.empty((len(self), 0), np.float32))

    def with_noisy_copies(self, seed: int) -> "Windows":
        """Append a copy of each window with white noise at an SNR of -6 to 20 dB, half below 0.5 dB."""
        rng = np.random.default_rng([seed, 1])
        samples = np.empty((2 * len(self), self.length), np.float32)
        samples[: len(self)] = self.samples
        for window, copy in zip(self.samples, samples[len(self) :], strict=True):
            level = window.std() * 10 ** ((6 - 26 * rng.random() ** 2) / 20)
            rng.standard_normal(dtype=np.float32, out=copy)
            copy *= level
            copy += window
        both = Windows.joined([self.without_samples()] * 2)
        return replace(both, samples=samples, noisy=np.arange(len(both)) >= len(self))

    def overlapping(self, chosen: Array) -> Array:
        """Return a mask of the windows that overlap a chosen one in time, in any channel of its file."""
        place = self.file * (int(self.start.max()) + 2 * self.length) + self.start
        taken = np.sort(place[chosen])
        return np.searchsorted(taken, place + self.length) > np.searchsorted(
            taken, place - self.length, "right"
        )


_ARRAYS = [field.name for field in fields(Windows) if field.name != "length"]


@dataclass(frozen=True, eq=False)
class Fold:
    train: Array  # masks over the windows
    test: Array


def window_starts(samples: int, length: int, count: int, sparing: bool) -> tuple[Array, Array]:
    """Return up to `count` window starts, and the stretch of each. No window spans two stretches."""
    stretches = min(STRETCHES, samples // length)
    edges = np.linspace(0, samples, stretches + 1).astype(int)
    step = length // _MOST_OVERLAP if sparing else 1
    starts = []
    for index in range(stretches):
        first, last = edges[index], edges[index + 1] - length
        share = min(max(1, (count + index) // stretches), (last - first) // step + 1)
        starts.append(np.linspace(first, last, share).astype(int))
    return np.concatenate(starts), np.repeat(np.arange(stretches)[::-1], [len(part) for part in starts])


def cut(samples: Array, starts: Array, length: int) -> Array:
    return frames_at(samples, starts, length).astype(np.float32)


def has_signal(windows: Array) -> Array:
    return np.ptp(windows, axis=1) > 0


def lasting_stretch(odd: Array) -> tuple[int, int] | None:
    """Return the start and exclusive end of the longest run of `odd` windows, or None if it is too brief."""
    edges = np.flatnonzero(np.diff(odd, prepend=False, append=False)).reshape(-1, 2)
    first, end = max(edges.tolist(), key=lambda run: run[1] - run[0], default=(0, 0))
    return (first, end) if end - first >= max(1, int(_LASTING * len(odd))) else None
