"""The two-parameter Weibull distribution of lives, by maximum likelihood, with suspensions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.endurance.life.lives import Life

CONFIDENCE = 0.9
_DROP = 2.705543454 / 2  # fall in log-likelihood at an interval's ends: half of chi-squared's 90 % point
_LOG_SHAPES = (math.log(0.01), math.log(200))


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float]  # by likelihood ratio


@dataclass(frozen=True)
class Weibull:
    shape: Estimate
    scale: Estimate
    l10: Estimate
    l50: Estimate


class _Likelihood:
    """The Weibull log-likelihood. Shapes and lives are logarithms, so that powers cannot overflow."""

    def __init__(self, lives: Sequence[Life]) -> None:
        self._logs = np.log([each.life for each in lives])
        self._log_counts = np.log([each.group_size for each in lives])
        self._failures = self._logs[[each.failed for each in lives]]

    def best_scale(self, log_shape: float) -> float:
        shape = math.exp(log_shape)
        total = float(np.logaddexp.reduce(shape * self._logs + self._log_counts))
        return (total - math.log(len(self._failures))) / shape

    def at(self, log_shape: float, log_scale: float) -> float:
        shape = math.exp(log_shape)
        hazard = float(np.logaddexp.reduce(shape * (self._logs - log_scale) + self._log_counts))
        # Beyond any likely value the exponential continues linearly, so the search still has a slope.
        survival = math.exp(min(hazard, 50)) * (1 + max(0, hazard - 50))
        return float(np.sum(log_shape + shape * (self._failures - log_scale))) - survival

    def of_shape(self, log_shape: float) -> float:
        return self.at(log_shape, self.best_scale(log_shape))

    def of_life(self, log_life: float, share: float) -> float:
        """Return the highest log-likelihood of any distribution in which `share` has failed by that life."""

        def along(log_shape: float) -> float:
            return self.at(log_shape, log_life - straightened(share) / math.exp(log_shape))

        return along(_best_shape(along))


def fit_weibull(lives: Sequence[Life]) -> Weibull:
    if len({each.life for each in lives if each.failed}) < 2:
        raise InputError(
            phrase("A Weibull fit needs two or more failures at different lives."),
            phrase("Add bearings, or run the test on."),
        )
    likelihood = _Likelihood(lives)
    log_shape = _best_shape(likelihood.of_shape)
    if log_shape > _LOG_SHAPES[1] - 0.01:
        raise InputError(
            phrase("The lives are all but equal, which fatigue lives never are."),
            phrase("Check the column of lives."),
        )
    log_scale, least = likelihood.best_scale(log_shape), likelihood.of_shape(log_shape) - _DROP

    def life_at(share: float) -> Estimate:
        best = log_scale + straightened(share) / math.exp(log_shape)
        return _estimate(best, lambda log_life: likelihood.of_life(log_life, share) - least)

    shape = _estimate(log_shape, lambda each: likelihood.of_shape(each) - least)
    return Weibull(shape, life_at(1 - 1 / math.e), life_at(0.1), life_at(0.5))


def straightened(share: float) -> float:
    """Return the share failed on the Weibull plot's scale, where it is linear in log life."""
    return math.log(-math.log1p(-share))


def plotting_positions(lives: Sequence[Life]) -> list[tuple[float, float]]:
    """Return each failure's life and the share failed by then, by Johnson's ranks and Benard's median."""
    total = left = sum(each.group_size for each in lives)
    rank, positions = 0.0, []
    for life, group in groupby(sorted(lives, key=lambda each: each.life), key=lambda each: each.life):
        ended = list(group)
        for before in range(sum(each.failed for each in ended)):
            rank += (total + 1 - rank) / (left - before + 1)
            positions.append((life, (rank - 0.3) / (total + 0.4)))
        left -= sum(each.group_size for each in ended)
    return positions


def _best_shape(likelihood: Callable[[float], float]) -> float:
    from scipy.optimize import minimize_scalar  # imported late so the window opens without SciPy

    found = minimize_scalar(lambda each: -likelihood(each), bounds=_LOG_SHAPES, options={"xatol": 1e-8})
    return float(found.x)


def _estimate(best: float, above_least: Callable[[float], float]) -> Estimate:
    from scipy.optimize import brentq

    def end(step: float) -> float:
        while above_least(best + step) > 0:
            if abs(step) > 100:
                raise InputError(
                    phrase("These lives leave the fit open."), phrase("Add bearings that failed.")
                )
            step *= 2
        return math.exp(brentq(above_least, best, best + step))

    return Estimate(math.exp(best), (end(-0.1), end(0.1)))
