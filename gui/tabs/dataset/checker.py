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
    from engine.reading.datasets.survey import SurveyCache
    from engine.workflows.review import Review, ScreeningCache


class Checker(QObject):
    """The checker emits `scanned`, `checked` and `labels_checked` in turn, for the current entries."""

    scanned = Signal(object)  # a Reading for each source that has been scanned
    checked = Signal(object)  # the Concerns, once every file has been scanned
    labels_checked = Signal(object)  # the Review
    failed = Signal(object)  # an InputError: a file changed while it was being checked

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.scans: dict[Path, Scan] = {}
        self.scanner, self._reviewer = Task(self), Task(self, self.scanned)
        self._inspector = Task(self, self.labels_checked, self.failed)
        self._workspace = workspace
        self._scanning: set[Path] = set()
        self._surveys: SurveyCache = {}
        self._screenings: ScreeningCache = {}
        self.scanner.emitted.connect(lambda scans: self.scans.update({scan.path: scan for scan in scans}))
        self.scanner.ended.connect(self._review)
        self._reviewer.done.connect(self._check)
        self._inspector.emitted.connect(lambda concerns: self.checked.emit(concerns[-1]))
        workspace.entries_changed.connect(self.refresh)
        workspace.bench_changed.connect(self._review)

    def forget(self) -> None:
        self.scans.clear()
        self._surveys, self._screenings = {}, {}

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
            self._inspector.start(
                partial(_review, entries, self._workspace.bench, self._surveys, self._screenings)
            )


def _review(
    entries: tuple[Entry, ...],
    bench: BenchProfile | None,
    surveys: "SurveyCache",
    screenings: "ScreeningCache",
    control: Control,
) -> "Review":
    """Emit the concerns first, since checking the labels takes longer."""
    from engine.reading.datasets.check import check_dataset  # imported late because it loads SciPy
    from engine.workflows.review import review

    checked = check_dataset(entries, bench, control, surveys)
    control.emit(checked.concerns)
    return review(checked, control, screenings)
