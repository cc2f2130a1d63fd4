"""Autosave of the workspace, and its recovery at the next start. Each window has a numbered slot on disk."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from engine.core.errors import InputError
from engine.core.language.phrases import together, tr
from engine.core.recording import BenchProfile, Entry
from engine.records import model_list, session
from engine.records.manifest import OpenedManifest, open_manifest
from engine.records.model_file import read_card, save_model
from engine.records.profiles import saved_profile
from engine.records.session import Session
from gui.preferences import preferences
from gui.tasks import Task
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.learning.model import Model

_DELAY_MS = 250  # gathers a burst of edits into one write


class Recovery(QObject):
    problem = Signal(object)  # text or an InputError
    left_over = Signal(object)  # the unsaved Sessions of other windows, by slot

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._slot = 1
        self._slot_lock: QLockFile | None = None
        self._writes: deque[Callable[[], None]] = deque()
        self._writing = threading.Lock()
        self._dataset_touched = False
        self._model_unsaved = False
        self._last_problem = ""
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write_in_background)
        self._writer, self._manifest_reader = Task(self, self._written), Task(self, self._refresh)

    def restore(self) -> None:
        """Restore a session and start autosaving. A slot with unsaved work is preferred, whoever left it."""
        waiting = self._left_unsaved()
        self._show(self._claim_slot(itertools.chain(waiting, itertools.count(1))))
        workspace = self._workspace
        for changed in (workspace.entries_changed, workspace.manifest_path_changed, workspace.bench_changed):
            changed.connect(self._touch_dataset)
        workspace.model_changed.connect(self._keep_model)
        workspace.bench_changed.connect(
            lambda: preferences().setValue("bench", workspace.bench.name if workspace.bench else "")
        )

    def take_over(self, slot: int) -> None:
        """Open the work left in `slot`. This window's own work stays in its slot, and is offered in turn."""
        if problem := self.flush():
            self.problem.emit(together(tr("The work in this window could not be put aside."), problem))
            return
        own = self._slot
        self.release()
        stored = self._claim_slot(itertools.chain([slot, own], itertools.count(1)))
        if self._model_unsaved:  # that model belongs to the slot just released
            self._workspace.use_model(None)
        self._show(stored)

    def _show(self, stored: Session) -> None:
        workspace = self._workspace
        # A stored dataset that had no bench gets none, since a bench would fill in its open values.
        workspace.set_bench(stored.bench or (None if stored.entries else _last_bench()))
        workspace.refresh_bench()
        if stored.entries or workspace.entries:
            self._replace(stored.entries, stored.manifest, stored.manifest_digest)
            if stored.edited:
                workspace.undo_stack.resetClean()
            elif manifest := stored.manifest:  # it may have been edited in a spreadsheet since
                self._manifest_reader.start(lambda control: open_manifest(manifest))
        self._model_unsaved = stored.unsaved_model
        self._load_model()
        self.left_over.emit(self._left_unsaved())

    def _load_model(self) -> None:
        own = session.unsaved_model_path(self._slot).absolute()
        try:
            path = own if self._model_unsaved and own.exists() else model_list.load_model_list().current
        except InputError as error:
            self.problem.emit(error)
            return
        # Loading another window's unsaved model would overwrite the one kept in this slot.
        if path and not (session.is_unsaved_model(path) and path != own and own.exists()):
            self._workspace.load_model(path)

    def _left_unsaved(self) -> dict[int, Session]:
        """Return the unsaved sessions of windows that are no longer open, by slot."""
        left = {}
        for slot in session.used_slots():
            lock = _lock_of(slot)
            if lock.tryLock(0):
                with suppress(InputError):  # the error is reported when this slot is claimed
                    if (stored := session.load_session(slot)).unsaved:
                        left[slot] = stored
                lock.unlock()
        return left

    def flush(self) -> str:
        """Write all pending changes on this thread. Return the reason for a failure, or "" on success."""
        self._timer.stop()
        self._queue_dataset()
        problem = self._write_all()
        self._dataset_touched = bool(problem)
        return problem

    def release(self) -> None:
        if self._slot_lock:
            self._slot_lock.unlock()

    def _claim_slot(self, slots: Iterable[int]) -> Session:
        """Claim the first free slot and return its session. An unreadable slot is skipped and left intact."""
        for self._slot in slots:
            folder = session.session_folder(self._slot)
            with suppress(OSError):  # the first write will report the problem
                folder.mkdir(parents=True, exist_ok=True)
            self._slot_lock = lock = _lock_of(self._slot)
            if not lock.tryLock(0) and lock.error() == QLockFile.LockError.LockFailedError:
                continue
            try:
                return session.load_session(self._slot)
            except InputError as error:
                self.problem.emit(together(tr("Earlier work could not be restored."), str(error)))
                if not lock.isLocked():  # locking failed too, so no other slot would work
                    break
        return Session()

    def _replace(self, entries: Iterable[Entry], manifest: Path | None, digest: str | None) -> None:
        self._workspace.open_manifest(entries, manifest, digest)
        self._workspace.undo_stack.clear()

    def _refresh(self, opened: OpenedManifest) -> None:
        workspace = self._workspace
        if tuple(opened.entries) != workspace.entries or opened.digest != workspace.manifest_digest:
            self._replace(*opened)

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
            now = Session(
                workspace.entries,
                workspace.manifest_path,
                edited,
                workspace.bench,
                workspace.manifest_digest,
                self._model_unsaved,
            )
            self._writes.append(partial(session.save_session, now, self._slot))

    def _keep_model(self) -> None:
        unsaved = session.unsaved_model_path(self._slot).absolute()
        self._model_unsaved = bool(self._workspace.model and not self._workspace.model_path)
        self._dataset_touched = True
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
        self._workspace.model_list_changed.emit()
        if problem:
            self._dataset_touched = True  # so that closing tries again, and warns
            if problem != self._last_problem:
                self.problem.emit(
                    together(tr("Work in progress is not being kept for the next start."), problem)
                )
        self._last_problem = problem


def _last_bench() -> BenchProfile | None:
    """Return the bench that was chosen last. Earlier releases kept one for each of two tabs."""
    stored = preferences()
    name = stored.value("bench", stored.value("record/bench") or stored.value("diagnosis/bench"))
    return saved_profile(str(name)) if name else None


def _lock_of(slot: int) -> QLockFile:
    lock = QLockFile(str(session.session_folder(slot) / "lock"))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


def _keep_model(model: Model | None, path: Path | None, unsaved: Path) -> None:
    """Record the current model. An unsaved one is kept at `unsaved` until it is saved or replaced."""
    if model:
        kept, approver = False, ""
        with suppress(InputError):
            card = read_card(unsaved)
            kept, approver = card.identity == model.card.identity, card.approver
        if path is None:
            path = unsaved
            if not kept or approver != model.card.approver:
                save_model(model, unsaved)
        elif kept:
            model_list.forget_model(unsaved)
            with suppress(OSError):
                unsaved.unlink()
    model_list.set_current_model(path)
