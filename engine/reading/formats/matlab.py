"""MATLAB files, v4 to v7.3."""

import struct
import zlib
from pathlib import Path
from typing import Any

import pymatreader

from engine.core.control import Control
from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.formats.variables import channels_in

_HEADER_BYTES = 128
_COMPRESSED = 15
# SciPy gives this name to every string, date, table or other object.
_OBJECTS = "None"  # not shown


def read_matlab(path: Path, control: Control) -> list[Channel]:
    with path.open("rb") as stream:
        header = stream.read(_HEADER_BYTES)
    if header.startswith(b"MATLAB 7.3"):
        _check_hdf5(path)
        return channels_in(_sorted(pymatreader.read_mat(path, ignore_fields=["#subsystem#"])))
    if header[-2:] in (b"IM", b"MI"):
        _check_v5(path, "<" if header[-2:] == b"IM" else ">")
    return channels_in(pymatreader.read_mat(path) | {_OBJECTS: None})


def _check_v5(path: Path, order: str) -> None:
    """Refuse a cut-off or oversized file without unpacking it, from the length in each variable's tag."""
    size, end, unpacked = path.stat().st_size, _HEADER_BYTES, 0
    with path.open("rb") as stream:
        while end + 8 <= size:
            stream.seek(end)
            kind, length = struct.unpack(f"{order}II", stream.read(8))
            end += 8 + length
            limits.check_complete(end, size, limits.BYTES)
            if kind == _COMPRESSED:
                _, length = struct.unpack(f"{order}II", zlib.decompressobj().decompress(stream.read(1024), 8))
            if not length:
                break
            unpacked += length
            limits.check_unpacked(unpacked)


def _check_hdf5(path: Path) -> None:
    from engine.reading.formats.hdf5 import checked_items, opened

    with opened(path) as file:
        checked_items(file)


def _sorted(value: Any) -> Any:
    """Sort the variables by name, since pymatreader's order for v7.3 changes from run to run."""
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value
