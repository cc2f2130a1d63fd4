"""What a training run emits through its control while it works."""

from dataclasses import dataclass

from engine.core.curve import Array
from engine.core.language.phrases import Phrase
from engine.learning.card import Stage


@dataclass(frozen=True, eq=False)
class SearchStep:
    method: str
    seed: int
    stage: Stage
    objective: Phrase  # what is minimised, as an axis title
    evaluations: int  # so far in this search; 0 never occurs, and a smaller count starts a new search
    best_value: float
    best_parameters: dict[str, float]
    tried: Array  # this iteration's candidates, a row each, in the order of `best_parameters`
    values: Array


@dataclass(frozen=True, eq=False)
class BestModes:
    """One training window, decomposed with the best (K, alpha) so far."""

    label: str
    sample_rate_hz: float
    parameters: dict[str, float]
    modes: Array  # K x N, by rising centre frequency
