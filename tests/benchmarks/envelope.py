"""Speed, memory and error rates of the envelope analysis on simulated bearings."""

import time
import tracemalloc
from collections import Counter

import numpy as np

from engine.core.bearings.published import built_in_bearings
from engine.core.control import Control
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import AnalysisOptions
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from tests.disturbances import DISTURBANCES
from tests.in_memory import analysed, recorded

TRIALS = 140
PLACES = ("outer", "inner", "element", "cage")


class Stopwatch(Control):
    """Notes the longest wait between two chances to cancel."""

    def __init__(self):
        super().__init__()
        self.last, self.longest = time.perf_counter(), 0.0

    def check(self):
        now = time.perf_counter()
        self.last, self.longest = now, max(self.longest, now - self.last)


def speed():
    for rate, seconds, rpm in (
        (12_000, 10, 1730),
        (51_200, 10, 1730),
        (51_200, 600, 1730),
        (51_200, 600, 30),
    ):
        samples = simulate(Specimen("outer"), rpm, rate, seconds)
        recording, options = recorded(samples, rpm, rate), AnalysisOptions(SIMULATED_BEARING)
        watch = Stopwatch()
        began = time.perf_counter()
        evidence = analyse(recording, options, watch).evidence
        watch.check()
        took = time.perf_counter() - began
        tracemalloc.start()  # in a second run, because tracing slows it
        analyse(recording, options, Control())
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(
            f"{seconds} s at {rate} Hz, {rpm} rpm: {evidence.faults} in {took:.2f} s; {megabytes:.0f} MB "
            f"beside the samples; longest wait for a cancel {watch.longest:.2f} s"
        )


def outcome(seed, place, disturbance):
    rng = np.random.default_rng(1000 + seed)
    bearing, rpm = built_in_bearings()[seed % len(built_in_bearings())], rng.uniform(600, 3000)
    specimen = Specimen(place, rng.uniform(0.6, 1.5), rng.uniform(0.15, 0.35), rng.uniform(0, 0.012))
    revolutions = rng.uniform(5 if place == "healthy" else 50, 200)
    samples = simulate(specimen, rpm, 12_000, revolutions * 60 / rpm, bearing, seed)
    if disturbance:
        samples = samples + disturbance(rng, len(samples), 12_000, rpm / 60)
    evidence = analysed(recorded(samples, rpm * rng.uniform(0.97, 1.03)), bearing).evidence
    if not (evidence and evidence.faults):
        return "unnamed"
    return "right" if evidence.faults == (place,) else "wrong"


def error_rates():
    for name, disturbance in {"nothing": None, **DISTURBANCES}.items():
        sound = Counter(outcome(seed, "healthy", disturbance) for seed in range(TRIALS))
        damaged = Counter(outcome(seed, PLACES[seed % 4], disturbance) for seed in range(TRIALS))
        print(f"With {name}: {sound['wrong']} false alarms in {TRIALS}; damaged: {dict(damaged)}", flush=True)


if __name__ == "__main__":
    speed()
    error_rates()
