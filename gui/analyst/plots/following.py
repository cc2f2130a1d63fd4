"""The base class of the analyst's plots, which follow the session and can be pinned into the report."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from engine.core.chart import PinnedView
from engine.core.curve import Range
from engine.core.language.phrases import Text, tr
from engine.diagnosis.views.scales import Scale
from gui.analyst.session import AnalystSession
from gui.plots.plot import Plot
from gui.tasks import Job, Task
from gui.widgets.controls import button


class FollowingPlot(Plot):
    pinned = Signal(object)  # a PinnedView

    def __init__(self, session: AnalystSession, title: Text, x_title: Text, y_title: Text) -> None:
        self.session = session
        super().__init__(title, x_title, y_title)
        self._stale = False
        self.task = Task(self, self._arrive, self._catch_up)
        self.decibel_box = QCheckBox("dB")
        self.pin_button = button(tr("Pin…"), self._pin, tr("Put this view, as it is, into the report."))
        self.pin_button.setEnabled(False)
        self.add_controls(self.decibel_box, self.pin_button)
        self.item.getAxis("left").setWidth(72)  # so that the plots line up, and keep still during a drag

    @property
    def scale(self) -> Scale:
        return Scale(self.decibel_box.isChecked())

    @property
    def outdated(self) -> bool:
        return self._stale or self.task.running

    @property
    def x_range(self) -> Range:
        low, high = self.item.viewRange()[0]
        return float(low), float(high)

    @property
    def y_range(self) -> Range:
        low, high = self.item.viewRange()[1]
        return float(low), float(high)

    def job(self) -> Job:
        raise NotImplementedError

    def take(self, result: object) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Recompute the plot. A running job is left to finish first, so that a long drag shows updates."""
        self._stale = True
        self.pin_button.setEnabled(False)
        self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def as_pinned(self) -> PinnedView:
        low, high = self.x_range
        series = [replace(each, x=each.x.clip(low, high)) for each in self.series]
        return PinnedView(
            self.heading,
            self.x_title,
            self.y_title,
            self.x_range,
            self.y_range,
            tuple(series),
            tuple(self.marks),
            conditions=self.session.conditions(),
        )

    def _catch_up(self) -> None:
        if self._stale and self.isVisible() and self.session.tracks and not self.task.running:
            self._stale = False
            self.task.start(self.job())

    def _arrive(self, result: object) -> None:
        self.take(result)
        self.pin_button.setEnabled(not self.outdated)
        self._catch_up()

    def _pin(self) -> None:
        self.pinned.emit(self.as_pinned())
