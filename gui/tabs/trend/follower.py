"""The follower that measures or watches a run's folder, updates its trend and saves the user's choices."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Setup
from engine.endurance.points import Run
from engine.endurance.result import Trend
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.presentation.trend.summary import Summary, summary_of
from engine.records.trend import Choices, WatchedElsewhere, forget_removed, load_choices, save_choices
from gui.tabs.trend.alerts import Alert, alerts_of
from gui.tasks import Task
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.workflows.watch import Update

_SAMPLE_FILES = 6  # enough to learn what the bench's files leave open
_RELEASE_WAIT_S = 10  # how long to wait for a cancelled watcher to release the folder
_RETRY_MS = 10_000


class RunFollower(QObject):
    """The state of one run. Read its attributes freely, but change them only through its methods."""

    changed = Signal()
    diagnosed = Signal()
    watching_changed = Signal()
    asked = Signal(object)  # the run's first files, to ask about; the reply goes to `answer`

    def __init__(self, folder: Path, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.folder, self._workspace = folder, workspace
        self.is_file = False  # a run held in one file cannot be watched
        self.choices = Choices(Setup())
        self.trend: Trend | None = None
        self.summary: Summary | None = None  # of the trend's leading channel
        self.watching = False  # what the user asked for; the watcher may be waiting, or may have failed
        self.backlog = 0  # files that the watcher has yet to diagnose
        self.error: InputError | None = None  # what ended the latest job
        self.trouble = ""  # what went wrong without ending it
        self.alerts: list[Alert] = []
        self._acknowledged: set[int | str] = set()
        self._run: Run | None = None
        self._watchers_trend_is_shown = False
        self.measurer, self.watcher = Task(self, self._take_run), Task(self)
        self._lister = Task(self, self._ask_about)  # finds the first files, to ask about their setup
        self._judge = Task(self, self._take_trend)  # computes the trend when the watcher does not
        self._forgetter = Task(self, self._start)  # drops the removed files for a new run
        self._tasks = (self.measurer, self.watcher, self._lister, self._judge, self._forgetter)
        self.watcher.emitted.connect(self._take_updates)
        for task in self._tasks:
            task.failed.connect(self._fail)
            task.ended.connect(self.changed)
        self.retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        for resume in (self.retry.timeout, workspace.model_changed, workspace.model_loader.failed):
            resume.connect(self._resume)

    @property
    def bench(self) -> BenchProfile:
        return BenchProfile("", self.choices.answers)

    @property
    def file_count(self) -> int:
        channels = self.trend.channels if self.trend else ()
        return max((each.rows[-1].number for each in channels), default=0)

    @property
    def watched_elsewhere(self) -> bool:
        return isinstance(self.error, WatchedElsewhere)

    @property
    def unacknowledged(self) -> Alert | None:
        return next((each for each in self.alerts if each.key not in self._acknowledged), None)

    def open(self, watching: bool) -> None:
        """Open the run, and ask for its setup only if no choices are saved for it yet."""
        try:
            known = load_choices(self.folder)
        except InputError as error:
            known, self.trouble = None, str(error)
        bench = self._workspace.bench
        # An unnamed bench holds answers for other files, which Enter would accept unread, so it is ignored.
        self.choices = known or Choices(bench.setup if bench and bench.name else Setup())
        self.is_file = not watching and self.folder.is_file()
        self._set_watching_flag(watching)
        if known:
            self._start()
        else:
            if watching:
                self.error = InputError(
                    tr("The run's setup is not known yet."), tr("Click Setup… to give it.")
                )
            self.ask()
            self._update_alerts()

    def close(self) -> None:
        self._set_watching_flag(False)
        self._cancel()
        self.deleteLater()

    def ask(self) -> None:
        folder = self.folder

        def job(control: Control) -> list[Path]:
            from engine.workflows.trend import recordings_in

            return [folder] if folder.is_file() else recordings_in(folder, control)[:_SAMPLE_FILES]

        self._lister.start(job)

    def answer(self, answers: Setup) -> None:
        self._remember(replace(self.choices, answers=answers))
        self._run = None
        self._start()

    def start_anew(self) -> None:
        self._cancel()
        self._run = self.trend = None
        self.set_settings(replace(self.choices.settings, acknowledged=()))
        self._forgetter.start(lambda control: forget_removed(self.folder, _RELEASE_WAIT_S))

    def set_watching(self, watching: bool) -> None:
        self._set_watching_flag(watching)
        self.error, self.trouble = None, ""
        self._start()

    def set_settings(self, settings: TrendSettings) -> None:
        self._remember(replace(self.choices, settings=settings))
        if self._run and not (self._watchers_trend_is_shown and self.watcher.running):
            self._take_run(self._run)
        self._update_alerts()

    def acknowledge(self, alert: Alert) -> None:
        if alert.is_damage:
            self.acknowledge_damage()
        else:
            self._acknowledged.add(alert.key)
            self._update_alerts()

    def acknowledge_damage(self) -> None:
        """Acknowledge every event so far. Unlike other acknowledgements, this one outlasts a restart."""
        self._acknowledged |= {each.key for each in self.alerts if each.is_damage}
        settings = self.choices.settings
        self.set_settings(replace(settings, acknowledged=(*settings.acknowledged, self.file_count)))

    def _set_watching_flag(self, watching: bool) -> None:
        if watching != self.watching:
            self.watching = watching
            self.watching_changed.emit()

    def _cancel(self) -> None:
        self.retry.stop()
        for task in self._tasks:
            task.cancel()

    def _ask_about(self, paths: list[Path]) -> None:
        if paths:
            self.asked.emit(paths)
        else:  # no files yet, so watch; any question is asked when the first one arrives
            self._set_watching_flag(True)
            self.answer(self.choices.answers)

    def _remember(self, choices: Choices) -> None:
        self.choices = choices
        try:
            save_choices(self.folder, choices)
        except InputError as error:
            self.trouble = str(error)

    def _start(self) -> None:
        folder, bench, model = self.folder, self.bench, self._workspace.model

        def measure(control: Control) -> Run:
            from engine.workflows.trend import measure_folder

            return measure_folder(folder, Setup(), bench, control)

        def follow(control: Control) -> None:
            from engine.workflows.watch import watch

            for update in watch(
                folder, Setup(), bench, model, control, lambda: self.choices.settings, one_by_one=True
            ):
                control.emit(update)

        self.measurer.cancel()
        self.watcher.cancel()
        self._watchers_trend_is_shown, self.backlog = False, 0
        if self.watching:
            if not self._workspace.model_loader.running:
                self.watcher.start_unhurried(follow)
        elif self._run is None or self._run.backlog:
            self.error = None
            self.measurer.start(measure)
        else:
            self._take_run(replace(self._run, silent_s=None))
        self._update_alerts()

    def _resume(self) -> None:
        if self.watching and not self._forgetter.running:
            self._start()

    def _take_updates(self, updates: "list[Update]") -> None:
        update = updates[-1]
        self.backlog, self.error = update.run.backlog, None
        self.trouble = next((each.trouble for each in reversed(updates) if each.trouble), "")
        if any(each.fresh for each in updates):
            self.diagnosed.emit()
        # The trend on screen stays until the watcher has caught up with it.
        shown = len(self._run.points) if self._run else 0
        if len(update.run.points) >= shown or not update.run.backlog:
            self._judge.cancel()
            self._run, self.trend, self._watchers_trend_is_shown = update.run, update.trend, True
        self._update_alerts()

    def _take_run(self, run: Run) -> None:
        self._run, settings = run, self.choices.settings
        self._judge.start(lambda control: trend_of(run, settings))

    def _take_trend(self, trend: Trend) -> None:
        self.trend = trend
        self._update_alerts()

    def _fail(self, error: InputError) -> None:
        self.error = error
        if isinstance(error, OpenQuestion):
            self.ask()
        elif self.watching:  # a network share may come back, and another window may be closed
            self.retry.start()
        self._update_alerts()

    def _update_alerts(self) -> None:
        """Work out the summary and the alerts from the present state, and emit `changed`."""
        failure = "" if self.watched_elsewhere else str(self.error or "")
        self.summary = summary_of(leading) if self.trend and (leading := self.trend.leading) else None
        self.alerts = list(alerts_of(self.trend, self.trouble, failure)) if self.watching else []
        self._acknowledged &= {each.key for each in self.alerts}  # trouble that returns alerts again
        self.changed.emit()
