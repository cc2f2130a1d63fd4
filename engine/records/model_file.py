"""The model file: a zip of JSON and NumPy arrays. It holds no date, so equal models are equal files."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.learning.card import ModelCard
from engine.records.atomic import atomic_write
from engine.records.formats import MODEL

if TYPE_CHECKING:
    from engine.learning.model import Model

SUFFIX = ".blmodel"
MOST_BYTES = 256 << 20  # unpacked; the largest model that training can make is a quarter of this
_CONTENTS = "model.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    RuntimeError,
    MemoryError,
)


class _Contents(msgspec.Struct):
    format: int
    model: msgspec.Raw = msgspec.Raw()


class _CardOnly(msgspec.Struct):
    card: ModelCard


def save_model(model: "Model", path: Path) -> None:
    members: dict[str, bytes] = {}

    def array_name(array: Array) -> str:
        stream, name = io.BytesIO(), f"arrays/{len(members)}.npy"
        np.save(stream, array, allow_pickle=False)
        members[name] = stream.getvalue()
        return name

    contents = msgspec.json.format(
        msgspec.json.encode({"format": MODEL.version, "model": model}, enc_hook=array_name)
    )
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, member in {_CONTENTS: contents, **members}.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, compresslevel=1)


def load_model(path: Path) -> "Model":
    from engine.learning.model import Model  # loads SciPy and Numba, which listing cards does not need

    with _opened(path) as (archive, contents):

        def array(kind: type, name: Any) -> Array:
            with archive.open(name) as stream:
                values = np.lib.format.read_array(stream, allow_pickle=False)
            if values.dtype.kind not in "fi" or not np.isfinite(values).all():
                raise ValueError(f"{name} does not hold finite numbers")
            return values

        model = msgspec.json.decode(contents, type=Model, dec_hook=array)
        model.check()
        return model


def read_card(path: Path) -> ModelCard:
    with _opened(path) as (_, contents):
        card = msgspec.json.decode(contents, type=_CardOnly).card
        card.check()
        return card


def is_model(path: Path) -> bool:
    """Return whether the file's content is a model, in this format or an earlier one."""
    try:
        with _opened(path):
            return True
    except InputError:
        return False


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, bytes]]:
    """Yield the archive and the model's JSON, migrated in memory. The user's file is never rewritten."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it unpacks to more than {MOST_BYTES >> 20} MB")
            contents = msgspec.json.decode(archive.read(_CONTENTS), type=_Contents)
            yield archive, MODEL.migrated_json(bytes(contents.model), contents.format, path)
    except FileNotFoundError as error:
        raise InputError(
            phrase("The model file does not exist."), phrase("Check the name, or train a model."), path
        ) from error
    except OSError as error:
        raise InputError(
            phrase("The model cannot be read ({reason}).", reason=error.strerror or error),
            phrase("Choose another."),
            path,
        ) from error
    except _DAMAGE as error:
        raise InputError(
            phrase("The file is damaged, or not a BearingLab model ({reason}).", reason=error),
            phrase("Restore a copy, or train again."),
            path,
        ) from error
