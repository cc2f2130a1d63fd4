"""What a model goes by, as its card keeps it for the technician."""

from dataclasses import dataclass
from typing import Literal

from engine.core.bearings.places import Place

Family = Literal[
    "level",
    "impulsiveness",
    "mode_frequencies",
    "mode_energies",
    "spectrum_1",
    "spectrum_2",
    "spectrum_3",
    "spectrum_4",
    "envelope",
    "shaft",
]
SPECTRUM: tuple[Family, ...] = ("spectrum_1", "spectrum_2", "spectrum_3", "spectrum_4")  # rising quarters

Envelopes = Literal["plain", "whitened", "modes", "all"]
LINES: tuple[Place, ...] = ("outer", "inner", "element", "cage")


@dataclass(frozen=True)
class LineReliance:
    envelopes: Envelopes
    for_new_bearings: bool  # else only for recordings that are unlike all the training data
    heights_db: dict[str, tuple[float, ...]]  # by location, or label where there is none: of each of `LINES`


@dataclass(frozen=True)
class Reliance:
    shares: dict[Family, float]  # of the distance between the classes, as the classifier measures it
    top_hz: float  # where the spectrum ends
    lines: LineReliance | None = None

    def check(self) -> None:
        widths = {len(each) for each in self.lines.heights_db.values()} if self.lines else {len(LINES)}
        if not self.shares or widths != {len(LINES)}:
            raise ValueError("its account of its features is incomplete")  # not shown
