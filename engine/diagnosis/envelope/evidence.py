"""What envelope analysis found in one recording."""

from dataclasses import dataclass
from typing import Literal

from engine.core.bearings.fault_orders import Impacts
from engine.core.bearings.places import Place
from engine.core.curve import Curve
from engine.core.notice import Notice

# "clear" lines name a place on their own, "weak" ones are only a hint, and "none" means no fault lines.
Strength = Literal["clear", "weak", "none"]

# These come from the benchmark `left_out`, which shows that the scorer is overconfident on a new rig.
_MOST_CONFIDENCE, _DOUBT_UNDERSTATED = 0.98, 3.4


@dataclass(frozen=True)
class Line:
    harmonic: int
    side: int  # which sideband; 0 for the harmonic itself
    expected_hz: float
    found_hz: float | None  # None where nothing stands above the noise floor
    level_db: float  # above the local noise floor
    shared: bool = False  # coincides with a shaft harmonic, so it proves nothing


@dataclass(frozen=True)
class PlaceEvidence:
    place: Place
    expected_hz: float
    found_hz: float | None
    score: float  # near 0 for noise; comparable between recordings
    strength: Strength
    lines: tuple[Line, ...]
    probability: float | None = None  # probability of damage here; None in results of earlier releases

    @property
    def hz(self) -> float:
        """Return the impact rate from the lowest unshared harmonic found, or else the expected rate."""
        own = (line for line in self.lines if not (line.side or line.shared))
        found = (line.found_hz / line.harmonic for line in own if line.found_hz)
        return next(found, self.expected_hz)

    @property
    def has_sidebands(self) -> bool:
        return sum(bool(line.side and line.found_hz and not line.shared) for line in self.lines) > 1


@dataclass(frozen=True)
class EnvelopeEvidence:
    """The result of an envelope analysis. Frequencies refer to the mean speed."""

    strength: Strength
    named: tuple[Place, ...]  # the clear faults, strongest first, or the one that weak lines point to
    notices: tuple[Notice, ...]  # what the spectrum shows
    shaft_hz: float | None
    channel: int  # index of the signal that shows the evidence best
    band_hz: tuple[float, float]
    whitened: bool
    spectrum: Curve  # the squared envelope spectrum of that band: Hz against multiples of the noise floor
    places: tuple[PlaceEvidence, ...]  # all four, given a bearing and a speed
    impacts: Impacts | None = None
    in_doubt: bool = False  # there is damage for certain, but the lines name no place
    suspect: bool = False  # there may be damage, at a named place or none
    obstacle: Notice | None = None  # why finding no lines would say little
    detection_limit_db: float | None = None  # None with an obstacle, or with no bearing or speed

    @property
    def probability(self) -> float | None:
        """Return the probability of the least certain of the named places."""
        return min((each.probability or 0 for each in self.places if each.place in self.named), default=None)

    @property
    def confidence(self) -> float | None:
        """Return how often a place named at this probability was right on rigs left out of the fit."""
        if not self.probability:
            return None
        return max(0, _MOST_CONFIDENCE - _DOUBT_UNDERSTATED * (1 - self.probability))

    @property
    def faults(self) -> tuple[Place, ...]:
        return self.named if self.strength == "clear" else ()
