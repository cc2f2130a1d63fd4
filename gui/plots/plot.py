"""The base class of every plot.

    plot = Plot(tr("Convergence"), tr("Evaluations"), tr("Error (%)"))
    plot.set_series([Series(x, y, "IWOA"), Series(x2, y2, "PSO")])
    plot.set_marks([Mark(0.5, phrase("Alarm"), "danger", level=True)])

All text is plain. Colours are roles of `gui.theme.colour`. For anything else, such as an image, use `.item`.
"""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from engine.core.chart import Mark, Series
from engine.core.curve import Array
from engine.core.language.numbers import number
from engine.core.language.phrases import Text, tr
from gui import theme
from gui.icons import icon
from gui.plots import export
from gui.plots.axes import write_regional_ticks
from gui.plots.marks import MarkLayers
from gui.widgets.controls import ElidedLabel, action
from gui.widgets.layouts import column, fill, row

_KEY = "<span style='color:{colour}'>■</span>&nbsp;{name}"  # not shown
_UNIT = re.compile(r"[(\uff08](.*)[)\uff09]")  # Chinese brackets too
_REACH_PIXELS = 14


class Plot(QFrame):
    clicked = Signal(float, float)  # x and y, in the data's units

    def __init__(self, title: Text, x_title: Text, y_title: Text) -> None:
        """Create an empty plot. Axis titles include their unit, as in "Time (s)"."""
        super().__init__()
        self.setProperty("role", "card")
        self.series: Sequence[Series] = ()
        self.marks: Sequence[Mark] = ()
        self._drawn: dict[type, list[pg.GraphicsObject]] = {}
        self.title = ElidedLabel(title, "heading")
        self.heading = title  # the title untranslated, so that a report can use its own language
        self.read_out = ElidedLabel(role="muted")
        self.read_out.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.legend.setContentsMargins(0, 3, 0, 0)
        self.view = pg.PlotWidget(enableMenu=False)
        self.item: pg.PlotItem = self.view.getPlotItem()
        self._mark_layers = MarkLayers(self.item.vb)
        self._set_up_view()
        self._lay_out()
        self.set_axes(x_title, y_title)
        self.restyle()
        theme.notifier.changed.connect(self.restyle)

    def _set_up_view(self) -> None:
        self.view.setAcceptDrops(False)  # a file dropped on a plot is meant for the tab
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setMinimumHeight(120)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # share space evenly
        self.item.hideButtons()
        # pyqtgraph builds this menu even when it is disabled, and with no parent it would outlive the plot.
        self.destroyed.connect(self.item.ctrlMenu.deleteLater)
        self.item.showGrid(x=True, y=True, alpha=0.13)
        self.item.layout.setContentsMargins(0, 6, 10, 3)
        for side in ("left", "bottom"):
            self.item.getAxis(side).enableAutoSIPrefix(False)
            self.item.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=1)
            write_regional_ticks(self.item.getAxis(side))
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)

    def _lay_out(self) -> None:
        self.menu = QMenu(self)
        self.menu.addActions(
            [
                action(self, tr("Reset zoom (double-click)"), self.reset_view),
                action(
                    self, tr("Copy picture"), lambda: QGuiApplication.clipboard().setImage(self._picture())
                ),
                action(self, tr("Save picture as PNG…"), self._save_picture),
                action(self, tr("Save the drawn points as CSV…"), self._save_points),
            ]
        )
        self.menu_button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu_button.setMenu(self.menu)
        self.menu_button.setToolTip(tr("Copy or save this plot. Scroll to zoom, drag to pan."))
        self.menu_button.setAccessibleName(tr("Plot menu"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda at: self.menu.popup(self.mapToGlobal(at)))
        self.header = row(self.title, (self.read_out, 1), self.menu_button, spacing=8)
        self.column = column(self.header, self.legend, (self.view, 1), spacing=0)
        fill(self, self.column, (10, 4, 4, 4))

    def add_controls(self, *controls: QWidget, at: int = 2) -> None:
        """Put controls into the header: after the read-out, unless `at` says otherwise."""
        for place, control in enumerate(controls, at):
            self.header.insertWidget(place, control)

    def hide_axes(self) -> None:
        for side in ("left", "bottom"):
            self.item.hideAxis(side)

    def nearest(self, xs: Array, ys: Array, x: float, y: float) -> int | None:
        """Return the index of the point that is nearest to (x, y) on screen, or None if none is near."""
        across, up = self.item.vb.viewPixelSize()
        pixels = np.nan_to_num(np.hypot((xs - x) / across, (ys - y) / up), nan=np.inf)
        return int(pixels.argmin()) if pixels.min() <= _REACH_PIXELS else None

    def _picture(self) -> QImage:
        self.read_out.clear()
        self.menu_button.hide()
        image = export.picture(self)
        self.menu_button.show()
        return image

    def _save_picture(self) -> None:
        export.save_picture(self, self.title.text(), self._picture())

    def _save_points(self) -> None:
        export.save_points(self, self.title.text(), (self.x_title, self.y_title), self.series)

    def set_title(self, title: Text) -> None:
        self.heading = title
        self.title.setText(str(title))

    def set_axes(self, x_title: Text, y_title: Text) -> None:
        self.x_title, self.y_title = x_title, y_title
        for side, text in (("bottom", x_title), ("left", y_title)):
            self.item.setLabel(side, html.escape(str(text)), color=theme.colours().muted)
            self.item.getAxis(side).resizeEvent()  # centres the title, also on an axis of fixed width

    def set_series(self, series: Sequence[Series]) -> None:
        """Replace the curves and keep the user's zoom. This is cheap enough to call on every event."""
        self.series = series = [replace(each, colour=each.colour_at(at)) for at, each in enumerate(series)]
        lines = [each for each in series if each.style != "dots"]
        dots = [each for each in series if "dots" in each.style]
        for line, each in zip(self._items(pg.PlotCurveItem, len(lines)), lines, strict=True):
            _draw_line(line, each)
        for scatter, each in zip(self._items(pg.ScatterPlotItem, len(dots)), dots, strict=True):
            _draw_dots(scatter, each)
        named = [(each.name, each.colour_at(0)) for each in series if each.name]
        self.set_legend(named if len(named) > 1 else [])

    def _items(self, kind: type, count: int) -> list[pg.GraphicsObject]:
        """Return `count` items of `kind`, reusing old ones. These are far cheaper than PlotDataItems."""
        items = self._drawn.setdefault(kind, [])
        while len(items) > count:
            self.item.vb.removeItem(items.pop())
        while len(items) < count:
            items.append(kind())
            self.item.vb.addItem(items[-1])
        return items

    def set_legend(self, keys: Sequence[tuple[Text, int | str]]) -> None:
        """Show a legend of names and their colours. `set_series` calls this."""
        entries = (
            _KEY.format(
                colour=theme.colour(colour).name(), name=html.escape(str(name)).replace(" ", "&nbsp;")
            )
            for name, colour in keys
        )
        self.legend.setText(" &nbsp; ".join(entries))
        self.legend.setVisible(bool(keys))

    def set_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self._mark_layers.show(marks)

    def clear(self) -> None:
        self.set_series([])
        self.set_marks([])
        self.reset_view()

    def reset_view(self) -> None:
        self.item.enableAutoRange()

    def restyle(self) -> None:
        self.view.setBackground(theme.colour("surface"))
        self.menu_button.setIcon(icon("more"))
        for side in ("left", "bottom"):
            self.item.getAxis(side).setPen(theme.colour("disabled"))
            self.item.getAxis(side).setTickPen(theme.colour("muted"))
            self.item.getAxis(side).setTextPen(theme.colour("muted"))
        self.set_axes(self.x_title, self.y_title)
        self.set_series(self.series)
        self.set_marks(self.marks)

    def describe(self, x: float, y: float) -> str:
        """Return the cursor read-out for a point."""
        return f"{_valued(x, self.x_title, 5)}   {_valued(y, self.y_title, 3)}"

    def leaveEvent(self, event: QEvent) -> None:
        self.read_out.clear()

    def _data_at(self, position: QPointF) -> tuple[float, float] | None:
        if not self.item.vb.sceneBoundingRect().contains(position):
            return None
        point = self.item.vb.mapSceneToView(position)
        return point.x(), point.y()

    def _hover(self, position: QPointF) -> None:
        point = self._data_at(position)
        self.read_out.setText(self.describe(*point) if point else "")

    def _click(self, event: MouseClickEvent) -> None:
        if event.double():
            self.reset_view()
        elif event.button() == Qt.MouseButton.LeftButton and (point := self._data_at(event.scenePos())):
            self.clicked.emit(*point)


def _valued(value: float, axis_title: Text, digits: int) -> str:
    """Format a value as "12.5 Hz" for "Frequency (Hz)", or after the title if that has no bracketed unit."""
    figure = number(value, ".0f" if 10**digits <= abs(value) < 1e9 else f".{digits}g")
    unit = _UNIT.search(str(axis_title))
    return f"{figure} {unit[1]}" if unit else f"{axis_title} {figure}"


def _draw_line(line: pg.PlotCurveItem, series: Series) -> None:
    dashes = Qt.PenStyle.DashLine if series.style == "dashed" else Qt.PenStyle.SolidLine
    pen = pg.mkPen(theme.colour(series.colour_at(0)), width=2 if series.style == "bold" else 1, style=dashes)
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    line.setData(x, y, pen=pen, antialias=len(x) <= 300, connect="finite")


def _draw_dots(scatter: pg.ScatterPlotItem, series: Series) -> None:
    x, y = np.asarray(series.x, float), np.asarray(series.y, float)
    finite = np.isfinite(x) & np.isfinite(y)
    scatter.setData(x[finite], y[finite], size=6, pen=None, brush=theme.colour(series.colour_at(0)))
    scatter.setZValue(1)
