"""Chooses the channel to analyse. A channel is never chosen just for its position in the file."""

from pathlib import Path

from engine.core.errors import InputError, OpenQuestion
from engine.core.language.phrases import Phrase, phrase
from engine.reading.channels.channel import ROLE_NAMES, Channel
from engine.reading.channels.names import without_brackets, words

_SLOWEST_HZ = 50
# The user may ask for any of these roles, even those that do not look like vibration.
_ON_REQUEST = ("vibration", "sound", "strain", "other", "constant", "slow", "counts")


def candidates(channels: list[Channel], path: Path) -> list[Channel]:
    """Return the channels that could be the vibration. Raise, naming the cause, if there are none."""
    fast = [channel for channel in channels if not is_log(channel) and len(channel.values) > 1]
    # A dead or settling sensor is loaded if it is all there is, so that its fault can be named.
    for roles in (("vibration",), ("sound",), ("counts",), ("slow", "constant")):
        if found := [channel for channel in fast if channel.role in roles]:
            return found
    raise _nothing_usable(channels, path)


def selectable(channels: list[Channel]) -> list[Channel]:
    return [channel for channel in channels if channel.role in _ON_REQUEST and not is_log(channel)]


def is_log(channel: Channel) -> bool:
    return (channel.metadata.sample_rate_hz or _SLOWEST_HZ) < _SLOWEST_HZ


def choose(channels: list[Channel], wanted: str | None, usual: str | None, path: Path) -> Channel:
    """Return the user's `wanted` channel, which must exist, else the bench's `usual`, else the only one."""
    if wanted and len(found := matching(channels, wanted)) == 1:
        if found[0] in selectable(channels):
            return found[0]
        candidates(channels, path)
        cause = phrase("“{name}” is {what}, not vibration.", name=found[0].name, what=describe(found[0]))
    elif wanted and found:
        cause = phrase("Several channels match “{wanted}”.", wanted=wanted)
    elif wanted:
        cause = phrase("The file has no channel “{wanted}”.", wanted=wanted)
    else:
        if usual and len(found := matching(selectable(channels), usual)) == 1:
            return found[0]
        if len(found := candidates(channels, path)) == 1:
            return found[0]
        cause = phrase("The file has {count} channels that could be the vibration.", count=len(found))
    names = tuple(channel.name for channel in candidates(channels, path))
    offered = [*names[:12], "…"] if len(names) > 12 else names
    raise OpenQuestion(
        "channel", cause, phrase("Choose the channel: {names:list}.", names=offered), path, names
    )


def matching(channels: list[Channel], wanted: str) -> list[Channel]:
    """Find channels by exact name, by number, by a part of the name in any case, or else by an alias."""
    wanted = wanted.strip()
    if exact := [channel for channel in channels if channel.name == wanted]:
        return exact
    if wanted.isdecimal():
        return [channel for channel in channels if str(channel.number) == wanted.lstrip("0")]

    def has_its_words(name: str) -> bool:
        return f" {' '.join(words(wanted))} " in f" {' '.join(words(name))} "

    tests = (
        lambda name: words(wanted) in (words(name), words(without_brackets(name))),
        has_its_words,
        # "ch1" must not match "ch12".
        lambda name: wanted.casefold() in name.casefold() and not wanted[-1:].isdecimal(),
    )
    for test in tests:
        if found := [channel for channel in channels if test(channel.name)]:
            return [channel for channel in found if channel.role == "vibration"] or found
    return [channel for channel in channels if any(map(has_its_words, channel.aliases))]


def describe(channel: Channel) -> Phrase:
    if is_log(channel):
        return phrase("a log at {rate:.3g} Hz", rate=channel.metadata.sample_rate_hz)
    return ROLE_NAMES[channel.role or "other"]


def _nothing_usable(channels: list[Channel], path: Path) -> InputError:
    if any(channel.role == "spectrum" for channel in channels):
        return InputError(
            phrase("The file holds a spectrum, not a waveform."),
            phrase("Export the time signal instead."),
            path,
        )
    signals = [channel for channel in channels if channel.role != "time"]
    if signals and all(map(is_log, signals)):
        return InputError(
            phrase(
                "The file is a log at {rate:.3g} Hz, such as of temperature, and too slow to be vibration.",
                rate=signals[0].metadata.sample_rate_hz,
            ),
            phrase("Choose a recording of the vibration waveform."),
            path,
        )
    held = [
        phrase(
            "“{name}” is {what}",
            name=channel.name,
            what=describe(channel) if len(channel.values) > 1 else phrase("a single value"),
        )
        for channel in channels[:6]
    ]
    cause = (
        phrase("The file holds no vibration signal: {held:list}.", held=held)
        if held
        else phrase("The file holds no vibration signal: it has no series of numbers.")
    )
    return InputError(cause, phrase("Choose a recording of the vibration waveform."), path)
