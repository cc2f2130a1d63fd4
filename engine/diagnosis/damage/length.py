"""A defect's length along its raceway, and the averaged passage of an element that it is read from."""

from dataclasses import dataclass

from engine.core.bearings.raceway import Raceway
from engine.core.curve import Curve, Range

_MOST_DROP = 4e-3  # of the element's diameter, under a load near the static rating
_ESTIMATE_ERROR = 0.15  # one element more or less, in a geometry that was estimated
_AMBIGUOUS = 1 / 3  # of the spacing: a longer gap may as well run from an exit to the next element's entry


@dataclass(frozen=True)
class Length:
    """A defect's arc on its raceway. Where entry and exit cannot be told apart, only `most_deg` is known."""

    raceway: Raceway
    deg: float | None
    least_deg: float | None
    most_deg: float
    by_analyst: bool = False

    @property
    def mm(self) -> float | None:
        return self.raceway.mm(self.deg)


@dataclass(frozen=True, eq=False)
class Passage:
    """One element's passage over a defect, as the median of `count` passages."""

    raceway: Raceway
    curve: Curve  # degrees of the raceway, against dB over the quiet between the impacts
    count: int
    blur_deg: float  # how closely an impact can be placed
    marks: Range | None = None  # entry and exit
    stretch: Range | None = None  # with no marks, where both must lie
    by_analyst: bool = False  # whether the analyst placed the marks

    @property
    def length(self) -> Length | None:
        if not (ends := self.marks or self.stretch):
            return None
        raceway, gap = self.raceway, ends[1] - ends[0]
        error = _ESTIMATE_ERROR if raceway.estimated else 0
        longest = max(gap, raceway.spacing_deg - gap) if gap > _AMBIGUOUS * raceway.spacing_deg else gap
        most = (longest + self.blur_deg + raceway.bridged_deg(_MOST_DROP)) * (1 + error)
        if not self.marks:
            return Length(raceway, None, None, most)
        least = max(gap - self.blur_deg, gap / 2) * (1 - error)
        return Length(raceway, gap + raceway.bridged_deg(), least, most, self.by_analyst)
