"""A whole simulated data set: several specimens of each condition, at several speeds."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.bearings.places import Condition
from engine.core.curve import Array
from engine.simulation.signal import Specimen, simulate

SAMPLE_RATE_HZ = 12_000
CONDITIONS: tuple[Condition, ...] = ("healthy", "inner", "outer", "element")


@dataclass(frozen=True, eq=False)
class SimulatedRun:
    condition: Condition
    specimen: str
    rpm: int | Array  # one steady speed, or speeds at even steps of time
    samples: Array


def simulated_runs(
    specimens: range, speeds: tuple[int | Array, ...], seconds: float
) -> Iterator[SimulatedRun]:
    """Yield a run for each condition, specimen and speed. A specimen's number seeds its properties."""
    for kind, condition in enumerate(CONDITIONS):
        for number in specimens:
            rng = np.random.default_rng([kind, number])
            specimen = Specimen(
                condition, rng.uniform(1.2, 2), rng.uniform(0.25, 0.28), rng.uniform(0, 0.008)
            )
            for rpm in speeds:
                samples = simulate(specimen, rpm, SAMPLE_RATE_HZ, seconds, seed=int(rng.integers(2**32)))
                yield SimulatedRun(condition, f"simulated-{condition}-{number}", rpm, samples)
