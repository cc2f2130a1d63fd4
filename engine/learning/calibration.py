"""From how a recording's windows voted to the chance that their answer is right."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from engine.curve import Array

# Before any evidence: a split vote is a coin toss, and a unanimous one is fairly safe.
_PRIOR = np.array([-1.0, 3.5, 4.0])
_PRIOR_SPREAD = 3.0


class Outcome(NamedTuple):
    """How a held-out recording was judged."""

    lead: float
    distinctness: float
    right: bool
    weight: float


@dataclass(frozen=True)
class Calibration:
    weights: tuple[float, float, float]  # of 1, the vote's lead and the distinctness
    ceiling: float  # a few held-out recordings cannot prove near certainty

    @classmethod
    def fitted(cls, outcomes: list[Outcome]) -> "Calibration":
        """Logistic regression on held-out recordings, in which a clearer answer never lowers confidence."""
        leads, distinctnesses, right, shares = np.reshape(outcomes, (-1, 4)).T
        design = np.column_stack([np.ones(len(outcomes)), leads, distinctnesses])

        def loss(weights: Array) -> float:
            logits = design @ weights
            misfit = shares @ (np.logaddexp(0, logits) - right * logits)
            return float(misfit + 0.5 * np.sum(((weights - _PRIOR) / _PRIOR_SPREAD) ** 2))

        bias, lead, distinctness = minimize(
            loss, _PRIOR, bounds=[(None, None), (0, None), (0, None)]
        ).x.tolist()
        return cls((bias, lead, distinctness), min(0.99, (len(outcomes) + 1) / (len(outcomes) + 2)))

    def __call__(self, lead: float, distinctness: float) -> float:
        return min(self.ceiling, float(expit(np.dot(self.weights, (1, lead, distinctness)))))
