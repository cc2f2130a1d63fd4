"""The import dialog: reads a batch of files, shows what they hold, and asks only what they leave open.

dialog = ImportDialog(paths_or_sources, workspace.bench, self)
dialog.accepted.connect(lambda: self.use(dialog.sources(), dialog.bench()))
open_dialog(dialog)
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QWidget

from engine.core.errors import InputError, OpenQuestion
from engine.core.language.numbers import number
from engine.core.language.phrases import paragraph, phrase, plural, tr
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.reading.datasets.scan import Scan
from engine.records.profiles import list_profiles, save_profile
from gui.importing.answers import AnswersForm
from gui.importing.channel_list import ChannelList
from gui.importing.entry_table import EntryTable
from gui.importing.jobs import Answered, ScannedFiles, labelled, read_batch, try_answers, with_speeds
from gui.importing.preview import Preview, Stretch
from gui.tasks import Task
from gui.widgets.controls import ElidedLabel, button, choice_box, label, select, tick_box
from gui.widgets.dialogs import dialog_buttons
from gui.widgets.layouts import card, column, fit_screen, panel, row
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel

_ORIGINS = {phrase("Folder names"): "folder", phrase("File names"): "file", phrase("Nothing"): "none"}


class ImportDialog(QDialog):
    def __init__(
        self,
        files: Sequence[Path | Source],
        bench: BenchProfile | None = None,
        parent: QWidget | None = None,
        labels: bool = False,
    ) -> None:
        """Start reading `files`, searching any folders. With `labels`, also propose a label for each file."""
        super().__init__(parent)
        self.setWindowTitle(tr("Import recordings"))
        self.scans: dict[Path, Scan] = {}
        self._entries: list[Entry] = []
        self._speeds: dict[Path, float] = {}
        self._outcome: Answered | None = None
        self._labels, self._accepting = labels, False
        self.message = MessageBar()
        self._reader = Task(self, self._show_batch, self.message.show_error)
        self._labeller = Task(self, self._take_entries, self.message.show_error)
        self._trial = Task(self, self._show_outcome, self.message.show_error)
        self.progress = ProgressPanel(self._reader)
        self.table = EntryTable(
            ["file", *(["label", "location"] if labels else []), "rpm", "status"], self.scans
        )
        self.speeds_box = tick_box(
            "", tip=tr("Check each speed in the table. Double-click one to change it.")
        )
        self.origin_box = choice_box(
            tr("Propose labels from"), _ORIGINS, tip=tr("Check each label. Double-click one to change it.")
        )
        self.form = AnswersForm(bench)
        self.channels = ChannelList()
        self.preview = Preview()
        self.summary = ElidedLabel(role="muted")
        self.ok_button = button(
            tr("Add to dataset") if labels else tr("Continue"), self._finish, primary=True
        )
        self._lay_out()
        self._connect()
        self._reader.start(lambda control: read_batch(files, control))

    def sources(self) -> list[Source]:
        """Return every file's source, in order, with the answers filled in where the file left them open."""
        return list(self._outcome.sources) if self._outcome else []

    def entries(self) -> list[Entry]:
        """Return the files that could be read, with their labels."""
        pairs = zip(self._entries, self.sources(), strict=True)
        return [replace(entry, source=source) for entry, source in pairs if not self.scans[source.path].error]

    def answers(self) -> Setup:
        return self.form.answers()

    def bench(self) -> BenchProfile | None:
        """Return the bench to be saved if a name was typed, or else the chosen one if it is unchanged."""
        if name := " ".join(self.form.profile_name.text().split()):
            # This dialog does not show a bench's wiring, so the saved wiring is carried over.
            saved = (each.wiring for each in list_profiles() if each.name.casefold() == name.casefold())
            sensor, by_name = self.form.sensor.text().strip(), self.speeds_box.isChecked()
            return BenchProfile(name, self.answers(), sensor, next(saved, None), by_name)
        chosen = self.form.bench_box.bench()
        return chosen if chosen and chosen.setup == self.answers() else None

    def _lay_out(self) -> None:
        proposing = [label(tr("Propose labels from"), "muted"), self.origin_box] if self._labels else []
        files = column(row(label(tr("Files"), "heading"), None, *proposing), self.table, self.speeds_box)
        questions = card(column(label(tr("What the files leave open"), "heading"), self.form, None))
        left, right = column((files, 3), (self.preview, 2)), column((questions, 3), (self.channels, 2))
        self._body = panel(row((left, 4), (right, 3)))
        self._body.setEnabled(False)
        self.ok_button.setEnabled(False)
        buttons = dialog_buttons(self, self.ok_button, (self.summary, 1))
        self.setLayout(column(self.message, self.progress, self._body, buttons))
        self._offer_speeds({})
        fit_screen(self, 1080, 680)

    def _connect(self) -> None:
        self._reader.cancelled.connect(self.reject)
        self._pause = QTimer(self, singleShot=True, interval=150)  # waits for the typing to stop
        self._pause.timeout.connect(self._try)
        self.form.changed.connect(self._pause.start)
        self.origin_box.activated.connect(self._propose_labels)
        self.speeds_box.toggled.connect(
            lambda wanted: self._take_entries(with_speeds(self._entries, self._speeds, wanted))
        )
        self.form.bench_box.chosen.connect(self._follow_bench)
        self.table.changed.connect(self._take_entries)
        self.table.refused.connect(self.message.show_error)
        self.table.current_changed.connect(self._show_current)
        self.channels.picked.connect(self._pick_channel)
        self.preview.stretch_chosen.connect(self._take_stretch)

    def done(self, result: int) -> None:
        self._reader.blockSignals(True)
        self._pause.stop()
        for task in self.findChildren(Task):
            task.cancel()
        super().done(result)

    def _show_batch(self, batch: ScannedFiles) -> None:
        self.scans.update(batch.scans)
        self._entries = [Entry(source) for source in batch.sources]
        self._body.setEnabled(True)
        self.form.ask(batch.questions)
        self._offer_speeds(batch.speeds)
        self._follow_bench()
        if batch.passed_over:
            self.message.show_info(paragraph(batch.passed_over))
        select(self.origin_box, batch.origin if self._labels else "none")
        self._propose_labels()
        self.form.focus_first()

    def _offer_speeds(self, speeds: dict[Path, float]) -> None:
        self._speeds = speeds
        offer = plural(
            "Take the speed from the name of {count:,} file: {speeds:list 5} rpm",
            "Take the speed from the names of {count:,} files: {speeds:list 5} rpm",
            len(speeds),
            speeds=[number(rpm) for rpm in sorted(set(speeds.values()))],
        )
        self.speeds_box.setText(str(offer))
        self.speeds_box.setVisible(bool(speeds))
        self.table.setColumnHidden(self.table.fields.index("rpm"), not speeds)

    def _follow_bench(self) -> None:
        if (bench := self.form.bench_box.bench()) and bench.speeds_in_names:
            self.speeds_box.setChecked(True)

    def _propose_labels(self) -> None:
        entries, origin = self._entries, self.origin_box.currentData()
        self._labeller.start(lambda control: labelled(entries, origin))

    def _take_entries(self, entries: list[Entry]) -> None:
        self._entries = entries
        self.table.show_entries(entries)
        self._try()

    def _take_stretch(self, stretch: Stretch) -> None:
        self._take_entries(self.table.with_stretch(*stretch))

    def _pick_channel(self, name: str) -> None:
        if "channel" in self.form.asked():
            self.form.pick_channel(name)

    def _try(self) -> None:
        self._pause.stop()
        if not self._entries or self._labeller.running:
            return
        try:
            answers = self.answers()
        except InputError as error:
            self._trial.cancel()
            self._accepting = False
            self.ok_button.setEnabled(False)
            self.summary.setText(str(error))
            return
        sources = [entry.source for entry in self._entries]
        self._trial.start(lambda control: try_answers(sources, self.scans, answers, control))

    def _show_outcome(self, outcome: Answered) -> None:
        self._outcome = outcome
        self.table.show_readings(outcome.readings)
        self._show_current()
        problems = [reading.problem for reading in outcome.readings.values() if reading.problem]
        waiting = [problem for problem in problems if isinstance(problem, OpenQuestion)]
        unreadable = sum(bool(self.scans[source.path].error) for source in outcome.readings)
        ready = len(outcome.readings) - len(problems)
        parts = [
            plural(
                "{ready:,} of {count:,} file ready.",
                "{ready:,} of {count:,} files ready.",
                len(outcome.readings),
                ready=ready,
            )
        ]
        if waiting:
            parts.append(waiting[0].explanation)
        if unreadable and self._labels:
            parts.append(phrase("{count:,} cannot be read and will be left out.", count=unreadable))
        self.summary.setText(paragraph(parts))
        self.ok_button.setEnabled(ready > 0 or (not waiting and unreadable < len(outcome.readings)))
        if self._accepting:
            self._finish()

    def _show_current(self) -> None:
        at = self.table.currentIndex().row()
        if self._outcome is None or at < 0:
            return
        source = self._outcome.sources[at]
        problem = (reading := self.table.rows.readings.get(self._entries[at].source)) and reading.problem
        if isinstance(problem, OpenQuestion) and problem.options:
            # The first option is previewed while the question is open. This does not answer the question.
            source = replace(source, setup=replace(source.setup, channel=problem.options[0]))
        self.channels.show_scan(self.scans[source.path], reading.setup.channel if reading else None)
        self.preview.show_source(source)

    def _finish(self) -> None:
        # The last keystroke must count, so accepting waits until the latest answers have been tried.
        self._accepting = self._pause.isActive() or self._labeller.running or self._trial.running
        if self._accepting or not self.ok_button.isEnabled():
            return
        try:
            if self.form.profile_name.text().strip() and (bench := self.bench()):
                save_profile(bench)
        except InputError as error:
            self.message.show_error(error)
        else:
            self.accept()
