"""Work in progress, kept so that a crash or a closed window loses nothing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.core.recording import BenchProfile, Entry
from engine.records.formats import SESSION
from engine.records.versioned import read_versioned, write_versioned


@dataclass(frozen=True)
class Session:
    entries: tuple[Entry, ...] = ()
    manifest: Path | None = None
    edited: bool = False  # whether the entries differ from the manifest's
    bench: BenchProfile | None = None
    manifest_digest: str | None = None  # the manifest's SHA-256 when it was opened, or None if unknown
    unsaved_model: bool = False  # whether the model in use is this slot's unsaved one

    @property
    def unsaved(self) -> bool:
        return self.unsaved_model or (self.edited and bool(self.entries))


def session_folder(slot: int) -> Path:
    """Return a slot's folder. Each running copy of the program takes its own slot, counted from 1."""
    return data_folder() / "sessions" / str(slot)


def used_slots() -> list[int]:
    folders = (path.parent for path in session_folder(1).parent.glob("*/session.json"))
    return sorted(int(folder.name) for folder in folders if folder.name.isdecimal())


def unsaved_model_path(slot: int) -> Path:
    return session_folder(slot) / "Unsaved model.blmodel"  # not shown


def is_unsaved_model(path: Path) -> bool:
    return path.parent.parent == session_folder(1).parent.absolute()


def load_session(slot: int) -> Session:
    return read_versioned(session_folder(slot) / "session.json", Session, SESSION) or Session()


def stored_sessions() -> Iterator[Session]:
    """Yield the session of every slot that can be read."""
    for slot in used_slots():
        with suppress(InputError):
            yield load_session(slot)


def save_session(session: Session, slot: int) -> None:
    write_versioned(session_folder(slot) / "session.json", session, SESSION)
