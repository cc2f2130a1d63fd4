"""The page that shows a live signal, and on one key records, saves, diagnoses and advances the serial."""

from __future__ import annotations

import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QStandardPaths, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import capitalized, paragraph, phrase, tr
from engine.diagnosis.result import Diagnosis
from engine.inspection.acquisition.naming import next_serial
from engine.inspection.grading.lot import Grade, NoiseMeasured
from engine.presentation.reports.grading import OUTCOMES, values_text
from engine.presentation.wording.notices import say
from gui import file_dialogs
from gui.plots.signals import SpectrumPlot, WaveformPlot
from gui.preferences import preferences
from gui.results.verdict_card import VerdictCard
from gui.tabs.record import jobs
from gui.tabs.record.bench_form import BenchForm
from gui.tabs.record.meters import Meters
from gui.tasks import Task
from gui.widgets.controls import ElidedLabel, button, explained, label, tick_box
from gui.widgets.layouts import column, fill, row
from gui.widgets.message import MessageBar
from gui.widgets.numbers import NumberBox
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.workflows.record import Take

KEY = "F9"
_FOLDER_NAME = "BearingLab recordings"  # not shown
_RECORD = phrase("Record ({key})", key=KEY)


class RecorderPage(QWidget):
    measured = Signal(object)  # the noise of a new recording

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._order: jobs.RecordRequest | None = None
        self._broken: list[str] = []  # what went wrong so far in an endurance run
        self.task, self.listener = Task(self, self._conclude, self._fail), Task(self, failed=self._fail)
        stored = preferences()
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        self.folder = Path(str(stored.value("record/folder", str(Path(documents, _FOLDER_NAME)))))
        self.form, self.meters = BenchForm(workspace), Meters()
        self.serial = QLineEdit(str(stored.value("record/serial", "0001")))
        explained(self.serial, tr("Names the file and the specimen. Its last number goes up by itself."))
        self.seconds = NumberBox(minimum=0.5, maximum=3600, decimals=1, suffix=" s")
        self.seconds.setValue(float(str(stored.value("record/seconds", 5))))
        tip = tr("For an endurance run. The files go into a folder named by the serial.")
        self.repeat_box = tick_box(tr("Repeat every"), tip=tip)
        self.every = NumberBox(minimum=1, maximum=86_400, decimals=0, suffix=" s")
        self.every.setValue(600)
        self.listen_button = button(
            tr("Listen"), self._listen, tr("Shows the live signal, and keeps nothing.")
        )
        self.listen_button.setCheckable(True)
        self.record_button = button(_RECORD, self._record, tr("Records, saves and diagnoses."), primary=True)
        self.folder_button = button(tr("Save in…"), self._choose_folder)
        self.folder_label = ElidedLabel(str(self.folder), "muted")
        self.trend_button = button(tr("Follow in Trend"), self._follow_in_trend)
        self.message, self.noise, self.verdict = MessageBar(), MessageBar(), VerdictCard()
        self.waveform, self.spectrum = WaveformPlot(), SpectrumPlot()
        self._lay_out()
        self._connect()
        self._show_state()

    def _lay_out(self) -> None:
        serial, length = label(tr("Serial"), "muted"), label(tr("Length"), "muted")
        buttons = self.listen_button, self.record_button
        bar = row(serial, self.serial, length, self.seconds, self.repeat_box, self.every, *buttons)
        where = row(self.folder_button, (self.folder_label, 1), self.trend_button)
        live = column(ProgressPanel(self.task), self.meters, (row(self.waveform, self.spectrum), 1))
        right = column(bar, where, self.message, (live, 1), self.verdict, self.noise)
        fill(self, row(self.form, (right, 1)), (0, 6, 0, 0))
        self.verdict.hide()

    def _connect(self) -> None:
        for task in (self.task, self.listener):
            task.emitted.connect(self._take_events)
            task.ended.connect(self.meters.rest)
        for changed in (self.task.started, self.task.ended, self.repeat_box.toggled):
            changed.connect(self._show_state)
        self.task.cancelled.connect(self._say_cancelled)
        self.form.changed.connect(self._stop_listening)
        self.form.failed.connect(self.message.show_error)
        self.form.saved.connect(self.message.show_success)

    def show_grade(self, grade: Grade) -> None:
        """Show the noise in the colour of its own grade, since the card above it shows any fault."""
        if not grade.values:
            return
        values = capitalized(values_text(grade.values))
        if grade.by_noise == "measured":
            hint = tr("To grade it, choose limits under Noise grading.")
            self.noise.show_info(paragraph([tr("Noise: {values}.", values=values_text(grade.values)), hint]))
            return
        said = tr("Noise grade: {outcome}. {values}.", outcome=OUTCOMES[grade.by_noise].value, values=values)
        # A quiet bearing with a fault still fails in its lot, so its bar must not be green.
        passed = self.noise.show_success if grade.outcome == "pass" else self.noise.show_info
        show = {"pass": passed, "fail": self.noise.show_error}.get(grade.by_noise, self.noise.show_warning)
        show(paragraph([said, say(*grade.reasons)]))

    def _show_state(self) -> None:
        running = self.task.running
        choices = (self.serial, self.seconds, self.repeat_box, self.folder_button, self.form)
        for each in (*choices, self.listen_button):
            each.setEnabled(not running)
        self.every.setEnabled(not running and self.repeat_box.isChecked())
        self.record_button.setText(tr("Stop ({key})", key=KEY) if running else str(_RECORD))
        self.trend_button.setVisible(bool(self._order and self._order.every_s))

    def _listen(self) -> None:
        self.listener.cancel()
        if self.listen_button.isChecked():
            try:
                self.listener.start(partial(jobs.listen, self.form.bench()))
            except InputError as error:
                self._fail(error)

    def _stop_listening(self) -> None:
        self.listen_button.setChecked(False)
        self.listener.cancel()

    def _record(self) -> None:
        if self._order and self.task.running:
            self._order.stop.set()
            return
        try:
            bench = self.form.bench()
        except InputError as error:
            self.message.show_error(error)
            return
        every_s = self.every.value() if self.repeat_box.isChecked() else None
        serial, seconds = self.serial.text().strip(), self.seconds.value()
        self._order = order = jobs.RecordRequest(
            bench, self.folder, serial, seconds, every_s, threading.Event()
        )
        self._broken = []
        preferences().setValue("record/seconds", seconds)
        for stale in (self.message, self.noise):  # the last bearing's result must not look like this one's
            stale.clear()
        self.verdict.hide()
        self.listener.cancel()
        model = self._workspace.model
        self.task.start(
            partial(jobs.record_run, order) if every_s else partial(jobs.record_and_diagnose, order, model)
        )

    def _take_events(self, events: list[object]) -> None:
        from engine.inspection.acquisition.live import Live
        from engine.workflows.record import Take

        if live := next((each for each in reversed(events) if isinstance(each, Live)), None):
            self.meters.show_live(live)
            self.waveform.show_waveform(live.waveform, live.unit)
            self.spectrum.show_spectrum(live.spectrum, live.unit)
        for take in (each for each in events if isinstance(each, Take)):
            self._show_take(take)

    def _show_take(self, take: Take) -> None:
        assert self._order
        saved = paragraph([tr("Saved {name}.", name=take.path.name), say(*take.notices)])
        if take.broke_off:  # the serial does not advance, since this bearing must be recorded again
            self._broken = [*self._broken[-2:], saved]
        elif not self._order.every_s:
            self.serial.setText(next_serial(self._order.serial))
            preferences().setValue("record/serial", self.serial.text())
        if self._broken:
            self.message.show_error(paragraph(self._broken))
        elif any(each.code == "input_clipped" for each in take.remarks):
            self.message.show_warning(saved)
        else:
            self.message.show_info(saved)

    def _conclude(self, answers: tuple[Diagnosis, NoiseMeasured] | None) -> None:
        if answers and self._order:
            self.verdict.show_diagnosis(answers[0], self._order.serial)
            self.verdict.show()
            self.measured.emit(answers[1])
            self._workspace.history_changed.emit()
        self._listen()

    def _say_cancelled(self) -> None:
        self._stop_listening()
        self.message.show_info(tr("Cancelled. Whatever was captured is kept in the folder."))

    def _fail(self, error: InputError) -> None:
        self._stop_listening()
        self.message.show_error(error)

    def _choose_folder(self) -> None:
        if folder := file_dialogs.open_folder(self, tr("Save recordings in"), "recordings"):
            self.folder = folder
            self.folder_label.setText(str(folder))
            preferences().setValue("record/folder", str(folder))

    def _follow_in_trend(self) -> None:
        assert self._order
        self._workspace.trend_requested.emit(self._order.run_folder)
