"""The analyst's window: the views above, the envelope spectrum below, and the evidence beside them."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from engine.core.language.phrases import clauses, paragraph, phrase, phrase_as, tr
from engine.diagnosis.result import Diagnosis
from engine.diagnosis.sign_off import standing
from engine.presentation.wording.damage import extent_text
from engine.presentation.wording.findings import found_text, verdict_text
from gui.analyst.bars import BandBar, ChoicesBar, CursorBar
from gui.analyst.panels.evidence import EvidencePanel
from gui.analyst.panels.own_frequencies import OwnFrequenciesPanel
from gui.analyst.panels.peaks import PeaksPanel
from gui.analyst.panels.pins import Amendment, PinsPanel
from gui.analyst.plots.defect import MarkedDefect
from gui.analyst.plots.following import FollowingPlot
from gui.analyst.plots.maps import CoherencePlot, TimeMapPlot
from gui.analyst.plots.spectra import BandPlot, EnvelopeLinesPlot
from gui.analyst.plots.waveform import StretchPlot
from gui.analyst.session import AnalystSession
from gui.export.diagnoses import export_diagnoses, rows_of
from gui.results.result import Result
from gui.results.sign_off import SignOffDialog
from gui.tasks import Task
from gui.widgets.controls import button, label, open_dialog
from gui.widgets.layouts import column, fit_screen, panel, row, set_corner, spaced, splitter
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

_SIDE_WIDTH = 335


class AnalystWindow(QWidget):
    """The analyst's window, which builds itself in steps and then shows itself."""

    def __init__(self, workspace: Workspace, result: Result, diagnosis: Diagnosis, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Analyse {name}", name=diagnosis.source.path.name).replace("[*]", "[*][*]"))
        fit_screen(self, 1500, 940)
        self._workspace, self._result = workspace, result
        self.session = AnalystSession(diagnosis, self)
        self._amender = Task(self, self._amended)
        self._steps = self._building()
        self._builder = QTimer(self, singleShot=True, interval=1)
        self._builder.timeout.connect(self._build_more)
        self._builder.start()

    def _build_more(self) -> None:
        """Build one part per turn of the event loop. All at once would stall every window for 0.2 s."""
        if next(self._steps, None):
            self._builder.start()

    def _building(self) -> Iterator[QWidget]:
        yield self._lay_out()
        yield from self._add_plots()
        yield from self._add_panels()
        self._connect()
        self._show_record(self.session.diagnosis)
        self.show()
        self.session.open_channel()

    def _lay_out(self) -> QWidget:
        session = self.session
        self.choices, self.message, self.note = ChoicesBar(session), MessageBar(), MessageBar()
        readers = map(ProgressPanel, (session.reader, session.overlay_reader, session.converter))
        self._left, self._right = column(), column()
        sides = {panel(self._left): self.width(), panel(self._right): _SIDE_WIDTH}
        body = splitter("", Qt.Orientation.Horizontal, sides)
        body.setStretchFactor(0, 1)
        self.setLayout(column(self.choices, self.message, self.note, *readers, (body, 1)))
        return body

    def _add_plots(self) -> Iterator[QWidget]:
        session, self._rows = self.session, QSplitter(Qt.Orientation.Vertical)
        self._left.addWidget(self._rows, 1)
        self.views, self.band_bar = QTabWidget(self._rows), BandBar(session)
        set_corner(self.views, self.band_bar)
        self.waveform = StretchPlot(session)
        yield self._as_view(self.waveform, tr("Waveform"), tr("Drag the stretch to use."))
        self.spectrum = BandPlot(session)
        yield self._as_view(self.spectrum, tr("Spectrum"), tr("Drag the band to demodulate."))
        self.spectrogram = TimeMapPlot(session, orders=False)
        yield self._as_view(self.spectrogram, tr("Spectrogram"), tr("Resonances lie level here."))
        self.order_map = TimeMapPlot(session, orders=True)
        yield self._as_view(
            self.order_map, tr("Order map"), tr("What follows the shaft lies level. It needs a speed.")
        )
        self.coherence = CoherencePlot(session)
        yield self._as_view(
            self.coherence, tr("Find the band"), tr("Click a bright column to demodulate around it.")
        )
        self.defect = MarkedDefect(session)
        yield self._as_view(self.defect, tr("Defect"), tr("Drag the marks to the entry and the exit."))
        self.views.setCurrentWidget(self.spectrum)
        self.envelope = EnvelopeLinesPlot(session)
        self._rows.addWidget(self.envelope)
        self._rows.setSizes([5300, 4700])
        self.cursor_bar = CursorBar(session, (self.envelope, self.spectrum))
        self._left.addWidget(self.cursor_bar)
        yield self.envelope

    def _as_view(self, plot: QWidget, title: str, tip: str) -> QWidget:
        self.views.setTabToolTip(self.views.addTab(plot, title), tip)
        return plot

    def _add_panels(self) -> Iterator[QWidget]:
        session, self.side = self.session, QTabWidget()
        self._right.addWidget(self.side, 1)
        self.evidence, self.peaks = EvidencePanel(session), PeaksPanel((self.envelope, self.spectrum))
        self.own, self.pins = OwnFrequenciesPanel(session), PinsPanel()
        panels = {
            phrase("Evidence"): self.evidence,
            phrase("Peaks"): self.peaks,
            phrase_as("the frequencies that are", "Set aside"): self.own,
            phrase("Pinned"): self.pins,
        }
        for title, page in panels.items():
            self.side.addTab(spaced(page), str(title))
        self.verdict = label(role="heading", wrap=True)
        self.sign_button = button(
            tr("Sign off…"), self._sign_off, tr("Confirm or overrule it."), primary=True
        )
        self.export_button = button(tr("Export report…"), self._export)
        self._right.addWidget(ProgressPanel(session.examiner))
        self._right.addWidget(self.verdict)
        self._right.addLayout(row(self.export_button, self.sign_button))
        self._need_a_signal = (self.choices, self._rows, self.own)
        for widget in self._need_a_signal:
            widget.setEnabled(False)
        yield self.side

    def _connect(self) -> None:
        session = self.session
        for task in self.findChildren(Task):
            if task is not session.overlay_reader:  # ChoicesBar handles the overlay's failures
                task.failed.connect(self.message.show_error)
        for plot in self.findChildren(FollowingPlot):
            plot.pinned.connect(self.pins.ask_caption)
        self.choices.refused.connect(self.message.show_error)
        self.cursor_bar.set_aside.connect(self._set_aside)
        self.pins.amended.connect(self._amend)
        self.pins.amended.connect(lambda: self._turn_to(self.pins))
        self.defect.amended.connect(self._amend)
        session.view_changed.connect(self._show_state)
        session.band_changed.connect(self._show_state)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.stop()
        for task in self.findChildren(Task):
            if task is not self._amender:
                task.cancel()

    def _show_state(self) -> None:
        session = self.session
        for widget in self._need_a_signal:
            widget.setEnabled(True)
        self.views.setTabEnabled(self.views.indexOf(self.order_map), bool(session.shaft_hz))
        notes = [
            tr(
                "The file gives {channel} no unit, so it is taken to have that of the channel diagnosed.",
                channel=each.name,
            )
            for each in session.tracks
            if each.unit_is_lent
        ]
        for overlay in session.excerpts[1:]:
            if overlay.signal.unit != session.unit:
                notes.append(tr("The overlay has another unit, so it shows only over the noise floor."))
            if session.orders and not overlay.shaft_hz:
                notes.append(tr("The overlay's speed is not known, so it shows only against Hz."))
            if session.band_hz[1] > overlay.signal.sample_rate_hz / 2:
                notes.append(tr("The band reaches higher than the overlay does, so their envelopes differ."))
        self.note.show_info(paragraph(notes))

    def _show_record(self, diagnosis: Diagnosis) -> None:
        found = standing(diagnosis.findings)
        verdict = clauses(verdict_text(diagnosis.findings), found_text(found), extent_text(found))
        self.verdict.setText(tr("On record: {verdict}", verdict=verdict))
        self.pins.show_pins(diagnosis.pins)

    def _turn_to(self, page: QWidget) -> None:
        self.side.setCurrentWidget(page.parentWidget() or page)

    def _set_aside(self, hz: float) -> None:
        self._turn_to(self.own)
        self.own.propose(hz)

    def _sign_off(self) -> None:
        dialog = SignOffDialog([self._result], self, self._workspace)
        dialog.signed.connect(self._amended)
        open_dialog(dialog)

    def _amend(self, change: Amendment) -> None:
        result = self._result
        self._amender.start(lambda control: change(result.kept_id()))

    def _amended(self, diagnosis: Diagnosis) -> None:
        self._result.take(diagnosis)
        self._show_record(diagnosis)
        self._workspace.history_changed.emit()

    def _export(self) -> None:
        if path := export_diagnoses(self, rows_of("", [self._result])):
            self.message.show_success(tr("The report was saved as {path}.", path=path))
