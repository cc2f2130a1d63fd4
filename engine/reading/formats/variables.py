"""Channels among named variables, however nested: what MATLAB, NumPy and HDF5 files hold."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.reading import limits, spellings
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.metadata import Statement, metadata_from, statements_of
from engine.reading.channels.names import role_in, words
from engine.reading.formats.measurements import ITSELF, SHORTEST, with_own_settings
from engine.reading.formats.testlab import describe_testlab, is_testlab

_FEWEST_PULSES = 4
_NAMES = re.compile(r"(channel|signal|column)?names?|columns|channels")
_UNITS = re.compile(r"(channel|signal|column)?units?")
_FACTORS = re.compile(
    r"(scal(e|ing)|correction|calibration|conversion)(factor)?|factor|slope|(sensor|channel)?gain|multiplier|lsb|y?mult"
)


def channels_in(variables: dict[str, Any]) -> list[Channel]:
    statements: list[Statement] = []
    channels = []
    for channel in _walk("", variables, Metadata(), statements):
        channels.append(channel)
        limits.check_series(len(channels))
    if not channels:
        raise InputError(
            phrase(
                "The file holds no signal: no vector or matrix of at least {least} numbers.", least=SHORTEST
            ),
            phrase("Save the waveform as a plain numeric array, not as a table, timetable or other object."),
        )
    limits.check_values(sum(len(channel.values) for channel in channels))
    # Settings often sit in a struct of their own. A unit beside one signal says nothing of another.
    anywhere = metadata_from(statements)
    shared = Metadata(anywhere.sample_rate_hz, anywhere.rpm, recorded_at=anywhere.recorded_at)
    timed = {len(channel.values) for channel in channels if channel.metadata.sample_rate_hz}
    for channel in channels:
        # A rate stated for one signal does not apply to a signal of another length.
        if timed and len(channel.values) not in timed:
            channel.metadata = channel.metadata.over(replace(shared, sample_rate_hz=None))
        else:
            channel.metadata = channel.metadata.over(shared if len(channels) > 1 else anywhere)
    return channels


def _walk(name: str, value: Any, metadata: Metadata, statements: list[Statement]) -> Iterator[Channel]:
    if isinstance(value, dict):
        yield from _struct(name, value, metadata, statements)
    elif isinstance(value, Channel):
        yield value
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _walk(f"{name}({number})", item, metadata, statements)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        yield from _struct(name, {field: value[field] for field in value.dtype.names}, metadata, statements)
    elif isinstance(value, np.ndarray) and value.dtype.kind in "iufc":
        yield from _array(name, np.squeeze(value), metadata)


def _struct(
    name: str, members: dict[str, Any], metadata: Metadata, statements: list[Statement]
) -> Iterator[Channel]:
    members = {key: value for key, value in members.items() if not key.startswith(("__", "#"))}
    lengths = {len(value) if isinstance(value, list) else -1 for value in members.values()}
    if name and len(lengths) == 1 and min(lengths) > 0:
        # An array of structs arrives as one list per field.
        elements = [dict(zip(members, values, strict=True)) for values in zip(*members.values(), strict=True)]
        yield from _walk(name, elements, metadata, statements)
        return
    if is_testlab(members):
        found = list(_walk(f"{name}.y_values.values", members["y_values"]["values"], metadata, statements))
        describe_testlab(members, found)
        yield from found
        return
    own = statements_of(members)
    if ITSELF not in members:
        statements += own
    stated = metadata_from(own)
    found = [
        channel
        for key, value in with_own_settings(_with_headers(members)).items()
        for channel in _walk(
            ".".join(filter(None, (name, key))), value, stated.for_all().over(metadata), statements
        )
    ]
    if len(found) == 1:
        found[0].metadata = found[0].metadata.over(stated)
    if name or len(found) > 1:
        _describe(found, members)
    _scale(found, dict(own), ITSELF in members)
    yield from found


def _with_headers(members: dict[str, Any]) -> dict[str, Any]:
    """Join Channel_1_Data with Channel_1_Header, in which B&K PULSE and HBM catman describe it."""
    joined = dict(members)
    for key, values in members.items():
        header = key.removesuffix("_Data") + "_Header"
        if key.endswith("_Data") and isinstance(members.get(header), dict):
            joined[key] = {ITSELF: values, **joined.pop(header)}
    return joined


def _describe(channels: list[Channel], members: dict[str, Any]) -> None:
    """Name the channels, or give them units, from any member that lists one name or unit per channel."""
    for key, value in members.items():
        is_name, is_unit = (pattern.fullmatch("".join(words(key))) for pattern in (_NAMES, _UNITS))
        if not (is_name or is_unit) or len(texts := _texts(value)) != len(channels):
            continue
        for channel, text in zip(channels, texts, strict=True):
            if is_name:
                channel.rename(text)
            else:
                channel.metadata = channel.metadata.over(Metadata(unit=text))


def _texts(value: Any) -> list[str]:
    items = value.ravel() if isinstance(value, np.ndarray) else value if isinstance(value, list) else [value]
    if not all(isinstance(item, str | bytes) for item in items):
        return []
    return [
        (item.decode(errors="replace") if isinstance(item, bytes) else str(item)).strip() for item in items
    ]


def _scale(channels: list[Channel], settings: dict[str, str], is_one_array: bool) -> None:
    """Apply netCDF's scale_factor and add_offset. Any other factor only puts the scale in doubt."""
    for channel in channels:
        for key, text in settings.items():
            if is_one_array and key == "scale_factor":
                channel.values = channel.values * float(text) + float(settings.get("add_offset", 0))
            elif _FACTORS.fullmatch("".join(words(key))) and (factor := _other_than_one(text)):
                channel.scale_in_doubt = True
                channel.remarks.append(notice("factor_not_applied", key=key, factor=factor))


def _other_than_one(text: str) -> float | None:
    """Return the factor in `text`, unless it is 1 or 0. Instruments write 0 for one that was never set."""
    readings = spellings.readings(text)
    return min(readings, default=None) if readings.isdisjoint({0, 1}) else None


def _array(name: str, values: Array, metadata: Metadata) -> Iterator[Channel]:
    # A tacho may be given as the times of its few pulses.
    shortest = _FEWEST_PULSES if role_in(name) == "tacho" else SHORTEST
    if values.ndim not in (1, 2) or max(values.shape) < shortest or values.size == 0:
        return
    rows = np.atleast_2d(values.T if values.shape[0] > values.shape[-1] else values)
    limits.check_series(len(rows))
    for number, row in enumerate(rows, 1):
        title = f"{name} {number}" if len(rows) > 1 else name
        yield Channel(title, row.real, metadata, "spectrum" if np.iscomplexobj(row) else None)
