"""Runs any algorithm on a fixed budget of evaluations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.parallel import parallel_map
from engine.learning.optimizers.baselines import pso, random_search, ssa
from engine.learning.optimizers.space import Algorithm, Arena, Dimension
from engine.learning.optimizers.whale import iwoa, iwoa_paper, woa
from engine.learning.optimizers.wolf import gwo, igwo, igwo_paper

ALGORITHMS: dict[str, Algorithm] = {
    "iwoa": iwoa,
    "igwo": igwo,
    "iwoa-paper": iwoa_paper,
    "igwo-paper": igwo_paper,
    "woa": woa,
    "gwo": gwo,
    "pso": pso,
    "ssa": ssa,
    "random": random_search,
}

Position = tuple[float, ...]
Objective = Callable[[Array], Array]  # maps candidates, one per row, to their values


@dataclass(frozen=True, eq=False)
class Step:
    evaluations: int
    best_value: float
    best: Position
    tried: Array  # the candidates since the step before, a row each
    values: Array


def search(
    algorithm: str,
    axes: Sequence[Dimension],
    objective: Objective,
    population: int,
    iterations: int,
    seed: int,
    control: Control,
) -> Iterator[Step]:
    """Minimise with exactly population x iterations evaluations, yielding after each population's worth.

    A value that is not finite counts as the worst possible.
    """
    low, high = np.array([axis.span for axis in axes], dtype=float).T
    arena = Arena(low, high, population, iterations, np.random.default_rng(seed))
    moves = ALGORITHMS[algorithm](arena)
    budget, used = population * iterations, 0
    best: Position = ()
    best_value = np.inf
    positions = next(moves)
    latest: list[Array] = []
    while True:
        control.check()
        candidates = _candidates(axes, positions[: budget - used])
        values = np.asarray(objective(candidates), dtype=float)
        values = np.where(np.isfinite(values), values, np.inf)
        # A batch may straddle the end of an iteration, so each part is accounted for by itself.
        for part in np.split(np.arange(len(values)), [population - used % population]):
            if len(part):
                winner = part[values[part].argmin()]
                if values[winner] < best_value or not best:
                    best, best_value = tuple(candidates[winner].tolist()), float(values[winner])
                used += len(part)
                latest.append(np.column_stack([candidates[part], values[part]]))
                if used % population == 0:
                    tried, latest = np.vstack(latest), []
                    yield Step(used, best_value, best, tried[:, :-1], tried[:, -1])
        if used == budget:
            return
        arena.elapsed = used / budget
        positions = moves.send(values)


def cached_across_cores(value_of: Callable[[Position], float], control: Control) -> Objective:
    """Return an objective that evaluates each distinct candidate once, spread over the cores."""
    known: dict[Position, float] = {}

    def objective(candidates: Array) -> Array:
        points = [tuple(row) for row in candidates.tolist()]
        new = [point for point in dict.fromkeys(points) if point not in known]
        known.update(zip(new, parallel_map(value_of, new, control), strict=True))
        return np.array([known[point] for point in points])

    return objective


def _candidates(axes: Sequence[Dimension], positions: Array) -> Array:
    candidates = positions.copy()
    for column, axis in enumerate(axes):
        if axis.log or axis.integer:
            candidates[:, column] = axis.values(positions[:, column])
    return candidates
