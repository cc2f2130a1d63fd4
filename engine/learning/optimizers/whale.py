"""The whale optimizer, and the first paper's three improvements: as printed, and centred."""

import numpy as np

from engine.core.curve import Array
from engine.learning.optimizers.space import Arena, Moves, keep_better


def woa(arena: Arena) -> Moves:
    return _printed(arena, improved=False)


def iwoa_paper(arena: Arena) -> Moves:
    """Follow equations 16 to 19 as printed. They scale the best position itself, so they pull toward zero."""
    return _printed(arena, improved=True)


def iwoa(arena: Arena) -> Moves:
    """Apply the paper's improvements to the offset from the best whale, so that no point is favoured."""
    rng = arena.rng
    whales = arena.scatter()
    values = yield whales
    while True:
        best = whales[values.argmin()]
        step, reach, turn = _draws(arena, whales.shape)
        others = whales[rng.permutation(len(whales))]
        anchor = best + _weight(arena) * (whales - best)
        roaming = others - step * np.abs(reach * (others - whales))
        encircling = anchor - step * np.abs(reach * (best - whales))
        coil = np.exp(np.minimum(_spiral_shape(arena) * turn, 1)) * np.cos(2 * np.pi * turn)
        spiralling = anchor + np.abs(best - whales) * coil
        hunting = np.where(np.abs(step) >= 1, roaming, encircling)
        moved = arena.rebound(np.where(rng.random((len(whales), 1)) < 0.5, hunting, spiralling), whales)
        # The leader has no offset from itself, so its turn goes to the Cauchy step.
        moved[values.argmin()] = arena.rebound(best + _cauchy(arena, best.shape) * whales.std(axis=0), best)
        keep_better(whales, values, moved, (yield moved))


def _printed(arena: Arena, improved: bool) -> Moves:
    rng = arena.rng
    whales = arena.scatter()
    best, best_value = whales[0], np.inf
    while True:
        values = yield whales
        if values.min() < best_value:
            best, best_value = whales[values.argmin()], values.min()
        if improved:
            # The paper does not say how many Cauchy candidates an iteration draws: here, one per whale.
            shaken = arena.clip(best + _cauchy(arena, (len(whales), 1)) * best)
            values = yield shaken
            if values.min() < best_value:
                best, best_value = shaken[values.argmin()], values.min()
        weight, shape = (_weight(arena), _spiral_shape(arena)) if improved else (1.0, 1.0)
        step, reach, turn = _draws(arena, (len(whales), 1))
        others = np.take_along_axis(whales, rng.integers(len(whales), size=whales.shape), axis=0)
        roaming = others - step * np.abs(reach * others - whales)
        encircling = weight * best - step * np.abs(reach * best - whales)
        spiralling = weight * best + np.abs(best - whales) * np.exp(shape * turn) * np.cos(2 * np.pi * turn)
        hunting = np.where(np.abs(step) >= 1, roaming, encircling)
        whales = arena.clip(np.where(rng.random((len(whales), 1)) < 0.5, hunting, spiralling))


def _draws(arena: Arena, shape: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """Draw the paper's random coefficients A, C and l."""
    a = 2 * (1 - arena.elapsed)
    return arena.rng.uniform(-a, a, shape), arena.rng.uniform(0, 2, shape), arena.rng.uniform(-1, 1, shape)


def _weight(arena: Arena) -> float:
    return 0.2 * np.sin(np.pi / 2 * arena.elapsed)


def _spiral_shape(arena: Arena) -> float:
    return np.exp(5 * np.sin(np.pi / 2 * arena.elapsed))


def _cauchy(arena: Arena, shape: tuple[int, ...]) -> Array:
    return np.tan((arena.rng.random(shape) - 0.5) * np.pi)
