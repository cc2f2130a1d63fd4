"""The few shapes that pages and figures are drawn with. Lengths are in points, with y downward.

They are not frozen, since a batch makes them by the hundred thousand, and a frozen one is slow to make.
"""

from dataclasses import dataclass
from typing import Literal

from engine.core.curve import Array
from engine.core.language.widths import columns_taken
from engine.presentation.reports.style import INK

Anchor = Literal["start", "middle", "end"]
LETTER_WIDTH = 0.62  # as a fraction of the font size


@dataclass(slots=True, eq=False)
class Stroke:
    points: Array  # one (x, y) row for each point
    colour: str
    width: float = 0.5
    dashes: tuple[float, ...] = ()


@dataclass(slots=True, eq=False)
class Dots:
    points: Array
    colour: str
    size: float


@dataclass(slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str


@dataclass(slots=True)
class Label:
    x: float
    y: float  # of the baseline
    text: str  # one line
    size: float
    colour: str = INK
    bold: bool = False
    anchor: Anchor = "start"
    upright: bool = False  # reads from bottom to top


@dataclass(slots=True)
class Picture:
    x: float
    y: float
    width: float
    height: float
    content: bytes
    photo: bool = False  # a JPEG; otherwise a PNG, whose pixels stay sharp


Shape = Stroke | Dots | Box | Label | Picture


def rough_width(text: str, size: float) -> float:
    """Estimate a text's width generously, as the engine cannot measure fonts. Chinese glyphs are square."""
    wide = columns_taken(text) - len(text)
    return size * (wide + LETTER_WIDTH * (len(text) - wide))


def shortened(text: str, size: float, room: float) -> str:
    line = " ".join(text.split())
    if rough_width(line, size) <= room:
        return line
    kept = int(room / size / LETTER_WIDTH) // 2
    while kept > 1 and rough_width(f"{line[:kept]}…{line[-kept:]}", size) > room:
        kept -= 1
    return f"{line[:kept]}…{line[-kept:]}"
