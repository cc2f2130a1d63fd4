"""The RBF support vector machine, on kernels computed here so that distances are computed once."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.learning.classifiers.algebra import rbf, squared_distances
from engine.learning.classifiers.classifier import Classifier
from engine.learning.classifiers.kernel_weights import KernelWeights, evenly_by_class
from engine.learning.classifiers.smo import fit_class_pair
from engine.learning.windows import Fold

_MOST_ROWS = 3000


class SupportVectorMachine(Classifier):
    def fit(self, scaled: Array, labels: Array, control: Control) -> KernelWeights:
        control.check()
        return fit_svm(scaled, labels, self.penalty, self.width)

    def cross_validate(
        self, distances: Array, labels: Array, folds: Sequence[Fold], control: Control
    ) -> tuple[Array, float]:
        answers, support_share = held_out_answers(distances, labels, folds, self.penalty, self.width, control)
        return np.concatenate(answers), support_share


def fit_svm(features: Array, labels: Array, c: float, g: float) -> KernelWeights:
    from sklearn.svm import SVC  # takes half a second to import, and diagnosis does not need it

    kept = evenly_by_class(labels, _MOST_ROWS)
    features = features[kept]
    svc = SVC(C=c, kernel="precomputed", random_state=0)
    svc.fit(rbf(squared_distances(features, features), g), labels[kept])
    owner = np.repeat(np.arange(len(svc.classes_)), svc.n_support_)
    duels = [
        (owner == first) * svc.dual_coef_[second - 1] + (owner == second) * svc.dual_coef_[first]
        for first, second in zip(*np.triu_indices(len(svc.classes_), 1), strict=True)
    ]
    sign = -1 if len(duels) == 1 else 1  # scikit-learn flips the two-class case
    weights, bias = sign * np.column_stack(duels), sign * svc.intercept_
    return KernelWeights(features[svc.support_], weights, bias, g, svc.classes_, pairwise=True)


def held_out_answers(
    distances: Array, labels: Array, folds: Sequence[Fold], c: float, g: float, control: Control
) -> tuple[list[Array], float]:
    """Return each fold's test answers, and the mean share of training rows that are support vectors."""
    gram, classes = rbf(distances.astype(np.float32, copy=False), g), np.unique(labels).tolist()
    answers, shares = [], []
    for fold in folds:
        test = np.flatnonzero(fold.test)
        votes, used = np.zeros((len(test), classes[-1] + 1), int), np.zeros(len(labels), bool)
        for pair in combinations(classes, 2):
            control.check()
            fit_class_pair(gram, labels, fold.train, test, pair, float(c), votes, used)
        answers.append(votes.argmax(axis=1))
        shares.append(used.sum() / fold.train.sum())
    return answers, float(np.mean(shares))
