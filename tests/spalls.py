"""Simulated spalls of known length, and the length that a diagnosis gives them."""

import numpy as np
from scipy.signal import lfilter

from engine.core.bearings.raceway import Raceway
from engine.records.catalogue import find_bearing
from engine.simulation.signal import Specimen, simulate
from tests.in_memory import analysed, recorded

BEARINGS = ("6205", "6203", "N205EM", "NICE", "ZA-2115", "UER204")


def length_in(samples, rpm, rate, bearing):
    """None where the fault is not located, or shows neither a length nor a bound."""
    passages = analysed(recorded(samples, rpm, rate), bearing).passages
    return passages[0].length if passages else None


def with_echo(samples, rate, seconds, gain):
    return lfilter([1, *np.zeros(round(seconds * rate) - 1), gain], 1, samples)


def random_spalls(count, pits=False):
    """Yield each true length in mm, and what was measured. Half of the housings echo."""
    for seed in range(count):
        rng = np.random.default_rng([seed, pits])
        bearing, race = find_bearing(rng.choice(BEARINGS)), str(rng.choice(["inner", "outer"]))
        raceway = Raceway.of(bearing, race)
        mm = raceway.mm(raceway.spacing_deg * (0.005 if pits else rng.uniform(0.04, 0.45)))
        rpm, rate = rng.uniform(400, 3000), rng.choice([12_000, 25_600, 48_000, 51_200, 96_000])
        specimen = Specimen(
            race,
            rng.uniform(1.5, 8),
            rng.uniform(0.12, 0.35),
            rng.uniform(0, 0.01),
            mm,
            10 ** rng.uniform(-3.7, -2.4),
            10 ** rng.uniform(-0.5, 0.5),
        )
        samples = simulate(specimen, rpm, rate, 2400 / rpm, bearing, seed)
        if seed % 2:
            samples = with_echo(samples, rate, rng.uniform(3e-4, 3e-3), rng.uniform(0.2, 0.6))
        yield mm, length_in(samples, rpm, rate, bearing)


def holds(mm, length):
    return (length.raceway.mm(length.least_deg) or 0) <= mm <= length.raceway.mm(length.most_deg)
