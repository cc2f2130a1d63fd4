"""Parquet tables, with one sample to a row."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import numpy as np
from arro3 import core, io

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.units import conversion
from engine.reading import limits, spellings
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.metadata import metadata_of

_BATCH_ROWS = 1 << 18
_MARK = b"PAR1"
_TEXT, _NUMBER, _WHOLE = core.DataType.string(), core.DataType.float64(), core.DataType.int64()


def read_parquet(path: Path, control: Control) -> list[Channel]:
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - len(_MARK)))
        if stream.read() != _MARK:
            raise limits.cut_short(phrase("its closing mark is missing"))
    try:
        return _channels(path, control)
    except BaseException as error:
        # arro3 raises a Rust panic for a damaged file. That is not an Exception, and cannot be imported.
        if type(error).__module__ == "pyo3_runtime":
            raise ValueError(error) from error
        raise


def _channels(path: Path, control: Control) -> list[Channel]:
    # Rows are counted first: arro3 does not give their number, and a tiny file can hold billions.
    count = 0
    for batch in _batches(path, control):
        count += batch.num_rows
        limits.check_channels(batch.num_columns)
        limits.check_values(count * batch.num_columns)
    channels: list[Channel] = []
    done = 0
    for batch in _batches(path, control):
        channels = channels or _columns(batch, count)
        for channel, cells in zip(channels, batch.columns, strict=True):
            channel.values[done : done + len(cells)] = _values(cells, channel)
        done += batch.num_rows
    return channels


def _batches(path: Path, control: Control) -> Iterator[core.RecordBatch]:
    with path.open("rb") as stream:
        reader = io.read_parquet(stream, batch_size=_BATCH_ROWS)
        schema = reader.schema  # only the reader's schema has the file's metadata
        for batch in reader:
            control.check()
            yield batch.with_schema(schema)


def _columns(first: core.RecordBatch, count: int) -> list[Channel]:
    settings = _texts(first.schema.metadata)
    shared = metadata_of(settings | json.loads(settings.get("PANDAS_ATTRS", "{}"))).for_all()
    channels: list[Channel] = []
    for number, cells in enumerate(first.columns):
        field = first.schema.field(number)
        if core.DataType.is_nested(field.type):
            raise InputError(
                phrase("The column “{name}” holds lists or structs.", name=field.name),
                phrase("Save one sample to a row."),
            )
        metadata = metadata_of(_texts(field.metadata)).over(shared)
        channel = Channel(field.name, np.empty(count), metadata, rows=range(1, count + 1))
        if field.type.time_unit:
            channel.role = "time"
            channel.metadata = Metadata(unit="s", recorded_at=_moment(cells)).over(metadata)
        elif core.DataType.is_boolean(field.type):
            channel.role = "digital"
        elif not core.DataType.is_numeric(field.type):
            channel.role = "label"
        channels.append(channel)
    return channels


def _values(cells: core.Array, channel: Channel) -> Array:
    if channel.role == "label":
        texts = np.array([text or "" for text in cells.cast(_TEXT).to_pylist()], object)
        return channel.coded(texts)
    unit = cells.type.time_unit
    numbers = (cells.cast(_WHOLE) if unit else cells).cast(_NUMBER)
    # A column with nulls has to be converted through a list.
    values = np.array(numbers.to_pylist(), np.float64) if numbers.null_count else numbers.to_numpy()
    return values * conversion(unit, None)[0]


def _moment(cells: core.Array) -> datetime | None:
    return spellings.moment(cells.slice(0, 1).cast(_TEXT).to_pylist()[0] or "")


def _texts(metadata: dict[bytes, bytes]) -> dict[str, str]:
    return {key.decode(errors="replace"): value.decode(errors="replace") for key, value in metadata.items()}
