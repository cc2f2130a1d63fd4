"""The waveform, on which the stretch (the time range to analyse) is dragged."""

from dataclasses import replace

from engine.core.chart import Colour, Mark, PinnedView, Series
from engine.core.language.phrases import phrase, tr
from gui.analyst.plots.following import FollowingPlot
from gui.analyst.session import AnalystSession
from gui.plots.axes import TIME, amplitude_title
from gui.plots.span import DraggedSpan
from gui.widgets.controls import button

COLOURS: tuple[Colour, Colour] = (0, "muted")  # of the channel, and of an overlay
_MARGIN = 0.012  # leaves room to take hold of the stretch's edges


class StretchPlot(FollowingPlot):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__(session, phrase("Waveform"), TIME, phrase("Amplitude"))
        self.decibel_box.hide()
        self._seconds = 0.0
        self.span = DraggedSpan(self.item.vb)
        self.span.dragged.connect(session.set_stretch)
        self.view_button = button(
            tr("Use what is in view"),
            lambda: session.set_stretch(self.x_range),
            tr("Or drag the stretch's edges."),
        )
        self.whole_button = button(tr("Use all"), lambda: session.set_stretch(None))
        self.add_controls(self.view_button, self.whole_button)
        self.item.setMouseEnabled(x=True, y=False)
        self.item.sigXRangeChanged.connect(self._redraw)
        session.tracks_changed.connect(self._show_tracks)
        session.view_changed.connect(self._show_stretch)

    def reset_view(self) -> None:
        self.item.setXRange(0, self._seconds or 1, padding=_MARGIN)

    def as_pinned(self) -> PinnedView:
        stretch = self.session.stretch
        marks = (Mark(stretch[0], phrase("Stretch"), until=stretch[1]),) if stretch else ()
        return replace(super().as_pinned(), marks=marks)

    def _show_tracks(self) -> None:
        self.set_axes(self.x_title, amplitude_title(self.session.unit))
        self.pin_button.setEnabled(True)
        if self._seconds != (seconds := self.session.tracks[0].shown.seconds):
            self._seconds = seconds
            shortest = min(seconds, 4 / self.session.nyquist_hz)
            self.item.setLimits(xMin=-_MARGIN * seconds, xMax=(1 + _MARGIN) * seconds, minXRange=shortest)
            self.reset_view()
        self._redraw()

    def _show_stretch(self) -> None:
        session = self.session
        self.span.place(session.seconds, session.tracks[0].shown.seconds)
        self.whole_button.setEnabled(session.stretch is not None)
        start, end = session.seconds
        of_a_stretch = phrase("Waveform, {start:.2f} to {end:.2f} s in use", start=start, end=end)
        self.set_title(of_a_stretch if session.stretch else phrase("Waveform"))

    def _redraw(self) -> None:
        series = []
        for track, colour in zip(self.session.tracks, COLOURS, strict=False):
            if track.shown.unit == self.session.unit:
                curve = track.trace.between(*self.x_range)
                series.append(Series(curve.x, curve.y, track.name, colour))
        self.set_series(series)
