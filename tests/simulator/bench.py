"""Random simulated benches, which the scorer is fitted to. To mend a wrong verdict, add its cause here.

A level in dB is relative to the bench's own noise, in the band where the source stands highest.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import fft

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.places import Place
from engine.core.curve import Array
from tests.simulator import machinery
from tests.simulator.defects import Kind, bursts, defect
from tests.simulator.parts import Dice, Parts, over, unit

_PLACES: tuple[Place, ...] = ("outer", "inner", "element", "cage")
_WEAKEST_DAMAGE_DB = -4
_MOST_SAMPLES = 75_000


@dataclass(frozen=True, eq=False)
class Bench:
    """A recording, and the truth about it."""

    samples: Array
    sample_rate_hz: float
    shaft_hz: float
    bearing: Bearing
    faults_hz: dict[Place, float] = field(default_factory=dict)
    impacts_hz: tuple[float, ...] = ()  # the rates of other regular impacts
    foreign_hz: float | None = None  # the rate of defect-like impacts that come from elsewhere


def random_bearing(dice: Dice) -> Bearing:
    """Return a random bearing, most often a deep-groove one. Rollers and thin sections have more elements."""
    balls = dice.chance(0.58)
    count = int(dice.pick(7, 8, 8, 8, 9, 9, 9, 10) if balls else dice.rng.integers(11, 27))
    slenderness = min(dice.between(1.6, 2.1) if balls else dice.between(1.7, 2.8), 0.29 * count) / count
    angle = dice.between(8, 40) if dice.chance(0.25) else 0.0
    bearing = Bearing.from_geometry("simulated", Geometry(count, 40 * slenderness, 40, angle))
    return bearing.with_outer_ring_turning() if dice.chance(0.04) else bearing


def random_bench(dice: Dice, bearing: Bearing) -> Bench:
    """Return a bench on which the bearing is damaged about six times in ten."""
    shaft_hz = dice.spread(8, 65) if dice.chance(0.9) else dice.spread(1, 200)
    per_turn = dice.spread(max(110, 16 * bearing.bpfi), 1800 if dice.chance(0.85) else 5000)
    revolutions = dice.spread(18, 340) if dice.chance(0.88) else dice.pick(dice.spread(5, 18), 700)
    count = fft.next_fast_len(int(min(revolutions * per_turn, max(_MOST_SAMPLES, 16 * per_turn))), real=True)
    parts = Parts(dice.rng, count, per_turn * shaft_hz, shaft_hz, dice.spread(2e-5, 4e-3))
    orders = slipped_orders(dice, bearing)
    noise = machinery.background(parts, {orders["outer"]: 0.2, orders["inner"]: 0.12, orders["cage"]: 0.5})
    bench = Bench(
        noise + _faint_lines(parts, bearing, orders, noise), parts.sample_rate_hz, shaft_hz, bearing
    )
    if dice.chance(0.6):
        bench = damaged(parts, bench, orders)
    elif dice.chance(0.1):
        bench = _beside_a_neighbour(parts, bench, noise)
    return recorded(parts, disturbed(parts, bench, noise))


def slipped_orders(dice: Dice, bearing: Bearing) -> dict[Place, float]:
    """Return the orders of a bearing whose cage runs a little off its geometry."""
    # A heavy load changes the contact angle, which mostly speeds the cage up.
    slip = dice.between(-0.025, 0.035) if dice.chance(0.25) else dice.rng.normal(0, 0.006)
    cage = 1 - (1 - bearing.ftf) * (1 + slip) if bearing.outer_ring_turns else bearing.ftf * (1 + slip)
    return {
        "outer": bearing.bpfo * (1 + slip),
        "inner": bearing.bpfi - bearing.bpfo * slip,
        "element": 2 * bearing.bsf * (1 + slip / 2 + dice.rng.normal(0, 0.005)),
        "cage": cage,
    }


def damaged(parts: Parts, bench: Bench, orders: dict[Place, float]) -> Bench:
    """Return the bench with one or two defects added."""
    decibels = parts.between(_WEAKEST_DAMAGE_DB, parts.pick(14, 38))
    samples, faults_hz = bench.samples.copy(), {}
    for at in parts.rng.choice(4, 1 + parts.chance(0.1), replace=False, p=(0.35, 0.33, 0.25, 0.07)):
        place = _PLACES[at]
        struck = _defect_at(parts, bench.bearing, place, orders, exact=decibels > 0 and parts.chance(0.2))
        samples += over(struck, bench.samples, decibels)
        faults_hz[place] = orders[place] * bench.shaft_hz
        decibels = max(decibels - parts.between(0, 8), _WEAKEST_DAMAGE_DB)
    for place in _PLACES[:2]:
        # Damage anywhere shakes the load that the elements carry over both races.
        if place not in faults_hz and parts.chance(0.4 if "element" in faults_hz else 0.15):
            lines = _defect_at(parts, bench.bearing, place, orders, parts.chance(0.5))
            samples += over(lines, samples, parts.between(-15, -3))
    return replace(bench, samples=samples, faults_hz=faults_hz)


def disturbed(parts: Parts, bench: Bench, noise: Array, share: float = 1.0) -> Bench:
    """Return the bench with machinery around it. A `share` below 1 makes each kind that much rarer."""
    samples, impacts_hz, rms = bench.samples.copy(), list(bench.impacts_hz), float(noise.std())
    for source, chance, weakest, strongest in (
        (machinery.shaft, 0.9 if share == 1 else 0, 0.02, 4),
        (machinery.second_shaft, 0.15, 0.03, 1.5),
        (machinery.hum, 0.33, 0.02, 2),
        (machinery.whine, 0.25, 0.05, 3),
    ):
        if parts.chance(share * chance):
            samples += rms * parts.spread(weakest, strongest) * source(parts)
    striking = [parts.pick(0.5, 1, 1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9)] * parts.chance(0.25 * share)
    if parts.chance(0.25 * share):
        mate = parts.pick(parts.spread(0.2, 2.2), parts.spread(0.25, 0.8), parts.between(0.37, 0.44))
        samples += rms * parts.spread(0.1, 4) * machinery.gears(parts, mate)
        striking += [mate] * parts.chance(0.25)
    if parts.chance(0.15 * share):
        samples += over(machinery.motor(parts), noise, parts.between(-8, 10))
    for order in striking:
        decibels = parts.between(-10, 22)
        samples += over(machinery.striking(parts, order), noise, decibels)
        impacts_hz += [order * bench.shaft_hz] * (decibels > -4)
    if parts.chance(0.28 * share):
        samples += over(machinery.knocks(parts), noise, parts.between(-12, 15))
    if parts.chance(0.14):
        samples += float(parts.pick(rms, samples.std())) * parts.spread(0.1, 5) * machinery.drive(parts)
    return replace(bench, samples=samples, impacts_hz=tuple(impacts_hz))


def recorded(parts: Parts, bench: Bench) -> Bench:
    """Return the bench as a recorder takes it: through a filter, and with noise of its own."""
    samples = unit(bench.samples)
    if parts.chance(0.4):
        spectrum, edge = fft.rfft(samples), parts.pick(0.8, 0.88, 0.92, parts.between(0.4, 0.9))
        spectrum /= np.sqrt(1 + (np.linspace(0, 1, len(spectrum), dtype=np.float32) / edge) ** 24)
        samples = fft.irfft(spectrum, len(samples))
    loud = parts.chance(0.22)
    return replace(
        bench, samples=samples + parts.spread(*((0.3, 5) if loud else (0.001, 0.05))) * parts.noise()
    )


def _beside_a_neighbour(parts: Parts, bench: Bench, noise: Array) -> Bench:
    """Add another machine's damaged bearing, or whatever else strikes at a rate of its own."""
    order, samples = parts.spread(1.5, 14), bench.samples.copy()
    if parts.chance(0.3):  # the same type of bearing, on a shaft that turns at another speed and shows too
        times = parts.spread(1.07, 2) ** parts.pick(-1, 1)
        own = replace(parts, shaft_hz=times * parts.shaft_hz)
        orders = slipped_orders(parts, bench.bearing)
        place = _PLACES[parts.rng.integers(3)]
        order, struck = times * orders[place], _defect_at(own, bench.bearing, place, orders)
        samples += parts.spread(0.1, 1.5) * machinery.shaft(own) + parts.spread(0.3, 2) * machinery.shaft(
            parts
        )
    elif parts.chance(0.3):
        struck = parts.ringing(bursts(parts, order), 3)
    else:
        struck = defect(parts, "turning" if parts.chance(0.5) else "fixed", order, 0.4, 1)
    samples += over(struck, noise, parts.between(0, 15))
    return replace(bench, samples=samples, foreign_hz=order * bench.shaft_hz)


def _faint_lines(parts: Parts, bearing: Bearing, orders: dict[Place, float], noise: Array) -> Array:
    """Return the faint lines that a healthy bearing has at its fault frequencies. None is a hard impact."""
    samples = np.zeros_like(noise)
    for place, chance in zip(_PLACES, (0.25, 0.14, 0.04, 0.1), strict=True):
        if parts.chance(chance):  # specks and roughness
            samples += over(_defect_at(parts, bearing, place, orders), noise, parts.between(-16, -5))
        if parts.chance(chance):  # errors of form, which repeat all but exactly
            samples += over(_defect_at(parts, bearing, place, orders, True), noise, parts.between(-13, -3.5))
        if parts.chance(chance):  # the rolling noise, which swells smoothly as each element takes the load
            samples += over(machinery.rolling(parts, orders[place]), noise, parts.between(-6, 10))
        if parts.chance(chance / 2):  # waviness
            samples += parts.spread(0.02, 0.4) * parts.tones(orders[place], int(parts.spread(1, 4)), 1)
    return samples


def _defect_at(
    parts: Parts, bearing: Bearing, place: Place, orders: dict[Place, float], exact: bool = False
) -> Array:
    turning = (place == "outer") == bearing.outer_ring_turns
    kind: Kind = place if place == "element" or place == "cage" else "turning" if turning else "fixed"
    return defect(parts, kind, orders[place], orders["cage"], round(bearing.bpfo + bearing.bpfi), exact)
