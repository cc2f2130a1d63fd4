"""The detail view of one diagnosis: the verdict, and below it the evidence."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.diagnosis.result import Diagnosis
from engine.diagnosis.sign_off import standing
from engine.presentation.reports.content import Facts, Text
from engine.presentation.reports.envelope import envelope_blocks
from engine.presentation.reports.model import model_blocks
from engine.presentation.reports.recording import recording_blocks
from gui.plots.defect import DefectView
from gui.plots.envelope import EnvelopePlot, band_mark
from gui.plots.signals import SpectrumPlot, SpeedPlot, Trace, WaveformPlot
from gui.results.result import check_unchanged
from gui.results.verdict_card import VerdictCard
from gui.results.votes import VotesPlot
from gui.tasks import Task
from gui.widgets.blocks_view import BlocksView
from gui.widgets.controls import label
from gui.widgets.layouts import column, fill, panel, row, spaced

_NO_ENVELOPE = phrase("No envelope analysis was made. It needs a usable signal.")


class DiagnosisDetail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.diagnosis: Diagnosis | None = None
        self.card = VerdictCard()
        self.envelope, self.votes, self.spectrum = EnvelopePlot(), VotesPlot(), SpectrumPlot()
        self.defect = DefectView()
        self.waveform, self.speed = WaveformPlot(), SpeedPlot()
        self.frequencies, self.facts = BlocksView(), BlocksView()
        self._sample_reader = Task(self, self._show_samples)
        self._note = label(_NO_ENVELOPE, "muted", wrap=True)
        self._beside = panel(column((self.votes, 1), (self.speed, 1)))
        overview = panel(row((self.envelope, 13), (self._note, 13), (self._beside, 7)))
        signal = panel(row((self.waveform, 1), (self.spectrum, 1)))
        for widget in (self.votes, self.speed):
            widget.view.setMinimumHeight(60)  # or a long reason would push the window off a small screen
        self.pages = QTabWidget()
        self._fillers = []
        for title, page, filler in (
            (tr("Overview"), overview, self._fill_overview),
            (tr("Fault frequencies"), self.frequencies, self._fill_frequencies),
            (tr("Defect"), self.defect, self._fill_defect),
            (tr("Signal"), signal, self._fill_signal),
            (tr("Recording and model"), self.facts, self._fill_facts),
        ):
            self.pages.addTab(spaced(page), title)
            self._fillers.append(filler)
        self.pages.currentChanged.connect(self._fill_page)
        fill(self, column(self.card, (self.pages, 1), None, spacing=2))

    def show_diagnosis(self, diagnosis: Diagnosis, specimen: str) -> None:
        self.diagnosis = diagnosis
        self.card.show_diagnosis(diagnosis, specimen)
        self.pages.setVisible(diagnosis.measurement is not None)
        self._fill_page()

    def _fill_page(self) -> None:
        """Fill only the visible page, so that stepping through a table stays quick."""
        self._sample_reader.cancel()
        if self.diagnosis and self.diagnosis.measurement:
            self._fillers[self.pages.currentIndex()](self.diagnosis)

    def _fill_overview(self, diagnosis: Diagnosis) -> None:
        measured, evidence, opinion = diagnosis.measurement, diagnosis.evidence, diagnosis.opinion
        assert measured
        votes_differ = bool(opinion and sum(map(bool, opinion.votes.values())) > 1)
        if evidence:
            self.envelope.show_evidence(evidence, diagnosis.findings.location)
        if measured.speed:
            self.speed.show_speed(measured.speed)
        if opinion and votes_differ:
            self.votes.show_opinion(
                opinion, measured.seconds, diagnosis.model.classes if diagnosis.model else ()
            )
        self.envelope.setVisible(evidence is not None)
        self._note.setVisible(evidence is None)
        self.votes.setVisible(votes_differ)
        self.speed.setVisible(measured.speed is not None)
        self._beside.setVisible(votes_differ or measured.speed is not None)

    def _fill_defect(self, diagnosis: Diagnosis) -> None:
        assert diagnosis.measurement
        places = [fault.location for fault in standing(diagnosis.findings).faults]
        passage = next((each for each in diagnosis.passages if each.raceway.race in places), None)
        self.defect.show_defect(passage, diagnosis.measurement.bearing, places)

    def _fill_frequencies(self, diagnosis: Diagnosis) -> None:
        evidence = diagnosis.evidence
        self.frequencies.show_blocks(
            envelope_blocks(evidence, diagnosis.findings) if evidence else [Text(str(_NO_ENVELOPE))]
        )

    def _fill_facts(self, diagnosis: Diagnosis) -> None:
        about_model = model_blocks(diagnosis.model) if diagnosis.model else []
        blocks = recording_blocks(replace(diagnosis, evidence=None, pins=(), passages=()), "")
        # The folder is added here because the report's blocks never include it.
        folder = Facts([(tr("Folder"), str(diagnosis.source.path.absolute().parent))])
        self.facts.show_blocks([folder, *blocks, *about_model])

    def _fill_signal(self, diagnosis: Diagnosis) -> None:
        assert diagnosis.measurement
        self.spectrum.show_spectrum(diagnosis.measurement.spectrum, diagnosis.measurement.unit)
        self.spectrum.set_marks([band_mark(diagnosis.evidence)] if diagnosis.evidence else [])
        self.waveform.set_title(tr("Waveform (stored outline)"))
        self.waveform.show_waveform(diagnosis.measurement.waveform, diagnosis.measurement.unit)
        self._sample_reader.start(partial(_samples, diagnosis))

    def _show_samples(self, trace: Trace | None) -> None:
        if trace and self.diagnosis and self.diagnosis.measurement:
            self.waveform.set_title(tr("Waveform"))
            self.waveform.show_waveform(trace, self.diagnosis.measurement.unit)


def _samples(diagnosis: Diagnosis, control: Control) -> Trace | None:
    """Return the full waveform for zooming in, or None if the file is unreadable or has changed."""
    from engine.reading.load import load

    try:
        recording = load(diagnosis.source, diagnosis.bench, control)
        check_unchanged(diagnosis, recording.sha256)
    except InputError:
        return None
    measured = diagnosis.measurement
    decided = (signal for signal in recording.signals if measured and signal.name == measured.channel)
    return next((Trace(signal.samples, signal.sample_rate_hz) for signal in decided), None)
