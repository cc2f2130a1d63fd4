"""A report's figure on screen, so that the window and the report show the same."""

from collections.abc import Sequence

import pyqtgraph as pg

from engine.core.chart import Series
from engine.presentation.reports.content import Figure
from gui import theme
from gui.plots.plot import Plot


class FigurePlot(Plot):
    def __init__(self) -> None:
        self.bars: list[pg.BarGraphItem] = []
        super().__init__("", "", "")

    def show_figure(self, figure: Figure | None) -> None:
        self.clear()
        if figure:
            self.set_title(figure.title)
            self.set_axes(figure.x_label, figure.y_label)
            self.set_series(figure.series)
            self.set_marks(figure.marks)

    def set_series(self, series: Sequence[Series]) -> None:
        super().set_series([each for each in series if each.style != "bars"])
        self.series = series
        for old in self.bars:
            self.item.vb.removeItem(old)
        self.bars = [
            pg.BarGraphItem(
                x=each.x,
                height=each.y,
                width=each.bar_width,
                pen=pg.mkPen(None),
                brush=theme.colour(each.colour_at(at)),
            )
            for at, each in enumerate(series)
            if each.style == "bars"
        ]
        for new in self.bars:
            self.item.vb.addItem(new)
        # Bars count whole things, so their axis has no fractions.
        most = max((float(each.y.max(initial=0)) for each in series if each.style == "bars"), default=0)
        self.item.getAxis("left").setTickSpacing(*((1, 1) if 0 < most < 10 else ()))
