"""The optimizers that the papers compare against, and random search as the yardstick."""

import numpy as np

from engine.learning.optimizers.space import Arena, Moves, keep_better


def random_search(arena: Arena) -> Moves:
    while True:
        yield arena.scatter()


def pso(arena: Arena) -> Moves:
    """Run a global-best particle swarm with the usual constriction coefficients."""
    particles = arena.scatter()
    bests = particles.copy()
    best_values = yield particles
    velocity = np.zeros_like(particles)
    top_speed = 0.2 * (arena.high - arena.low)
    while True:
        own, social = arena.rng.uniform(0, 1.49618, (2, *particles.shape))
        pull = own * (bests - particles) + social * (bests[best_values.argmin()] - particles)
        velocity = np.clip(0.7298 * velocity + pull, -top_speed, top_speed)
        particles = arena.clip(particles + velocity)
        keep_better(bests, best_values, particles, (yield particles))


def ssa(arena: Arena) -> Moves:
    """Run a sparrow search: a fifth of the flock find food, the rest follow, a tenth watch for danger."""
    rng, count = arena.rng, arena.population
    finders, watchers = max(1, count // 5), max(1, count // 10)
    sparrows = arena.scatter()
    values = yield sparrows
    while True:
        order = np.argsort(values, kind="stable")
        sparrows, values = sparrows[order], values[order]
        rank = np.arange(1, count + 1)[:, None]
        if rng.random() < 0.8:
            found = sparrows * np.exp(-rank / ((1 - rng.random((count, 1))) * arena.iterations))
        else:
            found = sparrows + rng.standard_normal((count, 1))
        found = arena.clip(found[:finders])
        found_values = yield found
        food = found[found_values.argmin()]
        signs = rng.choice([-1, 1], sparrows.shape)
        following = food + np.mean(np.abs(sparrows - food) * signs, axis=1, keepdims=True)
        starving = rng.standard_normal((count, 1)) * np.exp(
            np.minimum((sparrows[-1] - sparrows) / rank**2, 50)
        )
        followed = arena.clip(np.where(rank > count / 2, starving, following)[finders:])
        followed_values = yield followed
        keep_better(sparrows, values, np.vstack([found, followed]), np.append(found_values, followed_values))

        chosen = rng.choice(count, watchers, replace=False)
        best, worst, watching = sparrows[values.argmin()], sparrows[values.argmax()], sparrows[chosen]
        fleeing = best + rng.standard_normal(watching.shape) * np.abs(watching - best)
        lead = np.maximum(np.ptp(np.clip(values, -1e300, 1e300)), 1e-50)
        mingling = watching + rng.uniform(-1, 1, (watchers, 1)) * np.abs(watching - worst) / lead
        moved = arena.clip(np.where(values[chosen, None] > values.min(), fleeing, mingling))
        watching_values = values[chosen]
        keep_better(watching, watching_values, moved, (yield moved))
        sparrows[chosen], values[chosen] = watching, watching_values
