"""Siemens Testlab's MATLAB export: a struct whose values are in SI units, whatever their label says."""

import re
from typing import Any

import numpy as np

from engine.core.units import find_unit
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.timebase import rate_of_step


def is_testlab(members: dict[str, Any]) -> bool:
    return isinstance(members.get("x_values"), dict) and _at(members, "y_values", "values") is not None


def describe_testlab(members: dict[str, Any], channels: list[Channel]) -> None:
    """Give the columns of `y_values.values` their names, scale, unit and rate."""
    axis = find_unit(str(_at(members, "x_values", "quantity", "label") or "s"))
    step = float(_at(members, "x_values", "increment") or 0)
    is_waveform = axis is not None and axis.quantity == "time"
    quantity = _at(members, "y_values", "quantity")
    for number, channel in enumerate(channels):

        def own(value: Any, number: int = number) -> Any:
            return (
                value[number]
                if isinstance(value, list | np.ndarray) and len(value) == len(channels)
                else value
            )

        factor, offset = (own(_at(quantity, "unit_transformation", key)) for key in ("factor", "offset"))
        # Values saved in the user's units may or may not have had the factor applied.
        is_scaled = bool(factor) and (factor == 1 or "user" not in str(_at(quantity, "info")).lower())
        if is_scaled:
            channel.values = channel.values * float(factor) + float(offset or 0)
        channel.scale_in_doubt = not is_scaled
        channel.metadata = Metadata(
            rate_of_step(step, 1e-9) if is_waveform and step > 0 else None,
            unit=str(own(_at(quantity, "label"))) if is_scaled else None,
        )
        channel.role = channel.role if is_waveform else "spectrum"
        if isinstance(name := own(_at(members, "function_record", "name")), str):
            channel.rename(re.sub(r"^\d+:", "", name).strip())


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        if isinstance(value, list):  # one struct for each column
            value = [_at(each, key) for each in value]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value
