"""Small JSON files that carry a format number: `{"version": 1, "content": ...}`.

An old one is migrated in memory, so it stays as it is until a whole new one replaces it.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.records.atomic import atomic_write
from engine.records.encoding import Stored, from_json, to_json
from engine.records.migration import Format


class _Envelope(msgspec.Struct):
    version: int
    content: msgspec.Raw = msgspec.Raw()


def read_versioned(path: Path, kind: type[Stored], form: Format) -> Stored | None:
    """Read the file and migrate its content, or return None if there is no such file."""
    try:
        envelope = from_json(path.read_bytes(), _Envelope)
        return from_json(form.migrated_json(bytes(envelope.content), envelope.version, path), kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(
            phrase("It cannot be read ({why}).", why=error.strerror), phrase("Check its permissions."), path
        ) from error
    except ValueError as error:
        raise InputError(
            phrase("It is damaged ({why}).", why=error), phrase("Restore a backup, or delete it."), path
        ) from error


def write_versioned(path: Path, content: object, form: Format) -> None:
    """Write the content with its format number, but never over a newer release's file."""
    with suppress(OSError, ValueError):
        form.refuse_newer(from_json(path.read_bytes(), _Envelope).version, path)
    try:
        text = to_json({"version": form.version, "content": content})
    except UnicodeEncodeError as error:
        raise InputError(
            phrase("A file's name in it is not valid text."), phrase("Rename that file."), path
        ) from error
    with atomic_write(path) as stream:
        stream.write(text)
