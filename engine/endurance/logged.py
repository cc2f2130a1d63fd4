"""The temperature and the load that a file logs beside its vibration."""

from dataclasses import dataclass

import numpy as np

from engine.reading.channels.channel import Channel
from engine.reading.channels.names import words

_LOOKED_AT = 1 << 20  # samples
_FORCES = ("N", "kN", "lbf")
# Torque and current are left out: they rise with damage, which would then look like a change of load.
_LOAD_WORDS = {"load", "force"}


@dataclass(frozen=True)
class Logged:
    temperature: float | None = None  # °C
    load: float | None = None


def logged_beside(name: str, channels: list[Channel]) -> Logged:
    """Return the temperature and the load that are logged with the vibration channel `name`.

    With one thermometer per vibration channel, they pair up in order. Otherwise the hottest counts.
    """
    sensors = [each.name for each in channels if each.role == "vibration"]
    thermometers = [each for each in channels if each.role == "temperature"]
    if len(thermometers) == len(sensors) and name in sensors:
        thermometers = [thermometers[sensors.index(name)]]
    degrees = [
        (value - 32) / 1.8 if each.metadata.unit == "°F" else value
        for each in thermometers
        if (value := _typical(each)) is not None
    ]
    loads = [value for each in channels if _is_load(each) and (value := _typical(each)) is not None]
    return Logged(max(degrees, default=None), float(np.linalg.norm(loads)) if loads else None)


def _is_load(channel: Channel) -> bool:
    unit = channel.metadata.unit
    named = unit in _FORCES or (unit in (None, "%") and bool(_LOAD_WORDS & set(words(channel.name))))
    return named and channel.role in ("other", "constant", "slow")


def _typical(channel: Channel) -> float | None:
    values = channel.finite(_LOOKED_AT)
    values = values[np.abs(values) < 1e9]  # an open thermocouple gives the overload code
    return float(np.median(values)) if len(values) else None
