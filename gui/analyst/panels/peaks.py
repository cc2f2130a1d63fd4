"""The tallest peaks in view. A click on a row puts the cursor there."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.core.language.numbers import number
from engine.core.language.phrases import tr
from engine.diagnosis.views.cursors import tallest_peaks
from gui.analyst.plots.lines import LinesPlot
from gui.widgets.controls import choice_box, label
from gui.widgets.layouts import column, fill
from gui.widgets.tables import TextTable

_MOST = 20


class PeaksPanel(QWidget):
    def __init__(self, plots: Sequence[LinesPlot]) -> None:
        super().__init__()
        self._plots = plots
        self._peaks: list[tuple[float, float]] = []
        self.plot_box = choice_box(tr("Plot"), {plot.title.text(): at for at, plot in enumerate(plots)})
        self.table = TextTable(["Hz", tr("Order"), tr("Level")])
        self._unit = label(role="muted", wrap=True)
        fill(self, column(self.plot_box, self.table, self._unit))
        self._delay = QTimer(self, singleShot=True, interval=150)
        self._delay.timeout.connect(self._fill)
        self.plot_box.currentIndexChanged.connect(self._fill)
        self.table.cellClicked.connect(lambda row, _: self._plot.point_at(self._peaks[row][0]))
        for plot in plots:
            plot.redrawn.connect(self._delay.start)

    @property
    def _plot(self) -> LinesPlot:
        return self._plots[self.plot_box.currentIndex()]

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        plot = self._plot
        if not self.isVisible():
            return
        drawn, shaft_hz = None if plot.outdated else plot.drawn, plot.session.shaft_hz
        self._peaks = tallest_peaks(drawn.lines[0].curve, *plot.hz_range, _MOST) if drawn else []
        self.table.set_rows(
            [
                [
                    number(hz, ",.2f"),
                    number(hz / shaft_hz, ".3f") if shaft_hz else "",
                    number(float(plot.heights(np.array(level))), ".4g"),
                ]
                for hz, level in self._peaks
            ]
        )
        self._unit.setText(
            tr("The tallest in view. {level_title}.", level_title=plot.y_title)
            if drawn
            else tr("Open that plot first.")
        )
