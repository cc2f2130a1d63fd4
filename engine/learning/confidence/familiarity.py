"""Whether a recording resembles the training data, or is merely nearer to one class than to the others."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.core.curve import Array
from engine.dsp.statistics import median
from engine.learning.classifiers.algebra import CHUNK_ROWS, squared_distances
from engine.learning.coverage import nominal_speeds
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

    def allowing(self, times: float) -> "Likeness":
        """Return the likeness if the class scatters that many times as widely."""
        return Likeness(self.radii / times, self.distinctness, self.own_radii / times)

    def _within(self, radii: float, reach: float) -> bool:
        return radii <= (reach if self.distinctness >= _distinctness_needed(radii) else _USUAL)


def _distinctness_needed(radii: float) -> float:
    return max(_DISTINCT, _DISTINCT_PER_RADIUS * (radii - 1))


@dataclass(frozen=True)
class SpeedDrift:
    """How far a class moves from one of its trained speeds to the next."""

    speeds_rpm: tuple[float, ...] = ()
    radii: float = 1.0  # a window's distance from those at other speeds

    def allowance(self, rpm: float) -> float:
        """Return the distance to expect at this speed, in radii: the scatter plus a share of the drift."""
        gaps = [(low, high) for low, high in pairwise(self.speeds_rpm) if low < rpm < high]
        share = max((min(rpm - low, high - rpm) / (high - low) for low, high in gaps), default=0)
        return float(np.sqrt(1 + share**2 * max(0, self.radii**2 - 1)))


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Scaled training windows. Clean ones are in group 2 x class, noisy copies in group 2 x class + 1."""

    rows: Array
    groups: Array
    radii: Array  # per group
    own_radii: Array  # the same, but between recordings even where there are several specimens
    hiss: Array  # windows of pure white noise
    drifts: dict[int, SpeedDrift] = field(default_factory=dict)  # by class

    @classmethod
    def of(cls, scaled: Array, windows: Windows, hiss: Array) -> "Exemplars":
        kept = thinned(windows, np.ones(len(windows), bool), _MOST_EXEMPLARS)
        rows, windows = scaled[kept], windows.where(kept)
        groups = 2 * windows.label + windows.noisy
        radii, drifts = np.ones((2, 2 * windows.label.max() + 2)), {}
        for group in np.unique(groups).tolist():
            own, members = rows[groups == group], windows.where(groups == group)
            distances = np.sqrt(squared_distances(own, own))
            radii[:, group] = _radii(distances, members)
            if group % 2 == 0 and np.isfinite(members.rpm).all():
                speeds = np.array(nominal_speeds(members.rpm.tolist()), float)
                across = _nearest_outside(distances, speeds) / float(radii[0, group])
                drifts[group // 2] = SpeedDrift(tuple(np.unique(speeds).tolist()), across)
        return cls(rows, groups, radii[0], radii[1], hiss, drifts)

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


def _nearest_outside(distances: Array, *groupings: Array) -> float:
    """Return a window's median distance from other groups, by the first grouping that has several."""
    for group in groupings:
        if group.min() >= 0 and np.ptp(group):
            nearest = np.where(group[:, None] == group, np.inf, distances).min(axis=1)
            return max(float(np.median(nearest)), 1e-6)
    return 1e-6


def _radii(distances: Array, windows: Windows) -> tuple[float, float]:
    """Return a window's median distance from the rest of its class, without its specimen and with it."""
    finer = (windows.file, windows.stretch, np.arange(len(distances)))
    # With one recording per specimen, leaving out the recording would leave out the specimen.
    repeated = len(np.unique(windows.file)) > len(np.unique(windows.specimen))
    return _nearest_outside(distances, windows.specimen, *finer), _nearest_outside(
        distances, *finer[0 if repeated else 1 :]
    )
