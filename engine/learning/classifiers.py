"""The three classifiers behind one call."""

from dataclasses import dataclass

from engine.control import Control
from engine.curve import Array
from engine.learning.least_squares import fit_least_squares
from engine.learning.machine import KernelMachine
from engine.learning.recipe import Scaler
from engine.learning.svm import fit_svm
from engine.learning.windows import Windows


@dataclass(frozen=True)
class Classifier:
    name: str
    penalty: float
    width: float

    def fit(self, scaled: Array, labels: Array, control: Control) -> KernelMachine:
        control.check()
        if self.name == "svm":
            return fit_svm(scaled, labels, self.penalty, self.width)
        return fit_least_squares(scaled, labels, self.penalty, self.width, self.name == "lssvm", control)

    def answers(self, rows: Array, windows: Windows, train: Array, test: Array, control: Control) -> Array:
        """On the test rows, with scaling and weights learned from the training rows alone."""
        scaler = Scaler.fitted(rows[train], windows.noisy[train])
        return self.fit(scaler(rows[train]), windows.label[train], control).predict(scaler(rows[test]))
