"""Chooses the shaft speed from a file's tacho, its speed column and the stated speed."""

import math

import numpy as np

from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase
from engine.core.notice import Notice, notice
from engine.core.recording import Setup
from engine.core.speed import Speed
from engine.core.units import find_unit
from engine.reading.answers import named_tacho
from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import rpm_factor
from engine.reading.channels.value_shapes import is_ramp, is_whole
from engine.reading.speed.logged import speed_from_log
from engine.reading.spellings import SPEEDS_RPM

_AGREES = 0.05
_GIVE_PULSES = phrase("Give the tacho's pulses per revolution.")


def speed_of(
    channels: list[Channel], signal: Channel, stretch: slice, setup: Setup, user: Setup
) -> tuple[Speed | None, list[Notice]]:
    """Return the shaft speed and notices about it. A tacho in `setup` outranks every stated speed.

    `setup` is the result of `settled`, and must have the signal's sample rate.
    """
    assert setup.sample_rate_hz
    seconds = (stretch.stop - stretch.start) / setup.sample_rate_hz
    if tacho := tacho_channel(channels, setup, user):
        return _from_tacho(tacho, signal, stretch, setup, user)
    logged = logged_speed(channels, signal, stretch, seconds)
    if logged is None or not is_possible(logged):
        doubts = [notice("log_impossible", rpm=logged.mean_rpm)] if logged and not setup.rpm else []
        return Speed.steady(setup.rpm) if setup.rpm else None, doubts
    if not user.rpm:
        return logged, []
    if not logged.is_steady and _passes_through(logged, user.rpm):
        return logged, [notice("log_overrules", stated=user.rpm)]
    differs = abs(user.rpm / logged.mean_rpm - 1) > _AGREES
    notices = [notice("log_overruled", logged=logged.mean_rpm, used=user.rpm)] if differs else []
    return logged.with_mean(user.rpm, "stated"), notices


def _passes_through(speed: Speed, rpm: float) -> bool:
    """Tell whether the speed reaches `rpm`. A speed stated for a run-up may be from any moment of it."""
    low, high = speed.range_rpm
    return (1 - _AGREES) * low <= rpm <= (1 + _AGREES) * high


def is_possible(speed: Speed) -> bool:
    return SPEEDS_RPM[0] <= speed.mean_rpm <= SPEEDS_RPM[1]


def tacho_channel(channels: list[Channel], setup: Setup, user: Setup) -> Channel | None:
    """Return the named tacho or, if only the pulse count is given, the file's only tacho.

    If no single channel fits, raise when the user asked for a tacho, and otherwise return None.
    """
    pulsed = [channel for channel in channels if channel.role == "tacho"]
    found = named_tacho(channels, setup, None) if setup.tacho else pulsed if setup.pulses_per_rev else []
    if len(found) > 1:  # a tacho's waveform may come with a time axis that is named after it
        found = [each for each in found if not is_ramp(each.finite(1000))] or found
    if len(found) != 1 and (user.tacho or user.pulses_per_rev):
        names = [each.name for each in (pulsed or channels)[:12]]
        raise InputError(
            _no_one_tacho(setup.tacho, several=bool(found)), phrase("Name one of: {names:list}.", names=names)
        )
    return found[0] if len(found) == 1 else None


def _no_one_tacho(name: str | None, several: bool) -> Phrase:
    if name and several:
        return phrase("Several channels match the tacho channel “{name}”.", name=name)
    if name:
        return phrase("The file has no tacho channel “{name}”.", name=name)
    return (
        phrase("Several channels match the tacho channel.")
        if several
        else phrase("The file has no tacho channel.")
    )


def logged_speed(channels: list[Channel], signal: Channel, stretch: slice, seconds: float) -> Speed | None:
    """Return the logged speed over the stretch, if the file has exactly one speed column."""
    logs = [
        (channel, factor)
        for channel in channels
        if channel.role == "speed" and (factor := rpm_factor(find_unit(channel.metadata.unit), channel.name))
    ]
    if len(logs) != 1:
        return None
    values = _during(logs[0][0], signal, stretch)
    return speed_from_log(values[:: len(values) // 200_000 + 1] * logs[0][1], seconds)


def _during(channel: Channel, signal: Channel, stretch: slice) -> Array:
    """Return the channel's values during the signal's stretch. The two may differ in sample rate."""
    share = len(channel.values) / len(signal.values)
    return channel.values[int(stretch.start * share) : math.ceil(stretch.stop * share)]


def _pulse_times(tacho: Channel, signal: Channel, rate_hz: float) -> Array | None:
    """Return pulse times in seconds if the tacho lists times or sample numbers, and None for a waveform."""
    values = tacho.values.astype(float)
    if len(values) > len(signal.values) / 2 or not (np.diff(values) > 0).all():
        return None
    unit, seconds = find_unit(tacho.metadata.unit), len(signal.values) / rate_hz
    factors = [unit.factor] if unit and unit.quantity == "time" else [1, *[1 / rate_hz] * is_whole(values)]
    for times in (values * factor for factor in factors):
        if 0.5 * seconds < np.ptp(times) <= 1.01 * seconds:
            # Times that count from another origin are shifted to start at zero.
            return times if times[0] >= 0 and times[-1] <= 1.01 * seconds else times - times[0]
    cause = phrase(
        "“{name}” lists the times of pulses, but they do not span the recording's {seconds:.4g} s."
    )
    raise InputError(
        cause.given(name=tacho.name, seconds=seconds), phrase("Check the sample rate and their unit.")
    )


def _from_tacho(
    tacho: Channel, signal: Channel, stretch: slice, setup: Setup, user: Setup
) -> tuple[Speed, list[Notice]]:
    from engine.reading.speed.tacho import (  # imported late, so the window opens without SciPy
        pulse_times,
        speed_from_pulses,
    )

    rate = setup.sample_rate_hz
    assert rate
    seconds = (stretch.stop - stretch.start) / rate
    if (times := _pulse_times(tacho, signal, rate)) is None:
        values = _during(tacho, signal, stretch)
        times = pulse_times(values, len(values) / seconds)
    else:
        times = times[(times > stretch.start / rate) & (times < stretch.stop / rate)] - stretch.start / rate
    speed, notices = speed_from_pulses(times, seconds, setup.pulses_per_rev or 1)
    if not setup.pulses_per_rev:
        _check_one_pulse(speed, setup.rpm)
        notices.append(notice("one_pulse_assumed"))
    if not is_possible(speed):
        raise InputError(
            phrase("The tacho gives {mean_rpm:,.4g} rpm, which no bench has.", mean_rpm=speed.mean_rpm),
            _GIVE_PULSES,
        )
    if user.rpm and not _passes_through(speed, user.rpm):
        notices.append(notice("tacho_overrules", rpm=speed.mean_rpm, stated=user.rpm))
    return speed, notices


def _check_one_pulse(pulsing: Speed, rpm: float | None) -> None:
    """Raise unless the stated speed fits one pulse per revolution, and does not also fit two."""
    if not rpm:
        raise InputError(phrase("Without its count of pulses, a tacho gives no speed."), _GIVE_PULSES)
    if not _passes_through(pulsing, rpm) or _passes_through(pulsing, 2 * rpm):
        cause = phrase("The tacho pulses {times:.3g} times in a revolution at {rpm:g} rpm.")
        raise InputError(cause.given(times=pulsing.mean_rpm / rpm, rpm=rpm), _GIVE_PULSES)
