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
    axis.tickStrings = lambda *ticks: [
        text.replace(".", region().decimal_mark) for text in pg.AxisItem.tickStrings(same, *ticks)
    ]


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
