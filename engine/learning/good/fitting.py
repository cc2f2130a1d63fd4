"""Sets limits from held-out good bearings, and tests them in an outer hold-out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.learning.card import SplitKind
from engine.learning.good.levels import COLUMNS, IMPULSIVENESS, ChannelLevels
from engine.learning.good.margins import DEVIATIONS, margin_db, scatter
from engine.learning.good.norm import GoodLevels, GoodNorm
from engine.learning.windows import STRETCHES, lasting_stretch

_FOLDS = 10
# Kurtosis goes with the fourth power of the amplitude, and moves little while levels move much.
_IMPULSIVENESS_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Observation:
    """One channel of one good recording."""

    row: int
    duty: tuple[float | None, str]  # the speed and channel that select its baseline
    levels: ChannelLevels
    group: int = -1  # observations with the same number are held out together


@dataclass(frozen=True)
class HeldOut:
    row: int
    group: int
    rejected: bool


def grouped(
    seen: Sequence[Observation], specimens: Sequence[int], files: Sequence[int]
) -> tuple[SplitKind, list[Observation]]:
    """Group by the strictest split that leaves something to hold out. `specimens` and `files` are per row."""
    stretches = [
        replace(each, levels=ChannelLevels(part, each.levels.shape), group=number)
        for each in seen
        for number, part in enumerate(np.array_split(each.levels.windows, STRETCHES))
        if len(part)
    ]
    ways: dict[SplitKind, list[Observation]] = {
        "specimens": [replace(each, group=specimens[each.row]) for each in seen],
        "recordings": [replace(each, group=files[each.row]) for each in seen],
        "time": stretches,
    }
    for kind, way in ways.items():
        if min(each.group for each in way) >= 0 and next(_held_out(way), None):
            return kind, way
    raise InputError(
        phrase("The recordings are too short to set a part aside."), phrase("Add some, or record for longer.")
    )


def fitted(seen: Sequence[Observation]) -> GoodNorm:
    residuals = [
        each.levels.mean - baseline.centre for _, tested in _held_out(seen) for each, baseline in tested
    ]
    shares = np.where(np.arange(COLUMNS) == IMPULSIVENESS, _IMPULSIVENESS_SHARE, 1)
    margins = shares * margin_db(np.reshape(residuals, (-1, COLUMNS)) / shares)
    swings = scatter(np.vstack([each.levels.windows - each.levels.mean for each in seen]))
    return GoodNorm(tuple(_baselines(seen).values()), margins, margins + DEVIATIONS * swings)


def tried(seen: Sequence[Observation], control: Control) -> list[HeldOut]:
    """Test each recording against limits that were fitted without its group."""
    rejected: dict[tuple[int, int], bool] = defaultdict(bool)
    for kept, tested in _held_out(seen):
        control.check()
        norm = fitted(kept)
        for each, baseline in tested:
            departure = norm.departure(each.levels, baseline)
            rejected[each.row, each.group] |= not departure.within or bool(
                lasting_stretch(departure.odd_windows)
            )
    return [HeldOut(*key, value) for key, value in sorted(rejected.items())]


def folds_of(seen: Sequence[Observation]) -> Iterator[tuple[list[Observation], list[Observation]]]:
    """Yield each fold's kept and held-out observations. Consecutive groups, being alike, share a fold."""
    groups = sorted({each.group for each in seen})
    for fold in np.array_split(groups, min(_FOLDS, len(groups))):
        out = set(fold.tolist())
        yield [each for each in seen if each.group not in out], [each for each in seen if each.group in out]


def _held_out(
    seen: Sequence[Observation],
) -> Iterator[tuple[list[Observation], list[tuple[Observation, GoodLevels]]]]:
    """Yield each fold's kept observations, and the held-out ones that have a baseline among those."""
    for kept, out in folds_of(seen):
        baselines = _baselines(kept)
        if tested := [(each, baselines[each.duty]) for each in out if each.duty in baselines]:
            yield kept, tested


def _baselines(seen: Sequence[Observation]) -> dict[tuple[float | None, str], GoodLevels]:
    by_duty = defaultdict(list)
    for each in seen:
        by_duty[each.duty].append(each.levels)
    return {
        duty: GoodLevels(
            *duty,
            np.median([each.mean for each in own], axis=0),
            np.median([each.shape for each in own], axis=0),
        )
        for duty, own in by_duty.items()
    }
