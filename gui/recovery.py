"""Keeps the workspace on disk as it changes, and brings it back at the next start."""

import itertools
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.control import Control
from engine.errors import InputError
from engine.recording import Entry
from engine.storage import model_list, session
from engine.storage.session import Session
from gui.tasks import Task
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.learning.model import Model

_DELAY_MS = 250  # gathers a burst of edits into one write


class Recovery(QObject):
    problem = Signal(object)  # text or an InputError
    models_changed = Signal()  # the model list on disk

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._slot = 1
        self._slot_lock: QLockFile | None = None
        self._writes: deque[Callable[[], None]] = deque()
        self._writing = threading.Lock()
        self._dataset_touched = False
        self._last_problem = ""
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write_in_background)
        self._writer = Task(self)
        self._writer.done.connect(self._written)
        self._manifest_reader = Task(self)
        self._manifest_reader.done.connect(self._refresh)

    def restore(self) -> None:
        workspace, stored = self._workspace, self._claim_slot()
        workspace.set_bench(stored.bench)
        if stored.entries:
            self._replace(stored.entries, stored.manifest)
            if stored.edited:
                workspace.undo_stack.resetClean()
            elif stored.manifest:  # it may have been edited in a spreadsheet since
                self._manifest_reader.start(partial(_read_manifest, stored.manifest))
        try:
            if current := model_list.load_model_list().current:
                workspace.load_model(current)
        except InputError as error:
            self.problem.emit(error)
        for changed in (workspace.entries_changed, workspace.manifest_path_changed, workspace.bench_changed):
            changed.connect(self._touch_dataset)
        workspace.model_changed.connect(self._keep_model)

    def flush(self) -> str:
        """Writes what is waiting, here and now. Returns why it could not, or ""."""
        self._timer.stop()
        self._queue_dataset()
        problem = self._write_all()
        self._dataset_touched = bool(problem)
        return problem

    def release(self) -> None:
        if self._slot_lock:
            self._slot_lock.unlock()

    def _claim_slot(self) -> Session:
        """The first slot that no running copy holds. One that cannot be read is left as it is."""
        for self._slot in itertools.count(1):
            folder = session.session_folder(self._slot)
            with suppress(OSError):  # the first write will say so
                folder.mkdir(parents=True, exist_ok=True)
            self._slot_lock = lock = QLockFile(str(folder / "lock"))
            lock.setStaleLockTime(0)  # stale only once its process is gone
            if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
                continue
            try:
                return session.load_session(self._slot)
            except InputError as error:
                self.problem.emit(f"Earlier work could not be restored. {error}")
                if not lock.isLocked():  # nor could any other slot be used
                    break
        return Session()

    def _replace(self, entries: tuple[Entry, ...], manifest: Path | None) -> None:
        self._workspace.open_manifest(entries, manifest)
        self._workspace.undo_stack.clear()

    def _refresh(self, entries: tuple[Entry, ...]) -> None:
        if entries != self._workspace.entries:
            self._replace(entries, self._workspace.manifest_path)

    def _touch_dataset(self) -> None:
        self._manifest_reader.cancel()
        self._dataset_touched = True
        if not self._timer.isActive():
            self._timer.start()

    def _queue_dataset(self) -> None:
        if self._dataset_touched:
            self._dataset_touched = False
            workspace = self._workspace
            edited = not workspace.undo_stack.isClean()
            now = Session(workspace.entries, workspace.manifest_path, edited, workspace.bench)
            self._writes.append(partial(session.save_session, now, self._slot))

    def _keep_model(self) -> None:
        unsaved = session.unsaved_model_path(self._slot).absolute()
        self._writes.append(partial(_keep_model, self._workspace.model, self._workspace.model_path, unsaved))
        self._write_in_background()

    def _write_in_background(self) -> None:
        if self._writer.running:
            self._timer.start()
        else:
            self._queue_dataset()
            self._writer.start(lambda control: self._write_all())

    def _write_all(self) -> str:
        problem = ""
        with self._writing:
            while self._writes:
                try:
                    self._writes.popleft()()
                except InputError as error:
                    problem = str(error)
        return problem

    def _written(self, problem: str) -> None:
        self.models_changed.emit()
        if problem:
            self._dataset_touched = True  # so that closing tries again, and warns
            if problem != self._last_problem:
                self.problem.emit(f"Work in progress is not being kept for the next start. {problem}")
        self._last_problem = problem


def _read_manifest(path: Path, control: Control) -> tuple[Entry, ...]:
    from engine.storage.manifest import read_manifest

    return tuple(read_manifest(path))


def _keep_model(model: "Model | None", path: Path | None, unsaved: Path) -> None:
    """An unsaved model is kept at `unsaved` until it is saved or the next one is trained."""
    if model:
        from engine.storage.model_file import read_card, save_model

        kept = False
        with suppress(InputError):
            kept = read_card(unsaved).identity == model.card.identity
        if path is None:
            path = unsaved
            if not kept:
                save_model(model, unsaved)
        elif kept:
            model_list.forget_model(unsaved)
            with suppress(OSError):
                unsaved.unlink()
    model_list.set_current_model(path)
