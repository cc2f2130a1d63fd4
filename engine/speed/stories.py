"""Which shaft speed accounts for a recording's tallest lines.

A story is a shaft speed and at most one train of impacts. It spreads a probability over the places where it
expects lines, so a story that expects many, such as half the true speed, earns less for each. Its evidence is
how much likelier it makes the tallest lines than chance does, in nats.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from engine.bearings.bearing import Bearing
from engine.curve import Array
from engine.envelope.patterns import LOWEST_ORDER, Pattern, patterns
from engine.envelope.peaks import find_peaks
from engine.envelope.spectra import Spectra
from engine.speed.densities import mixed
from engine.speed.tall_lines import SHAFT_DRIFT, TRAIN_DRIFT, TallLines

_TRAINS_TRIED = 5
_SHAFT_HARMONICS, _TRAIN_HARMONICS = 20, 8
# How a story may share its lines: the shaft's, the train's, its sidebands, and the bearing's other orders.
_SHARES = np.array(
    [[0.8, 0, 0, 0.2], [0.45, 0.45, 0, 0.1], [0.25, 0.25, 0.4, 0.1], [0.1, 0.7, 0.15, 0.05]], np.float32
)
_LOW_HARMONICS = np.array([8, 4, 3, 2, 1])  # what each earns by standing at all: a shaft nearly always shows
_OTHER_BEARING = Pattern(None, 1, ((LOWEST_ORDER, 30),))
_COST_OF_RARE = 15  # for a train that is not this bearing's, or is its cage's


@dataclass(frozen=True)
class Story:
    shaft_hz: float
    train_hz: float  # NaN for the shaft alone
    evidence: float
    fits: bool  # whether the train, if any, lies at one of the bearing's orders
    support: float  # the part of the evidence that needs this shaft speed
    direct_support: float  # and the part of that which needs no demodulation
    shown: float  # how fully the shaft's first five harmonics stand, from 0 to 1


@dataclass(frozen=True, eq=False)
class Stories:
    """The fields of a Story, with an entry for each."""

    shaft_hz: Array
    train_hz: Array
    evidence: Array
    fits: Array
    support: Array
    direct_support: Array
    shown: Array

    def __getitem__(self, at: int | np.intp) -> Story:
        return Story(**{name: values.item(at) for name, values in vars(self).items()})


def best(told: Stories, among: Array | bool = True) -> Story | None:
    evidence = np.where(among, told.evidence, -np.inf)
    return told[evidence.argmax()] if evidence.max(initial=-np.inf) > -np.inf else None


def stories(spectra: Spectra, bearing: Bearing | None, also_hz: list[float]) -> Stories:
    """For `also_hz` and each speed that a line, sideband or fault order suggests."""
    bin_hz, known = spectra.bin_hz, patterns(bearing)
    # A line of the envelope is the best of many bands, so chance lifts it higher.
    envelope = TallLines(spectra.levels, spectra.peaks, bin_hz, 16)
    direct = TallLines(spectra.direct, find_peaks(spectra.direct, spectra.direct, bin_hz), bin_hz, 10)
    suggested = [np.outer(lines.hz, (1, 1 / 2)).ravel() for lines in (envelope, direct)]
    for lines in (envelope, direct):
        suggested.append(lines.sharpened(np.outer(lines.hz, 1 / np.arange(1, 5)).ravel(), _SHAFT_HARMONICS))
    speeds_hz = np.append(_distinct(np.concatenate(suggested)[None], bin_hz)[1], also_hz)
    alone = np.empty((5, len(speeds_hz)))
    alone[0], alone[1:3], alone[3], alone[4] = speeds_hz, math.nan, 0, True
    drafts = np.hstack([alone, *_drafts(speeds_hz, envelope, known, bin_hz)])
    return _told(drafts, envelope, direct, np.array([h * each.order for each in known for h in (1, 2)]))


def _distinct(speeds_hz: Array, bin_hz: float) -> tuple[Array, Array]:
    """Each row's that can be told apart, rising, and the rows that they come from."""
    fast = speeds_hz > 4 * bin_hz
    rows, speeds_hz = fast.nonzero()[0], speeds_hz[fast]
    firsts = np.unique(1e6 * rows + np.rint(np.log(speeds_hz) / 2e-4), return_index=True)[1]
    return rows[firsts], speeds_hz[firsts]


def _trains(envelope: TallLines) -> list[float]:
    bases_hz = envelope.sharpened(np.outer(envelope.hz[:10], (1, 1 / 2, 1 / 3)).ravel(), _TRAIN_HARMONICS)
    evidence = envelope.evidence(envelope.harmonics(bases_hz, _TRAIN_HARMONICS, TRAIN_DRIFT))
    trains: list[float] = []
    for hz in bases_hz[np.argsort(-evidence)].tolist():
        if len(trains) < _TRAINS_TRIED and all(abs(hz / other - 1) > 0.005 for other in trains):
            trains.append(hz)
    # No sideband is taller than its carrier, so the three tallest lines are tried whatever their harmonics.
    return trains + [
        hz for hz in bases_hz[:9:3].tolist() if all(abs(hz / other - 1) > 0.002 for other in trains)
    ]


def _drafts(
    speeds_hz: Array, envelope: TallLines, known: tuple[Pattern, ...], bin_hz: float
) -> Iterator[Array]:
    """A column for each story: speed, train, the cage that modulates that, the cost, and if it fits."""
    if not len(envelope.hz):
        return
    trains_hz = np.array(_trains(envelope))[:, None]
    spacings_hz = np.abs(np.hstack([envelope.hz - trains_hz, envelope.hz - 2 * trains_hz]))
    implied_hz = trains_hz / [each.order for each in known]
    tried_hz = np.hstack(
        [speeds_hz[None].repeat(len(trains_hz), axis=0), spacings_hz, spacings_hz / 2, implied_hz]
    )
    trains, shaft_hz = _distinct(tried_hz, bin_hz)
    train_hz = trains_hz[trains, 0]
    orders = train_hz / shaft_hz
    for pattern in (*known, _OTHER_BEARING):
        admitted = pattern.admits(orders).nonzero()[0]
        draft = np.empty((5, len(admitted)))
        draft[0], draft[1] = shaft_hz[admitted], train_hz[admitted]
        draft[2] = pattern.spacing_hz(draft[1], 0) if pattern.place == "element" else math.nan
        draft[3] = _COST_OF_RARE if pattern.place in (None, "cage") else 0
        draft[4] = pattern is not _OTHER_BEARING
        yield draft


def _told(drafts: Array, envelope: TallLines, direct: TallLines, orders: Array) -> Stories:
    """`orders` are the bearing's, which sound ones show faintly too."""
    shaft_hz, train_hz, _, cost, fits = drafts
    (in_envelope, first), (in_direct, second) = (
        _weigh(lines, drafts[:3].astype(np.float32), orders) for lines in (envelope, direct)
    )
    low_hz = np.arange(1, len(_LOW_HARMONICS) + 1)[:, None] * shaft_hz
    standing = (_LOW_HARMONICS[:, None] * np.maximum(envelope.height(low_hz), direct.height(low_hz))).sum(
        axis=0
    )
    support = in_envelope + in_direct + standing
    evidence = first + second + support - cost
    return Stories(
        shaft_hz, train_hz, evidence, fits > 0, support, in_direct, standing / _LOW_HARMONICS.sum()
    )


def _weigh(lines: TallLines, drafts: Array, orders: Array) -> tuple[Array, Array]:
    """What each speed adds to the evidence of its train alone, and that evidence."""
    shaft_hz, train_hz, cage_hz = drafts[0], drafts[1], drafts[2]
    if not len(lines.hz):
        return np.zeros(len(shaft_hz)), np.zeros(len(shaft_hz))
    train, by_cage = lines.harmonics(train_hz, _TRAIN_HARMONICS, TRAIN_DRIFT), ~np.isnan(cage_hz)
    beside = lines.sidebands(train_hz, np.where(by_cage, cage_hz, shaft_hz))
    beside[:, by_cage] = 0.7 * beside[:, by_cage] + 0.3 * lines.harmonics(cage_hz[by_cage], 5, TRAIN_DRIFT)
    parts = (
        lines.harmonics(shaft_hz, _SHAFT_HARMONICS, SHAFT_DRIFT),
        train,
        beside,
        lines.orders(shaft_hz, orders),
    )
    together = reduce(np.maximum, (lines.evidence(mixed(parts, shares)) for shares in _SHARES))
    alone = lines.evidence(train)
    return np.maximum(together - alone, 0), alone
