"""Several methods' results on the same splits, and which differences between them are more than noise."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr

from engine.core.curve import Array
from engine.learning.card import Score, SearchRecord, SplitKind

Measure = Literal["accuracy", "precision", "recall", "f1"]
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Trial:
    """One tuning, scored on the part that it never saw."""

    score: Score
    parameters: dict[str, float]
    searches: tuple[SearchRecord, ...]
    seconds: float
    processor_seconds: float  # summed over the cores, so comparable between computers that have more or fewer


@dataclass(frozen=True)
class Entrant:
    method: str
    trials: tuple[Trial, ...]

    def values(self, measure: Measure) -> Array:
        """Return one value per trial, averaged over the classes if the measure is per class."""
        return np.array([np.mean(getattr(trial.score, measure)) for trial in self.trials])

    @property
    def seconds(self) -> float:
        return float(np.mean([trial.seconds for trial in self.trials]))


@dataclass(frozen=True)
class Comparison:
    entrants: tuple[Entrant, ...]  # trial i of each has the same seed and split
    split: SplitKind
    test_ratio: float  # test windows per training window
    window: int
    evaluations: int  # per search

    @property
    def leader(self) -> Entrant:
        return max(self.entrants, key=lambda entrant: entrant.values("accuracy").mean())

    def chance(self, entrant: Entrant) -> float | None:
        """Return the p-value of the entrant's gap to the leader, or None if there is a single trial."""
        gaps = self.leader.values("accuracy") - entrant.values("accuracy")
        if len(gaps) < 2:
            return None
        windows = float(np.mean([trial.score.support.sum() for trial in entrant.trials]))
        # The Bonferroni correction applies, because every other method is compared with the leader.
        return min(1.0, (len(self.entrants) - 1) * corrected_p_value(gaps, self.test_ratio, windows))


def corrected_p_value(gaps: Array, test_ratio: float, test_windows: float) -> float:
    """Return the p-value of Nadeau and Bengio's paired t-test, which allows for shared training data."""
    mean = abs(gaps.mean())
    if mean < 1e-12:
        return 1.0
    # Even if the runs agree exactly, the variance is at least that of counting the test windows.
    variance = max(gaps.var(ddof=1), mean / test_windows)
    return float(2 * stdtr(len(gaps) - 1, -mean / np.sqrt(variance * (1 / len(gaps) + test_ratio))))
