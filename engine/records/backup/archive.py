"""The backup's zip file: its table of contents, and the checks on one that is to be restored."""

import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath, PureWindowsPath

import msgspec

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.inspection.acquisition.naming import safe_name
from engine.records.encoding import from_json
from engine.records.formats import BACKUP
from engine.records.lab.items import folded

CONTENTS, HISTORY_FILE = "backup.json", "history.sqlite"
MOST_FILES = 1_000_000
LARGEST_JSON = 256 << 20  # bytes
CHUNK = 1 << 22  # bytes copied at a time
# A backup may unpack to this many times its size, plus this many bytes.
_LARGEST_RATIO, _ALLOWANCE = 200, 1 << 30
# The data folder's files that a backup holds. Locks, caches, logs and the window's layout are left out.
SETTINGS = re.compile(
    r"(profiles|limits|bearings)/[0-9a-f]{16}\.json|letterhead\.json|sessions/\d+/session\.json"
    r"|trends/[0-9a-f]{16}/(choices|announced|[0-9a-f]{16}/[0-9a-f]{16})\.json"
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


@dataclass(frozen=True)
class PackedFile:
    """A model or a recording, which lay outside the data folder."""

    member: str  # its name in the archive, and its place in the data folder once restored
    sha256: str
    paths: tuple[str, ...] = ()  # the paths by which the record knows it


@dataclass(frozen=True)
class Contents:
    format: int
    program: str
    made_at: datetime
    job: str = ""  # the name of the one job that it holds, or blank for everything
    models: list[PackedFile] = field(default_factory=list)
    current_model: str = ""  # a member's name
    recordings: list[PackedFile] = field(default_factory=list)


class _Version(msgspec.Struct):
    format: int


def member_name(folder: str, sha256: str, *parts: str) -> str:
    """Return a name that is safe on every system. Each part may come from another system's path."""
    names = (PureWindowsPath(PureWindowsPath(part).name) for part in parts)
    safe = (safe_name(name.stem) + (f".{safe_name(name.suffix)}" if name.suffix else "") for name in names)
    return "/".join([folder, sha256[:16], *safe])


def holds_same(path: Path, job: str) -> bool:
    """Return whether the file is a backup of this job, or of everything if `job` is blank."""
    try:
        with opened_backup(path) as (_, contents):
            return folded(contents.job) == folded(job)
    except InputError:
        return False


@contextmanager
def opened_backup(path: Path) -> Iterator[tuple[zipfile.ZipFile, Contents]]:
    """Yield a backup whose names and sizes have been checked. Errors in the block become InputError."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_members(archive.infolist(), path)
            text = archive.read(CONTENTS)
            contents = from_json(BACKUP.migrated_json(text, from_json(text, _Version).format, path), Contents)
            for folder, files in (("models", contents.models), ("recordings", contents.recordings)):
                for each in files:
                    archive.getinfo(each.member)  # raises for a file that the archive lacks
                    is_in_place = re.match(f"{folder}/[0-9a-f]{{16}}/", each.member)
                    if not (is_in_place and re.fullmatch("[0-9a-f]{64}", each.sha256)):
                        raise ValueError(each.member)
            yield archive, contents
    except OSError as error:
        raise InputError(
            phrase("It cannot be read ({why}).", why=error.strerror or error), phrase("Choose another."), path
        ) from error
    except _DAMAGE as error:
        raise InputError(
            phrase("The file is damaged, or not a BearingLab backup ({reason}).", reason=error),
            phrase("Use another copy."),
            path,
        ) from error


def check_room(needed: int, folder: Path) -> None:
    if needed > (free := shutil.disk_usage(folder).free):
        raise InputError(
            phrase(
                "The restore needs {needed:,.0f} MB, and {free:,.0f} MB are free.",
                needed=needed / 1e6,
                free=free / 1e6,
            ),
            phrase("Free some space."),
            folder,
        )


def _check_members(members: list[zipfile.ZipInfo], path: Path) -> None:
    for each in members:
        name = each.filename
        escapes = (
            name.startswith("/")
            or re.search(r"[\\:]", name)
            or not all(part.strip(". ") for part in PurePosixPath(name).parts)
        )
        if escapes or stat.S_ISLNK(each.external_attr >> 16):
            raise InputError(
                phrase("It holds “{name}”, which leads outside the data folder.", name=name),
                phrase("BearingLab did not make it. Use another copy."),
                path,
            )
    unpacked = sum(each.file_size for each in members)
    if (
        len(members) > MOST_FILES
        or unpacked > _LARGEST_RATIO * path.stat().st_size + _ALLOWANCE
        or any(
            each.file_size > LARGEST_JSON
            for each in members
            if each.filename == CONTENTS or SETTINGS.fullmatch(each.filename)
        )
    ):
        raise InputError(
            phrase("It unpacks to far more than any backup of its size."),
            phrase("BearingLab did not make it. Use another copy."),
            path,
        )
