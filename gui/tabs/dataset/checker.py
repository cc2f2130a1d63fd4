"""The background reading and checking of the dataset. After an edit, only the affected files are read."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from engine.core.control import Control
from engine.core.recording import BenchProfile, Entry
from engine.reading.datasets.scan import Scan, readings_of, scan_files
from gui.tasks import Task
from gui.workspace import Workspace

if TYPE_CHECKING:
    from engine.reading.datasets.check import Concern
    from engine.reading.datasets.survey import SurveyCache


class Checker(QObject):
    """The dataset's checker. It emits `reviewed` and then `checked`, both for the current entries."""

    reviewed = Signal(object)  # a Reading for each source that has been scanned
    checked = Signal(object)  # the Concerns, once every file has been scanned
    failed = Signal(object)  # an InputError: a file changed while it was being checked

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.scans: dict[Path, Scan] = {}
        self.scanner, self._reviewer, self._inspector = Task(self), Task(self), Task(self)
        self._workspace = workspace
        self._scanning: set[Path] = set()
        self._surveys: SurveyCache = {}
        self.scanner.emitted.connect(lambda scans: self.scans.update({scan.path: scan for scan in scans}))
        self.scanner.ended.connect(self._review)
        self._reviewer.done.connect(self.reviewed)
        self._reviewer.done.connect(self._check)
        self._inspector.done.connect(self.checked)
        self._inspector.failed.connect(self.failed)
        workspace.entries_changed.connect(self.refresh)
        workspace.bench_changed.connect(self._review)

    def forget(self) -> None:
        self.scans.clear()
        self._surveys = {}

    def read_again(self) -> None:
        self.scanner.cancel()
        self.forget()
        self.refresh()

    def refresh(self) -> None:
        paths = dict.fromkeys(entry.source.path for entry in self._workspace.entries)
        unread = [path for path in paths if path not in self.scans]
        if not unread:
            self.scanner.cancel()
        elif not (self.scanner.running and self._scanning.issuperset(unread)):
            self._scanning = set(unread)
            self.scanner.start(lambda control: scan_files(unread, control))
        self._review()

    def _review(self) -> None:
        self._inspector.cancel()
        entries, scans, bench = self._workspace.entries, dict(self.scans), self._workspace.bench
        self._reviewer.start(partial(readings_of, (entry.source for entry in entries), scans, bench))

    def _check(self) -> None:
        entries = self._workspace.entries
        if entries and all(entry.source.path in self.scans for entry in entries):
            self._inspector.start(partial(_concerns, entries, self._workspace.bench, self._surveys))


def _concerns(
    entries: tuple[Entry, ...], bench: BenchProfile | None, surveys: "SurveyCache", control: Control
) -> "list[Concern]":
    from engine.reading.datasets.check import check_dataset  # imported late because it loads SciPy

    return check_dataset(entries, bench, control, surveys).concerns
