"""A spectrum that keeps every line at any zoom, with a cursor that snaps to peaks."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from engine.core.chart import Mark, Series
from engine.core.control import Control
from engine.core.curve import Curve, Range, peaks_kept
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, phrase, together, tr
from engine.diagnosis.views.cursors import Cursor, part_of, snapped, stepped
from engine.diagnosis.views.excerpt import Excerpt
from gui.analyst.plots.following import FollowingPlot
from gui.analyst.plots.waveform import COLOURS
from gui.analyst.session import AnalystSession
from gui.plots.axes import FREQUENCY, OVER_FLOOR
from gui.tasks import Job

_POINTS = 1500
_SNAP_PIXELS = 8
_ARROWS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_OWN_HARMONICS = 3
_DRIFT = 0.004  # left fraction of the view that autoscaling ignores, as drift there would flatten the lines


@dataclass(frozen=True, eq=False)
class Lines:
    name: str
    curve: Curve  # against Hz
    hz_per_x: float


@dataclass(frozen=True, eq=False)
class Drawn:
    """Spectra with the titles and unit they were computed for, as the choices may change meanwhile."""

    title: Phrase
    x_title: Phrase
    unit: str | None
    over_floor: bool
    top_hz: float
    lines: tuple[Lines, ...] = ()


class LinesPlot(FollowingPlot):
    cursor_moved = Signal()
    redrawn = Signal()

    def __init__(self, session: AnalystSession, title: Phrase) -> None:
        super().__init__(session, title, FREQUENCY, "RMS")
        self.drawn: Drawn | None = None
        self.line_cursor: Cursor | None = None
        self.sidebands = False  # whether the next click marks sidebands, not harmonics
        self._zoomed = False
        self.item.setMouseEnabled(x=True, y=False)
        self.item.sigXRangeChanged.connect(self._redraw)
        self.item.vb.sigRangeChangedManually.connect(self._note_zoom)
        self.decibel_box.toggled.connect(self._redraw)
        self.clicked.connect(self._snap)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        session.view_changed.connect(self.refresh)
        session.evidence_changed.connect(self.mark)

    @property
    def hz_per_x(self) -> float:
        return self.drawn.lines[0].hz_per_x if self.drawn else 1

    @property
    def hz_range(self) -> Range:
        return self.x_range[0] * self.hz_per_x, self.x_range[1] * self.hz_per_x

    def first_view_hz(self) -> float:
        return self.drawn.top_hz if self.drawn else 1

    def known_marks(self) -> list[Mark]:
        """Return the marks of known frequencies, in Hz."""
        return [Mark(self.session.shaft_hz, phrase("Shaft"))] if self.session.shaft_hz else []

    def lines_job(self, words: Drawn, spectrum_of: Callable[[Excerpt, Control], Curve]) -> Job:
        """Return the job that computes the spectra, leaving out an overlay that cannot share the axes."""
        orders = self.session.orders
        wanted = [
            (track.name, excerpt)
            for track, excerpt in zip(self.session.tracks, self.session.excerpts, strict=True)
            if (words.over_floor or excerpt.signal.unit == words.unit) and (excerpt.shaft_hz or not orders)
        ]

        def job(control: Control) -> Drawn:
            lines = (
                Lines(name, spectrum_of(each, control), (orders and each.shaft_hz) or 1)
                for name, each in wanted
            )
            return replace(words, lines=tuple(lines))

        return job

    def take(self, result: Any) -> None:
        low, high = self.hz_range
        self.drawn = result
        self.set_title(result.title)
        top = result.top_hz / self.hz_per_x
        self.item.setLimits(xMin=-top / 1000, xMax=top * 1.01, minXRange=top * 1e-6)
        if self._zoomed:
            self.item.setXRange(low / self.hz_per_x, high / self.hz_per_x, padding=0)
        else:
            self.reset_view()
        self._redraw()
        self.mark()

    def reset_view(self) -> None:
        self._zoomed = False
        self.item.setXRange(0, self.first_view_hz() / self.hz_per_x, padding=0)

    def set_cursor(self, cursor: Cursor | None) -> None:
        self.line_cursor = cursor
        self.mark()
        self.cursor_moved.emit()

    def point_at(self, hz: float) -> None:
        """Put the cursor at `hz`. A sideband cursor takes two calls: first its centre, then one sideband."""
        cursor = self.line_cursor
        if self.sidebands and cursor and cursor.sidebands and not cursor.spacing_hz:
            self.set_cursor(replace(cursor, spacing_hz=abs(hz - cursor.hz)))
        else:
            self.set_cursor(Cursor(hz, self.sidebands))

    def mark(self) -> None:
        own = [
            Mark(n * hz, name if n == 1 else together(f"{n} ×", name), "unusual", faint=n > 1)
            for name, hz in self.session.own_hz()
            for n in range(1, _OWN_HARMONICS + 1)
        ]
        marks = [*(self.line_cursor.marks() if self.line_cursor else []), *own, *self.known_marks()]
        self.set_marks([replace(each, at=each.at / self.hz_per_x) for each in marks])

    def heights(self, values: np.ndarray) -> np.ndarray:
        return self.scale.heights(values, power=bool(self.drawn and self.drawn.over_floor))

    def describe(self, x: float, y: float) -> str:
        return f"{self.place_text(x * self.hz_per_x)}   {number(y, '.3g')}"

    def place_text(self, hz: float) -> str:
        if shaft_hz := self.session.shaft_hz:
            return tr("{hz:,.2f} Hz, order {order:.3f}", hz=hz, order=hz / shaft_hz)
        return f"{number(hz, ',.2f')} Hz"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Move the cursor by one line with an arrow key, or by ten with Shift."""
        steps, cursor = _ARROWS.get(event.key(), 0), self.line_cursor
        if not (steps and cursor and self.drawn):
            return super().keyPressEvent(event)
        steps *= 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        hz = stepped(self.drawn.lines[0].curve, cursor.hz + (cursor.spacing_hz or 0), steps)
        self.set_cursor(
            replace(cursor, spacing_hz=abs(hz - cursor.hz)) if cursor.spacing_hz else replace(cursor, hz=hz)
        )

    def _note_zoom(self) -> None:
        self._zoomed = True

    def _snap(self, x: float, y: float) -> None:
        self.setFocus()
        if self.drawn and x > 0:
            reach = _SNAP_PIXELS * self.item.vb.viewPixelSize()[0]
            self.point_at(snapped(self.drawn.lines[0].curve, x * self.hz_per_x, reach * self.hz_per_x))

    def _redraw(self) -> None:
        if not (drawn := self.drawn):
            return
        (low, high), series = self.x_range, []
        for lines, colour in zip(drawn.lines, COLOURS, strict=False):
            part = part_of(lines.curve, low * lines.hz_per_x, high * lines.hz_per_x)
            part = peaks_kept(part.x, part.y, _POINTS)
            series.append(Series(part.x / lines.hz_per_x, self.heights(part.y), lines.name, colour))
        over_floor = phrase("Above the noise floor (dB)") if self.scale.decibels else OVER_FLOOR
        titles = drawn.x_title, over_floor if drawn.over_floor else self.scale.rms_title(drawn.unit)
        if titles != (self.x_title, self.y_title):
            self.set_axes(*titles)
        self.set_series(series)
        self._fit_height(
            np.concatenate([each.y[each.x >= min(_DRIFT * high, each.x[-1])] for each in series])
        )
        self.redrawn.emit()

    def _fit_height(self, heights: np.ndarray) -> None:
        top = float(heights.max())
        bottom = max(top - 100, float(np.quantile(heights, 0.02)) - 3) if self.scale.decibels else 0
        self.item.setYRange(bottom, bottom + (1.25 * (top - bottom) or 1), padding=0)
