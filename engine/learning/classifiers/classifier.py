"""What every classifier offers to tuning, scoring and calibration."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.control import Control
from engine.core.curve import Array
from engine.learning.classifiers.kernel_weights import KernelWeights
from engine.learning.features.recipe import Scaler
from engine.learning.windows import Fold, Windows


@dataclass(frozen=True)
class Classifier(ABC):
    penalty: float
    width: float  # of the kernel, in the classifier's own convention

    @abstractmethod
    def fit(self, scaled: Array, labels: Array, control: Control) -> KernelWeights: ...

    @abstractmethod
    def cross_validate(
        self, distances: Array, labels: Array, folds: Sequence[Fold], control: Control
    ) -> tuple[Array, float]:
        """Return the held-out answers, fold after fold, and a tie-breaker. `distances` are squared.

        The tie-breaker runs from 0 to 1. The lower it is, the better the classifier should generalise.
        """

    def answers(self, rows: Array, windows: Windows, train: Array, test: Array, control: Control) -> Array:
        """Classify the test rows, with scaling and weights learned from the training rows alone."""
        control.check()
        scaler = Scaler.fitted(rows[train], windows.noisy[train])
        return self.fit(scaler(rows[train]), windows.label[train], control).predict(scaler(rows[test]))
