"""Axis titles, tick labels and the colour bar that several plots share."""

import weakref

import pyqtgraph as pg

from engine.core.language.choice import region
from engine.core.language.phrases import Phrase, Text, phrase
from gui import theme

TIME, FREQUENCY, ORDER = phrase("Time (s)"), phrase("Frequency (Hz)"), phrase("Order")
OVER_FLOOR = phrase("Level (× noise floor)")


def write_regional_ticks(axis: pg.AxisItem) -> None:
    """Make an axis use the region's decimal mark. It is patched because a colour bar makes its own axis."""
    same = weakref.proxy(axis)  # a cycle would keep a closed plot alive

    def labels(values: list[float], *scales: float) -> list[str]:
        texts = map(_power_of_ten, values) if same.logMode else pg.AxisItem.tickStrings(same, values, *scales)
        return [text.replace(".", region().decimal_mark) for text in texts]

    axis.tickStrings = labels


def _power_of_ten(exponent: float) -> str:
    """Only the ticks at 1, 2 and 5 of each decade are labelled, since the others would overlap."""
    rounded = f"{10**exponent:.0e}"
    return f"{float(rounded):g}" if rounded[0] in "125" else ""


def amplitude_title(unit: str | None) -> Phrase:
    return phrase("Amplitude ({unit})", unit=unit or phrase("no unit"))


class ColourBar(pg.ColorBarItem):
    """The colour scale beside an image."""

    def __init__(self, image: pg.ImageItem, plot: pg.PlotItem) -> None:
        super().__init__(colorMap=pg.colormap.get("viridis"), interactive=False, width=12)
        self.setImageItem(image, insert_in=plot)
        self.axis.enableAutoSIPrefix(False)  # its "x0.001" reads as "x1" where the point groups thousands
        write_regional_ticks(self.axis)

    def set_title(self, title: Text) -> None:
        """Set the bar's title, and colour its text for the current theme."""
        self.axis.setLabel(str(title), color=theme.colours().muted)
        self.axis.setTextPen(theme.colour("muted"))
