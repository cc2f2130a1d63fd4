"""The Weibull probability plot of bearing lives."""

import math
from dataclasses import replace

import numpy as np

from engine.core.language.phrases import tr
from engine.endurance.life.result import LifeTest
from engine.presentation.reports.axes import log_axis, named_axis
from engine.presentation.reports.life import share_failed, weibull_figure
from gui.plots.plot import Plot


class WeibullPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Weibull plot"), tr("Life"), tr("Failed (%)"))

    def show_test(self, test: LifeTest) -> None:
        figure = weibull_figure(test)
        self.set_axes(figure.x_label, figure.y_label)
        self.set_series([replace(each, x=np.log10(each.x)) for each in figure.series])
        self.set_marks([replace(each, at=math.log10(each.at)) for each in figure.marks])
        lives = np.concatenate([each.x for each in figure.series])
        across, up = log_axis(lives.min() / 1.1, lives.max() * 1.1, 10), named_axis(figure.y_names)
        self.item.getAxis("bottom").setTicks([[(math.log10(life), text) for life, text in across.ticks]])
        self.item.getAxis("left").setTicks([list(up.ticks)])

    def clear(self) -> None:
        super().clear()
        for side in ("left", "bottom"):  # the usual ticks would be no lives and no percentages
            self.item.getAxis(side).setTicks([])

    def describe(self, x: float, y: float) -> str:
        if not self.series or max(x, y) >= 30:
            return ""
        return tr("Life {life:,.4g}   {share:.1%} failed", life=10**x, share=share_failed(y))
