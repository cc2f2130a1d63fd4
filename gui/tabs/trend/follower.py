"""The follower that measures or watches a run's folder, updates its trend and saves the user's choices."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion
from engine.core.recording import BenchProfile, Setup
from engine.endurance.points import Run
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.records.trend import Choices, forget_removed, load_choices, save_choices
from gui.preferences import preferences
from gui.tasks import Task
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.workflows.watch import Update

_SAMPLE_FILES = 6  # enough to learn what the bench's files leave open
_LETTING_GO_S = 10  # how long to wait for a cancelled watcher to release the folder


class RunFollower(QObject):
    """The state of the open run. Read its attributes freely, but change them only through its methods."""

    changed = Signal()
    judged = Signal(object)  # a Trend
    asked = Signal(object)  # the run's first files, to ask about; the reply goes to `answer`

    def __init__(self, workspace: Workspace, message: MessageBar, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._message = workspace, message
        self.folder: Path | None = None
        self.choices = Choices(Setup())
        self.watching = False  # what the user asked for; the watcher may still be waiting for the model
        self.backlog = 0  # files that the watcher has yet to diagnose
        self._run: Run | None = None
        self._watchers_trend_is_shown = False
        self._tasks = [Task(self) for _ in range(5)]
        self._lister, self.measurer, self.watcher, self._judge, self._forgetter = self._tasks
        self._forgetter.done.connect(self._start)
        self._lister.done.connect(self._ask_about)
        self.measurer.done.connect(self._take_run)
        self.watcher.emitted.connect(self._take_updates)
        self._judge.done.connect(self.judged)
        for task in self._tasks:
            task.failed.connect(self._fail)
            task.ended.connect(self.changed)
        workspace.model_changed.connect(self._use_model)
        workspace.model_loader.failed.connect(self._use_model)

    @property
    def bench(self) -> BenchProfile:
        return BenchProfile("", self.choices.answers)

    def open(self, folder: Path, watching: bool) -> None:
        """Open a run, and ask for its setup only if no choices are saved for it yet."""
        for task in self._tasks:
            task.cancel()
        self.folder, self.watching, self._run = folder.resolve(), watching, None
        self._message.clear()
        preferences().setValue("trend/folder", str(self.folder))
        try:
            known = load_choices(self.folder)
        except InputError as error:
            known = None
            self._message.show_warning(error)
        bench = self._workspace.bench
        # An unnamed bench holds answers for other files, which Enter would accept unread, so it is ignored.
        self.choices = known or Choices(bench.setup if bench and bench.name else Setup())
        if known:
            self._start()
        else:
            self.ask()
        self.changed.emit()

    def ask(self) -> None:
        folder = self.folder

        def job(control: Control) -> list[Path]:
            from engine.workflows.trend import recordings_in

            if not folder:
                return []
            return [folder] if folder.is_file() else recordings_in(folder, control)[:_SAMPLE_FILES]

        self._lister.start(job)

    def answer(self, answers: Setup) -> None:
        self._remember(replace(self.choices, answers=answers))
        self._run = None
        self._start()

    def start_anew(self) -> None:
        if folder := self.folder:
            for task in self._tasks:
                task.cancel()
            self._run = None
            self.set_settings(replace(self.choices.settings, acknowledged=()))
            self._forgetter.start(lambda control: forget_removed(folder, _LETTING_GO_S))

    def set_watching(self, watching: bool) -> None:
        self.watching = watching
        self._start()

    def set_settings(self, settings: TrendSettings) -> None:
        self._remember(replace(self.choices, settings=settings))
        if self._run and not (self._watchers_trend_is_shown and self.watcher.running):
            self._take_run(self._run)
        self.changed.emit()

    def _ask_about(self, paths: list[Path]) -> None:
        if paths:
            self.asked.emit(paths)
        else:  # no files yet, so watch; any question is asked when the first one arrives
            self.watching = True
            self.answer(self.choices.answers)

    def _remember(self, choices: Choices) -> None:
        self.choices = choices
        self._message.clear()
        try:
            if self.folder:
                save_choices(self.folder, choices)
        except InputError as error:
            self._message.show_warning(error)

    def _start(self) -> None:
        if not (folder := self.folder):
            return
        bench, model = self.bench, self._workspace.model

        def measure(control: Control) -> Run:
            from engine.workflows.trend import measure_folder

            return measure_folder(folder, Setup(), bench, control)

        def follow(control: Control) -> None:
            from engine.workflows.watch import watch

            for update in watch(folder, Setup(), bench, model, control, lambda: self.choices.settings):
                control.emit(update)

        self.measurer.cancel()
        self.watcher.cancel()
        self._watchers_trend_is_shown, self.backlog = False, 0
        preferences().setValue("trend/watching", "yes" if self.watching else "no")
        if self.watching:
            if not self._workspace.model_loader.running:
                self.watcher.start(follow)
        elif self._run is None or self._run.backlog:
            self.measurer.start(measure)
        else:
            self._take_run(replace(self._run, silent_s=None))
        self.changed.emit()

    def _use_model(self) -> None:
        if self.watching:
            self._start()

    def _take_updates(self, updates: "list[Update]") -> None:
        update = updates[-1]
        self.backlog = update.run.backlog
        if any(each.fresh for each in updates):
            self._workspace.history_changed.emit()
        # The trend on screen stays until the watcher has caught up with it.
        shown = len(self._run.points) if self._run else 0
        if len(update.run.points) >= shown or not update.run.backlog:
            self._judge.cancel()
            self._run, self._watchers_trend_is_shown = update.run, True
            self.judged.emit(update.trend)
        troubles = [each.trouble for each in updates if each.trouble]
        if troubles and not update.trend.readings:
            self._message.show_warning(troubles[-1])
        self.changed.emit()

    def _take_run(self, run: Run) -> None:
        self._run, settings = run, self.choices.settings
        self._judge.start(lambda control: trend_of(run, settings))

    def _fail(self, error: InputError) -> None:
        self._message.show_error(error)
        if isinstance(error, OpenQuestion):
            self.ask()
        else:
            self.watching = False
            preferences().setValue("trend/watching", "no")
            self.changed.emit()
