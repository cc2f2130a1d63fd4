"""What a bench does even with a healthy bearing: a fan's or a motor's impacts, and swings in level."""

from dataclasses import dataclass

from engine.core.bearings.fault_orders import Impacts

_SAME_HZ, _SAME_ORDER = 0.01, 0.025  # relative; another shaft's order moves with its slip


@dataclass(frozen=True)
class BenchTraits:
    impacts: tuple[Impacts, ...] = ()
    swing_db: float = 0.0  # of the loudest stretch over the rest of its recording

    def include(self, seen: Impacts) -> bool:
        return any(
            _in_step(seen.hz, each.hz, _SAME_HZ) or _in_step(seen.order, each.order, _SAME_ORDER)
            for each in self.impacts
        )


NO_TRAITS = BenchTraits()


def _in_step(one: float | None, other: float | None, within: float) -> bool:
    """Return whether the two are equal or 2:1, since a second harmonic may be taken for the fundamental."""
    return bool(one and other and any(abs(one / other / ratio - 1) < within for ratio in (0.5, 1, 2)))
