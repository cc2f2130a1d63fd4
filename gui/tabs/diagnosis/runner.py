"""The steps for dropped files: wait for the model, find the recordings, ask about them, diagnose them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.core.errors import InputError
from engine.core.language.phrases import paragraph, tr
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.records.history import Record
from gui.importing.dialog import ImportDialog
from gui.results.result import Result
from gui.tabs.diagnosis import jobs
from gui.tabs.diagnosis.jobs import Batch, Item, Row
from gui.tabs.diagnosis.settings_bar import SettingsBar
from gui.tasks import Task
from gui.widgets.controls import open_dialog
from gui.workspace import Workspace


class _Given(NamedTuple):
    """What a row on screen was diagnosed from."""

    origin: Source
    own: Setup


class Runner(QObject):
    """The runner of batches. Files added while it is busy join the batch; later ones begin a new batch."""

    began = Signal()  # a new batch, whose results replace the old
    produced = Signal(object)  # a list of Result
    replaced = Signal(object)  # a dict of the new Result for each earlier one of the same recording
    warned = Signal(str)
    failed = Signal(object)
    ended = Signal()

    def __init__(self, workspace: Workspace, bar: SettingsBar, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._bar, self._parent = workspace, bar, parent
        self.items: list[Item] = []  # the items of the batch on screen
        self._queued: list[Item] = []
        self._taken: list[Item] = []
        self.fresh = True  # true until diagnosis of a new batch has begun
        self._asking = False
        self._last_answers: BenchProfile | None = None
        self._answered_as: dict[Source, Source] = {}  # this batch's sources, with the user's answers
        self._own: dict[Source, Setup] = {}  # the speed and bearing that the user gave single rows
        self._results: dict[Source, Result] = {}
        self._given: dict[tuple[object, ...], _Given] = {}  # by `_key`
        self.task = Task(self, self._proceed, self._fail)
        self.task.emitted.connect(self._deliver)
        self.task.cancelled.connect(self._stop)
        workspace.model_changed.connect(self._model_arrived)
        workspace.model_loader.failed.connect(self._model_failed)

    @property
    def busy(self) -> bool:
        return self.task.running or self._asking or bool(self._queued)

    def add(self, items: Sequence[Item]) -> None:
        if not self.busy:
            self.fresh, self._answered_as, self._own = True, {}, {}
        self._queued += items
        self._next()

    def again(self) -> None:
        """Diagnose the batch on screen again, with its earlier answers and the toolbar's current settings."""
        self.fresh, self._queued = True, list(self.items)
        self._next()

    def own_setup(self, record: Record) -> Setup:
        """Return the speed and bearing that this row alone was given."""
        given = self._given.get(_key(record))
        return given.own if given else Setup()

    def set_rows(self, results: Sequence[Result], setup: Setup) -> None:
        """Diagnose these rows again with a speed and bearing of their own. The other rows stay."""
        for each in results:
            origin = self._given[_key(each.record)].origin
            self._own[origin] = setup
            self._queued.append(Entry(origin, specimen=each.record.specimen))
        self.fresh = False
        self._next()

    def _model_arrived(self) -> None:
        if self._queued:
            QTimer.singleShot(0, self, self._next)  # wait until the toolbar has followed the model

    def _model_failed(self) -> None:
        if self._queued:
            self._queued = []
            self.warned.emit(tr("The files were not diagnosed, because the model could not be loaded."))

    def _next(self) -> None:
        if self.task.running or self._asking:
            return
        if not self._queued:
            self.ended.emit()
        elif not self._workspace.model_loader.running:
            self._taken, self._queued = self._queued, []
            try:
                settings, answered, own = self._bar.settings(), dict(self._answered_as), dict(self._own)
                self.task.start(partial(jobs.gather, self._taken, settings, answered, own))
            except InputError as error:
                self._fail(error)

    def _proceed(self, batch: Batch) -> None:
        if not batch.open_questions:
            self._diagnose(batch)
        elif batch.sources and not batch.asked:
            self._ask(batch)
        else:
            self._next()

    def _ask(self, batch: Batch) -> None:
        self._asking = True
        dialog = ImportDialog(batch.sources, batch.settings.bench or self._last_answers, self._parent)
        dialog.finished.connect(lambda accepted: self._answered(dialog if accepted else None, batch))
        open_dialog(dialog)

    def _answered(self, dialog: ImportDialog | None, batch: Batch) -> None:
        self._asking = False
        if dialog is None:
            self._stop()
            return
        self._last_answers = BenchProfile("", dialog.answers())
        bench = dialog.bench()
        if bench and bench.name:
            self._workspace.set_bench(bench)
        for origin, asked, answered in zip(batch.origins, batch.sources, dialog.sources(), strict=True):
            self._answered_as[origin] = _with_answers(origin, asked, answered)
        settings = replace(batch.settings, bench=bench if bench and bench.name else None)
        self._diagnose(replace(batch, sources=dialog.sources(), settings=settings, asked=True))

    def _diagnose(self, batch: Batch) -> None:
        if self.fresh:
            self.fresh, self.items, self._results, self._given = False, [], {}, {}
            self.began.emit()
        # A row that is diagnosed again is among the items already.
        self.items += [
            each for each in self._taken if not (isinstance(each, Entry) and each.source in self._results)
        ]
        self._taken = []
        if batch.problems:
            self.warned.emit(paragraph(batch.problems))
        self.task.start(partial(jobs.diagnose, batch))

    def _deliver(self, events: list[object]) -> None:
        new, replaced = [], {}
        for origin, result in (event for event in events if isinstance(event, Row)):
            if origin in self._results:
                replaced[self._results[origin]] = result
            else:
                new.append(result)
            self._results[origin] = result
            self._given[_key(result.record)] = _Given(origin, self._own.get(origin, Setup()))
        if new:
            self.produced.emit(new)
        if replaced:
            self.replaced.emit(replaced)
        for event in events:
            if isinstance(event, str):
                self.warned.emit(event)

    def _fail(self, error: InputError) -> None:
        self._stop()
        self.failed.emit(error)

    def _stop(self) -> None:
        self._queued = []
        self.ended.emit()


def _key(record: Record) -> tuple[object, ...]:
    """Return what tells a row from the others, and stays the same when it is signed or renamed."""
    return record.id, record.diagnosed_at, record.path.name


def _with_answers(origin: Source, asked: Source, answered: Source) -> Source:
    """Return the source with the dialog's answers, but without the toolbar's values, which may change."""
    new = dict(answered.setup.stated().items() - asked.setup.stated().items())
    return replace(answered, setup=replace(origin.setup, **new), overruled=Setup())  # type: ignore[arg-type]
