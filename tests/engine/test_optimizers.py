"""One contract for every optimizer."""

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.errors import Cancelled
from engine.learning.optimizers.functions import LANDSCAPES, lowest_found
from engine.learning.optimizers.search import ALGORITHMS, cached_across_cores, search
from engine.learning.optimizers.space import Dimension
from engine.learning.settings import OPTIMIZERS

AXES = [
    Dimension(3, 10, integer=True),
    Dimension(0.01, 1000, log=True),
    Dimension(-5, -1),
    Dimension(7, 7, log=True),
]
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def bowl(x):
    return (x[:, 0] - 6) ** 2 + np.log10(x[:, 1] / 3) ** 2 + (x[:, 2] + 2) ** 2


def run(algorithm, objective=bowl, seed=0, population=11, iterations=17):
    seen = []

    def watched(candidates):
        seen.append(candidates.copy())
        return objective(candidates)

    steps = list(search(algorithm, AXES, watched, population, iterations, seed, Control()))
    return steps, np.vstack(seen)


def test_every_named_optimizer_exists():
    assert set(OPTIMIZERS) == {*ALGORITHMS, "fixed"}


@every_algorithm
def test_candidates_respect_bounds_and_axes(algorithm):
    _, seen = run(algorithm)
    assert np.all(seen >= [axis.low for axis in AXES]) and np.all(seen <= [axis.high for axis in AXES])
    assert np.all(seen[:, 0] % 1 == 0)


@every_algorithm
def test_a_log_axis_is_explored_by_decades(algorithm):
    _, seen = run(algorithm, population=200, iterations=1)
    assert 0.3 < np.mean(seen[:, 1] < 1) < 0.5


@every_algorithm
@pytest.mark.parametrize(("population", "iterations"), [(11, 17), (4, 1), (4, 30)])
def test_the_budget_is_spent_exactly(algorithm, population, iterations):
    steps, seen = run(algorithm, population=population, iterations=iterations)
    assert len(seen) == population * iterations
    assert [step.evaluations for step in steps] == [population * (i + 1) for i in range(iterations)]
    for step in steps:
        assert step.best_value == bowl(seen[: step.evaluations]).min() == bowl(np.array([step.best]))[0]


@every_algorithm
def test_the_seed_fixes_the_search(algorithm):
    assert np.array_equal(run(algorithm, seed=1)[1], run(algorithm, seed=1)[1])
    assert not np.array_equal(run(algorithm, seed=1)[1], run(algorithm, seed=2)[1])


@every_algorithm
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_values_that_are_not_finite_never_win(algorithm, bad):
    steps, seen = run(algorithm, lambda x: np.where(x[:, 0] > 5, bad, bowl(x)))
    assert steps[-1].best[0] <= 5 and np.isfinite(steps[-1].best_value) and np.isfinite(seen).all()
    steps, seen = run(algorithm, lambda x: np.full(len(x), bad))
    assert steps[-1].best_value == np.inf and np.isfinite(seen).all()


@every_algorithm
def test_cancel_stops_the_search(algorithm):
    control = Control()
    steps = search(algorithm, AXES, bowl, 10, 1000, 0, control)
    next(steps)
    control.cancel()
    with pytest.raises(Cancelled):
        next(steps)


def test_repeated_candidates_are_evaluated_once():
    calls = []
    objective = cached_across_cores(lambda point: calls.append(point) or sum(point), Control())
    assert objective(np.array([[1, 2], [3, 4], [1, 2]])).tolist() == [3, 7, 3]
    assert objective(np.array([[3, 4], [0, 1]])).tolist() == [7, 1]
    assert len(calls) == 3


@pytest.mark.parametrize("name", ["F1", "F2", "F3", "F4"])
def test_iwoa_as_published_reaches_zero(name):
    assert lowest_found("iwoa-paper", LANDSCAPES[name], 30, (40, 500), False, 0, Control()) == 0


@pytest.mark.parametrize("name", LANDSCAPES)
@pytest.mark.parametrize("dimensions", [2, 30])
def test_centred_forms_beat_random_search_with_the_optimum_moved(name, dimensions):
    def median(algorithm):
        runs = [
            lowest_found(algorithm, LANDSCAPES[name], dimensions, (30, 60), True, seed, Control())
            for seed in range(5)
        ]
        return np.median(runs)

    assert max(median("iwoa"), median("igwo")) < median("random")
