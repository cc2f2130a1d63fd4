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
_USUAL = 1.3  # within this many radii, a recording is like its class whatever else is near
_DISTINCT = 0.2  # beyond `_USUAL`, it must be this share nearer to its class than to any other
_DISTINCT_PER_RADIUS = 0.25  # how that share grows with distance
_REACH, _HEALTHY_REACH = 3.0, 1.8  # the most radii; less for healthy, since a missed fault costs more


@dataclass(frozen=True)
class Likeness:
    radii: float  # the distance to the class, over the typical distance of its held-out windows
    distinctness: float  # 0 where another class is as near, toward 1 where every other is far
    own_radii: float  # the same distance, over that between recordings of one specimen

    @property
    def known_bearing(self) -> bool:
        """Return whether the recording is as near as a second recording of a training specimen would be."""
        return self.own_radii <= _USUAL

    def familiar(self, healthy: bool) -> bool:
        return self._within(self.radii, _HEALTHY_REACH if healthy else _REACH)

    def recognised(self) -> bool:
        """Return whether the recording may be of a training specimen, perhaps at another load or speed."""
        return self._within(self.own_radii, _REACH)

    @property
    def recognition(self) -> float:
        """Return a score from 0, if another class is as near, to 1, if distinct enough to be recognised."""
        return min(1.0, self.distinctness / _distinctness_needed(self.own_radii))

    def _within(self, radii: float, reach: float) -> bool:
        return radii <= (reach if self.distinctness >= _distinctness_needed(radii) else _USUAL)


def _distinctness_needed(radii: float) -> float:
    return max(_DISTINCT, _DISTINCT_PER_RADIUS * (radii - 1))


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Scaled training windows. Clean ones are in group 2 x class, noisy copies in group 2 x class + 1."""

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
        """Return each window's distance from a class, over that typical of the class's held-out windows."""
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
        """Return groups x windows of the distance to the nearest member, or infinity for an empty group."""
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
    """Return a window's median distance from the rest of its class, without its specimen and with it."""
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
