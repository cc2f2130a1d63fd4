"""Finds a table's time columns, and compares the sample rate that they give with the stated one."""

from dataclasses import replace
from functools import cache

import numpy as np

from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.core.units import find_unit
from engine.reading.channels import value_shapes
from engine.reading.channels.channel import Channel, Metadata
from engine.reading.channels.roles import LOOKED_AT
from engine.reading.channels.split_clocks import join_clock_columns
from engine.reading.channels.timebase import Timebase, timebase
from engine.reading.spellings import RATES_HZ

_CONTRADICTS, _DIFFERS, _REFINES = 0.03, 0.005, 0.001  # shares of the stated rate


def find_clocks(table: list[Channel]) -> list[Channel]:
    join_clock_columns(table)
    return [channel for channel in table if channel.role == "time"] or _unnamed_clock(table)


def apply_axes(table: list[Channel], clocks: list[Channel]) -> None:
    spectral = not clocks and any(channel.role == "frequency" for channel in table)
    measured = cache(timebase)
    for channel in table:
        if channel.role in ("time", "frequency"):
            continue
        if clocks:
            # The nearest clock on the channel's left is preferred, as in time, value, time, value.
            near = sorted(clocks, key=lambda c: (c.number > channel.number, abs(c.number - channel.number)))
            clock = next((clock for clock in near if measured(clock).rate_hz), near[0])
            _apply_timebase(channel, measured(clock))
            channel.metadata = channel.metadata.over(Metadata(recorded_at=clock.metadata.recorded_at))
        if spectral or _is_spectrum(channel):
            channel.role = "spectrum"


def doubt_impossible_rate(channel: Channel) -> None:
    rate = channel.metadata.sample_rate_hz
    if rate and rate > RATES_HZ[1]:
        channel.rate_doubt = phrase(
            "The file gives a sample rate of {rate:,.0f} Hz, which no bench has.", rate=rate
        )
        channel.metadata = replace(channel.metadata, sample_rate_hz=None)


def _is_spectrum(channel: Channel) -> bool:
    if (axis := find_unit(channel.metadata.axis_unit)) and axis.quantity == "frequency":
        return True
    return (
        channel.role == "vibration"
        and not channel.metadata.sample_rate_hz
        and value_shapes.is_magnitude(channel.finite(LOOKED_AT))
    )


def _unnamed_clock(table: list[Channel]) -> list[Channel]:
    """Take as the clock a ramp that is not a row counter, if it precedes the signals or starts at zero."""
    leading = True
    for channel in table:
        leading &= channel.role == "index"
        if channel.role != "index" or len(values := channel.finite(LOOKED_AT)) < 2:
            continue
        if not value_shapes.is_counter(values) and (leading or values[0] == 0):
            channel.role = "time"
            return [channel]
    return []


def _apply_timebase(channel: Channel, found: Timebase) -> None:
    stated, rate = channel.metadata.sample_rate_hz, found.rate_hz
    channel.remarks += found.remarks
    channel.rate_doubt = found.doubt
    if stated and (possible := (rate,) if rate else found.possible_hz):
        timed = min(possible, key=lambda each: abs(np.log(each / stated)))
        apart = abs(timed / stated - 1)
        if apart > _DIFFERS:
            channel.remarks.append(notice("rates_disagree", stated=stated, timed=timed))
        if apart > _CONTRADICTS:
            channel.rate_doubt = phrase(
                "The file states {stated:g} Hz, but its time column gives {timed:g} Hz.",
                stated=stated,
                timed=timed,
            )
            channel.metadata = replace(channel.metadata, sample_rate_hz=None)
            return
        rate = timed if apart > _REFINES else stated
    if rate:
        channel.metadata = replace(channel.metadata, sample_rate_hz=rate)
