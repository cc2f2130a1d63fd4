"""Axis titles, tick labels and the colour map that several plots share."""

import html
import weakref

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from engine.core.curve import Array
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


class ColourMap(pg.ImageItem):
    """An image behind a plot's marks, with its colour scale beside the plot."""

    def __init__(self, plot: pg.PlotItem) -> None:
        super().__init__(axisOrder="col-major")
        self.setZValue(-2)
        plot.addItem(self)
        plot.showGrid(x=False, y=False)
        self._scale = pg.ColorBarItem(colorMap=pg.colormap.get("viridis"), interactive=False, width=12)
        self._scale.setImageItem(self, insert_in=plot)
        self._scale.axis.enableAutoSIPrefix(
            False
        )  # its "x0.001" reads as "x1" where the point groups thousands
        write_regional_ticks(self._scale.axis)
        theme.notifier.changed.connect(self._restyle)

    def show_values(self, values: Array, area: QRectF, levels: tuple[float, float], title: Text) -> None:
        self.setImage(values, autoLevels=False)
        self.setRect(area)
        self._scale.setLevels(levels)
        self._scale.axis.setLabel(html.escape(str(title)))
        self._restyle()
        self._scale.axis.resizeEvent()  # centres the title

    def _restyle(self) -> None:
        self._scale.axis.setTextPen(theme.colour("muted"))
