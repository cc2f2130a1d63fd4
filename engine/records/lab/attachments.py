"""Photos and issued reports, kept as files that are named by their SHA-256 and so never change."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.records.atomic import atomic_write
from engine.records.digest import digest_of
from engine.records.history_file import record_folder
from engine.records.lab.items import ATTACHMENT, KeptPhoto

FOLDER = "attachments"


@dataclass(frozen=True)
class Photo:
    jpeg: bytes
    aspect: float  # width over height
    caption: str = ""

    @property
    def file(self) -> str:
        """Return its name as an attachment."""
        return f"{hashlib.sha256(self.jpeg).hexdigest()}.jpg"


def attachment_path(name: str) -> Path:
    if not ATTACHMENT.fullmatch(name):
        raise _lost(None)
    return record_folder() / FOLDER / name


def attach(content: bytes, suffix: str) -> str:
    digest = hashlib.sha256(content).hexdigest()
    path = attachment_path(digest + suffix.lower())
    if digest_of(path) != digest:
        with atomic_write(path) as stream:
            stream.write(content)
    return path.name


def read_attachment(name: str) -> bytes:
    """Return the file's content, which is checked to be what was kept."""
    path = attachment_path(name)
    with suppress(OSError):
        if hashlib.sha256(content := path.read_bytes()).hexdigest() == path.stem:
            return content
    raise _lost(path)


def copy_attachment(name: str, path: Path) -> Path:
    content = read_attachment(name)
    with atomic_write(path) as stream:
        stream.write(content)
    return path


def viewing_copy(name: str) -> Path:
    """Return a copy for another program to open, so that nothing saved there can change the kept file."""
    return copy_attachment(name, Path(_viewing_folder().name, attachment_path(name).name[-16:]))


@cache
def _viewing_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="bearinglab-", ignore_cleanup_errors=True)


def keep_photos(photos: Iterable[Photo]) -> tuple[KeptPhoto, ...]:
    return tuple(KeptPhoto(attach(each.jpeg, ".jpg"), each.aspect, each.caption) for each in photos)


def load_photos(kept: Iterable[KeptPhoto]) -> tuple[Photo, ...]:
    """Return each photo once. One whose file is lost is left out."""
    photos: dict[str, Photo] = {}
    for each in kept:
        with suppress(InputError):
            photos.setdefault(each.file, Photo(read_attachment(each.file), each.aspect, each.caption))
    return tuple(photos.values())


def _lost(path: Path | None) -> InputError:
    return InputError(
        phrase("The kept file is missing or has been changed."), phrase("Restore a backup."), path
    )
