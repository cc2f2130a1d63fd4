"""The envelope spectrum, with a cursor wherever the bearing's geometry expects a line."""

import numpy as np

from engine.core.bearings.places import CONDITION_NAMES, PLACE_COLOURS, Location
from engine.core.chart import Mark, Series
from engine.core.curve import Curve
from engine.core.language.numbers import number
from engine.core.language.phrases import capitalized, tr
from engine.diagnosis.envelope.evidence import EnvelopeEvidence, PlaceEvidence
from engine.presentation.reports.envelope import envelope_marks, tallest_line
from engine.presentation.wording.findings import line_name
from gui.plots.axes import FREQUENCY, OVER_FLOOR
from gui.plots.plot import Plot
from gui.widgets.controls import choice_box

_HEADROOM = 1.3  # keeps the labels clear of the highest line


class EnvelopePlot(Plot):
    """A plot that marks every fault's fundamental, and the harmonics and sidebands of the chosen fault."""

    def __init__(self) -> None:
        super().__init__(tr("Envelope spectrum"), FREQUENCY, OVER_FLOOR)
        self._evidence: EnvelopeEvidence | None = None
        tip = tr("Whose harmonics (dashed), sidebands (dotted) and peaks (dots) are marked.")
        self.fault_box = choice_box(tr("Fault marked"), {}, tip=tip)
        self.fault_box.activated.connect(self._mark)
        self.add_controls(self.fault_box)
        self.item.setMouseEnabled(x=True, y=False)
        self.item.sigXRangeChanged.connect(self._fit_height)

    def show_evidence(self, evidence: EnvelopeEvidence, named: Location | None = None) -> None:
        """Show the spectrum, marking the fault that the verdict `named`, or else the likeliest."""
        self._evidence = evidence
        faults = evidence.places
        self.fault_box.clear()
        for place in (each.place for each in faults):
            name = capitalized(CONDITION_NAMES[place])
            self.fault_box.addItem(tr("{name} ({note})", name=name, note=line_name(place)))
        ranks = [(each.place == named, each.place in evidence.named, each.score) for each in faults]
        self.fault_box.setCurrentIndex(ranks.index(max(ranks)) if ranks else -1)
        self.fault_box.setVisible(bool(faults))
        self.item.setLimits(xMin=0, xMax=float(evidence.spectrum.x[-1]))
        self._mark()
        self.reset_view()

    def clear(self) -> None:
        self._evidence = None
        self.fault_box.clear()
        super().clear()

    def reset_view(self) -> None:
        if self._evidence:
            self.item.setXRange(0, float(self._evidence.spectrum.x[-1]), padding=0)
            self._fit_height()

    def describe(self, x: float, y: float) -> str:
        shaft_hz = self._evidence.shaft_hz if self._evidence else None
        order = [tr("order {order:.2f}", order=x / shaft_hz)] if shaft_hz else []
        return "   ".join([f"{number(x, '.1f')} Hz", *order, f"{number(y, '.3g')} ×"])

    def _fit_height(self) -> None:
        if self._evidence:
            highest = tallest_line(self._evidence, *self.item.viewRange()[0])
            self.item.setYRange(0, highest * _HEADROOM, padding=0)

    def _mark(self) -> None:
        if not self._evidence:
            return
        spectrum, at = self._evidence.spectrum, self.fault_box.currentIndex()
        chosen = self._evidence.places[at : at + 1]
        self.set_series([Series(spectrum.x, spectrum.y), *(_found(each, spectrum) for each in chosen)])
        self.set_marks(envelope_marks(self._evidence, chosen))


def _found(fault: PlaceEvidence, spectrum: Curve) -> Series:
    """Return a series with a dot on each peak that counted as evidence."""
    found = np.array([line.found_hz for line in fault.lines if line.found_hz and not line.shared])
    near = np.clip(np.searchsorted(spectrum.x, found)[:, None] + np.arange(-2, 2), 0, len(spectrum.x) - 1)
    return Series(found, spectrum.y[near].max(axis=1), tr("Found"), PLACE_COLOURS[fault.place], "dots")


def band_mark(evidence: EnvelopeEvidence) -> Mark:
    """Return a mark for the ordinary spectrum that shows the demodulated band."""
    return Mark(evidence.band_hz[0], tr("Band used"), "muted", until=evidence.band_hz[1])
