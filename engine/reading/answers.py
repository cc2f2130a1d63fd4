"""A channel's setup, merged from what the user, the file and the bench profile state."""

import math
from dataclasses import replace
from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.core.recording import ALL_CHANNELS, BenchProfile, Setup, Source
from engine.core.units import signal_unit
from engine.reading.channels.channel import Channel
from engine.reading.channels.choice import candidates, choose, matching
from engine.reading.limits import MOST_CHANNELS
from engine.reading.precedence import outranking
from engine.reading.setup_text import NUMBERS

_POSITIVE = ("sample_rate_hz", "rpm", "sensitivity_mv_per_g", "pulses_per_rev")


def chosen(channels: list[Channel], user: Setup, bench: BenchProfile | None, path: Path) -> list[Channel]:
    usual = _standing(channels, bench)
    wanted = outranking(row=user, bench=usual).channel
    # The named tacho is left out, since a speed pickup's sine wave can look like vibration.
    tacho = named_tacho(channels, user, bench)
    others = [channel for channel in channels if channel not in tacho]
    has_other = any(channel.role == "vibration" for channel in others)
    if wanted in (None, ALL_CHANNELS) and len(tacho) == 1 and has_other:
        channels = others
    if wanted != ALL_CHANNELS:
        return [choose(channels, user.channel, usual.channel, path)]
    found = candidates(channels, path)
    shapes = {(len(channel.values) + channel.unread, channel.metadata.sample_rate_hz) for channel in found}
    if len(shapes) > 1:
        raise InputError(
            phrase("Its channels differ in length or sample rate."), phrase("Choose one channel."), path
        )
    if len(found) > MOST_CHANNELS or len({channel.metadata.rpm for channel in found}) > 1:
        raise InputError(
            phrase("Its {count:,} channels are separate measurements.", count=len(found)),
            phrase("Choose one, or open the file as an endurance run."),
            path,
        )
    return found


def used_by(user: Setup, bench: BenchProfile | None, channels: list[Channel]) -> list[Channel]:
    """Return the channels that must be read in full, or none if no channel can be chosen yet."""
    try:
        return chosen(channels, user, bench, Path()) + named_tacho(channels, user, bench)
    except InputError:
        return []


def named_tacho(channels: list[Channel], user: Setup, bench: BenchProfile | None) -> list[Channel]:
    """Return the channels that match the tacho's name, preferring those with the tacho role."""
    name = outranking(row=user, bench=_standing(channels, bench)).tacho
    pulsed = [channel for channel in channels if channel.role == "tacho"]
    return (matching(pulsed, name) or matching(channels, name)) if name else []


def stated_in(channel: Channel) -> Setup:
    stated = channel.metadata
    read = Setup(None, stated.sample_rate_hz, stated.rpm, None, stated.unit, stated.sensitivity_mv_per_g)
    return outranking(row=read, file=stated.setup or Setup())


def _standing(channels: list[Channel], bench: BenchProfile | None) -> Setup:
    """Return the default setup. For a BearingLab recording, the bench adds only speed, bearing and ring."""
    usual = bench.setup if bench else Setup()
    if own := next((channel.metadata.setup for channel in channels), None):
        return outranking(
            file=own, bench=Setup(rpm=usual.rpm, bearing=usual.bearing, turning_ring=usual.turning_ring)
        )
    return usual


def settled(channel: Channel, user: Setup, bench: BenchProfile | None) -> Setup:
    for field in _POSITIVE:
        if (value := getattr(user, field)) is not None and not (math.isfinite(value) and value > 0):
            cause = phrase(
                "The {name} {value:g} is not a positive number.", name=NUMBERS[field].name, value=value
            )
            raise InputError(cause, phrase("Correct it."))
    setup = outranking(row=user, file=stated_in(channel), bench=_standing([channel], bench))
    unit = signal_unit(user.unit) if user.unit else setup.unit
    # The bench's usual unit does not apply to raw counts or to values whose scale is in doubt.
    is_count = channel.role == "counts" and unit not in ("mg", "mV")
    if (is_count or channel.scale_in_doubt) and not user.unit:
        unit = None
    rate = float(setup.sample_rate_hz) if setup.sample_rate_hz else None
    return replace(setup, channel=channel.name, sample_rate_hz=rate, unit=unit)


def remarks_on(channel: Channel, source: Source) -> list[Notice]:
    remarks, user, stated = list(channel.remarks), source.setup, channel.metadata
    if (
        user.sample_rate_hz
        and stated.sample_rate_hz
        and abs(user.sample_rate_hz / stated.sample_rate_hz - 1) > 1e-3
    ):
        remarks.append(notice("file_rate_overruled", stated=stated.sample_rate_hz, used=user.sample_rate_hz))
    if user.unit and stated.unit and signal_unit(user.unit) != stated.unit:
        remarks.append(notice("file_unit_overruled", stated=stated.unit, used=user.unit))
    if user.sensitivity_mv_per_g and not (user.unit or stated.unit):
        remarks.append(notice("sensitivity_needs_volts"))
    elif user.sensitivity_mv_per_g and not user.unit and stated.unit not in ("V", "mV"):
        remarks.append(notice("sensitivity_not_applied", unit=stated.unit))
    if channel.role in ("sound", "strain", "other"):
        remarks.append(notice(f"channel_is_{channel.role}", channel=channel.name))
    for field, value in source.overruled.stated().items():
        remarks.append(notice("word_overruled", field=field, used=getattr(user, field), lost=value))
    return remarks
