import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication, QImage, QTextDocument

from engine.core.chart import Mark, Series
from gui import theme
from gui.plots.plot import Plot
from gui.plots.signals import Trace, WaveformPlot


@pytest.fixture
def plot(qtbot):
    made = Plot("<b>A/B</b>", "Time (s)", "Level (g)")
    made.set_series([Series(np.arange(3), np.arange(3) * 2, "=1+1"), Series([0], [1], "<i>x</i>", 1)])
    made.set_marks([Mark(1, "{value}")])
    qtbot.addWidget(made)
    made.resize(500, 300)
    made.show()
    return made


def trigger(plot, start):
    next(action for action in plot.menu.actions() if action.text().startswith(start)).trigger()


def test_names_stay_text_in_the_legend_and_the_csv(plot, choose, tmp_path):
    legend = QTextDocument()
    legend.setHtml(plot.legend.text())
    assert "<i>x</i>" in legend.toPlainText()
    choose(tmp_path / "points.csv")
    trigger(plot, "Save the drawn points")
    rows = list(csv.reader((tmp_path / "points.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[:3] == [["Series", "Time (s)", "Level (g)"], ["'=1+1", "0", "0"], ["'=1+1", "1", "2"]]


def test_picture_is_copied_and_saved_at_twice_the_size(plot, choose, tmp_path):
    choose(tmp_path / "plot.png")
    trigger(plot, "Save picture")
    trigger(plot, "Copy picture")
    assert QImage(str(tmp_path / "plot.png")).size() == plot.size() * 2
    assert QGuiApplication.clipboard().image().size() == plot.size() * 2
    QGuiApplication.clipboard().clear()


def test_cursor_is_read_out_with_units(plot, qtbot):
    qtbot.wait(20)
    plot.view.scene().sigMouseMoved.emit(plot.item.vb.mapViewToScene(QPointF(1.5, 2)))
    assert plot.read_out.text() == "1.5 s   2 g"


def test_plot_follows_the_theme(plot):
    theme.choose("dark")
    dark = plot.view.backgroundBrush().color().name()
    theme.choose("light")
    assert (dark, plot.view.backgroundBrush().color().name()) == (theme.DARK.surface, theme.LIGHT.surface)


SIGNAL = np.random.default_rng(0).normal(size=1_000_003)


@given(st.integers(0, len(SIGNAL) - 1), st.integers(1, len(SIGNAL)))
def test_any_zoom_draws_few_points_and_loses_no_peak(first, length):
    seen = SIGNAL[first : first + length]
    curve = Trace(SIGNAL, 1000).between(first / 1000, (first + length) / 1000)
    assert len(curve.x) == len(curve.y) <= 3100
    assert curve.y.max() >= seen.max() and curve.y.min() <= seen.min()


def test_zooming_a_waveform_reaches_its_samples(qtbot):
    plot = WaveformPlot()
    qtbot.addWidget(plot)
    plot.show_waveform(Trace(SIGNAL, 1000), "g")
    plot.item.setXRange(500, 500.1, padding=0)
    assert np.array_equal(plot.series[0].y[:100], SIGNAL[500_000:500_100])
