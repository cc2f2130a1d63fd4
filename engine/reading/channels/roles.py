"""Decides a column's role from the first evidence that settles it: format, unit, name, then values."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.curve import Array
from engine.core.language.phrases import Phrase, phrase
from engine.core.units import Unit, find_unit
from engine.reading.channels import value_shapes
from engine.reading.channels.channel import Channel, Role
from engine.reading.channels.names import names_the_shaft, role_in, unit_in, words

LOOKED_AT = 65_536  # samples
_LOUDEST = {"g": 300, "mm/s": 1000, "µm": 20_000}  # RMS; a seizing bearing reaches a tenth of this
_SIGNALS = ("vibration", "counts", "slow", "constant")


@dataclass(frozen=True, eq=False)
class _Evidence:
    channel: Channel
    unit: Unit | None
    hint: Role | None  # from the name
    values: Array  # the finite values at the channel's start


def identify(channel: Channel) -> None:
    """Set the channel's role and unit."""
    stated = channel.metadata
    unit = find_unit(stated.unit) or unit_in(channel.name)
    column = _Evidence(channel, unit, role_in(channel.name), channel.finite(LOOKED_AT))
    role = _role(column)
    # A unit that is stated for the whole file is that of its signals, not of its time or its tacho.
    shared = find_unit(stated.shared_unit)
    # Some oscilloscopes write their converter's levels under a unit of volts.
    if unit is None and shared and role in _SIGNALS and (role, shared.name) != ("counts", "V"):
        unit = shared
        role = _role(replace(column, unit=unit))
    # With the scale in doubt, the unit can identify the role but not the size of the values.
    if channel.scale_in_doubt and role in (*_SIGNALS, "sound"):
        unit = None
    if role == "vibration" and unit and (doubt := level_doubt(column.values, unit)):
        unit, channel.unit_doubt = None, doubt
    channel.role = role
    channel.metadata = replace(stated, unit=unit.name if unit and _fits(unit, role) else None)


def level_doubt(values: Array, unit: Unit) -> Phrase | None:
    """Return a doubt if the values, in that unit, are larger than any bearing's vibration."""
    start = values[:2048]
    # Overload codes are left out here, since they get an error of their own.
    start = start[np.abs(start) < 1e30]
    level = float(start.std()) * unit.factor if len(start) else 0
    if level <= _LOUDEST.get(unit.base, np.inf):
        return None
    doubt = phrase("In {unit}, the signal's RMS would be {level:,.0f} {base}, which no bearing gives.")
    return doubt.given(unit=unit.name, level=level, base=unit.base)


def _role(column: _Evidence) -> Role:
    if column.channel.role:
        return column.channel.role
    if len(column.values) == 0:
        return column.hint or "vibration"  # so that its bad cells are reported
    return _by_unit(column) or _by_name(column) or _by_values(column)


def _by_unit(column: _Evidence) -> Role | None:
    """Return the role that the unit implies. Volts can be anything, so they imply none."""
    match column.unit.quantity if column.unit else None:
        case "temperature" | "spectrum" | "sound" | "strain" | "other" as quantity:
            return quantity
        case "vibration":
            return _despite_its_unit(column) or "vibration"
        case "counts":
            return "index" if value_shapes.is_ramp(column.values) else "counts"
        case "time" if _is_clock(column):
            return "tacho" if column.hint == "tacho" else "time"
        case "frequency" if column.hint != "speed" and value_shapes.is_ramp(column.values):
            return "frequency"
        case "speed" | "frequency" if column.hint != "vibration":
            return _rotation(column)
    return None


def _despite_its_unit(column: _Evidence) -> Role | None:
    """Return another role for a column with a vibration unit, only if its name and values both suggest it."""
    match column.hint:
        case "tacho" if value_shapes.is_pulse_train(column.values):
            return "tacho"
        case "time" if value_shapes.is_ramp(column.values):
            return "time"
        case "spectrum" if not value_shapes.swings_about_zero(column.values):
            return "spectrum"
        case "speed" if not value_shapes.swings_about_zero(column.values):
            return "other"
    return None


def _by_name(column: _Evidence) -> Role | None:
    """Return the role that the name implies. Words also used for waveforms count only if the values agree."""
    match column.hint:
        case "spectrum" | "tacho" | "index" | "sound" | "strain" | "other":
            return column.hint
        case "time" if _is_clock(column):
            return "time"
        case "frequency" if value_shapes.is_ramp(column.values):
            return "frequency"
        case "temperature" if not value_shapes.swings_about_zero(column.values):
            return "temperature"
        case "speed":
            return _rotation(column)
    return None


def _by_values(column: _Evidence) -> Role:
    values, stored = column.values, column.channel.values
    if np.ptp(values) == 0:
        # A silent start or a dead sensor is still a sensor.
        silent = values[0] == 0 or np.nanmax(stored) != np.nanmin(stored)
        return "vibration" if silent or column.hint == "vibration" or column.unit else "constant"
    if value_shapes.is_ramp(values):
        return "index"
    whole = value_shapes.is_whole(values)
    if column.hint != "vibration":
        if value_shapes.is_pulse_train(values):
            return "tacho"
        if whole and np.ptp(values) == 1:
            return "digital"
        if not column.unit and value_shapes.is_slow(values):
            return "slow"
    return "counts" if whole and not column.unit else "vibration"


def _is_clock(column: _Evidence) -> bool:
    values = column.values
    return value_shapes.rises(values) or np.ptp(values) == 0 or words(column.channel.name) == ["time"]


def _rotation(column: _Evidence) -> Role | None:
    if value_shapes.is_pulse_train(column.values):
        return "tacho"
    if value_shapes.swings_about_zero(column.values):
        return None
    in_hertz = column.unit is not None and column.unit.quantity == "frequency"
    return "speed" if names_the_shaft(column.channel.name, in_hertz) else "other"


def _fits(unit: Unit, role: Role) -> bool:
    """Tell whether the unit suits the role. Some programs write one unit for all columns, even time in g."""
    if role in ("time", "index"):
        return unit.quantity == "time"
    return role != "vibration" or unit.quantity not in ("time", "speed", "frequency")
