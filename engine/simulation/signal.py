"""The vibration of one simulated bearing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.places import Condition
from engine.core.bearings.raceway import USUAL_DROP, Race, Raceway
from engine.core.curve import Array

SIMULATED_BEARING = Bearing.from_geometry("6205", Geometry(9, 7.94, 39.04))


@dataclass(frozen=True)
class Specimen:
    condition: Condition
    severity: float = 1.0  # RMS of the impacts, in multiples of the background noise
    resonance: float = 0.27  # the frequency that the impacts ring at, as a share of the sample rate
    slip: float = 0.004  # how much slower the cage runs than its geometry says
    spall_mm: float = 0.0  # the length of a spall in a raceway; a pit, of no length, is struck only once
    drop: float = USUAL_DROP  # how far an element sinks into the spall, as a share of its diameter
    exit_gain: float = 1.0  # the impact at the exit, in multiples of that at the entry


class _Train(NamedTuple):
    order: float
    modulation: float = 0.0  # the order at which the impacts swell
    depth: float = 0.0
    gap: float = 0.0  # from an element's entry to its exit, as a share of the time between elements


def simulate(
    specimen: Specimen,
    rpm: float | Array = 1800,
    sample_rate_hz: float = 12_000,
    seconds: float = 4,
    bearing: Bearing = SIMULATED_BEARING,
    seed: int = 0,
) -> Array:
    """Return acceleration in g: impacts through a resonance, on top of shaft tones and noise.

    An array of `rpm` gives the speeds at even steps of time. The resonances do not move with speed.
    """
    rng = np.random.default_rng(seed)
    count = round(seconds * sample_rate_hz)
    turns = _turns(rpm, sample_rate_hz, count)
    signal = 0.8 * rng.standard_normal(count) + 0.6 * _ring(rng.standard_normal(count), 0.09, damping=0.2)
    for harmonic, amplitude in ((1, 0.9), (2, 0.45), (3, 0.2)):
        signal += amplitude * np.sin(2 * np.pi * (harmonic * turns + rng.random()))
    for order, modulation, depth, gap in _impact_trains(specimen, bearing):
        # Each gap varies a little and the error adds up, as it does when elements slip.
        at = np.cumsum(1 + 0.004 * rng.standard_normal(int(turns[-1] * order * 1.1) + 2)) - rng.random()
        at = at[(at >= 0) & (at < turns[-1] * order)] / order
        load = 1 - depth * (0.5 + 0.5 * np.cos(2 * np.pi * (modulation * at + rng.random())))
        impacts = np.zeros(count)
        np.add.at(impacts, np.searchsorted(turns, at, "right") - 1, load * rng.uniform(0.8, 1.2, len(at)))
        if gap:
            # No two elements take quite the same path through a spall.
            exits = np.minimum(at + gap * (1 + 0.015 * rng.standard_normal(len(at))) / order, turns[-1])
            sizes = specimen.exit_gain * load * rng.uniform(0.6, 1.4, len(at))
            np.add.at(impacts, np.searchsorted(turns, exits, "right") - 1, sizes)
        signal += specimen.severity * _ring(impacts, specimen.resonance, damping=0.05)
    return 0.05 * signal


def tacho(
    rpm: float | Array, sample_rate_hz: float = 12_000, seconds: float = 4, pulses_per_rev: int = 1
) -> Array:
    """Return the voltage of a tacho on the shaft that `simulate` models."""
    turns = _turns(rpm, sample_rate_hz, round(seconds * sample_rate_hz))
    return np.where((turns * pulses_per_rev + 0.5) % 1 < 0.2, 5.0, 0.0)


def _turns(rpm: float | Array, sample_rate_hz: float, count: int) -> Array:
    """Return the number of revolutions made up to each sample."""
    if np.ndim(rpm) == 0:
        return np.arange(count) * (rpm / 60 / sample_rate_hz)
    steps = np.interp(np.linspace(0, 1, count), np.linspace(0, 1, np.size(rpm)), rpm) / 60 / sample_rate_hz
    return np.cumsum(steps) - steps[0]


def _impact_trains(specimen: Specimen, bearing: Bearing) -> list[_Train]:
    grip = 1 - specimen.slip
    outer = _Train(bearing.bpfo * grip, gap=_gap(specimen, bearing, "outer"))
    # The inner race turns through the load zone, and the cage carries an element through it.
    inner = _Train(bearing.bpfi + bearing.bpfo * specimen.slip, 1.0, 0.85, _gap(specimen, bearing, "inner"))
    element = _Train(2 * bearing.bsf * grip, bearing.ftf * grip, 0.75)
    return {
        "healthy": [],
        "outer": [outer],
        "inner": [inner],
        "element": [element],
        "cage": [_Train(bearing.ftf * grip)],
        "combined": [outer, inner],
    }[specimen.condition]


def _gap(specimen: Specimen, bearing: Bearing, race: Race) -> float:
    raceway = Raceway.of(bearing, race)
    arc = specimen.spall_mm / (raceway.mm(1) or np.inf)
    return max(0, arc - raceway.bridged_deg(specimen.drop)) / raceway.spacing_deg


def _ring(excitation: Array, frequency: float, damping: float) -> Array:
    """Return the response of one resonance, scaled to unit RMS."""
    angle = 2 * np.pi * frequency
    decay = np.exp(-damping * angle)
    response = lfilter([1, 0, -1], [1, -2 * decay * np.cos(angle), decay**2], excitation)
    return response / (response.std() or 1)
