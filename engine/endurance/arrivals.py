"""Detection of when a bench has finished writing a file."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from engine.endurance.running import usual_interval

Stamp = tuple[int, int, int]  # a file's size, and when it was last written and changed in nanoseconds


def stamp_of(path: Path) -> Stamp | None:
    """Return the file's stamp, or None if it is gone.

    The stamp includes the change time, since a copy may keep the size and date of the file it replaces.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def listing_of(folder: Path) -> dict[Path, Stamp | None]:
    """Return the stamp of every file under the folder, recording or not."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {path: stamp_of(path) for path in paths}


@dataclass(frozen=True)
class Pace:
    """The waiting times of a folder watcher, in seconds."""

    poll: float = 1
    settle: float = 2  # unchanged for this long, a file of the usual size is finished
    first: float = 6  # the same wait for a file with no other to compare its size with
    patience: float = 30  # the same wait for a file that is smaller than usual or cannot be read
    grace: float = 60  # added to three usual intervals before a bench counts as silent


class Arrivals:
    """Tells finished files by their size and lack of change, since no portable test shows an open file."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._seen: dict[Path, tuple[Stamp, float]] = {}
        self._begun = 0.0  # the time of the first poll
        self._arrived: float | None = None  # when the bench last wrote something new
        self._largest = 0  # the greatest size of a folder's only file since it was last finished
        self._progressed = 0.0  # when that file was last finished, or grew past that size

    def finished(self, stamps: dict[Path, Stamp], now: float) -> list[Path]:
        """Return the finished files. Call this at every poll with all files; `now` is a POSIX time."""
        before, self._begun = self._seen, self._begun or now
        self._seen = {
            path: before[path] if path in before and before[path][0] == stamp else (stamp, now)
            for path, stamp in stamps.items()
        }
        # Only the larger half counts, so that half-written files do not lower the usual size.
        sizes = sorted(stamp[0] for stamp in stamps.values())
        usual = median(sizes[len(sizes) // 2 :]) if sizes else 0
        wait = self._pace.settle if len(sizes) > 1 else self._pace.first
        finished = [
            path
            for path, ((size, *_), since) in self._seen.items()
            if (now - since >= wait and size > 0.9 * usual) or self.given_up(path, now)
        ]
        if finished or len(sizes) != 1 or sizes[0] > self._largest:
            self._progressed = now
            self._largest = 0 if finished else max(sizes, default=0)
        return finished

    def restless(self, now: float) -> Path | None:
        """Return the folder's only file, if it has long been rewritten too often to be read whole."""
        overdue = now - self._progressed > self._pace.patience + self._pace.grace
        return next(iter(self._seen)) if overdue and len(self._seen) == 1 else None

    def note_arrival(self, path: Path) -> None:
        """Note that the file holds something new. A bench that repeats its last file counts as silent."""
        since = self._seen[path][1]
        if since > self._begun:
            self._arrived = max(self._arrived or since, since)

    def silence(self, now: float, interval_s: float | None, handled: Iterable[Stamp] = ()) -> float | None:
        """Return the seconds since the last arrival, or None unless the next one is overdue.

        `handled` holds the stamps of the files taken so far. It gives the pace of a bench that overwrites
        or removes its files.
        """
        stamps = set(handled) or {stamp for stamp, _ in self._seen.values()}
        written = sorted(written_ns / 1e9 for _, written_ns, _ in stamps)
        usual = interval_s or usual_interval(written)
        if not written or usual is None:
            return None
        # A network share's clock may be off, so its dates count only for files present at the start.
        silent_s = now - (self._arrived or min(self._begun or now, written[-1]))
        return silent_s if silent_s > 3 * usual + self._pace.grace else None

    def given_up(self, path: Path, now: float) -> bool:
        """Return whether the file has been unchanged for so long that waiting will not help."""
        (_, written_ns, _), since = self._seen[path]
        # A copy may carry an old date while it grows, so the date alone is not enough.
        return now - since >= self._pace.settle and now - min(since, written_ns / 1e9) >= self._pace.patience
