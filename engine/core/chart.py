"""What a plot shows, in the window and in a report alike."""

from dataclasses import dataclass
from typing import Literal

from engine.core.curve import Array
from engine.core.language.phrases import Text

Tone = Literal["good", "warning", "danger", "unusual", "muted", "accent"]
Colour = str | int  # a Tone, the number of a series colour, or (in the window) any theme role


@dataclass(frozen=True, eq=False)
class Series:
    """One curve of a plot, with x rising. NaN leaves a gap. A report draws bold and dashed lines plain."""

    x: Array
    y: Array
    name: Text = ""  # for the legend
    colour: Colour | None = None  # None picks the colour by the series' position in the plot
    # Keep bold for short curves. Bars stand on zero at evenly spaced x.
    style: Literal["line", "bold", "dashed", "dots", "line+dots", "bars"] = "line"

    @property
    def bar_width(self) -> float:
        return 0.88 * float(self.x[1] - self.x[0]) if len(self.x) > 1 else 1

    def colour_at(self, place: int) -> Colour:
        return place if self.colour is None else self.colour


@dataclass(frozen=True)
class Mark:
    """A labelled vertical line, a horizontal line (with `level`) or a shaded band (with `until`)."""

    at: float
    label: Text = ""
    colour: Colour = "muted"
    level: bool = False
    until: float | None = None
    faint: bool = False
    height: float = 0.95  # where the window labels a horizontal line, as a share of the plot's width


@dataclass(frozen=True, eq=False)
class PinnedView:
    """A plot as the analyst left it, kept with a diagnosis for its report."""

    title: Text
    x_label: Text
    y_label: Text
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    series: tuple[Series, ...] = ()
    marks: tuple[Mark, ...] = ()
    backdrop: bytes = b""  # a map, as a PNG that fills both ranges
    caption: str = ""
    conditions: Text = ""  # the channel, stretch, band and speed that the plot shows
