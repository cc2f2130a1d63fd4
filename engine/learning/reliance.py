"""The features that a model relies on, as its card records them for the technician."""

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
    for_new_bearings: bool  # if False, used only on recordings unlike all the training data
    heights_db: dict[str, tuple[float, ...]]  # one per item of `LINES`, by location (or label, if none)


@dataclass(frozen=True)
class Reliance:
    shares: dict[Family, float]  # of the distance between the classes, as the classifier measures it
    top_hz: float  # where the spectrum ends
    lines: LineReliance | None = None

    def check(self) -> None:
        widths = {len(each) for each in self.lines.heights_db.values()} if self.lines else {len(LINES)}
        if not self.shares or widths != {len(LINES)}:
            raise ValueError("its account of its features is incomplete")  # not shown
