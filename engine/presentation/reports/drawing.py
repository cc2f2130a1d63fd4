"""A figure as plain shapes, which HTML writes as SVG and PDF paints. It needs no GUI thread."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.chart import Mark, Series
from engine.core.curve import Array
from engine.presentation.reports.axes import Axis, linear_axis, log_axis, named_axis
from engine.presentation.reports.content import Figure
from engine.presentation.reports.shapes import (
    Box,
    Dots,
    Label,
    Picture,
    Shape,
    Stroke,
    rough_width,
    shortened,
)
from engine.presentation.reports.style import GRID, INK, MUTED, PAPER, RULE, SHADE, colour_of

_SMALL = 7.0
_ROW = 9.5  # the height of a row of the legend or of cursor labels, in points
_MOST_LABEL_ROWS = 3
_COLUMNS_PER_POINT = 1  # a curve with finer detail than this is drawn as its outline


@dataclass(frozen=True)
class _Frame:
    left: float
    top: float
    right: float
    bottom: float
    across: Axis
    up: Axis

    def x(self, values: Array | float) -> Array:
        return self.left + (self.right - self.left) * self.across.share(values)

    def y(self, values: Array | float) -> Array:
        return self.bottom - (self.bottom - self.top) * self.up.share(values)


def draw(figure: Figure, width: float) -> list[Shape]:
    """Return the shapes that draw a figure at the given width and its own height."""
    if figure.drawing:
        return [*draw(replace(figure, drawing=()), width - figure.height), *_outlines(figure, width)]
    across, up = _x_axis(figure), _y_axis(figure)
    ticks = [(value, shortened(text, _SMALL, 110)) for value, text in up.ticks]
    left = max(42, 18 + max((rough_width(text, _SMALL) for _, text in ticks), default=0))
    shapes: list[Shape] = [Label(0, 9, shortened(figure.title, 8.5, width), 8.5, bold=True)]
    top = _legend(figure, width, shapes) + 6
    frame = _Frame(left, top, width - 1, figure.height - 24, across, up)
    labels = list(_cursor_labels(figure.marks, frame))
    rows = max((row + 1 for _, _, row in labels), default=0)
    frame = replace(frame, top=top + rows * _ROW)
    shapes += _spans(figure, frame)
    shapes += _grid(figure, frame, ticks)
    shapes += _cursors(figure.marks, labels, frame)
    if figure.backdrop:  # over the cursors, which would hide the very lines that they mark
        shapes.append(Picture(left, frame.top, frame.right - left, frame.bottom - frame.top, figure.backdrop))
    for index, series in enumerate(figure.series):
        shapes += (_bars if series.style == "bars" else _curve)(series, _colour(series, index), frame)
    shapes += _levels(figure.levels, frame)
    return shapes


def _outlines(figure: Figure, width: float) -> Iterator[Shape]:
    radius = figure.height / 2 - 10
    for each in figure.drawing:
        points = np.column_stack([width - radius * (1 - each.x), figure.height / 2 - radius * each.y])
        yield Stroke(points, _colour(each, 0), 1.2 if each.style == "bold" else 0.5)


def _x_axis(figure: Figure) -> Axis:
    if figure.x_range:
        return linear_axis(*figure.x_range, 12)
    x = _finite([series.x for series in figure.series])
    if figure.log_x and np.any(x > 0):
        return log_axis(float(x[x > 0].min()) / 1.1, float(x.max()) * 1.1, 12)
    low, high = (float(x.min()), float(x.max())) if len(x) else (0.0, 1.0)
    if any(series.style != "line" for series in figure.series):  # a dot at either end stays whole
        low, high = low - (high - low) / 100, high + (high - low) / 100
    return linear_axis(low, high, 12, whole=bool(np.all(x == np.round(x))))


def _y_axis(figure: Figure) -> Axis:
    if figure.y_names:
        return named_axis(figure.y_names)
    most_ticks = max(5, int(figure.height / 22))
    y = _finite([*(series.y for series in figure.series), np.array([mark.at for mark in figure.levels])])
    if figure.log_y and np.any(y > 0):
        low, high = figure.y_range or (float(y[y > 0].min()) / 1.2, float(y.max()) * 1.4)
        return log_axis(low, high, most_ticks)
    low, high = (float(y.min()), float(y.max())) if len(y) else (0.0, 1.0)
    if any(series.style == "bars" for series in figure.series):  # they count whole things, from zero
        return linear_axis(0, high * 1.08, most_ticks, whole=True)
    margin = (high - low) * 0.08
    from_zero = 0 <= low <= high / 3
    return linear_axis(*(figure.y_range or (0 if from_zero else low - margin, high + margin)), most_ticks)


def _finite(arrays: Sequence[Array]) -> Array:
    values = np.concatenate([np.empty(0), *arrays])
    return values[np.isfinite(values)]


def _colour(series: Series, index: int) -> str:
    return colour_of(series.colour_at(index))


def _legend(figure: Figure, width: float, shapes: list[Shape]) -> float:
    """Add the legend to `shapes`, beside the title if it fits or else below, and return its last row's y."""
    keys: list[tuple[str, str, tuple[float, ...]]] = [
        (str(series.name), _colour(series, index), ()) for index, series in enumerate(figure.series)
    ]
    keys += [(str(level.label), colour_of(level.colour), _dashes(level)) for level in figure.levels]
    keys = [
        (shortened(name, _SMALL, 160), colour, dashes) for name, colour, dashes in dict.fromkeys(keys) if name
    ]
    widths = [rough_width(name, _SMALL) + 22 for name, _, _ in keys]
    beside = sum(widths) + rough_width(figure.title, 8.5) * 1.1 < width or not keys
    x, y = (width - sum(widths), 9.0) if beside else (0.0, 11 + _ROW)
    for (name, colour, dashes), room in zip(keys, widths, strict=True):
        if x + room > width + 1:
            x, y = 0, y + _ROW
        shapes.append(
            Stroke(np.array([(x + 2, y - 2.5), (x + 15, y - 2.5)]), colour, 0.8 if dashes else 2, dashes)
        )
        shapes.append(Label(x + 18, y, name, _SMALL, MUTED))
        x += room
    return y


def _spans(figure: Figure, frame: _Frame) -> Iterator[Shape]:
    for span in figure.spans:
        start, end = float(frame.x(span.at)), float(frame.x(span.until or span.at))
        yield Box(start, frame.top, end - start, frame.bottom - frame.top, SHADE)
        if rough_width(text := str(span.label), _SMALL) < end - start:
            yield Label((start + end) / 2, frame.top + 9, text, _SMALL, MUTED, anchor="middle")


def _grid(figure: Figure, frame: _Frame, y_ticks: Sequence[tuple[float, str]]) -> Iterator[Shape]:
    left, top, right, bottom = frame.left, frame.top, frame.right, frame.bottom
    start = bottom if figure.marks else top
    for x, text in _placed(frame.across.ticks, frame.x):
        yield Box(x - 0.25, start, 0.5, bottom + 2 - start, GRID)
        yield Label(
            min(x, right - rough_width(text, _SMALL) / 2), bottom + 10, text, _SMALL, MUTED, anchor="middle"
        )
    for y, text in _placed(y_ticks, frame.y):
        yield Box(left - 2, y - 0.25, right - left + 2, 0.5, GRID)
        yield Label(left - 4, y + 2.4, text, _SMALL, MUTED, anchor="end")
    yield Stroke(np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]), RULE)
    yield Label((left + right) / 2, bottom + 21, figure.x_label, _SMALL, INK, anchor="middle")
    y_label = shortened(figure.y_label, _SMALL, figure.height - 14)
    middle = max((top + bottom) / 2, 14 + rough_width(y_label, _SMALL) / 2)  # clear of the title
    yield Label(7, middle, y_label, _SMALL, INK, anchor="middle", upright=True)


def _placed(
    ticks: Sequence[tuple[float, str]], place: Callable[[Array], Array]
) -> Iterator[tuple[float, str]]:
    return zip(
        place(np.array([value for value, _ in ticks])).tolist(), (text for _, text in ticks), strict=True
    )


def _cursor_labels(marks: Sequence[Mark], frame: _Frame) -> Iterator[tuple[Mark, float, int]]:
    """Yield each mark, its label's centre, and the lowest row above the plot where the label has room."""
    taken: list[list[tuple[float, float]]] = [[] for _ in range(_MOST_LABEL_ROWS)]
    for mark in marks:
        if mark.label and frame.across.holds(mark.at):
            half = rough_width(str(mark.label), _SMALL) / 2 + 1
            middle = min(max(float(frame.x(mark.at)), half), frame.right - half)
            for row, others in enumerate(taken):
                if all(abs(middle - other) > half + other_half for other, other_half in others):
                    others.append((middle, half))
                    yield mark, middle, row
                    break


def _cursors(marks: Sequence[Mark], labels: list[tuple[Mark, float, int]], frame: _Frame) -> Iterator[Shape]:
    rows = {mark: row for mark, _, row in labels}
    for mark in marks:
        if frame.across.holds(mark.at):
            x, top = float(frame.x(mark.at)), frame.top - rows.get(mark, 0) * _ROW
            yield _line(x, top, x, frame.bottom, mark)
    for mark, middle, row in labels:
        y, room = frame.top - row * _ROW - 2.5, rough_width(str(mark.label), _SMALL)
        yield Box(middle - room / 2, y - 6.5, room, 8, PAPER)
        yield Label(middle, y, str(mark.label), _SMALL, colour_of(mark.colour), anchor="middle")


def _levels(levels: Sequence[Mark], frame: _Frame) -> Iterator[Shape]:
    for level in levels:
        if frame.up.holds(level.at):
            y = float(frame.y(level.at))
            yield _line(frame.left, y, frame.right, y, level)


def _dashes(mark: Mark) -> tuple[float, float]:
    return (0.7, 2) if mark.faint else (3, 2)


def _curve(series: Series, colour: str, frame: _Frame) -> Iterator[Shape]:
    points = np.column_stack([frame.x(series.x), frame.y(series.y)])
    present = np.isfinite(points[:, 0] + points[:, 1])
    if series.style != "dots":
        for first, end in np.flatnonzero(np.diff(present, prepend=False, append=False)).reshape(-1, 2):
            if end - first == 1:
                yield Dots(points[first:end], colour, 2)
            else:
                yield Stroke(_outline(points[first:end]), colour, 0.9 if len(points) < 400 else 0.55)
    if series.style != "line":
        yield Dots(np.unique(points[present].round(1), axis=0), colour, 3 if len(points) < 150 else 1.8)


def _bars(series: Series, colour: str, frame: _Frame) -> Iterator[Shape]:
    lefts, rights = (frame.x(series.x + side * series.bar_width / 2) for side in (-1, 1))
    for left, right, top in zip(lefts, rights, frame.y(series.y), strict=True):
        if top < frame.bottom:
            yield Box(float(left), float(top), float(right - left), frame.bottom - float(top), colour)


def _outline(points: Array) -> Array:
    """Return the highest and the lowest point in each narrow column of the plot."""
    columns = (points[:, 0] * _COLUMNS_PER_POINT).astype(int)
    order = np.argsort(columns * 1e4 + points[:, 1])
    lasts = np.flatnonzero(np.diff(columns[order]))
    kept = np.zeros(len(points), bool)
    kept[order[np.r_[0, lasts, lasts + 1, -1]]] = True
    return points.compress(kept, axis=0)


def _line(x: float, y: float, to_x: float, to_y: float, mark: Mark) -> Stroke:
    return Stroke(np.array([(x, y), (to_x, to_y)]), colour_of(mark.colour), 0.6, _dashes(mark))
