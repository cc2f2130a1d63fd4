"""The first paper's test functions, and Rastrigin's, with the optimum at the origin or moved."""

from dataclasses import dataclass

import numpy as np

from engine.core.control import Control
from engine.learning.optimizers.search import Objective, search
from engine.learning.optimizers.space import Dimension


@dataclass(frozen=True)
class Landscape:
    value: Objective
    bound: float


LANDSCAPES = {
    "F1": Landscape(lambda x: np.sum(x**2, axis=1), 100),
    "F2": Landscape(lambda x: np.sum(np.abs(x), axis=1) + np.prod(np.abs(x), axis=1), 10),
    "F3": Landscape(lambda x: np.sum(np.cumsum(x, axis=1) ** 2, axis=1), 100),
    "F4": Landscape(lambda x: np.max(np.abs(x), axis=1), 100),
    "Rastrigin": Landscape(lambda x: np.sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x), axis=1), 5.12),
}  # not shown


def lowest_found(
    algorithm: str,
    landscape: Landscape,
    dimensions: int,
    budget: tuple[int, int],
    moved: bool,
    seed: int,
    control: Control,
) -> float:
    """Return the lowest value that one search finds.

    A `moved` optimum lies anywhere in the middle 80 % of the box, at the same place for every algorithm.
    """
    reach = landscape.bound if moved else 0
    optimum = reach * np.random.default_rng([seed, 1]).uniform(-0.8, 0.8, dimensions)
    axes = [Dimension(-landscape.bound, landscape.bound)] * dimensions
    *_, last = search(algorithm, axes, lambda x: landscape.value(x - optimum), *budget, seed, control)
    return last.best_value
