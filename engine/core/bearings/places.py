"""Where a bearing can be damaged."""

from collections.abc import Sequence
from typing import Literal

from engine.core.language.phrases import Phrase, phrase

Place = Literal["inner", "outer", "element", "cage"]
Location = Literal["inner", "outer", "element", "cage", "combined"]
Condition = Literal["healthy", "inner", "outer", "element", "cage", "combined"]

CONDITION_NAMES: dict[Condition, Phrase] = {
    "healthy": phrase("healthy"),
    "inner": phrase("inner race"),
    "outer": phrase("outer race"),
    "element": phrase("rolling element"),
    "cage": phrase("cage"),
    "combined": phrase("several places"),
}
FAULT_LINES: dict[Place, str] = {"outer": "BPFO", "inner": "BPFI", "element": "2 × BSF", "cage": "FTF"}
# Each place keeps one series colour in every plot, table and drawing.
PLACE_COLOURS: dict[str | None, int] = {"outer": 1, "inner": 3, "element": 2, "cage": 5, "combined": 4}


def location_of(places: Sequence[Location]) -> Location | None:
    return "combined" if len(places) > 1 else next(iter(places), None)
