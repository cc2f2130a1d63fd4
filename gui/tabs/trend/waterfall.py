"""The waterfall: the spectrum of each file along the run."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt

from engine.core.curve import Array
from engine.core.language.numbers import number
from engine.core.language.phrases import tr
from engine.endurance.result import ChannelTrend, Row, RunAxis
from engine.presentation.trend import charts
from engine.presentation.trend.names import AXIS_TITLES
from engine.presentation.trend.waterfall import waterfall
from gui.plots.axes import FREQUENCY, ColourMap
from gui.tabs.trend.plots import RunPlot, offer_to_open
from gui.tasks import Task

_MOST_STEPS = 1000
_RANGE_DB = 50


class WaterfallPlot(RunPlot):
    def __init__(self) -> None:
        super().__init__(tr("Spectrum waterfall"), FREQUENCY)
        self.image = ColourMap(self.item)
        self.image.setAutoDownsample(True)
        # The onset gets a white line, because an ordinary mark is hard to see against the image.
        self._onset = pg.InfiniteLine(pen=pg.mkPen("w", style=Qt.PenStyle.DashLine))
        self.item.addItem(self._onset, ignoreBounds=True)
        self.item.vb.setDefaultPadding(0)
        self._painter = Task(self, lambda made: self._draw(*made))

    def show_channel(self, channel: ChannelTrend, axis: RunAxis) -> None:
        # Unevenly spaced files need more than one image column each.
        steps = min(_MOST_STEPS, len(channel.rows) * (1 if axis == "number" else 20))
        self._painter.start(lambda control: (channel, axis, *waterfall(channel, axis, steps)[1:]))

    def clear(self) -> None:
        self._painter.cancel()
        self.channel = None
        self.image.clear()
        self._onset.hide()
        super().clear()

    def _draw(self, channel: ChannelTrend, axis: RunAxis, hz: Array, decibels: Array) -> None:
        moved, self.channel, self.axis = axis != self.axis, channel, axis
        x, steps = channel.x(axis), len(decibels)
        top, half = float(np.ceil(np.nanmax(decibels))), (np.ptp(x) / max(1, steps - 1) or 1) / 2
        area = QRectF(x[0] - half, 0, np.ptp(x) + 2 * half, hz[-1])
        title = tr("Level (dB re 1 {unit})", unit=channel.unit or tr("unit"))
        self.image.show_values(decibels, area, (top - _RANGE_DB, top), title)
        self.set_axes(AXIS_TITLES[axis], self.y_title)
        self.set_marks(charts.onset_marks(channel, axis))
        self._onset.setVisible(bool(self.marks))
        self._onset.setValue(self.marks[0].at if self.marks else 0)
        if moved:
            self.reset_view()

    def row_at(self, x: float, y: float) -> Row | None:
        if not (self.channel and self.image.mapRectToParent(self.image.boundingRect()).contains(x, y)):
            return None
        return self.channel.rows[int(np.abs(self.channel.x(self.axis) - x).argmin())]

    def describe(self, x: float, y: float) -> str:
        found = self.row_at(x, y)
        return offer_to_open(found, f"{number(y, ',.0f')} Hz") if found else ""
