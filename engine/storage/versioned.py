"""Small JSON files that carry a format number: `{"version": 1, "content": ...}`."""

from pathlib import Path

import msgspec

from engine.errors import InputError
from engine.storage.atomic import atomic_write
from engine.storage.encoding import Stored, from_json, to_json


class _Envelope(msgspec.Struct):
    version: int
    content: msgspec.Raw = msgspec.Raw()


def read_versioned(path: Path, kind: type[Stored], version: int) -> Stored | None:
    """None where there is no such file."""
    try:
        envelope = from_json(path.read_bytes(), _Envelope)
        if envelope.version > version:
            raise InputError("It was written by a newer BearingLab.", "Update the program.", path)
        return from_json(bytes(envelope.content), kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"It cannot be read ({error.strerror}).", "Check its permissions.", path) from error
    except ValueError as error:
        raise InputError(f"It is damaged ({error}).", "Restore a backup, or delete it.", path) from error


def write_versioned(path: Path, content: object, version: int) -> None:
    try:
        text = to_json({"version": version, "content": content})
    except UnicodeEncodeError as error:
        raise InputError("A file's name in it is not valid text.", "Rename that file.", path) from error
    with atomic_write(path) as stream:
        stream.write(text)
