"""A warm diagnosis beside `check_frequency_set` of the package predictive-maintenance-mcp.

Run it as `uv run --with predictive-maintenance-mcp python -m tests.benchmarks.peer`. The peer is told the
four fault frequencies. BearingLab also checks the signal, finds the speed and the band, and sizes the damage.
"""

import logging
import timeit

from predictive_maintenance_mcp.diagnostics.bearing_analyzer import check_frequency_set

from engine.core.bearings.fault_orders import order_of
from engine.core.bearings.places import FAULT_LINES
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from tests.benchmarks.processes import processor
from tests.in_memory import analysed, judged, recorded

RPM = 1730


def compare(rate, seconds, condition):
    samples = simulate(Specimen(condition, 1.5), RPM, rate, seconds)
    lines = {name: order_of(SIMULATED_BEARING, place) * RPM / 60 for place, name in FAULT_LINES.items()}
    calls = (
        lambda: judged(analysed(recorded(samples, RPM, rate))),
        lambda: check_frequency_set(samples, rate, lines, RPM),
    )
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(3 + 30 // seconds)]
    ours, theirs = (1000 * min(each) for each in zip(*rounds, strict=True))
    print(f"{seconds} s at {rate} Hz, {condition}: {ours:.1f} ms for {theirs:.1f} ({theirs / ours:.1f}x)")


if __name__ == "__main__":
    logging.disable()
    print(processor())
    for size in ((12_000, 1), (25_600, 2), (12_000, 10), (51_200, 5), (51_200, 60)):
        for state in ("outer", "healthy"):
            compare(*size, state)
