"""NumPy .npy and .npz files. Pickled objects are never loaded."""

import math
import zipfile
from pathlib import Path
from typing import IO

from numpy.lib import format as npy

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.formats.variables import channels_in


def read_npy(path: Path, control: Control) -> list[Channel]:
    with path.open("rb") as stream:
        return channels_in({"Signal": _array(stream, path.stat().st_size)})  # not shown


def read_npz(path: Path, control: Control) -> list[Channel]:
    arrays = {}
    with zipfile.ZipFile(path) as archive:
        limits.check_archive(archive)
        for member in archive.infolist():
            control.check()
            with archive.open(member) as stream:
                arrays[member.filename.removesuffix(".npy")] = _array(stream, member.file_size)
    return channels_in(arrays)


def _array(stream: IO[bytes], size: int) -> Array:
    read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    shape, _, kind = read_header(stream)
    if kind.hasobject:
        raise InputError(
            phrase("The file holds pickled Python objects, which could run code when opened."),
            phrase("Save plain numeric arrays."),
        )
    limits.check_values(math.prod(shape))
    limits.check_complete(stream.tell() + math.prod(shape) * kind.itemsize, size, limits.BYTES)
    stream.seek(0)
    return npy.read_array(stream, allow_pickle=False)
