"""Universal files: data set 58, as text or binary."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.core.units import STANDARD_GRAVITY, find_unit, unit_of_size
from engine.reading import limits, spellings
from engine.reading.channels.channel import Channel, Metadata, Role
from engine.reading.channels.timebase import rate_of_step, timebase
from engine.reading.formats.uff_sets import data_sets

_FUNCTIONS = {
    2: phrase("an auto spectrum"),
    3: phrase("a cross spectrum"),
    4: phrase("a frequency response function (FRF)"),
    6: phrase("a coherence"),
    9: phrase("a power spectral density (PSD)"),
    12: phrase("a spectrum"),
}
# These are UFF specific data types. Unlisted ones are "other", except motions, 0 (unknown) and 1 (general).
_ORDINATES: dict[int, Role] = {3: "strain", 5: "temperature", 15: "sound", 19: "speed", 21: "sound"}
# Displacement, velocity and acceleration each map to their target unit and its count per SI unit.
_MOTIONS = {8: ("µm", 1e6), 11: ("mm/s", 1e3), 12: ("g", 1 / STANDARD_GRAVITY)}
_TIME_AXES = (0, 1, 17)
_DIRECTIONS = ("", "X", "Y", "Z", "RX", "RY", "RZ")

Function = dict[str, Any]


def read_uff(path: Path, control: Control) -> list[Channel]:
    functions: list[Function] = []
    per_metre = None
    for each in data_sets(path.read_bytes(), control):
        if each["type"] == 164:  # the units set, which applies to the sets that follow
            per_metre = each["length"]
        else:
            functions.append(each | {"per_metre": per_metre})
    if not functions:
        raise InputError(
            phrase("The universal file holds no data set 58."), phrase("Export the time history as UFF 58.")
        )
    histories = [
        function
        for function in functions
        if function["func_type"] in (0, 1) and function["abscissa_spec_data_type"] in _TIME_AXES
    ]
    if not histories:
        held = _FUNCTIONS.get(functions[0]["func_type"], phrase("a spectrum or another computed function"))
        raise InputError(
            phrase("The file holds {held}, not a waveform.", held=held),
            phrase("Export the time history instead of a spectrum."),
        )
    channels = [_channel(function) for function in histories]
    _name(channels, histories)
    return channels


def _channel(function: Function) -> Channel:
    count = function["num_pts"]
    limits.check_complete(count, len(function["data"]))
    values = function["data"][:count]
    axis = find_unit(function["abscissa_axis_units_lab"])
    seconds = axis if axis and axis.quantity == "time" else find_unit("s")
    assert seconds
    channel = Channel("", values.real, role="spectrum" if np.iscomplexobj(values) else _role(function))
    if function["abscissa_spacing"]:
        step = function["abscissa_inc"] * seconds.factor
        rate = rate_of_step(step) if step > 0 else None
    else:
        found = timebase(Channel("abscissa", function["x"][:count], Metadata(unit=seconds.name)))
        rate, channel.remarks, channel.rate_doubt = found.rate_hz, list(found.remarks), found.doubt
    when = spellings.moment(function["id3"])
    channel.metadata = Metadata(rate, recorded_at=when, axis_unit=axis.name if axis else None)
    _apply_unit(channel, function)
    return channel


def _role(function: Function) -> Role | None:
    kind = function["ordinate_spec_data_type"]
    if kind in _MOTIONS and abs(function["rsp_dir"]) > 3:
        return "other"  # a rotation
    return None if kind in (0, 1, *_MOTIONS) else _ORDINATES.get(kind, "other")


def _apply_unit(channel: Channel, function: Function) -> None:
    """Set the unit from the data set's label, or else from its data type and the file's system of units."""
    label = function["ordinate_axis_units_lab"]
    unit = label if _is_given(label) else "rpm" if channel.role == "speed" else None
    motion = _MOTIONS.get(function["ordinate_spec_data_type"])
    if motion and not channel.role and not find_unit(unit):
        channel.role = "vibration"
    if motion and function["per_metre"] and channel.role in (None, "vibration"):
        base, factor = motion[0], motion[1] / function["per_metre"]
        of_system, own = unit_of_size(base, factor), find_unit(unit)
        if unit is None and of_system:
            unit = of_system.name
        elif unit is None:
            unit, channel.values = base, channel.values * factor
        elif own and of_system and own.base == base and own != of_system:
            channel.remarks.append(notice("label_outranks_system", label=own.name, system=of_system.name))
    channel.metadata = replace(channel.metadata, unit=unit)


def _name(channels: list[Channel], functions: list[Function]) -> None:
    """Name each channel by its title or, where titles repeat or are missing, by its measurement point."""
    titles = Counter(function["id1"] for function in functions)
    for number, (channel, function) in enumerate(zip(channels, functions, strict=True), 1):
        title, point, direction = function["id1"], function["rsp_ent_name"], function["rsp_dir"]
        node = f"Point {function['rsp_node']}, direction {direction}"  # not shown
        if _is_given(point) and 0 < abs(direction) < len(_DIRECTIONS):
            point += f" {'+' if direction > 0 else '-'}{_DIRECTIONS[abs(direction)]}"
        names = [name for name in (point, node) if _is_given(name)]
        if _is_given(title):
            names = [title, *names] if titles[title] == 1 else [*names, f"{title} #{number}"]
        channel.name, channel.aliases = names[0], tuple(names[1:])


def _is_given(text: str) -> bool:
    return text.upper() not in ("", "NONE")
