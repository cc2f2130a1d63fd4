"""The kernel extreme learning machine and the least-squares SVM as scikit-learn estimators."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.core.control import Control
from engine.core.curve import Array
from engine.learning.classifiers.least_squares import KernelElm, LeastSquaresSvm


class KELM(ClassifierMixin, BaseEstimator):
    """KELM with the kernel exp(-d^2 / 2 gamma^2). A larger C follows the training data more closely."""

    _classifier = KernelElm

    def __init__(self, C: float = 100.0, gamma: float = 1.0) -> None:
        self.C = C
        self.gamma = gamma

    def fit(self, X: Array, y: Array) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(y)
        if not (self.C > 0 and self.gamma > 0):
            raise ValueError("C and gamma must be positive")
        self.machine_ = self._classifier(self.C, self.gamma).fit(X, y, Control())
        self.classes_ = self.machine_.classes
        return self

    def decision_function(self, X: Array) -> Array:
        check_is_fitted(self)
        outputs = self.machine_.outputs(validate_data(self, X, reset=False))
        return outputs[:, 1] - outputs[:, 0] if len(self.classes_) == 2 else outputs

    def predict(self, X: Array) -> Array:
        check_is_fitted(self)
        return self.machine_.predict(validate_data(self, X, reset=False))


class LSSVM(KELM):
    _classifier = LeastSquaresSvm
