"""The open runs: every watched one, and the one that is only being looked at."""

from functools import partial
from hashlib import sha256
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine.records.run_names import names_of
from gui.preferences import preferences
from gui.tabs.trend.follower import RunFollower
from gui.workspace import Workspace

_WATCHED = "trend/watched"  # a key for each folder, so that no window overwrites another's watches


class Runs(QObject):
    changed = Signal()  # in any run's state, or in which runs are open
    opened = Signal(object)  # a RunFollower that has not started yet

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.all: list[RunFollower] = []
        self.current: RunFollower | None = None
        # Each `history_changed` makes the History tab search again, so the benches' diagnoses share one.
        self._history_timer = QTimer(self, singleShot=True, interval=3000)
        self._history_timer.timeout.connect(workspace.history_changed)

    @property
    def watched(self) -> list[RunFollower]:
        return [each for each in self.all if each.watching]

    @property
    def shown(self) -> RunFollower:
        """Return the current run, for the controls that are hidden while there is none."""
        assert self.current
        return self.current

    def name_of(self, run: RunFollower) -> str:
        """Return the folder's name, with as many of its parents as tell it from the other runs."""
        taken = {name for each in self.all if each is not run for name in names_of(each.folder)}
        return next((name for name in names_of(run.folder) if name not in taken), str(run.folder))

    def resume(self) -> None:
        """Watch again every folder that was being watched when the program last ended, however it ended."""
        stored = preferences()
        if stored.value("trend/watching") == "yes":  # left by a release that watched only one folder
            _note_watch(Path(str(stored.value("trend/folder"))), True)
            stored.remove("trend/watching")
        stored.beginGroup(_WATCHED)
        for folder in sorted(Path(str(stored.value(key))) for key in stored.childKeys()):
            if not self._find(folder):
                self._add(folder, watching=True)

    def open(self, folder: Path, watching: bool) -> None:
        """Show the folder's run. It takes the place of any that is not being watched."""
        folder = folder.resolve()
        preferences().setValue("trend/folder", str(folder))
        for each in [each for each in self.all if not each.watching]:
            self.close(each)
        self.select(self._find(folder) or self._add(folder, watching))

    def select(self, run: RunFollower) -> None:
        self.current = run
        self.changed.emit()

    def close(self, run: RunFollower) -> None:
        self.all.remove(run)
        if run is self.current:
            self.current = next(iter(self.all), None)
        run.close()
        self.changed.emit()

    def _find(self, folder: Path) -> RunFollower | None:
        return next((each for each in self.all if each.folder == folder), None)

    def _note_diagnosis(self, run: RunFollower) -> None:
        if not self._history_timer.isActive():
            self._history_timer.start()
        # Closing the run in a second window removes its key, though this window goes on watching.
        if run.watching and not preferences().contains(_key(run.folder)):
            _note_watch(run.folder, True)

    def _add(self, folder: Path, watching: bool) -> RunFollower:
        self.all.append(run := RunFollower(folder, self._workspace, self))
        self.current = self.current or run
        run.changed.connect(self.changed)
        run.diagnosed.connect(partial(self._note_diagnosis, run))
        run.watching_changed.connect(lambda: _note_watch(folder, run.watching))
        run.retry.timeout.connect(partial(_follow_other_window, run))
        self.opened.emit(run)
        run.open(watching)
        return run


def _key(folder: Path) -> str:
    return f"{_WATCHED}/{sha256(bytes(folder)).hexdigest()[:16]}"


def _note_watch(folder: Path, watching: bool) -> None:
    stored = preferences()
    if watching:
        stored.setValue(_key(folder), str(folder))
    else:
        stored.remove(_key(folder))
    stored.sync()


def _follow_other_window(run: RunFollower) -> None:
    """Stop waiting for a folder whose watch the user has ended in the window that held it."""
    if run.watched_elsewhere and not preferences().contains(_key(run.folder)):
        run.set_watching(False)
