"""The names that tell endurance runs apart when their folders are called alike."""

import os
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from engine.core.errors import InputError
from engine.records.history_file import opened
from engine.records.lab import store


def names_of(folder: Path) -> list[str]:
    """Return the folder's name, then that name with one more parent each time, up to the whole path."""
    return [str(Path(*folder.parts[-depth:])) for depth in range(1, len(folder.parts) + 1)]


def specimen_name(folder: Path) -> str:
    """Return the shortest of the folder's names that no other run is filed under in the history."""
    with suppress(InputError), opened(to_read=True) as database:  # storing the diagnoses reports the error
        for name in names_of(folder):
            if not _is_another_runs(database, name, folder):
                return name
    return str(folder)


def _is_another_runs(database: Connection, name: str, folder: Path) -> bool:
    """Return whether another folder of this name was the first to file a diagnosis under it."""
    if not (specimen := store.specimen_in(database, "", name)):
        return False
    first = database.execute(
        "SELECT file FROM diagnoses WHERE owner = ? AND instr(lower(file), lower(?)) ORDER BY at LIMIT 1",
        [specimen.id, f"{os.sep}{name}{os.sep}"],
    ).fetchone()
    return bool(first) and not Path(first[0]).is_relative_to(folder)
