"""The plot of one quantity against time, with its warning and alarm levels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.core.chart import Mark, Series
from engine.core.errors import InputError
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, Text, phrase, tr
from engine.endurance.levels import METRICS, Levels
from engine.endurance.result import ChannelTrend, Row, RunAxis
from engine.endurance.settings import TrendSettings
from engine.presentation.trend import charts
from engine.presentation.trend.names import AXIS_TITLES, STATE_NAMES
from gui.plots.plot import Plot
from gui.widgets.controls import button, choice_box, explained, fit_width, label, set_choices
from gui.widgets.layouts import row
from gui.widgets.numbers import number_in


class RunPlot(Plot):
    opened = Signal(object)  # the Row that was clicked

    def __init__(self, title: Text, y_title: Text) -> None:
        self.channel: ChannelTrend | None = None
        self.axis: RunAxis = "number"
        super().__init__(title, AXIS_TITLES[self.axis], y_title)
        self._clicked_row: Row | None = None
        # A double click resets the zoom, so a click opens a file only once no second click has followed.
        self._single_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._single_click.timeout.connect(lambda: self.opened.emit(self._clicked_row))
        self.clicked.connect(self._take_click)

    def row_at(self, x: float, y: float) -> Row | None:
        raise NotImplementedError

    def reset_view(self) -> None:
        self._single_click.stop()
        super().reset_view()

    def _take_click(self, x: float, y: float) -> None:
        self._clicked_row = self.row_at(x, y)
        if self._clicked_row:
            self._single_click.start()


class MetricPlot(RunPlot):
    levels_typed = Signal(str, object)  # a metric and its Levels, or None to use the learned levels
    refused = Signal(object)  # an InputError

    def __init__(self) -> None:
        super().__init__("", "")
        self.item.layout.setContentsMargins(0, 6, 10, 4)  # room for the descenders of the x title
        self._picked: str | None = None
        self._cursor: Row | None = None
        self._behind: Sequence[ChannelTrend] = ()
        tip = tr("What to plot. Every quantity is checked, shown or not.")
        self.metric_box = choice_box(tr("Quantity"), {}, tip=tip)
        self.metric_box.activated.connect(self._pick)
        self.title.hide()
        self.add_controls(self.metric_box, at=1)
        self.warning, self.alarm = map(self._level_field, (tr("Warning level"), tr("Alarm level")))
        self.origin = label(role="muted")
        self.learn_button = button(
            tr("Use baseline"), self._forget_typed, tr("Learn these two levels again.")
        )
        fields = (label(tr("Warning at")), self.warning, label(tr("Alarm at")), self.alarm)
        levels = row(*fields, self.origin, None, self.learn_button, spacing=8)
        levels.setContentsMargins(0, 2, 6, 2)
        self.column.addLayout(levels)

    @property
    def quantity(self) -> str:
        return str(self.metric_box.currentData())

    def show_channel(
        self, channel: ChannelTrend, suggested: str, axis: RunAxis, behind: Sequence[ChannelTrend]
    ) -> None:
        """Plot the channel's `suggested` quantity, unless the user picked one, over the channels `behind`."""
        before = self.channel and (self.channel.name, self.axis, self.quantity)
        self.axis, self._behind = axis, behind
        self.channel, metrics = channel, channel.metrics
        if metrics != [self.metric_box.itemData(at) for at in range(self.metric_box.count())]:
            set_choices(self.metric_box, [(METRICS[key].name, key) for key in metrics])
        self.metric_box.setCurrentIndex(metrics.index(self._picked if self._picked in metrics else suggested))
        if before == (channel.name, axis, self.quantity):
            self._draw()
        else:
            self._draw_afresh()

    def point_at(self, cursor: Row | None) -> None:
        self._cursor = cursor
        if self.channel:
            self._mark(self.channel)

    def row_at(self, x: float, y: float) -> Row | None:
        if not (self.channel and self.series):
            return None
        at = self.nearest(self.series[0].x, self.series[0].y, x, y)
        return None if at is None else self.channel.rows[at]

    def describe(self, x: float, y: float) -> str:
        if found := self.row_at(x, y):
            return offer_to_open(found, number(found.point.values[self.quantity], ".4g"))
        return super().describe(x, y)

    def _level_field(self, name: str) -> QLineEdit:
        tip = tr("Learned from the baseline. Type a number to set your own for this channel.")
        field = explained(QLineEdit(), tip)
        field.setAccessibleName(name)
        fit_width(field, "0.00000")
        field.editingFinished.connect(self._take_typed)
        return field

    def _pick(self) -> None:
        self._picked = self.quantity
        self._draw_afresh()

    def _drop_typing(self) -> None:
        """Drop a half-typed level, which was not meant for another quantity, channel or run."""
        for field in (self.warning, self.alarm):
            field.setModified(False)

    def _draw_afresh(self) -> None:
        self._drop_typing()
        self._draw()
        self.reset_view()

    def _draw(self) -> None:
        if not (channel := self.channel):
            return
        metric = METRICS[self.quantity]
        own = charts.curve(channel, self.quantity, self.axis, channel.title, 0)
        self.set_title(metric.name)
        self.set_axes(_x_title(channel, self.axis), metric.title(channel.unit))
        # Among other channels, colour tells the channel. A place's colour could be another channel's too.
        series = [replace(own, colour=0) if self._behind else own]
        series += [
            charts.curve(each, self.quantity, self.axis, each.title, at)
            for at, each in enumerate(self._behind, 1)
        ]
        for state, colour in (("warning", "warning"), ("alarm", "danger")):
            over = np.array([each.state == state and self.quantity in each.over for each in channel.rows])
            if over.any() and own.style != "line" and not self._behind:
                series.append(Series(own.x[over], own.y[over], "", colour, "dots"))
        # Unusable files are drawn at zero, apart from the curve, so that they do not look like a recovery.
        idle = np.array([not each.usable for each in channel.rows])
        if idle.any():
            series.append(Series(own.x[idle], np.zeros(idle.sum()), "", "disabled", "dots"))
        self.set_series(series)
        self._mark(channel)
        levels, typed = channel.levels.get(self.quantity), self.quantity in channel.typed
        if not (self.warning.isModified() or self.alarm.isModified()):  # a new file must not undo typing
            self.warning.setText(number(levels.warning, ".4g") if levels else "")
            self.alarm.setText(number(levels.alarm, ".4g") if levels else "")
        self.origin.setText(tr("typed in") if typed else tr("from the baseline") if levels else "")
        self.learn_button.setEnabled(typed)

    def _mark(self, channel: ChannelTrend) -> None:
        marks = charts.onset_marks(channel, self.axis) + charts.baseline_spans(channel, self.axis)
        marks += charts.level_marks(channel, self.quantity)
        if self._cursor:
            marks.append(Mark(self._cursor.x(self.axis), colour="text", faint=True))
        self.set_marks(marks)

    def _take_typed(self) -> None:
        fields = (self.warning, self.alarm)
        if not any(field.isModified() for field in fields) or not all(
            field.text().strip() for field in fields
        ):
            return
        try:
            levels = Levels(*(number_in(field) or 0 for field in fields))
            TrendSettings(typed={"": {self.quantity: levels}}).check()
        except InputError as error:
            if not self.alarm.hasFocus() or self.alarm.isModified():  # else the user is about to type it
                self.refused.emit(error)
        else:
            self._settle(levels)

    def _forget_typed(self) -> None:
        self._settle(None)

    def _settle(self, levels: Levels | None) -> None:
        self._drop_typing()
        self.levels_typed.emit(self.quantity, levels)


def offer_to_open(row: Row, value: str) -> str:
    return "   ".join([row.name, value, tr("click to open")])


def _x_title(channel: ChannelTrend, axis: RunAxis) -> Phrase:
    """Return the title of the x axis, with a key to the grey dots if there are any."""
    if idle := dict.fromkeys(STATE_NAMES[each.state] for each in channel.rows if not each.usable):
        return phrase("{axis}  ·  grey dots: {states:or}", axis=AXIS_TITLES[axis], states=list(idle))
    return AXIS_TITLES[axis]
