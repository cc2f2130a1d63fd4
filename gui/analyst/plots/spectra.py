"""The spectrum, on which the band is dragged, and the envelope spectrum of that band."""

from dataclasses import replace
from typing import Any

from engine.core.bearings.places import CONDITION_NAMES, FAULT_LINES
from engine.core.chart import Mark, PinnedView
from engine.core.curve import Range
from engine.core.language.phrases import capitalized, phrase, tr, verbatim
from engine.presentation.reports.envelope import envelope_marks, shown_in_full
from gui.analyst.plots.lines import Drawn, LinesPlot
from gui.analyst.session import AnalystSession
from gui.plots.axes import FREQUENCY, ORDER
from gui.plots.span import DraggedSpan
from gui.tasks import Job
from gui.widgets.controls import choice_box

_FIRST_VIEW_ORDERS, _FIRST_VIEW_HZ = 30, 1000


class BandPlot(LinesPlot):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__(session, phrase("Spectrum"))
        self.span = DraggedSpan(self.item.vb)
        self.span.dragged.connect(self._drag)
        session.band_changed.connect(self._show_band)

    def job(self) -> Job:
        session = self.session
        orders, resolution_hz = session.orders, session.resolution_hz
        smeared = session.excerpts[0].course and not orders
        words = Drawn(
            phrase("Spectrum, smeared by the changing speed: choose orders")
            if smeared
            else phrase("Spectrum"),
            ORDER if orders else FREQUENCY,
            session.unit,
            False,
            session.nyquist_hz,
        )
        return self.lines_job(words, lambda each, control: each.spectrum(orders, resolution_hz, control))

    def take(self, result: Any) -> None:
        super().take(result)
        self._show_band()

    def first_view_hz(self) -> float:
        return 1.01 * super().first_view_hz()  # leaves room to take hold of the band's upper edge

    def as_pinned(self) -> PinnedView:
        view, (low, high) = super().as_pinned(), self.span.getRegion()
        band = Mark(float(low), phrase("Band demodulated"), until=float(high))
        return replace(view, marks=(*view.marks, band)) if self.span.isVisible() else view

    def _show_band(self) -> None:
        session, per = self.session, self.hz_per_x
        self.span.place((session.band_hz[0] / per, session.band_hz[1] / per), session.nyquist_hz / per)
        # The band is fixed in Hz, so under a changing speed it has no fixed position on the order axis.
        self.span.setVisible(not (session.orders and session.excerpts[0].course))

    def _drag(self, ends: Range) -> None:
        self.session.set_band((ends[0] * self.hz_per_x, ends[1] * self.hz_per_x))


class EnvelopeLinesPlot(LinesPlot):
    def __init__(self, session: AnalystSession) -> None:
        super().__init__(session, phrase("Envelope spectrum"))
        self.kind_box = choice_box(
            tr("Envelope level"),
            {phrase("Real units"): "real", phrase("Over the noise"): "floor", phrase("Whitened"): "whitened"},
            tip=tr(
                "Real units: the RMS of the envelope. Over the noise: the squared envelope, as verdicts "
                "read it. Whitened: the same, after tones and resonances have been levelled."
            ),
        )
        evidence = session.diagnosis.evidence
        self.kind_box.setCurrentIndex(2 if evidence and evidence.whitened else 1)
        places = {verbatim(capitalized(CONDITION_NAMES[place])): place for place in FAULT_LINES}
        self.fault_box = choice_box(
            tr("Fault marked"), {phrase("Likeliest fault"): None, **places, phrase("No marks"): ""}
        )
        self.add_controls(self.fault_box, self.kind_box)
        self.kind_box.currentIndexChanged.connect(self.refresh)
        self.fault_box.currentIndexChanged.connect(self.mark)
        session.band_changed.connect(self.refresh)

    def job(self) -> Job:
        session, kind = self.session, self.kind_box.currentData()
        band, resolution_hz, first = session.band_hz, session.resolution_hz, session.excerpts[0]
        title = (
            phrase("Envelope spectrum of {low:,.0f}–{high:,.0f} Hz, whitened")
            if kind == "whitened"
            else phrase("Envelope spectrum of {low:,.0f}–{high:,.0f} Hz")
        )
        in_hz = phrase("Frequency at the mean speed (Hz)") if first.course else FREQUENCY
        words = Drawn(
            title.given(low=band[0], high=band[1]),
            ORDER if session.orders else in_hz,
            session.unit,
            kind != "real",
            first.envelope_top_hz,
        )
        return self.lines_job(
            words, lambda each, control: each.envelope_spectrum(band, kind, resolution_hz, control)
        )

    def first_view_hz(self) -> float:
        shaft_hz, bearing = self.session.shaft_hz, self.session.bearing
        orders = 5.6 * max(bearing.bpfi, 2 * bearing.bsf) if bearing else _FIRST_VIEW_ORDERS
        return min(super().first_view_hz(), orders * shaft_hz if shaft_hz else _FIRST_VIEW_HZ)

    def known_marks(self) -> list[Mark]:
        evidence, place = self.session.seen and self.session.seen.evidence, self.fault_box.currentData()
        if place == "":
            return []
        # Under a changing speed, the lines found in an earlier stretch would be marked in the wrong places.
        if not evidence or not self.session.speed_fits(evidence.shaft_hz):
            return super().known_marks()
        chosen = [each for each in evidence.places if each.place == place]
        return envelope_marks(evidence, chosen or shown_in_full(evidence))
