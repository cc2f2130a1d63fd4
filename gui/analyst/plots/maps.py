"""The spectrogram, the order map, and the map of carrier against modulation."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF

from engine.core.chart import Mark, PinnedView
from engine.core.curve import Range
from engine.core.language.phrases import Phrase, phrase, together, tr
from engine.diagnosis.views.coherence import Coherence, band_around
from engine.diagnosis.views.maps import Map, time_map
from engine.presentation.reports.envelope import envelope_marks
from gui.analyst.plots.following import FollowingPlot
from gui.analyst.session import AnalystSession
from gui.plots.axes import FREQUENCY, ORDER, TIME, ColourMap
from gui.plots.export import encoded
from gui.plots.span import DraggedSpan
from gui.tasks import Job

_RANGE_DB = 60
_FIRST_VIEW_ORDERS = 30
_COHERENCE, _MODULATION = phrase("Spectral coherence"), phrase("Modulation (Hz)")


class MapPlot(FollowingPlot):
    """A colour map that is recomputed for whatever range is in view."""

    def __init__(self, session: AnalystSession, title: Phrase, x_title: Phrase, y_title: Phrase) -> None:
        super().__init__(session, title, x_title, y_title)
        self.map: Map | None = None  # in the units of the axes
        self._limits: tuple[Range, Range] = (0, 1), (0, 1)
        self.image = ColourMap(self.item)
        self.item.disableAutoRange()
        self.view.setToolTip(tr("Scroll over an axis to zoom along it alone."))
        self.item.sigRangeChanged.connect(self.refresh)
        self.decibel_box.toggled.connect(self._paint)

    def level_title(self) -> Phrase:
        return self.scale.rms_title(self.session.unit)

    def set_limits(self, x: Range, y: Range) -> None:
        if (x, y) != self._limits:
            self._limits = x, y
            least = {"minXRange": (x[1] - x[0]) * 1e-5, "minYRange": y[1] * 1e-4}
            self.item.setLimits(xMin=x[0], xMax=x[1], yMin=y[0], yMax=y[1], **least)
            self.reset_view()
        self.refresh()

    def reset_view(self) -> None:
        self.item.setRange(xRange=self._limits[0], yRange=self._limits[1], padding=0)

    def take(self, result: Any) -> None:
        self.map = result
        self._paint()

    def describe(self, x: float, y: float) -> str:
        if not self.map:
            return ""
        level = self.scale.heights(self.map.values[self.map.cell(x, y)])
        return "   ".join([super().describe(x, y), tr("level {level:.3g}", level=float(level))])

    def as_pinned(self) -> PinnedView:
        assert self.map
        view, (low, high) = super().as_pinned(), map(float, self.image.getLevels())
        key = phrase(
            "{level_title}: from {low:.3g} in dark blue to {high:.3g} in yellow.",
            level_title=self.level_title(),
            low=low,
            high=high,
        )
        self.image.render()
        return replace(
            view,
            x_range=self.map.x,
            y_range=self.map.y,
            backdrop=encoded(self.image.qimage.flipped(), "PNG"),
            conditions=together(view.conditions, key),
        )

    def _paint(self) -> None:
        if not self.map:
            return
        levels, (left, right), (bottom, top) = self.scale.heights(self.map.values), self.map.x, self.map.y
        highest = float(levels.max())
        lowest = max(highest - _RANGE_DB, float(np.quantile(levels, 0.05))) if self.scale.decibels else 0
        area, ends = (
            QRectF(left, bottom, right - left, top - bottom),
            (lowest, highest if highest > lowest else lowest + 1),
        )
        self.image.show_values(levels, area, ends, self.level_title())


class TimeMapPlot(MapPlot):
    def __init__(self, session: AnalystSession, orders: bool) -> None:
        title, y_title = (phrase("Order map"), ORDER) if orders else (phrase("Spectrogram"), FREQUENCY)
        super().__init__(session, title, TIME, y_title)
        self._orders = orders
        self.decibel_box.setChecked(True)
        session.view_changed.connect(self._follow)

    @property
    def _hz_per_y(self) -> float:
        return (self._orders and self.session.shaft_hz) or 1

    def reset_view(self) -> None:
        super().reset_view()
        if self._orders:
            self.item.setYRange(0, _FIRST_VIEW_ORDERS, padding=0)

    def job(self) -> Job:
        per, (low, high) = self._hz_per_y, self.y_range
        make = partial(
            time_map, self.session.excerpts[0], self._orders, self.x_range, (low * per, high * per)
        )
        return lambda control: make(control).divided(1, per)

    def _follow(self) -> None:
        self.set_limits(self.session.seconds, (0, self.session.nyquist_hz / self._hz_per_y))


class CoherencePlot(MapPlot):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__(session, _COHERENCE, _MODULATION, phrase("Carrier (Hz)"))
        self._coherence: Coherence | None = None
        self._hz_per_x = 1.0
        self.span = DraggedSpan(self.item.vb, on_map=True)
        self.span.dragged.connect(session.set_band)
        self.clicked.connect(self._choose_band)
        session.view_changed.connect(self._follow)
        session.band_changed.connect(lambda: self.span.place(session.band_hz, session.nyquist_hz))
        session.evidence_changed.connect(self._mark)

    def level_title(self) -> Phrase:
        return phrase("Coherence (dB)") if self.scale.decibels else phrase("Coherence")

    def job(self) -> Job:
        coherence, per, (low, high) = self._coherence, self._hz_per_x, self.x_range
        assert coherence
        return lambda control: coherence.between((low * per, high * per), control).divided(per, 1)

    def _follow(self) -> None:
        session, excerpt = self.session, self.session.excerpts[0]
        self._coherence = coherence = Coherence(excerpt)
        self._hz_per_x = (session.orders and session.shaft_hz) or 1
        of_a_part = phrase("Spectral coherence of the first {seconds:.3g} s", seconds=coherence.seconds)
        self.set_title(of_a_part if coherence.seconds < excerpt.signal.seconds else _COHERENCE)
        self.set_axes(phrase("Modulation order") if session.orders else _MODULATION, self.y_title)
        self.set_limits((0, coherence.top_hz / self._hz_per_x), (0, session.nyquist_hz))
        self._mark()

    def _mark(self) -> None:
        evidence = self.session.seen and self.session.seen.evidence
        fits = evidence and self.session.speed_fits(evidence.shaft_hz)
        marks: list[Mark] = envelope_marks(evidence, []) if evidence and fits else []
        self.set_marks([replace(each, at=each.at / self._hz_per_x) for each in marks])

    def _choose_band(self, x: float, y: float) -> None:
        if self.map:
            self.session.set_band(band_around(self.map.divided(1 / self._hz_per_x, 1), x * self._hz_per_x, y))
