"""A simulated bench's vibration other than bearing damage. Each signal has an RMS of about 1."""

import numpy as np
from scipy import fft

from engine.core.curve import Array
from tests.simulator.parts import Parts, unit


def background(parts: Parts, orders: dict[float, float]) -> Array:
    """Return noise through the housing's resonances. `orders` may modulate it, each up to its depth."""
    samples = parts.noise()
    mains = {2 * parts.pick(50, 60) / parts.shaft_hz: 0.5} if parts.chance(0.4) else {}
    for order, deepest in ({1.0: 0.7, float(parts.rng.integers(2, 9)): 0.35} | mains | orders).items():
        if parts.chance(0.6 if order == 1 else 0.25):
            samples *= 1 + parts.spread(deepest / 6, deepest) * (
                2 * parts.swell(order, parts.spread(1, 6)) - 0.6
            )
    if parts.chance(0.2):
        samples *= np.exp(parts.spread(0.03, 0.4) * parts.drift(parts.spread(0.3, 20)))
    shaped = parts.ringing(samples, int(parts.rng.integers(2, 9)), (0.004, 0.44), parts.spread(0.01, 0.3))
    return unit(
        shaped + (parts.spread(0.003, 0.4) if parts.chance(0.72) else parts.spread(0.4, 3)) * parts.noise()
    )


def rolling(parts: Parts, order: float) -> Array:
    gain = 1 + parts.between(0.05, 0.35) * (2 * parts.swell(order, parts.spread(1, 3.5)) - 1)
    return parts.ringing(parts.noise() * gain, 2, (0.05, 0.44))


def shaft(parts: Parts) -> Array:
    return parts.tones(1, int(parts.spread(2, 150)), parts.between(0, 1.5))


def second_shaft(parts: Parts) -> Array:
    """Return the tones of a belt, a fan or a neighbouring machine."""
    return parts.tones(parts.spread(0.2, 4), int(parts.spread(2, 40)), parts.between(0, 1.2))


def gears(parts: Parts, mate: float) -> Array:
    """Return a gear mesh with sidebands of this shaft and of its mate, which turns `mate` times as fast."""
    teeth = int(parts.rng.integers(11, 60)) * parts.pick(1, 1, mate)
    swelling = (
        1 + parts.between(0, 0.5) * parts.tones(1, 8, 1) + parts.between(0, 0.4) * parts.tones(mate, 8, 0.7)
    )
    if parts.chance(0.5):  # the teeth rattle as they meet, each in its own way
        swelling *= np.exp(parts.between(0, 0.5) * (parts.tones(1, 20, 0.4) + parts.tones(mate, 20, 0.4)))
        return parts.ringing(parts.impacts(teeth, 0, parts.spread(0.02, 0.4), 0.01) * swelling, 4, direct=0.1)
    return parts.tones(teeth, 8, parts.between(0, 1)) * swelling


def hum(parts: Parts) -> Array:
    order = parts.pick(50, 60) * parts.between(0.999, 1.001) / parts.shaft_hz
    samples = parts.tones(order, int(parts.spread(1, 60)), parts.between(0, 1), steady=True)
    if parts.chance(0.35):  # a rectifier's buzz
        spikes = np.diff(np.floor(parts.clock * order * parts.pick(1, 2, 2, 6)), prepend=0).astype(np.float32)
        samples += parts.spread(0.1, 3) * parts.ringing(spikes, 2, direct=0.1)
    return samples


def supply_order(parts: Parts) -> float:
    """Return the order of a motor's supply: its pairs of poles, and a little for its slip."""
    return parts.pick(1, 2, 2, 3, 3, 4) / (1 - parts.between(0.001, 0.05))


def whine(parts: Parts) -> Array:
    """Return the tone of a motor's slots or a drive's carrier, with sidebands at multiples of the supply."""
    carrier = parts.tones(parts.between(0.08, 0.44) * parts.per_turn, 1, 0, steady=True)
    supply = supply_order(parts) * parts.pick(1, 2, 2)
    return unit(carrier * (1 + parts.between(0.2, 2) * parts.tones(supply, 6, 0.7, steady=True)))


def motor(parts: Parts) -> Array:
    """Return noise modulated by a motor's field, whose harmonics lie just above those of the shaft."""
    field = parts.pick(1, 1, 2) / (1 - parts.spread(0.004, 0.04))
    gain = np.exp(parts.spread(0.1, 0.7) * parts.tones(field, int(parts.spread(2, 10)), 0.5, steady=True))
    return parts.ringing(parts.noise() * gain, 2, direct=0.05)


def drive_pickup(
    count: int, sample_rate_hz: float, supply_hz: float, switching_hz: float, depth: float, oversampling: int
) -> Array:
    """Return the edges of an inverter's line-to-line voltage, as a sensor's cable picks them up.

    They swell at twice `supply_hz`. With an `oversampling` of 1, they alias as on an input with no filter.
    """
    seconds = np.arange(count * oversampling + 1) / (sample_rate_hz * oversampling)
    triangle = (4 * np.abs(seconds * switching_hz % 1 - 0.5) - 1).astype(np.float32)
    angle = (2 * np.pi * (seconds * supply_hz % 1)).astype(np.float32)
    first, second = (depth * np.sin(angle - np.float32(lag)) > triangle for lag in (0, 2 * np.pi / 3))
    edges = np.diff(first.astype(np.float32) - second)
    return unit(fft.irfft(fft.rfft(edges)[: count // 2 + 1], count))


def drive(parts: Parts) -> Array:
    switching_hz = parts.between(2000, 16_000) if parts.chance(0.5) else 500.0 * parts.rng.integers(4, 33)
    supply_hz, oversampling = supply_order(parts) * parts.shaft_hz, int(parts.pick(1, 1, 2, 4, 8))
    depth = parts.between(0.3, 1.05)
    edges = drive_pickup(parts.count, parts.sample_rate_hz, supply_hz, switching_hz, depth, oversampling)
    return parts.ringing(edges, 2, direct=0.05) if parts.chance(0.3) else edges


def striking(parts: Parts, order: float) -> Array:
    """Return impacts in exact step with a shaft, as from looseness, vanes or a broken tooth."""
    cycle = parts.rng.standard_normal(max(1, round(order))) * parts.spread(0.1, 0.7)
    struck = parts.impacts(order, 0, parts.spread(0.05, 0.6), parts.spread(0.001, 0.04), cycle)
    if parts.chance(0.15):  # a motor's slip makes it come and go, which puts lines beside the shaft's
        struck *= 1 + parts.between(0.2, 1) * (2 * parts.swell(parts.spread(0.008, 0.1)) - 1)
    if parts.chance(0.3):
        struck = np.convolve(struck, np.ones(int(parts.spread(2, 30)), np.float32), "same") * parts.noise()
    return parts.ringing(struck, int(parts.rng.integers(1, 4)), direct=parts.spread(0.002, 0.1))


def knocks(parts: Parts) -> Array:
    """Return impacts at random times, from a single one to a rattle."""
    count = int(parts.turns[-1] * parts.spread(0.005, 10)) + 1
    sizes = np.exp(parts.between(0, 1) * parts.rng.standard_normal(count))
    return parts.ringing(parts.clicks(parts.rng.uniform(0, parts.turns[-1], count), sizes), 2)
