"""The data frames that pandas stores in HDF5, in its fixed and its table format. Nothing is unpickled."""

import pickletools
from collections.abc import Iterator
from typing import Any

import h5py
import numpy as np

from engine.core.curve import Array
from engine.reading.channels.channel import Channel, Metadata

_NO_NAME = b"N."  # None, pickled
_INDEX = "Index"  # not shown


def is_frame(item: Any) -> bool:
    return isinstance(item, h5py.Group) and "pandas_type" in item.attrs


def frame_channels(group: h5py.Group) -> list[Channel]:
    columns = _table(group) if "table" in group else _fixed(group)
    channels = [_channel(*column) for column in columns if column[1].dtype.kind in "iuf"]
    for channel in channels:
        channel.group = group.name
    return channels


def _fixed(group: h5py.Group) -> Iterator[tuple[str, Array, str]]:
    """Yield each column's name, its values, and what pandas calls their type."""
    if index := group.get("axis1") or group.get("index"):
        yield _name(index.attrs.get("name"), _INDEX), index[()], _text(index.attrs.get("kind"))
    if "values" in group:
        yield _name(group.attrs.get("name"), group.name.rpartition("/")[2]), group["values"][()], ""
    for block in range(group.attrs.get("nblocks", 0)):
        names, values = group[f"block{block}_items"][()], group[f"block{block}_values"]
        if values.ndim == 2:  # a block of text is one pickle
            kind = _text(values.attrs.get("value_type"))
            yield from ((_text(name), row, kind) for name, row in zip(names, values[()].T, strict=True))


def _table(group: h5py.Group) -> Iterator[tuple[str, Array, str]]:
    table = group["table"]
    rows = table[()]
    yield _INDEX, rows["index"], _text(table.attrs.get("index_kind"))
    for field in rows.dtype.names[1:]:
        # The names are a pickled list. Only its constants are read, and none of it is run.
        codes = pickletools.genops(bytes(table.attrs[f"{field}_kind"]))
        names = [str(value) for code, value, _ in codes if code.name in ("UNICODE", "INT", "LONG", "FLOAT")]
        columns, kind = rows[field].reshape(len(rows), -1).T, _text(table.attrs.get(f"{field}_dtype"))
        yield from ((name, column, kind) for name, column in zip(names, columns, strict=True))


def _channel(name: str, values: Array, kind: str) -> Channel:
    if not kind.startswith(("datetime64", "timedelta64")):
        return Channel(name, values)
    unit = kind.partition("[")[2].split(",")[0].rstrip("]") or "ns"
    seconds = (values - values[0]).astype(f"m8[{unit}]") / np.timedelta64(1, "s")
    start = values[:1].astype(f"M8[{unit}]").astype("M8[us]").item() if kind.startswith("date") else None
    return Channel(name, seconds, Metadata(unit="s", recorded_at=start), "time")


def _name(stored: object, otherwise: str) -> str:
    return otherwise if not isinstance(stored, bytes) or stored == _NO_NAME else _text(stored)


def _text(stored: object) -> str:
    return (
        stored.decode(errors="replace")
        if isinstance(stored, bytes)
        else ""
        if stored is None
        else str(stored)
    )
