"""The one recording inside a zip or gzip file, unpacked into a temporary folder."""

import errno
import gzip
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.reading import limits
from engine.reading.formats.kinds import has_known_suffix, is_hidden_or_notes

ARCHIVES = ("zip", "gzip")
_MOST_NOTES_BYTES = 16_384
_ENCRYPTED = 1  # a bit of a member's flags


@contextmanager
def unpacked(path: Path, kind: str, control: Control) -> Iterator[tuple[Path, list[Notice]]]:
    """Yield the path of the unpacked recording, and notices about the other files in the archive."""
    with ExitStack() as stack:
        stream: IO[bytes] | BufferedIOBase
        notes: list[str] = []
        if kind == "gzip":
            _check_declared_size(path)
            name, stream = path.stem, stack.enter_context(gzip.open(path))
        else:
            archive = stack.enter_context(zipfile.ZipFile(path))
            member, notes = _recording_in(archive)
            name, stream = member.filename, stack.enter_context(archive.open(member))
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # Only a plain suffix of the archived name is kept, so that the path cannot leave the folder.
        suffix = PurePosixPath(name).suffix
        file = Path(folder, "recording" + (suffix if suffix[1:].isalnum() else ""))
        _copy(stream, file, control)
        yield file, [notice("archive_notes", used=name, files=notes)] if notes else []


def _check_declared_size(path: Path) -> None:
    with path.open("rb") as stream:
        stream.seek(-4, os.SEEK_END)
        size = int.from_bytes(stream.read(), "little")
    # The size is in the last four bytes, so a cut-off file can declare any size.
    if size > limits.MOST_UNPACKED_BYTES:
        raise InputError(
            phrase(
                "The file is cut off, or unpacks to over the limit of {most:,} bytes.",
                most=limits.MOST_UNPACKED_BYTES,
            ),
            phrase("Copy it again, or unpack it."),
        )


def _recording_in(archive: zipfile.ZipFile) -> tuple[zipfile.ZipInfo, list[str]]:
    limits.check_archive(archive)
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and has_known_suffix(member.filename)
        and not is_hidden_or_notes(PurePosixPath(member.filename).name)
    ]
    # Apps put small tables about the device beside the recording.
    least = min(_MOST_NOTES_BYTES, max((member.file_size for member in members), default=0) / 8)
    found = [member for member in members if member.file_size >= least]
    if len(found) != 1:
        cause = (
            phrase(
                "The zip archive holds {count} recordings, and only one can be read from it.",
                count=len(found),
            )
            if found
            else phrase("The zip archive holds no recordings, and only one can be read from it.")
        )
        raise InputError(cause, phrase("Unpack it, and choose the folder."))
    if found[0].flag_bits & _ENCRYPTED:
        raise InputError(phrase("The zip archive is protected by a password."), phrase("Unpack it."))
    return found[0], [member.filename for member in members if member not in found]


def _copy(stream: IO[bytes] | BufferedIOBase, file: Path, control: Control) -> None:
    try:
        with file.open("wb") as copy:
            while block := stream.read(1 << 22):
                control.check()
                limits.check_unpacked(copy.tell() + len(block))
                copy.write(block)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        raise InputError(
            phrase("The temporary folder has no room to unpack it."), phrase("Unpack it elsewhere.")
        ) from error
