"""What was read from a file: its vibration channels in the file's own unit, and what was left out."""

from functools import partial

import numpy as np

from engine.core.control import Control
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Source
from engine.core.spill import in_turn
from engine.core.units import conversion
from engine.presentation.inspection import ChannelSummary, Inspection
from engine.presentation.wording.notices import sentences
from engine.reading.answers import chosen, named_tacho, remarks_on, settled
from engine.reading.channels.channel import Channel
from engine.reading.channels.choice import candidates, describe, is_log
from engine.reading.formats.dispatch import naming, read_channels
from engine.reading.precedence import with_name
from engine.reading.samples import checked_values, stretch_of
from engine.reading.speed.choice import is_possible, logged_speed, speed_of


def inspect(source: Source, bench: BenchProfile | None = None) -> Inspection:
    """Summarise the file's channels.

    A bad cell in any listed channel raises InputError. Naming an intact channel avoids that.
    """
    channels = read_channels(source.path, Control(), partial(_to_read, source, bench))
    wanted = _wanted(channels, source)
    left_out = {
        each.name: str(describe(each))
        for each in channels
        if (each.role != "vibration" or is_log(each)) and each not in wanted
    }
    with naming(source.path):
        summaries = [_summary(channels, each, source, bench) for each in in_turn(wanted)]
    return Inspection(source.path, summaries, left_out)


def _wanted(channels: list[Channel], source: Source) -> list[Channel]:
    if source.setup.channel:
        return chosen(channels, source.setup, None, source.path)
    return candidates(channels, source.path)


def _to_read(source: Source, bench: BenchProfile | None, channels: list[Channel]) -> list[Channel]:
    return _wanted(channels, source) + named_tacho(channels, source.setup, bench)


def _summary(
    channels: list[Channel], channel: Channel, source: Source, bench: BenchProfile | None
) -> ChannelSummary:
    setup = settled(channel, source.setup, with_name(bench, source.path))
    stretch = stretch_of(channel, source, setup.sample_rate_hz)
    values = checked_values(channel, stretch, setup.unit).astype(np.float64)
    is_flat, mean = np.ptp(values) == 0, float(values.mean())
    values -= mean
    variance = float(np.square(values, out=values).mean())
    kurtosis = None if is_flat or not variance else float(values @ values / len(values) / variance**2)
    rms = (variance + mean**2) ** 0.5
    factor, base = conversion(setup.unit, setup.sensitivity_mv_per_g)
    remarks = sentences(remarks_on(channel, source))
    if setup.sample_rate_hz:
        speed, on_speed = speed_of(channels, channel, stretch, setup, source.setup)
        if speed and not speed.is_steady:
            on_speed.append(notice("speed_varies", low_rpm=speed.range_rpm[0], high_rpm=speed.range_rpm[1]))
        remarks += sentences(on_speed)
    else:
        speed = None if source.setup.rpm else logged_speed(channels, channel, stretch, 1)
        speed = speed if speed and is_possible(speed) else None
    if setup.sample_rate_hz is None and str(channel.rate_doubt) not in ("", *remarks):
        remarks.append(str(channel.rate_doubt))
    when = channel.metadata.recorded_at
    return ChannelSummary(
        channel.name,
        channel.number,
        len(values),
        setup.sample_rate_hz,
        setup.unit,
        rms,
        mean,
        rms * factor if base == "g" else None,
        kurtosis,
        speed.mean_rpm if speed else setup.rpm,
        when.isoformat(" ", "seconds") if when else None,
        remarks,
    )
