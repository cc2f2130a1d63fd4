"""The probabilities of every hypothesis, and the speed and the places that follow from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.curve import Array
from engine.diagnosis.envelope.features import MAINS_HZ, features
from engine.diagnosis.envelope.hypotheses import (
    SHAFT_HARMONICS,
    UNEXPLAINED,
    Combs,
    Hypotheses,
    hypotheses,
    in_step,
)
from engine.diagnosis.envelope.scorer import Scores, score
from engine.diagnosis.envelope.spectra import Spectra

CLEAR = 0.95  # the one threshold of the verdict: below this probability, no fault is named
SURE = 0.9  # least probability for a speed to count as measured, or for impacts to be reported
SUSPECT = 0.4  # least probability for damage to be pointed out as suspected
SAME_SPEED = 0.035  # speeds this close lead to the same verdict, so their probabilities add up
_TELLING_BIN = 75  # from here up, a change of speed by 2 % moves a line by more than a bin
_SHAFT_SHOWS = 3.0  # least harmonic sum that confirms a speed: about that of two or three shaft harmonics


@dataclass(frozen=True, eq=False)
class ScoredHypotheses:
    combs: Combs
    bearing: Bearing | None
    claimed: float | None  # the stated speed, in bins like all speeds here
    tried: Hypotheses
    scores: Scores

    @cached_property
    def _alike(self) -> Array:
        """Return a row per speed with the probabilities of the speeds close to it, and 0 for the rest."""
        speeds = self.tried.speeds
        return (np.abs(speeds / speeds[:, None] - 1) < SAME_SPEED) * self.scores.speeds[:-1]

    @cached_property
    def _as_claimed(self) -> Array:
        return np.abs(self.tried.speeds / (self.claimed or np.inf) - 1) < SAME_SPEED

    @cached_property
    def chosen(self) -> int | None:
        """Return the index of a speed that is sure, or else of the likeliest near the stated one, if any."""
        chances = self.scores.speeds[:-1]
        among = self._alike.sum(axis=1) >= SURE
        if not among.any():
            among = self._as_claimed
        return int(np.where(among, chances, -1).argmax()) if among.any() else None

    @property
    def likeliest(self) -> int:
        return int(self.scores.speeds[:-1].argmax())

    @property
    def shaft_hz(self) -> float | None:
        return None if self.chosen is None else self.hz(self.tried.speeds[self.chosen])

    @property
    def speed_probability(self) -> float:
        return 0.0 if self.chosen is None else float(self._alike[self.chosen].sum())

    @property
    def claim_probability(self) -> float:
        return float(self.scores.speeds[:-1] @ self._as_claimed)

    @property
    def out_of_view(self) -> float:
        """Return the probability that the shaft turns at none of the speeds that were tried."""
        return float(self.scores.speeds[-1])

    @cached_property
    def confirmed(self) -> bool:
        """Return whether the speed is sure and shaft harmonics show it, so that it is exact."""
        if self.chosen is None or self.speed_probability < SURE:
            return False
        return bool(self.combs.shaft_comb(self.tried.speeds[[self.chosen]])[0] >= _SHAFT_SHOWS)

    @cached_property
    def places(self) -> Array:
        """Return the probability of damage at each place, with the shaft at about the chosen speed."""
        if self.chosen is None or not self.bearing:
            return np.zeros(UNEXPLAINED)
        return self._alike[self.chosen] @ self.scores.sources[:, :UNEXPLAINED]

    @property
    def faults(self) -> bool:
        return bool(self.places.max() >= CLEAR)

    @property
    def telling_line(self) -> float | None:
        """Return the bin of a line that moves with the speed: a fault's, or a high shaft harmonic."""
        if self.faults:
            return float(self.tried.rates[self.chosen, self.places.argmax()])
        if self.chosen is None or not self.confirmed:
            return None
        speed = self.tried.speeds[[self.chosen]]
        lines, heights = SHAFT_HARMONICS * speed, self.combs.shaft_heights(speed).max(axis=0)[:, 0]
        is_hum = in_step(lines, np.array(MAINS_HZ)[:, None] / self.combs.spectra.bin_hz).any(axis=0)
        heights *= (lines >= _TELLING_BIN) & ~is_hum
        return float(lines[heights.argmax()]) if heights.any() else None

    def hz(self, bins: Array | float) -> float:
        return float(bins * self.combs.spectra.bin_hz)


def score_hypotheses(
    spectra: Spectra, bearing: Bearing | None, claimed_hz: float | None, known: float = 0
) -> ScoredHypotheses:
    """Find and score the hypotheses.

    A non-zero `known` is the probability of `claimed_hz`, as already settled by the user or by other bands.
    """
    combs, claimed = Combs(spectra), claimed_hz / spectra.bin_hz if claimed_hz else None
    tried = hypotheses(combs, bearing, claimed, bool(known))
    scores = score(features(combs, tried, bearing, claimed))
    if known:
        scores = scores._replace(speeds=np.array([known, 1 - known]))
    return ScoredHypotheses(combs, bearing, claimed, tried, scores)
