"""Chooses the features that best locate a new bearing's fault, judged on held-out specimens alone."""

from typing import get_args

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.learning.classifiers.classifier import Classifier
from engine.learning.classifiers.kernel_weights import evenly_by_class
from engine.learning.dataset import Dataset
from engine.learning.fault_lines.classifier import LineClassifier, columns_of
from engine.learning.fault_lines.logistic import chances_of, fitted_weights
from engine.learning.features.v1.line_strengths import is_measured
from engine.learning.objectives import thinned
from engine.learning.reliance import Envelopes
from engine.learning.validation.splits import answerable_folds
from engine.learning.windows import Fold, Windows

_MOST_ROWS = 600


def best_line_classifier(
    dataset: Dataset,
    train: Array,
    rows: Array,
    windows: Windows,
    classifier: Classifier,
    seed: int,
    control: Control,
) -> LineClassifier | None:
    """Fit the best line classifier, or return None unless every location in `train` has measured lines.

    `train` is a mask over the data set's windows, and must hold two locations or more. `rows` are the kernel
    classifier's features of `windows`, in which any noisy copies follow the data set's own windows.
    """
    if dataset.strengths is None:
        return None
    strengths, places, truth = dataset.strengths, dataset.places, dataset.places[dataset.windows.label]
    usable = np.flatnonzero(train & is_measured(strengths))
    taught = np.unique(truth[usable])
    if len(taught) < 2 or len(taught) < len(np.unique(truth[train])):
        return None
    usable = usable[evenly_by_class(dataset.windows.label[usable], _MOST_ROWS)]
    column = np.where(np.isin(places, taught), np.searchsorted(taught, places), -1)
    strengths, truth = strengths[usable], column[dataset.windows.label[usable]]
    folds = answerable_folds("specimens", windows.where(usable), truth, seed)

    def errors_of_bench(fold: Fold) -> int:
        with_copies = np.isin(np.arange(len(windows)) % len(train), usable[fold.train])
        kept = thinned(windows, with_copies, _MOST_ROWS)
        answers = classifier.answers(rows, windows, kept, usable[fold.test], control)
        return int(np.sum(column[answers] != truth[fold.test]))

    envelopes: Envelopes = "all"
    for_new_bearings = False
    if folds:
        records = {
            each: _record(columns_of(strengths, each), truth, folds, control) for each in get_args(Envelopes)
        }
        envelopes = min(records, key=records.__getitem__)
        for_new_bearings = records[envelopes][0] < sum(map(errors_of_bench, folds))
    weights = fitted_weights(columns_of(strengths, envelopes), truth, len(taught))
    return LineClassifier(envelopes, weights, column, for_new_bearings)


def _record(features: Array, truth: Array, folds: list[Fold], control: Control) -> tuple[int, float]:
    """Return the number of wrong held-out windows and, to break ties, the summed doubt over all of them."""
    errors, doubt = 0, 0.0
    for fold in folds:
        control.check()
        weights = fitted_weights(features[fold.train], truth[fold.train], truth.max() + 1)
        chances, right = chances_of(features[fold.test], weights), truth[fold.test]
        errors += int(np.sum(chances.argmax(axis=1) != right))
        doubt += float(np.sum(1 - chances[np.arange(len(right)), right]))
    return errors, doubt
