"""Simulated vibration that is not bearing damage, at about the strength of a clear fault."""

import numpy as np

from engine.simulation.signal import _ring


def _train(rng, count, period, jitter=0.002, resonance=0.2):
    number = int(count / period)
    at = (np.arange(number) + 0.9 * rng.random() + jitter * rng.standard_normal(number)) * period
    return _impacts(count, at, rng.normal(1, 0.2, number), resonance)


def _impacts(count, at, sizes, resonance, damping=0.05):
    struck = np.zeros(count)
    np.add.at(struck, np.clip(at.astype(int), 0, count - 1), sizes)
    return _ring(struck, resonance, damping)


def looseness(rng, count, rate, shaft_hz):
    return 0.08 * _train(rng, count, rate / shaft_hz * rng.choice([1, 2]), rng.choice([0, 0.002, 0.01]))


def vanes(rng, count, rate, shaft_hz):
    return 0.08 * _train(rng, count, rate / shaft_hz / rng.integers(2, 10))


def hum(rng, count, rate, shaft_hz):
    mains = rng.choice([50, 60]) * rng.uniform(0.999, 1.001)
    cycles = np.arange(count) * mains / rate
    tones = sum(0.1 / k * np.sin(2 * np.pi * (k * cycles + rng.random())) for k in range(1, 20))
    return tones + 0.05 * _train(rng, count, rate / mains / rng.choice([1, 2]), 0, 0.35)


def gears(rng, count, rate, shaft_hz):
    angle = 2 * np.pi * np.arange(count) * shaft_hz / rate
    teeth, mate = rng.integers(11, 40), rng.integers(20, 70)
    mesh = sum(0.15 / k * np.sin(k * teeth * angle + k) for k in (1, 2, 3) if 2 * k * teeth * shaft_hz < rate)
    return mesh * (1 + 0.4 * np.sin(angle) + 0.2 * np.sin(2 * angle) + 0.3 * np.sin(teeth / mate * angle))


def knocks(rng, count, rate, shaft_hz):
    ringing = _impacts(count, rng.integers(0, count, rng.integers(1, 4)), 1, 0.22, 0.01)
    return ringing / np.abs(ringing).max() * rng.choice([2, 20])


def rattle(rng, count, rate, shaft_hz):
    return 0.1 * _impacts(count, rng.integers(0, count, int(3 * count / rate * shaft_hz) + 1), 1, 0.22)


DISTURBANCES = {each.__name__: each for each in (looseness, vanes, hum, gears, knocks, rattle)}


def bursts(count, rate, impacts_hz):
    """Four impacts at a time, starting at random."""
    starts = np.random.default_rng(0).uniform(0, count, int(8 * count / rate))
    return 0.08 * _impacts(count, (starts[:, None] + np.arange(4) * rate / impacts_hz).ravel(), 1, 0.3)
