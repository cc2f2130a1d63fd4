"""A life test's fit, set beside the rating."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.notice import Notice, notice
from engine.endurance.life.lives import Life, LifeUnit, Rating
from engine.endurance.life.weibull import Weibull, fit_weibull

_FEW_FAILURES = 10


@dataclass(frozen=True)
class LifeTest:
    lives: Sequence[Life]
    unit: LifeUnit | None
    fit: Weibull
    rated_l10: float | None

    @property
    def failures(self) -> int:
        return sum(each.failed for each in self.lives)

    @property
    def suspensions(self) -> int:
        return sum(each.group_size for each in self.lives) - self.failures

    @property
    def against_rating(self) -> str | None:
        """Return whether L10's whole confidence interval is above or below the rating, or "undecided"."""
        if not self.rated_l10:
            return None
        low, high = self.fit.l10.interval
        return "above" if low > self.rated_l10 else "below" if high < self.rated_l10 else "undecided"

    @property
    def notices(self) -> list[Notice]:
        found = [notice(f"life_{self.against_rating}")] if self.against_rating else []
        if self.failures < _FEW_FAILURES:
            found.append(notice("life_few_failures", count=self.failures))
        return found


def life_test(lives: Sequence[Life], unit: LifeUnit | None, rating: Rating | None) -> LifeTest:
    rated = rating.l10(unit) if rating else None
    return LifeTest(lives, unit, fit_weibull(lives), rated)
