"""Whether a recording resembles the training data, or is merely nearer to one class than to the others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.curve import Array
from engine.dsp.statistics import median
from engine.learning.classifiers.algebra import CHUNK_ROWS, squared_distances
from engine.learning.objectives import thinned
from engine.learning.windows import Windows

_MOST_EXEMPLARS = 2000
_USUAL = 1.3  # radii within which a recording is like its class, whatever else is near
_DISTINCT = 0.2  # further out, it must be this much nearer to its class than to any other,
_DISTINCT_PER_RADIUS = 0.25  # and more so the further it is,
_REACH, _HEALTHY_REACH = 3.0, 1.8  # and never beyond this: calling a fault healthy is the costlier error


@dataclass(frozen=True)
class Likeness:
    radii: float  # the distance to the class, in multiples of what its own held-out windows show
    distinctness: float  # 0 where another class is as near, toward 1 where every other is far
    own_radii: float  # the same distance, in multiples of that between recordings of one specimen

    @property
    def known_bearing(self) -> bool:
        """As near as a second recording of a training specimen would be."""
        return self.own_radii <= _USUAL

    def familiar(self, healthy: bool) -> bool:
        return self._within(self.radii, _HEALTHY_REACH if healthy else _REACH)

    def recognised(self) -> bool:
        """It may be a training specimen, if at another load or speed."""
        return self._within(self.own_radii, _REACH)

    @property
    def recognition(self) -> float:
        """From 0, where another class is as near, to 1 where it is distinct enough to be recognised."""
        return min(1.0, self.distinctness / _distinctness_needed(self.own_radii))

    def _within(self, radii: float, reach: float) -> bool:
        return radii <= (reach if self.distinctness >= _distinctness_needed(radii) else _USUAL)


def _distinctness_needed(radii: float) -> float:
    return max(_DISTINCT, _DISTINCT_PER_RADIUS * (radii - 1))


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Scaled training windows in groups: 2 x class for clean ones, one more for their noisy copies."""

    rows: Array
    groups: Array
    radii: Array  # per group
    own_radii: Array  # the same, but between recordings even where there are several specimens
    hiss: Array  # windows of pure white noise

    @classmethod
    def of(cls, scaled: Array, windows: Windows, hiss: Array) -> "Exemplars":
        kept = thinned(windows, np.ones(len(windows), bool), _MOST_EXEMPLARS)
        rows, windows = scaled[kept], windows.where(kept)
        groups = 2 * windows.label + windows.noisy
        radii = np.ones((2, 2 * windows.label.max() + 2))
        for group in np.unique(groups):
            radii[:, group] = _radii(rows[groups == group], windows.where(groups == group))
        return cls(rows, groups, radii[0], radii[1], hiss)

    def radii_of(self, scaled: Array, label: int) -> Array:
        """Each window's distance from a class, in multiples of what the class's own held-out windows show."""
        own = slice(2 * label, 2 * label + 2)
        return (self._nearest(scaled)[own] / self.radii[own, None]).min(axis=0)

    def likeness(self, scaled: Array, label: int) -> Likeness:
        scaled = scaled[:: len(scaled) // CHUNK_ROWS + 1]
        typical = median(self._nearest(scaled))
        clean, noisy = 2 * label, 2 * label + 1
        # Enough noise makes any class look like plain noise, which must not pass for that class.
        if median(np.sqrt(squared_distances(scaled, self.hiss).min(axis=1))) < typical[noisy]:
            typical[noisy] = np.inf
        own = noisy if typical[noisy] < typical[clean] else clean
        rival = np.delete(typical, [clean, noisy]).min()
        distinctness = float(max(0, 1 - typical[own] / (rival + 1e-12)))
        distance = float(typical[own])
        return Likeness(
            distance / float(self.radii[own]), distinctness, distance / float(self.own_radii[own])
        )

    def _nearest(self, scaled: Array) -> Array:
        """Groups x windows: the distance to the nearest member, or infinity where the group has none."""
        order, present, starts = self._by_group
        nearest = np.full((len(self.radii), len(scaled)), np.inf)
        distances = squared_distances(scaled, self.rows).take(order, axis=1)
        nearest[present] = np.sqrt(np.minimum.reduceat(distances, starts, axis=1)).T
        return nearest

    @cached_property
    def _by_group(self) -> tuple[Array, Array, Array]:
        order = np.argsort(self.groups, kind="stable")
        return order, *np.unique(self.groups[order], return_index=True)


def _radii(rows: Array, windows: Windows) -> tuple[float, float]:
    """How far a window typically is from the rest of its class: without its specimen, then with it."""
    distances = np.sqrt(squared_distances(rows, rows))

    def without_own(*groupings: Array) -> float:
        for group in groupings:
            if group.min() >= 0 and np.ptp(group):
                nearest = np.where(group[:, None] == group, np.inf, distances).min(axis=1)
                return max(float(np.median(nearest)), 1e-6)
        return 1e-6

    finer = (windows.file, windows.stretch, np.arange(len(rows)))
    # With one recording per specimen, leaving out the recording would leave out the specimen.
    repeated = len(np.unique(windows.file)) > len(np.unique(windows.specimen))
    return without_own(windows.specimen, *finer), without_own(*finer[0 if repeated else 1 :])
