"""The Dataset tab's file commands: add, open, save, download, and find moved files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.core.control import Control
from engine.core.folders import data_folder
from engine.core.language.counts import counted
from engine.core.language.phrases import phrase, plural, together, tr
from engine.core.recording import Entry
from engine.reading.datasets.labels import unify_spellings
from engine.reading.datasets.relink import find_moved
from engine.reading.formats.kinds import SUFFIXES
from engine.records.digest import digest_of
from engine.records.manifest import OpenedManifest, is_manifest, open_manifest, write_manifest
from engine.workflows.public_data import download_cwru
from gui import file_dialogs
from gui.importing.dialog import ImportDialog
from gui.tabs.dataset.checker import Checker
from gui.tasks import Job, Task
from gui.widgets.controls import confirm, open_dialog
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

_RECORDINGS = file_dialogs.files_of(phrase("Recordings"), *SUFFIXES)
_MANIFESTS = file_dialogs.files_of(phrase("Manifests"), ".csv", ".tsv", ".txt", ".xlsx", ".xls")
_SAVED_MANIFESTS = file_dialogs.files_of(phrase("Manifests"), ".csv")


class DatasetFiles(QObject):
    def __init__(self, workspace: Workspace, checker: Checker, message: MessageBar, tab: QWidget) -> None:
        super().__init__(tab)
        self._workspace, self._checker, self._message, self._tab = workspace, checker, message, tab
        self._then: Callable[[Any], object] = lambda result: None
        # Saving has a task of its own, so that no other command can cancel it.
        self.saver = Task(self, self._saved, message.show_error)
        self.task = Task(self, lambda result: self._then(result), message.show_error)

    def add_files(self) -> None:
        filters = f"{file_dialogs.ALL_FILES};;{_RECORDINGS}"
        self.add_paths(file_dialogs.open_files(self._tab, tr("Add recordings"), "recordings", filters))

    def add_folder(self) -> None:
        if folder := file_dialogs.open_folder(self._tab, tr("Add a folder of recordings"), "recordings"):
            self.add_paths([folder])

    def add_paths(self, paths: Sequence[Path]) -> None:
        """Add files to the dataset: manifests directly, and the rest through the import dialog."""

        def sort(control: Control) -> list[OpenedManifest]:
            return [open_manifest(path) for path in paths if is_manifest(path)]

        def add(opened: list[OpenedManifest]) -> None:
            manifests = [each.path for each in opened]
            if len(opened) == 1 and not self._workspace.entries:
                self._open(*opened[0])
            elif opened:
                self._append([entry for each in opened for entry in each.entries])
            if others := [path for path in paths if path not in manifests]:
                dialog = ImportDialog(others, self._workspace.bench, self._tab, labels=True)
                dialog.accepted.connect(lambda: self._imported(dialog))
                open_dialog(dialog)

        if paths:
            self._run(sort, add)

    def choose_manifest(self) -> None:
        filters = f"{_MANIFESTS};;{file_dialogs.ALL_FILES}"
        if path := file_dialogs.open_file(self._tab, tr("Open dataset"), "manifests", filters):
            self._open_manifest(path)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Replace the dataset if given a single manifest, and otherwise add the paths to it."""
        if len(paths) == 1 and is_manifest(paths[0]):
            self._open_manifest(paths[0])
        else:
            self.add_paths(paths)

    def clear(self) -> None:
        self._open([], None)

    def save(self) -> None:
        path = self._workspace.manifest_path
        if path and path.suffix.lower() == ".csv":
            self._save_to(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        name = (self._workspace.manifest_path or Path("dataset")).stem + ".csv"
        if path := file_dialogs.save_file(self._tab, tr("Save dataset"), "manifests", name, _SAVED_MANIFESTS):
            self._save_to(path)

    def try_simulated_rig(self) -> None:
        def simulate(control: Control) -> Any:
            from engine.workflows.simulate import write_simulated_rig

            return write_simulated_rig(data_folder() / "simulated rig", control)  # not shown

        def show(rig: Any) -> None:
            # The dataset gets no path, since the rig's own manifest is overwritten each time.
            if not self._open(rig.training, None, is_example=True):
                return
            self._message.show_info(
                tr(
                    "These {count:,} recordings are simulated. Go on to Tuning, then diagnose the "
                    "unseen ones in {folder}.",
                    count=len(rig.training),
                    folder=rig.fresh[0].source.path.parent,
                )
            )

        self._run(simulate, show)

    def download_public_data(self) -> None:
        def download(control: Control) -> OpenedManifest:
            return open_manifest(download_cwru(data_folder() / "CWRU", control))

        def show(downloaded: OpenedManifest) -> None:
            if not self._open(*downloaded, is_example=True):
                return
            self._message.show_info(
                tr("Recorded and labelled by the Case Western Reserve University Bearing Data Center.")
            )

        self._run(download, show)

    def find_moved_files(self) -> None:
        if folder := file_dialogs.open_folder(self._tab, tr("Where are the files now?"), "recordings"):
            paths = [entry.source.path for entry in self._workspace.entries]
            self._run(lambda control: find_moved(paths, folder, control), self._relink)

    def _run(self, job: Job, then: Callable[[Any], object]) -> None:
        self._message.clear()
        self._then = then
        self.task.start(job)

    def _open_manifest(self, path: Path) -> None:
        self._run(lambda control: open_manifest(path), lambda opened: self._open(*opened))

    def _open(
        self, entries: Sequence[Entry], path: Path | None, digest: str | None = None, is_example: bool = False
    ) -> bool:
        unsaved = self._workspace.entries and not self._workspace.undo_stack.isClean()
        if unsaved and not confirm(
            self._tab, tr("The dataset has changes that are not saved."), tr("Replace it")
        ):
            return False
        self._checker.forget()
        self._message.clear()
        # The new files may come from another bench, so the chosen one must not fill in what they leave open.
        if (bench := self._workspace.bench) and (self._workspace.entries or is_example):
            self._workspace.set_bench(None)
            self._message.show_info(
                tr(
                    "Bench was set to None. If these recordings are from “{name}”, choose it again.",
                    name=bench.name,
                )
            )
        self._workspace.open_manifest(entries, path.absolute() if path else None, digest)
        return True

    def _imported(self, dialog: ImportDialog) -> None:
        self._checker.scans.update(dialog.scans)
        if bench := dialog.bench():
            self._workspace.set_bench(bench)
        self._append(dialog.entries())
        if errors := [scan.error for scan in dialog.scans.values() if scan.error]:
            left_out = plural("{count:,} file left out.", "{count:,} files left out.", len(errors))
            self._message.show_warning(together(left_out, str(errors[0])))

    def _append(self, entries: Sequence[Entry]) -> None:
        present = {entry.source for entry in self._workspace.entries}
        new = [entry for entry in entries if entry.source not in present]
        merged = unify_spellings([*self._workspace.entries, *new])
        self._workspace.set_entries(
            merged, plural("add {count:,} recording", "add {count:,} recordings", len(new))
        )
        if len(new) < len(entries):
            self._message.show_info(
                tr(
                    "Already in the dataset: {recordings}.",
                    recordings=counted(len(entries) - len(new), "recording"),
                )
            )

    def _save_to(self, path: Path) -> None:
        workspace = self._workspace
        entries, origin, known = workspace.entries, workspace.manifest_path, workspace.manifest_digest
        if entries:
            self.saver.start(partial(_save, entries, path, origin, known))

    def _saved(self, saved: "OpenedManifest | _ChangedElsewhere") -> None:
        workspace = self._workspace
        if isinstance(saved, _ChangedElsewhere):
            question = tr(
                "{name} was changed by another program since it was opened here, and saving "
                "would undo those changes. To keep both, cancel and use “Save dataset as”.",
                name=saved.path.name,
            )
            if confirm(self._tab, question, tr("Save anyway")):
                self.saver.start(partial(_save, workspace.entries, saved.path, saved.path, saved.digest))
            return
        if saved.entries is workspace.entries:
            workspace.set_manifest_path(saved.path, saved.digest)
        elif saved.path == workspace.manifest_path:  # it was edited meanwhile, and is still unsaved
            workspace.manifest_digest = saved.digest
        workspace.status_requested.emit(tr("Saved {name}.", name=saved.path))

    def _relink(self, moved: dict[Path, Path]) -> None:
        if not moved:
            self._message.show_warning(tr("None of the missing files could be told apart under that folder."))
            return
        entries = [
            replace(entry, source=replace(entry.source, path=moved.get(entry.source.path, entry.source.path)))
            for entry in self._workspace.entries
        ]
        self._workspace.set_entries(
            entries, plural("find {count:,} moved file", "find {count:,} moved files", len(moved))
        )
        self._message.show_success(
            plural("Found {count:,} file again.", "Found {count:,} files again.", len(moved))
        )


@dataclass(frozen=True)
class _ChangedElsewhere:
    path: Path
    digest: str


def _save(
    entries: Sequence[Entry], path: Path, origin: Path | None, known: str | None, control: Control
) -> OpenedManifest | _ChangedElsewhere:
    """Write the manifest, unless that would overwrite changes made by another program.

    `origin` is the manifest that was opened, and `known` is its digest at that time.
    """
    is_origin = origin is not None and path.resolve() == origin.resolve()
    if is_origin and (digest := digest_of(path)) and digest != known:
        return _ChangedElsewhere(path, digest)
    write_manifest(entries, path, origin)
    return OpenedManifest(entries, path, digest_of(path))
