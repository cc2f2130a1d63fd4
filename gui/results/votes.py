"""The class that the model gave each stretch of a recording."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt

from engine.core.bearings.places import PLACE_COLOURS
from engine.core.chart import Series
from engine.core.language.numbers import number
from engine.core.language.phrases import Text, tr
from engine.diagnosis.result import Opinion
from engine.learning.card import FaultClass
from engine.presentation.wording.findings import vote_text
from gui.plots.plot import Plot

_MOST_LANES = 5
_LANE_WIDTH = 120


class VotesPlot(Plot):
    """A plot with one row for each class that got votes. If there are too many, the rarest share a row."""

    def __init__(self) -> None:
        super().__init__(tr("Model's votes"), tr("Time (s)"), tr("Class"))
        self._lanes: list[str] = []
        self._seconds = 1.0
        self.item.setMouseEnabled(x=True, y=False)
        self.item.getAxis("left").setStyle(hideOverlappingLabels=False)

    def show_opinion(self, opinion: Opinion, seconds: float, classes: Sequence[FaultClass]) -> None:
        labels, counts = [vote_text(label) for label in opinion.votes], np.array(list(opinion.votes.values()))
        voted = [int(index) for index in np.argsort(-counts, kind="stable") if counts[index]]
        lanes = [[index] for index in voted]
        if len(lanes) > _MOST_LANES:
            lanes[_MOST_LANES - 1 :] = [voted[_MOST_LANES - 1 :]]
        self._lanes = [labels[lane[0]] if len(lane) == 1 else tr("Others") for lane in lanes]
        self._seconds = seconds
        series, ticks, colours = [], [], {each.label: PLACE_COLOURS.get(each.location, 0) for each in classes}
        for at, (name, lane) in enumerate(zip(self._lanes, lanes, strict=True)):
            times = opinion.timeline.x[np.isin(opinion.timeline.y, lane)]
            series.append(Series(times, np.full(len(times), -at), name, colours.get(name, "muted"), "dots"))
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _LANE_WIDTH)
            ticks.append((-at, f"{short} ({counts[lane].sum()})"))
        self.set_series(series)
        self.item.getAxis("left").setTicks([ticks])
        widths = [self.fontMetrics().horizontalAdvance(text) for _, text in ticks]
        self.item.getAxis("left").setWidth(max(widths, default=0) + 12)
        self.reset_view()

    def set_axes(self, x_title: Text, y_title: Text) -> None:
        super().set_axes(x_title, y_title)
        self.item.getAxis("left").showLabel(False)

    def set_legend(self, keys: object) -> None:
        self.legend.hide()  # the axis already names the classes

    def reset_view(self) -> None:
        self.item.setRange(xRange=(0, self._seconds), yRange=(0.4 - len(self._lanes), 0.6), padding=0)

    def describe(self, x: float, y: float) -> str:
        lane = round(-y)
        return f"{number(x, '.2f')} s   {self._lanes[lane] if 0 <= lane < len(self._lanes) else ''}"
