"""Simulated endurance runs."""

import numpy as np

from engine.recording import Setup
from engine.simulation.signal import Specimen, simulate

SETUP = Setup(None, 12_000, 1730, "6205", "g")


def snapshot(seed, severity=0.0, place="outer"):
    return simulate(Specimen(place if severity else "healthy", severity), 1730, seconds=1, seed=seed)


def write_run(folder, signals, name="run{}.npy"):
    folder.mkdir(exist_ok=True)
    for number, samples in enumerate(signals, 1):
        np.save(folder / name.format(number), samples)
    return folder


def failing_run(folder):
    """Sound up to file 10, outer race damage from 11 to 13, then a stopped rig."""
    signals = [snapshot(seed, severity) for seed, severity in enumerate([0] * 10 + [0.6, 1.5, 3])]
    return write_run(folder, [*signals, 0.02 * snapshot(99)])
