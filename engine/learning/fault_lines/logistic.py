"""Multinomial logistic regression. Being linear, it still holds for lines taller than any it was taught."""

import numpy as np
from scipy.special import softmax

from engine.core.curve import Array

_PENALTY = 0.005  # on the weights, against a mean loss in which every class weighs the same
_NEVER = -30.0  # the bias of a class that has no examples


def fitted_weights(features: Array, truth: Array, classes: int) -> Array:
    """Return a column for each class, with a row for each feature and a last one for the bias."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and diagnosis does not need it

    weights, present = np.zeros((features.shape[1] + 1, classes)), np.unique(truth)
    weights[-1] = _NEVER
    weights[-1, present] = 0
    if len(present) > 1:
        # With two classes, scikit-learn fits only the difference between their columns.
        is_pair = len(present) == 2
        strength = (1 + is_pair) / (_PENALTY * len(truth))
        fit = LogisticRegression(C=strength, class_weight="balanced", solver="newton-cholesky")
        fit.fit(features.astype(float), truth)
        weights[:, present[is_pair:]] = np.vstack([fit.coef_.T, fit.intercept_])
    return weights


def chances_of(features: Array, weights: Array) -> Array:
    return softmax(features @ weights[:-1] + weights[-1], axis=1)
