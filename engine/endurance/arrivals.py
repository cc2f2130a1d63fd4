"""When a file that a bench is writing can be taken as finished."""

from dataclasses import dataclass
from pathlib import Path
from statistics import median

from engine.endurance.running import usual_interval

Stamp = tuple[int, int, int]  # a file's size, and when it was last written and changed in nanoseconds


def stamp_of(path: Path) -> Stamp | None:
    """None once the file is gone. A copy may keep the size and the date of the file that it replaces."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True)
class Pace:
    """In seconds."""

    poll: float = 1
    settle: float = 2  # unchanged for this long, a file of the usual size is finished
    first: float = 6  # the same for a file with no other to compare its size with
    patience: float = 30  # the same for one that is smaller than usual, or cannot be read
    grace: float = 60  # beyond three usual intervals, before a bench counts as silent


class Arrivals:
    """No system tells portably whether a file is still open, so this goes by its size and stillness."""

    def __init__(self, pace: Pace) -> None:
        self._pace = pace
        self._seen: dict[Path, tuple[Stamp, float]] = {}
        self._begun = 0.0

    def finished(self, stamps: dict[Path, Stamp], now: float) -> list[Path]:
        """Call at every look at the folder, with all its files. `now` is a POSIX time."""
        before, self._begun = self._seen, self._begun or now
        self._seen = {
            path: before[path] if path in before and before[path][0] == stamp else (stamp, now)
            for path, stamp in stamps.items()
        }
        # The upper half only: half-written files must not lower the size that they are held to.
        sizes = sorted(stamp[0] for stamp in stamps.values())
        usual = median(sizes[len(sizes) // 2 :]) if sizes else 0
        wait = self._pace.settle if len(sizes) > 1 else self._pace.first
        return [
            path
            for path, ((size, *_), since) in self._seen.items()
            if (now - since >= wait and size > 0.9 * usual) or self.given_up(path, now)
        ]

    def silence(self, now: float, interval_s: float | None) -> float | None:
        """The time since a file last changed, once the next is overdue."""
        written = sorted(written_ns / 1e9 for (_, written_ns, _), _ in self._seen.values())
        usual = interval_s or usual_interval(written)
        if not written or usual is None:
            return None
        # A share's clock may be off, so its dates count only for the files that were there at the start.
        changed = max(
            since if since > self._begun else min(since, written[-1]) for _, since in self._seen.values()
        )
        return now - changed if now - changed > 3 * usual + self._pace.grace else None

    def given_up(self, path: Path, now: float) -> bool:
        """Whether the file has been still for so long that it will not get any better."""
        (_, written_ns, _), since = self._seen[path]
        # A copy may carry an old date while it grows, so the date alone is not enough.
        return now - since >= self._pace.settle and now - min(since, written_ns / 1e9) >= self._pace.patience
