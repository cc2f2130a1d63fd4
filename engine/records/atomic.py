"""Writes that leave the old file or the new one, never a part of either."""

import errno
import os
import stat
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from engine.core.errors import InputError
from engine.core.language.phrases import phrase

_DRAFTS = f".{'[0-9a-f]' * 32}.part"
_ABANDONED_S = 3600  # no running writer, on any computer, leaves its draft untouched this long
_LOCK_WAITS_S = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream that replaces `path`, or its link's target, once the block ends without an error."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _sweep(target.parent)
        with _drafting(draft, _mode_of(target)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, target)
    except OSError as error:
        raise write_error(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _mode_of(path: Path) -> int | None:
    return stat.S_IMODE(path.stat().st_mode) if path.exists() else None


@contextmanager
def _drafting(draft: Path, mode: int | None) -> Iterator[BinaryIO]:
    """Open the draft. On Linux it has no name until it is complete, so a kill leaves nothing behind."""
    nameless = None
    if sys.platform == "linux":
        with suppress(OSError):  # FAT and network drives have no such files
            nameless = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    with draft.open("xb") if nameless is None else os.fdopen(nameless, "wb") as stream:
        if mode is not None:
            with suppress(OSError):  # FAT and network drives have no modes either
                os.chmod(draft if nameless is None else nameless, mode)  # noqa: PTH101
        yield stream
        if nameless is not None:
            # Python follows the link in /proc only when it is given a descriptor.
            os.link(f"/proc/self/fd/{nameless}", draft, src_dir_fd=nameless)


def _replace(draft: Path, target: Path) -> None:
    """Replace the target, retrying because a Windows virus scanner or indexer may briefly hold a new file."""
    for wait in _LOCK_WAITS_S:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)


@cache  # once a run, since a trend's ledger has thousands of files in one folder
def _sweep(folder: Path) -> None:
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_S:
                draft.unlink()


def write_error(path: Path, error: OSError) -> InputError:
    if error.errno == errno.ENOSPC:
        return InputError(
            phrase("The disk is full, so nothing was saved."),
            phrase("Free some space or save elsewhere."),
            path,
        )
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return InputError(
            phrase("The folder is read-only, or another program has the file open, so nothing was saved."),
            phrase("Close that program or save elsewhere."),
            path,
        )
    return InputError(
        phrase("Nothing was saved ({why}).", why=error.strerror or error),
        phrase("Choose another name or folder."),
        path,
    )
