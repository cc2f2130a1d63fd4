"""The open dataset, bench and model. Tabs share this workspace and never import each other."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.core.language.phrases import Text, phrase_as
from engine.core.recording import BenchProfile, Entry
from engine.records.model_file import load_model
from engine.records.profiles import saved_profile
from engine.records.session import is_unsaved_model
from gui.tasks import Task

if TYPE_CHECKING:
    from engine.learning.model import Model


class Workspace(QObject):
    """The tabs' shared state, which `Recovery` autosaves. Change its attributes only through the methods."""

    entries_changed = Signal()
    manifest_path_changed = Signal()
    bench_changed = Signal()
    model_changed = Signal()
    history_changed = Signal()  # emit after diagnosing
    model_list_changed = Signal()
    library_changed = Signal()  # a saved bench, bearing or set of limits has changed

    # Any tab may emit these requests.
    tab_requested = Signal(str)  # "dataset", "tuning", "diagnosis", "trend", "history" or "record"
    diagnosis_requested = Signal(object)  # a list of Path, Source or Entry to diagnose in the Diagnosis tab
    dataset_requested = Signal(object)  # a list of Path, such as a manifest: the Dataset tab opens them
    trend_requested = Signal(object)  # a folder for the Trend tab to watch
    run_requested = Signal(object)  # a folder for the Trend tab to show, without starting a watch
    status_requested = Signal(str)  # a passing note for the status bar

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.entries: tuple[Entry, ...] = ()
        self.manifest_path: Path | None = None
        self.manifest_digest: str | None = None  # the file's digest when it was opened or last saved here
        self.bench: BenchProfile | None = None
        self.model: Model | None = None
        self.model_path: Path | None = None  # None while the model is unsaved
        self.undo_stack = QUndoStack(self)  # clean while the entries are what the manifest holds
        self.undo_stack.setUndoLimit(100)
        self.model_loader = Task(self, lambda loaded: self.use_model(*loaded))
        self.library_changed.connect(self.refresh_bench)

    def set_entries(self, entries: Iterable[Entry], what: Text) -> None:
        """Replace the entries in one undoable edit. `what` follows "Undo", as in "remove 3 recordings"."""
        changed = tuple(entries)
        if changed != self.entries:
            self.undo_stack.push(_Edit(self, changed, what))

    def open_manifest(self, entries: Iterable[Entry], path: Path | None, digest: str | None = None) -> None:
        """Replace the dataset with a manifest's entries. Undo brings the old dataset back."""
        self.undo_stack.push(
            _Edit(self, tuple(entries), phrase_as("after Undo", "open dataset"), (path, digest))
        )
        self.undo_stack.setClean()

    def set_manifest_path(self, path: Path, digest: str | None) -> None:
        """Record that the entries have been saved to `path`."""
        self.manifest_path, self.manifest_digest = path, digest
        self.undo_stack.setClean()
        self.manifest_path_changed.emit()

    def set_bench(self, bench: BenchProfile | None) -> None:
        if bench != self.bench:
            self.bench = bench
            self.bench_changed.emit()

    def refresh_bench(self) -> None:
        """Take up any change to the chosen bench's saved profile."""
        if self.bench and (saved := saved_profile(self.bench.name)):
            self.set_bench(saved)

    def use_model(self, model: Model | None, path: Path | None = None) -> None:
        """Make `model` current, also for the next start. Call after training (no path) and after saving."""
        self.model, self.model_path = model, path
        self.model_loader.cancel()
        self.model_changed.emit()

    def load_model(self, path: Path) -> None:
        """Load a model in the background. On failure the current one stays, and the main window says why."""
        path = path.absolute()
        self.model_loader.start(lambda control: (load_model(path), None if is_unsaved_model(path) else path))


class _Edit(QUndoCommand):
    def __init__(
        self,
        workspace: Workspace,
        entries: tuple[Entry, ...],
        what: Text,
        manifest: tuple[Path | None, str | None] | None = None,
    ) -> None:
        super().__init__(str(what))
        self._workspace, self._entries, self._manifest = workspace, entries, manifest

    def redo(self) -> None:
        workspace = self._workspace
        workspace.entries, self._entries = self._entries, workspace.entries
        if self._manifest:
            before = workspace.manifest_path, workspace.manifest_digest
            (workspace.manifest_path, workspace.manifest_digest), self._manifest = self._manifest, before
            workspace.manifest_path_changed.emit()
        workspace.entries_changed.emit()

    def undo(self) -> None:
        self.redo()  # a swap is its own inverse
