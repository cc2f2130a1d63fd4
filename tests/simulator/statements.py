"""The speed and bearing that a user states for a simulated bench, which are often not quite true."""

from dataclasses import dataclass

from engine.core.bearings import designs
from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.estimate import estimate
from engine.core.bearings.places import Place
from tests.simulator.bench import Bench, random_bearing
from tests.simulator.parts import Dice

_MISTAKEN_FOR: tuple[Place, ...] = ("outer", "outer", "inner", "element")


@dataclass(frozen=True)
class Statement:
    shaft_hz: float | None
    bearing: Bearing | None


def random_statement(dice: Dice, bench: Bench, misleading: float) -> Statement:
    """Return a stated speed and bearing, wrong far more often than in a lab and in ways that confuse faults.

    `misleading` is the chance of naming a bearing that has another place's order where the fault strikes.
    """
    return Statement(
        _stated_speed(dice, bench.shaft_hz, bench.bearing), _stated_bearing(dice, bench, misleading)
    )


def _stated_speed(dice: Dice, shaft_hz: float, bearing: Bearing) -> float | None:
    if dice.chance(0.11):
        return None
    # A nameplate gives the speed without the motor's slip.
    close = (
        1 + dice.rng.normal(0, dice.pick(0.001, 0.005, 0.012)) + dice.chance(0.25) * dice.between(0, 0.035)
    )
    if dice.chance(0.76):
        return shaft_hz * close
    one, other = dice.rng.choice(list(_orders(bearing).values()), 2, replace=False)
    factors = dice.spread(0.42, 2.4), dice.spread(0.6, 1.6), dice.spread(0.88, 1.13), one / other, one / other
    return shaft_hz * close * dice.pick(*factors, dice.pick(0.5, 0.5, 2, 2, 3, 4, 2 / 3, 1.5))


def _stated_bearing(dice: Dice, bench: Bench, misleading: float) -> Bearing | None:
    if dice.chance(0.05):
        return None
    bearing = bench.bearing
    if dice.chance(0.05):
        bearing = random_bearing(dice)
    elif bench.faults_hz and bearing.bpfo + bearing.bpfi < 10.5 and dice.chance(misleading):
        # Small ball bearings are everywhere, so theirs are the faults most often taken for another bearing's.
        place, hz = next(iter(bench.faults_hz.items()))
        bearing = _misleading(dice, place, hz / bench.shaft_hz)
    return _estimated(dice, bearing) if dice.chance(0.1) else bearing


def _orders(bearing: Bearing) -> dict[Place, float]:
    return {"outer": bearing.bpfo, "inner": bearing.bpfi, "element": 2 * bearing.bsf}


def _misleading(dice: Dice, place: Place, order: float) -> Bearing:
    """Draw many bearings and return the one whose order for another place is nearest to `order`."""
    others = [other for other in _MISTAKEN_FOR if other != place]
    mistaken = others[dice.rng.integers(len(others))]
    bearings = [random_bearing(dice) for _ in range(int(dice.pick(20, 150)))]
    return min(bearings, key=lambda each: abs(_orders(each)[mistaken] / order - 1))


def _estimated(dice: Dice, bearing: Bearing) -> Bearing:
    """Return an estimate from the ring sizes alone if it covers the true element count, else the bearing."""
    inside: Geometry | None = bearing.geometry
    if not inside or bearing.outer_ring_turns:
        return bearing
    for design in (designs.ANY_DEEP_GROOVE, designs.CYLINDRICAL, designs.TAPERED, designs.ANGULAR)[
        dice.chance(0.5) and inside.elements > 10 :
    ]:
        room_mm = inside.element_mm / dice.between(design.share.least, design.share.most)
        guess = estimate("simulated", inside.pitch_mm - room_mm / 2, inside.pitch_mm + room_mm / 2, [design])
        if guess and inside.elements in {each.elements for each in guess.alternatives}:
            return guess
    return bearing
