"""The stage of damage, and the signs that it rests on. Diagnosis and trend share these limits."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from engine.diagnosis.damage.length import Length

Severity = Literal["early", "advancing", "severe"]
STAGES: tuple[Severity, ...] = get_args(Severity)

# The first two compare the RMS with a sound bearing's. The last three need no such comparison.
SignKind = Literal["baseline", "healthy", "length", "impacts", "line_velocity", "line_share"]


@dataclass(frozen=True)
class Sign:
    """A measured value, with the values from which damage counts as advancing and as severe."""

    kind: SignKind
    value: float
    advancing: float
    severe: float

    @property
    def stage(self) -> Severity:
        return STAGES[(self.value >= self.advancing) + (self.value >= self.severe)]

    @property
    def gravity(self) -> tuple[int, float]:
        return STAGES.index(self.stage), self.value / self.severe


@dataclass(frozen=True)
class Extent:
    """How big the damage at one place is."""

    signs: tuple[Sign, ...] = ()
    length: Length | None = None

    @property
    def deciding(self) -> tuple[Sign, ...]:
        """Return the signs that count, the gravest first.

        Growth outranks the other levels, which depend on the housing and the sensor. A length does not
        depend on those, so it always counts.
        """
        growth = [sign for sign in self.signs if sign.kind in ("baseline", "healthy")]
        signs = growth[-1:] or list(self.signs)
        if (length := self.length) and length.deg:
            spacing = length.raceway.spacing_deg
            signs.append(Sign("length", length.deg, spacing / 10, spacing / 3))
        return tuple(sorted(signs, key=lambda sign: sign.gravity, reverse=True))

    @property
    def severity(self) -> Severity | None:
        return next((sign.stage for sign in self.deciding), None)

    @property
    def gravity(self) -> tuple[int, float]:
        """Return a key that sorts extents from the mildest to the gravest."""
        return next((sign.gravity for sign in self.deciding), (-1, 0))

    def grown(self, kind: Literal["baseline", "healthy"], times: float) -> "Extent":
        """Return the extent with an RMS that is `times` a run's baseline or a model's healthy recordings."""
        return Extent((*self.signs, Sign(kind, times, 2, 4)), self.length)


UNMEASURED = Extent()


def gravest(stages: Iterable[Severity | None]) -> Severity | None:
    return max(filter(None, stages), key=STAGES.index, default=None)
