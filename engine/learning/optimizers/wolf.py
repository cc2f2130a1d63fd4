"""The grey wolf optimizer, and the second paper's two improvements: as printed, and centred."""

import numpy as np

from engine.core.curve import Array
from engine.learning.optimizers.space import Arena, Moves, keep_better

_LEADER_WEIGHTS = np.array([3, 2, 1]) / 6


def gwo(arena: Arena) -> Moves:
    return _printed(arena, improved=False)


def igwo_paper(arena: Arena) -> Moves:
    """Follow equations 8 to 11 as printed. Their weights sum to far less than one, pulling toward zero."""
    return _printed(arena, improved=True)


def igwo(arena: Arena) -> Moves:
    """Use the paper's contraction factor, with leader weights that sum to one and distances as offsets."""
    rng = arena.rng
    wolves = arena.scatter()
    values = yield wolves
    while True:
        leaders = wolves[np.argsort(values, kind="stable")[:3], None]
        step, reach = _draws(arena, _contraction(arena), wolves.shape)
        chased = np.tensordot(_LEADER_WEIGHTS, leaders - step * np.abs(reach * (leaders - wolves)), axes=1)
        # Leaders in different valleys average to the ridge between them, where the pack would stall. So some
        # wolves scout from another wolf's place instead, and each keeps some coordinates of its own.
        first, second, third = (wolves[rng.permutation(len(wolves))] for _ in range(3))
        scouted = first + rng.uniform(0.4, 1, (len(wolves), 1)) * (second - third)
        aimed = np.where(rng.random((len(wolves), 1)) < 0.5 * (1 - arena.elapsed), scouted, chased)
        taken = rng.random(wolves.shape) < rng.random((len(wolves), 1))
        taken[np.arange(len(wolves)), rng.integers(wolves.shape[1], size=len(wolves))] = True
        moved = arena.rebound(np.where(taken, aimed, wolves), wolves)
        keep_better(wolves, values, moved, (yield moved))


def _printed(arena: Arena, improved: bool) -> Moves:
    wolves = arena.scatter()
    leaders, leader_values = wolves[:0], np.empty(0)
    while True:
        values = np.concatenate([leader_values, (yield wolves)])
        top = np.argsort(values, kind="stable")[:3]
        leaders, leader_values = np.concatenate([leaders, wolves])[top], values[top]
        a = _contraction(arena) if improved else 2 * (1 - arena.elapsed)
        step, reach = _draws(arena, a, wolves.shape)
        chases = leaders[:, None] - step * np.abs(reach * leaders[:, None] - wolves)
        if improved:
            chases *= (2 / arena.iterations + 1) * _shares(chases) * _shares(leader_values)[:, None, None]
        wolves = arena.clip(chases.mean(axis=0))


def _shares(three: Array) -> Array:
    """Apply equations 9 and 10. A zero or infinite sum, which the paper leaves open, gives equal shares."""
    with np.errstate(all="ignore"):
        shares = np.abs(three / three.sum(axis=0))
    return np.where(np.isfinite(shares), shares, 1 / 3)


def _contraction(arena: Arena) -> float:
    return 2.5 * (8 * arena.elapsed) ** -0.2


def _draws(arena: Arena, a: float, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Draw the paper's random coefficients A and C for each of the three leaders."""
    return arena.rng.uniform(-a, a, (3, *shape)), arena.rng.uniform(0, 2, (3, *shape))
