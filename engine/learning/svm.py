"""The RBF support vector machine, on kernels computed here so that distances are computed once."""

from collections.abc import Sequence

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from engine.control import Control
from engine.curve import Array
from engine.learning.algebra import rbf, squared_distances
from engine.learning.machine import KernelMachine, evenly_by_class
from engine.learning.splits import Fold

_MOST_ROWS = 3000


def fit_svm(features: Array, labels: Array, c: float, g: float) -> KernelMachine:
    kept = evenly_by_class(labels, _MOST_ROWS)
    features = features[kept]
    svc = _fitted(rbf(squared_distances(features, features), g), labels[kept], c)
    owner = np.repeat(np.arange(len(svc.classes_)), svc.n_support_)
    duels = [
        (owner == first) * svc.dual_coef_[second - 1] + (owner == second) * svc.dual_coef_[first]
        for first, second in zip(*np.triu_indices(len(svc.classes_), 1), strict=True)
    ]
    sign = -1 if len(duels) == 1 else 1  # scikit-learn flips the two-class case
    weights, bias = sign * np.column_stack(duels), sign * svc.intercept_
    return KernelMachine(features[svc.support_], weights, bias, g, svc.classes_, pairwise=True)


def held_out_answers(
    distances: Array, labels: Array, folds: Sequence[Fold], c: float, g: float, control: Control
) -> tuple[list[Array], float]:
    """Each fold's answers on its test rows, and the mean share of training rows that are support vectors."""
    kernel = rbf(distances, g)
    answers, shares = [], []
    for fold in folds:
        control.check()
        columns = kernel.compress(fold.train, axis=1)
        svc = _fitted(columns[fold.train], labels[fold.train], c)
        answers.append(svc.predict(columns[fold.test]))
        shares.append(len(svc.support_) / fold.train.sum())
    return answers, float(np.mean(shares))


def _fitted(kernel: Array, labels: Array, c: float) -> SVC:
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return SVC(C=c, kernel="precomputed", random_state=0).fit(kernel, labels)
