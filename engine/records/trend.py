"""The saved state for resuming an endurance run: its settings, and the files already handled."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, is_dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from engine import VERSION
from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.core.language.phrases import phrase
from engine.core.recording import Setup
from engine.endurance.arrivals import Stamp, stamp_of
from engine.endurance.points import Point
from engine.endurance.settings import TrendSettings
from engine.records.encoding import to_json
from engine.records.formats import TREND_ANNOUNCED, TREND_CHOICES, TREND_LEDGER, TREND_MEASURED
from engine.records.versioned import read_versioned, write_versioned

# The first release named its ledgers from these fields of Setup and Bearing, even when they were empty.
_FIRST_FIELDS = (
    "channel",
    "sample_rate_hz",
    "rpm",
    "bearing",
    "unit",
    "sensitivity_mv_per_g",
    "geometry",
    "source",
)


@dataclass(frozen=True)
class Choices:
    """What the user chose for a folder."""

    answers: Setup  # fills in what the files do not state
    settings: TrendSettings = field(default_factory=TrendSettings)


@dataclass(frozen=True)
class Handled:
    stamp: Stamp
    points: list[Point]
    # This is the first diagnosis's time, kept until the history has them all, so a crash repeats none.
    begun_at: datetime | None = None
    release: str = ""  # the release that measured it; blank if that release forgot removed files

    @property
    def path(self) -> Path:
        return self.points[0].source.path

    @property
    def identity(self) -> tuple[str, str]:
        return self.points[0].identity

    @property
    def arrival(self) -> int:
        return self.points[0].arrival

    def is_unchanged(self) -> bool:
        return self.stamp == stamp_of(self.path)

    def found_at(self, path: Path) -> Self:
        return replace(
            self, points=[replace(each, source=replace(each.source, path=path)) for each in self.points]
        )


@dataclass(frozen=True)
class _Measured:
    conditions: str
    files: dict[str, Handled]  # by the path within the folder


def load_measured(folder: Path, conditions: tuple[object, ...]) -> dict[Path, Handled]:
    """Return what this release last measured in the folder under these conditions. It is only a cache."""
    try:
        stored = read_versioned(_home(folder) / "measured.json", _Measured, TREND_MEASURED)
    except InputError:
        return {}
    if not stored or stored.conditions != _key((VERSION, *conditions)):
        return {}
    return {folder / name: handled for name, handled in stored.files.items()}


def save_measured(folder: Path, conditions: tuple[object, ...], files: dict[Path, Handled]) -> None:
    within = {os.path.relpath(path, folder): handled for path, handled in files.items()}
    with suppress(InputError):  # then the run is measured again
        write_versioned(
            _home(folder) / "measured.json", _Measured(_key((VERSION, *conditions)), within), TREND_MEASURED
        )


def load_choices(folder: Path) -> Choices | None:
    return read_versioned(_home(folder) / "choices.json", Choices, TREND_CHOICES)


def save_choices(folder: Path, choices: Choices) -> None:
    write_versioned(_home(folder) / "choices.json", choices, TREND_CHOICES)


def load_announced(folder: Path) -> list[str]:
    """Return the events for which the user's alarm command has been run."""
    return read_versioned(_home(folder) / "announced.json", list[str], TREND_ANNOUNCED) or []


def save_announced(folder: Path, events: list[str]) -> None:
    write_versioned(_home(folder) / "announced.json", events, TREND_ANNOUNCED)


class WatchedElsewhere(InputError):
    """Another watcher holds the folder."""


@contextmanager
def sole_watcher(folder: Path, wait_s: float) -> Iterator[None]:
    """Lock the folder so that no second watcher diagnoses its files too. The lock ends with its process."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(_home(folder) / "watch.lock", wait_s, thread_local=False))
        except Timeout as error:
            raise WatchedElsewhere(
                phrase("Another BearingLab is watching this folder."), phrase("Stop that one first."), folder
            ) from error
        except OSError:
            pass  # nothing can be stored, which the ledger reports
        yield


class Ledger:
    """The handled recordings, stored as one small file each so that adding one never rewrites the others."""

    def __init__(self, folder: Path, conditions: tuple[object, ...]) -> None:
        """`conditions` is whatever the measurements depend on. Other conditions have their own ledger."""
        self._folder = _home(folder) / _key(conditions)

    def entries(self) -> dict[tuple[str, str], Handled]:
        """Return the entries by file identity, in order of arrival, including files that are gone."""
        return _entries_in(self._folder)

    def earlier(self) -> dict[tuple[str, str], Handled]:
        """Return the entries of this run's files that were handled only under other conditions."""
        others = {place.parent for place in self._folder.parent.glob("*/*.json")} - {self._folder}
        if not others:
            return {}
        run = own = _lasting(self.entries())
        for folder in sorted(others, key=os.path.getmtime, reverse=True):
            found = _lasting(_entries_in(folder))
            places = {each.arrival: key for key, each in run.items()}
            # A ledger that has other files in the same places belongs to another test.
            if all(places.get(each.arrival, key) == key for key, each in found.items()):
                run = found | run
        return {key: each for key, each in run.items() if key not in own}

    def note(self, handled: Handled) -> None:
        write_versioned(self._folder / f"{_key(handled.identity)}.json", handled, TREND_LEDGER)


def _entries_in(folder: Path) -> dict[tuple[str, str], Handled]:
    found: list[Handled] = []
    for place in folder.glob("*.json"):
        with suppress(InputError):  # at worst a file is diagnosed again
            found += filter(None, [read_versioned(place, Handled, TREND_LEDGER)])
    return {each.identity: each for each in sorted(found, key=lambda each: each.arrival)}


def _lasting(entries: dict[tuple[str, str], Handled]) -> dict[tuple[str, str], Handled]:
    """Return the entries that stay in the run once their files are gone."""
    return {key: each for key, each in entries.items() if each.release}


def forget_removed(folder: Path, wait_s: float = 0) -> None:
    """Drop removed or changed files from the run, so that a new test can start in an old folder."""
    with sole_watcher(folder, wait_s):
        for place in _home(folder).glob("*/*.json"):
            with suppress(InputError, OSError):
                handled = read_versioned(place, Handled, TREND_LEDGER)
                if handled and handled.release and not handled.is_unchanged():
                    place.unlink()


def _key(conditions: tuple[object, ...]) -> str:
    return _digest(to_json([_as_named(each) for each in conditions]))


def _as_named(condition: object) -> object:
    """Return a condition without its unused later fields, so that adding a field renames no ledger."""
    if not is_dataclass(condition):
        return condition
    return {name: value for name, value in vars(condition).items() if value or name in _FIRST_FIELDS}


def _home(folder: Path) -> Path:
    return data_folder() / "trends" / _digest(os.fsencode(folder.resolve()))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
