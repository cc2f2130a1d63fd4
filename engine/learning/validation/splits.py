"""Which windows are held out. Except when shuffled, no test window shares a sample with a training window."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.learning.card import SplitKind
from engine.learning.windows import Fold, Windows

FOLDS = 5
STRICTEST_FIRST: tuple[SplitKind, ...] = ("specimens", "recordings", "time")


@dataclass(frozen=True, eq=False)
class Split:
    kind: SplitKind
    folds: list[Fold]


def strictest_split(windows: Windows, seed: int) -> Split:
    """Hold out whole specimens if each class has several, else whole recordings, else stretches of time."""
    for kind in STRICTEST_FIRST:
        if folds := complete(windows, folds_by(kind, windows, seed)):
            return Split(kind, folds)
    raise InputError(
        phrase("The recordings are too short to set a part of every class aside for testing."),
        phrase("Add recordings, record for longer or choose a shorter window."),
    )


def tuning_folds(windows: Windows, seed: int) -> list[Fold]:
    """Return the strictest folds that a training part allows."""
    for kind in STRICTEST_FIRST[:-1]:
        if folds := complete(windows, folds_by(kind, windows, seed)):
            return folds
    # The test part took one of the stretches, so the rest is divided afresh.
    fifth = np.zeros(len(windows), int)
    for row in np.unique(windows.row):
        members = windows.row == row
        starts, rank = np.unique(windows.start[members], return_inverse=True)
        fifth[members] = rank * FOLDS // len(starts)
    folds = [fold for fold in _folds(windows, fifth) if len(np.unique(windows.label[fold.train])) > 1]
    return folds or strictest_split(windows, seed).folds


def complete(windows: Windows, folds: list[Fold]) -> list[Fold]:
    """Return the folds that both train and test on every class."""
    classes = len(np.unique(windows.label))
    return [
        fold
        for fold in folds
        if all(len(np.unique(windows.label[part])) == classes for part in (fold.train, fold.test))
    ]


def answerable_folds(kind: SplitKind, windows: Windows, truth: Array, seed: int) -> list[Fold]:
    """Return folds that test only the classes in their training part. `truth` replaces the labels."""
    folds = [
        Fold(fold.train, fold.test & np.isin(truth, truth[fold.train]))
        for fold in folds_by(kind, replace(windows, label=truth), seed)
    ]
    return [fold for fold in folds if fold.test.any() and len(np.unique(truth[fold.train])) > 1]


def folds_by(kind: SplitKind, windows: Windows, seed: int) -> list[Fold]:
    """Return up to five folds. A class with a single group always stays in training."""
    rng = np.random.default_rng([seed, 2])
    if kind == "time":
        return _folds(windows, windows.stretch)
    if kind == "speeds":
        return _folds(windows, _speed_groups(windows.rpm))
    if kind == "shuffled":
        _, each = np.unique(np.column_stack([windows.row, windows.start]), axis=0, return_inverse=True)
        dealt = _dealt(each, windows.label, rng)
        return [Fold(dealt != index, dealt == index) for index in range(dealt.max() + 1)]
    groups = windows.specimen if kind == "specimens" else windows.file
    return [] if groups.min() < 0 else _folds(windows, _dealt(groups, windows.label, rng))


def _folds(windows: Windows, fold_of: Array) -> list[Fold]:
    tests = (fold_of == index for index in np.unique(fold_of[fold_of >= 0]))
    return [Fold(~windows.overlapping(test), test) for test in tests]


def _dealt(groups: Array, labels: Array, rng: np.random.Generator) -> Array:
    """Return each window's fold. A group may hold several classes, so the scarcest are assigned first."""
    members = sorted((np.unique(groups[labels == label]) for label in np.unique(labels)), key=len)
    count = min([FOLDS, *(len(own) for own in members if len(own) > 1)])
    fold_of = np.full(groups.max() + 1, -2)
    for own in members:
        if len(own) == 1:
            fold_of[own] = -1
        sizes = np.bincount(fold_of[own][fold_of[own] >= 0], minlength=count)
        for group in rng.permutation(own[fold_of[own] == -2]):
            fold_of[group] = sizes.argmin()
            sizes[fold_of[group]] += 1
    return fold_of[groups]


def _speed_groups(rpm: Array) -> Array:
    """Return each window's fold by speed. Only a gap over 5 % divides speeds, as a motor's slip is less."""
    speeds, index = np.unique(rpm, return_inverse=True)
    bands = np.append(0, np.cumsum(speeds[1:] > 1.05 * speeds[:-1]))
    if np.isnan(speeds).any() or bands[-1] == 0:
        return np.full(len(rpm), -1)
    return (bands * min(FOLDS, bands[-1] + 1) // (bands[-1] + 1))[index]
