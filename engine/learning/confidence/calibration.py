"""From how a recording's windows voted to the chance that their answer is right."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from engine.core.curve import Array

# Before any evidence: a split vote is a coin toss, and a unanimous one is fairly safe.
_PRIOR = np.array([-1.0, 3.5, 4.0])
_PRIOR_SPREAD = 3.0


class Outcome(NamedTuple):
    """The result of the vote on one held-out recording."""

    lead: float
    distinctness: float
    right: bool
    weight: float
    specimen: int = -1  # set where its whole specimen was held out


@dataclass(frozen=True)
class Calibration:
    weights: tuple[float, float, float]  # the bias, then the weights of the lead and the distinctness
    ceiling: float  # the highest confidence: a few held-out recordings cannot prove near certainty
    new_bearing_ceiling: float  # the same for a new bearing, limited by specimens, not recordings

    @classmethod
    def fitted(cls, outcomes: list[Outcome]) -> "Calibration":
        """Fit a logistic regression to held-out recordings. A clearer answer never lowers confidence."""
        leads, distinctnesses, right, shares, specimens = np.reshape(outcomes, (-1, 5)).T
        design = np.column_stack([np.ones(len(outcomes)), leads, distinctnesses])

        def loss(weights: Array) -> float:
            logits = design @ weights
            misfit = shares @ (np.logaddexp(0, logits) - right * logits)
            return float(misfit + 0.5 * np.sum(((weights - _PRIOR) / _PRIOR_SPREAD) ** 2))

        from scipy.optimize import minimize  # slow to import, and diagnosis does not need it

        bias, lead, distinctness = minimize(
            loss, _PRIOR, bounds=[(None, None), (0, None), (0, None)]
        ).x.tolist()
        ceiling = min(0.99, succession(len(outcomes), len(outcomes)))
        records = [right[specimens == specimen].mean() for specimen in np.unique(specimens[specimens >= 0])]
        for_new = min(ceiling, succession(sum(records), len(records))) if records else ceiling
        return cls((bias, lead, distinctness), ceiling, for_new)

    def __call__(self, lead: float, distinctness: float, known_bearing: bool) -> float:
        ceiling = self.ceiling if known_bearing else self.new_bearing_ceiling
        return min(ceiling, float(expit(np.dot(self.weights, (1, lead, distinctness)))))


def succession(right: float, tried: int) -> float:
    """Return the chance that the next answer is right, by Laplace's rule of succession."""
    return float(right + 1) / (tried + 2)
