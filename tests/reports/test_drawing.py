import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.chart import Mark, Series
from engine.presentation.reports.axes import linear_axis, log_axis
from engine.presentation.reports.content import Figure
from engine.presentation.reports.drawing import draw
from engine.presentation.reports.shapes import Dots, Label, Stroke, rough_width
from engine.presentation.reports.style import colour_of

VALUES = st.floats(-(2.0**40), 2.0**40, width=32) | st.sampled_from([0.0, np.nan, np.inf])


def curves(figure):
    return [
        shape for shape in draw(figure, 500) if isinstance(shape, Stroke) and shape.colour == colour_of(0)
    ]


@given(st.lists(VALUES, max_size=20), st.booleans(), st.sampled_from(["line", "dots", "line+dots"]))
def test_any_values_are_drawn_inside_the_figure(values, log_y, style):
    figure = Figure("", "", "", [Series(np.arange(len(values)), np.array(values), style=style)], log_y=log_y)
    points = np.vstack([shape.points for shape in draw(figure, 500) if isinstance(shape, Stroke | Dots)])
    assert np.all((points >= 0) & (points <= (500, figure.height)))


def test_a_long_curve_is_thinned_and_keeps_a_one_sample_peak():
    y = np.zeros(500_000)
    y[123_456] = 1
    (curve,) = curves(Figure("", "", "", [Series(np.arange(len(y)), y)]))
    (x_start, floor), (x_end, _) = curve.points[0], curve.points[-1]
    x_peak, y_peak = curve.points[curve.points[:, 1].argmin()]
    assert len(curve.points) < 1500 and floor - y_peak > 80
    assert (x_peak - x_start) / (x_end - x_start) == pytest.approx(123_456 / len(y), abs=1e-3)


def test_a_missing_value_leaves_a_gap():
    y = np.array([1, 2, np.nan, 2, 3, 1])
    assert [len(curve.points) for curve in curves(Figure("", "", "", [Series(np.arange(6), y)]))] == [2, 3]


def test_labels_of_close_cursors_do_not_overlap():
    marks = [Mark(50 + at, f"Cursor {at}") for at in range(3)]
    shapes = draw(Figure("", "", "", [Series(np.arange(100), np.ones(100))], marks), 500)
    labels = [shape for shape in shapes if isinstance(shape, Label) and shape.text.startswith("Cursor")]
    assert labels[2].x - labels[0].x < rough_width("Cursor 0", 7)
    assert len({label.y for label in labels}) == 3


def test_ticks_are_round():
    assert [text for _, text in linear_axis(-0.03, 0.21, 5).ticks] == ["0.00", "0.05", "0.10", "0.15", "0.20"]
    assert [text for _, text in log_axis(0.003, 20, 5).ticks] == ["0.01", "0.1", "1", "10"]


def test_a_logarithmic_x_axis_spaces_decades_evenly_and_names_the_values():
    figure = Figure("", "", "", [Series(np.array([1, 10, 100]), np.arange(3))], log_x=True)
    assert np.diff(curves(figure)[0].points[:, 0], 2) == pytest.approx(0, abs=1e-6)
    assert {"1", "10", "50", "100"} <= {getattr(shape, "text", "") for shape in draw(figure, 500)}
