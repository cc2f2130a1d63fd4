"""Cuts the requested stretch from a channel, checks its samples and converts their unit."""

from pathlib import Path

import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError, OpenQuestion
from engine.core.language.phrases import phrase, plural
from engine.core.recording import Setup, Source
from engine.core.spill import allocate_array
from engine.core.units import conversion
from engine.reading.channels.channel import Channel

_LARGEST_VALUE = 1e30  # instruments write 9.9e37 for an overload


def stretch_of(channel: Channel, source: Source, rate: float | None) -> slice:
    count = len(channel.values)
    if source.start_s is None and source.end_s is None:
        return slice(0, count)
    if rate is None:
        raise no_rate(channel, source.path)
    start_s, end_s = source.start_s or 0, count / rate if source.end_s is None else source.end_s
    if not 0 <= start_s * rate <= min(count, end_s * rate) - 2:
        raise InputError(
            phrase(
                "The stretch from {start:g} s to {end:g} s is empty: the signal lasts {seconds:.4g} s.",
                start=start_s,
                end=end_s,
                seconds=count / rate,
            ),
            phrase("Choose another stretch."),
        )
    return slice(round(start_s * rate), round(min(count, end_s * rate)))


def checked_values(channel: Channel, stretch: slice, unit: str | None) -> Array:
    """Return the stretch as stored. Raise if it is unscaled, or holds a missing or overload sample."""
    check_scaled(channel, unit)
    values = channel.values[stretch]
    if len(bad := bad_samples(values)):
        raise bad_value(channel, stretch.start + int(bad[0]), len(bad) - 1)
    return values


def converted(values: Array, setup: Setup, in_all: int) -> tuple[Array, str | None]:
    """Return float64 values in the standard unit, and that unit. `in_all` counts all channels' values."""
    factor, unit = conversion(setup.unit, setup.sensitivity_mv_per_g)
    if factor == 1 and values.dtype == np.float64 and values.flags.c_contiguous and values.flags.writeable:
        return values, unit
    return np.multiply(values, factor, out=allocate_array(len(values), in_all), dtype=np.float64), unit


def check_scaled(channel: Channel, unit: str | None) -> None:
    if channel.lacks_its_scale:
        raise InputError(
            phrase(
                "“{name}” holds unscaled raw counts or volts: its scale is missing or of an unknown kind, "
                "and was not applied.",
                name=channel.name,
            ),
            phrase("Export it again with the scale applied."),
        )
    if channel.unit_doubt and unit is None:
        remedy = phrase("Give the unit that the numbers are in, or export them with their scale applied.")
        raise OpenQuestion("unit", channel.unit_doubt, remedy, None)
    if channel.role == "counts" and (unit is None or channel.metadata.unit == "counts"):
        raise InputError(
            phrase("“{name}” holds unscaled raw counts, or whole numbers with no unit.", name=channel.name),
            phrase(
                "Export it in g, m/s2 or volts. If the numbers are in a unit such as mg or mV, state that "
                "unit."
            ),
        )


def bad_samples(values: Array) -> Array:
    if -_LARGEST_VALUE < float(values.min()) <= float(values.max()) < _LARGEST_VALUE:
        return np.empty(0, int)
    return np.flatnonzero(~(np.abs(values) < np.float64(_LARGEST_VALUE)))


def bad_value(channel: Channel, index: int, more: int = 0) -> InputError:
    if not np.isnan(channel.values[index]):
        cause = phrase("“{name}” has an infinite or overload value at {place}{others}.")
    elif channel.rows is None:
        cause = phrase("“{name}” has NaN (not a number) at {place}{others}.")
    elif text := channel.bad_cells.get(int(channel.rows[index])):
        cause = phrase("“{name}” has “{text}”, which is not a number, at {place}{others}.", text=text[:40])
    else:
        cause = phrase("“{name}” has an empty cell, so a missing sample, at {place}{others}.")
    others = plural(
        ", and {count:,} more bad value after it", ", and {count:,} more bad values after it", more
    )
    return InputError(
        cause.given(name=channel.name, place=channel.place(index), others=others if more else ""),
        phrase("Mend the file, or choose a stretch that leaves this out."),
    )


def no_rate(channel: Channel, path: Path) -> OpenQuestion:
    cause = channel.rate_doubt or phrase("The file does not state its sample rate.")
    return OpenQuestion("sample_rate_hz", cause, phrase("Give the sample rate in Hz."), path)
