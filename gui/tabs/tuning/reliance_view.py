"""The view of which features a trained model relies on, with the text and plots of its training report."""

from itertools import zip_longest

from PySide6.QtWidgets import QWidget

from engine.learning.card import ModelCard
from engine.presentation.reports.content import Figure
from engine.presentation.reports.reliance import reliance_figures, reliance_text
from gui.plots.plot import Plot
from gui.widgets.controls import label
from gui.widgets.layouts import card, column, fill, row


class RelianceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = label(wrap=True)
        self.plots = [Plot("", "", ""), Plot("", "", "")]
        fill(self, column(card(column(self.sentence)), (row(*self.plots), 1)), (0, 6, 0, 0))

    def show_card(self, shown: ModelCard) -> None:
        self.sentence.setText(reliance_text(shown))
        for plot, figure in zip_longest(self.plots, reliance_figures(shown)):
            plot.setVisible(bool(figure))
            if figure:
                _draw(plot, figure)


def _draw(plot: Plot, figure: Figure) -> None:
    plot.set_title(figure.title)
    plot.set_axes(figure.x_label, figure.y_label)
    plot.set_series(figure.series)
    plot.item.getAxis("left").setTicks([list(enumerate(figure.y_names))])
    plot.item.setRange(xRange=figure.x_range, yRange=(-0.5, len(figure.y_names) - 0.5), padding=0)
