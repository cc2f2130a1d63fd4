"""Where moved recordings are now. The record keeps the path that was measured, and this maps it."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from sqlite3 import Connection

from engine.records.lab import store
from engine.records.lab.items import Grading, Item, Run

Fingerprinted = tuple[str, str]  # a recording's SHA-256, and its path when it was measured
_COPIES_CHECKED = 8


def located(database: Connection, sha256: str | None, file: Path) -> Path:
    row = database.execute("SELECT found FROM moved WHERE sha256 = ? AND file = ?", [sha256, str(file)])
    return current_path(file, (row.fetchone() or [None])[0])


def current_path(file: Path, found: str | None) -> Path:
    return Path(found) if found and Path(found).is_file() else file


def run_folder(database: Connection, run: Run) -> Path:
    first = located(database, run.sha256, run.folder / run.first)
    return Path(*first.parts[: -len(PurePosixPath(run.first).parts)])


def note_found(database: Connection, recordings: Iterable[Fingerprinted], found: Path) -> None:
    rows = [(*each, str(found.absolute())) for each in recordings]
    database.executemany("INSERT OR REPLACE INTO moved VALUES (?, ?, ?)", rows)


def note_seen(database: Connection, sha256: str, path: Path) -> None:
    """Point earlier diagnoses of a recording that has gone missing to where it has just been read."""
    rows = database.execute("SELECT file FROM diagnoses WHERE sha256 = ? LIMIT ?", [sha256, _COPIES_CHECKED])
    others = {file for (file,) in rows} - {str(path)}
    gone = [(sha256, file) for file in others if not located(database, sha256, Path(file)).is_file()]
    note_found(database, gone, path)


def recordings_in(database: Connection) -> set[Fingerprinted]:
    """Return every recording that was diagnosed or graded, and the first of each run."""
    found = set(database.execute("SELECT sha256, file FROM diagnoses WHERE sha256 != ''"))
    for item in store.select(database, Item, "kind IN (?, ?)", [Grading.__name__, Run.__name__]):
        if isinstance(item, Run):
            found.add((item.sha256, str(item.folder / item.first)))
        elif isinstance(item, Grading) and item.measured.sha256:
            found.add((item.measured.sha256, str(item.source.path)))
    return found
