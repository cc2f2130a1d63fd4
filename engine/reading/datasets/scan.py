"""A batch of files, each read once, so that any set of answers can then be tried on it at no cost."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.control import Control
from engine.core.errors import InputError, within_memory
from engine.core.language.phrases import tr
from engine.core.notice import Notice
from engine.core.parallel import parallel_map
from engine.core.recording import ALL_CHANNELS, BenchProfile, Setup, Source
from engine.core.spill import in_turn
from engine.reading.answers import chosen, remarks_on, settled, stated_in, used_by
from engine.reading.channels.channel import Channel
from engine.reading.channels.choice import candidates, matching, selectable
from engine.reading.formats.dispatch import read_channels
from engine.reading.precedence import outranking, with_name
from engine.reading.samples import bad_samples, bad_value, check_scaled, no_rate, stretch_of
from engine.reading.speed.choice import is_possible, logged_speed, tacho_channel


@dataclass(frozen=True, eq=False)
class Scan:
    """What a file holds, without its samples. `flaws` is keyed by channel name."""

    path: Path
    channels: list[Channel] = field(default_factory=list)
    error: InputError | None = None
    missing: bool = False
    flaws: dict[str, dict[int, InputError]] = field(default_factory=dict)  # the first and last bad sample


@dataclass(frozen=True, eq=False)
class Reading:
    """The outcome that loading a source would have."""

    setup: Setup  # merged from the user, the file and the bench
    problem: InputError | None = None
    seconds: float | None = None
    remarks: tuple[Notice, ...] = ()


@dataclass(frozen=True)
class Questions:
    open: frozenset[str]  # the fields of Setup that some file leaves open
    channels: tuple[str, ...]  # answers to offer for the channel
    tachos: tuple[str, ...] = ()  # answers to offer for the tacho


def scan_files(paths: Sequence[Path], control: Control) -> list[Scan]:
    """Scan the files, and emit each Scan as it is made. One bad file does not stop the rest."""
    finished = itertools.count(1)

    def work(path: Path) -> Scan:
        found = scan(path, control if len(paths) == 1 else control.redirected(None))
        control.emit(found)
        done = next(finished)
        control.progress(
            tr("Reading file {done:,} of {total:,}", done=done, total=len(paths)), done / len(paths)
        )
        return found

    return parallel_map(work, paths, control)


def scan(path: Path, control: Control) -> Scan:
    try:
        channels = read_channels(path, control, partial(used_by, Setup(), None))
        candidates(channels, path)
        with within_memory(path):
            return _hollowed(path, channels)
    except InputError as error:
        # The error is made afresh, since the original's traceback would keep the samples in memory.
        missing = isinstance(error.__cause__, FileNotFoundError | NotADirectoryError)
        return Scan(path, error=InputError(error.cause, error.remedy, path), missing=missing)


def _hollowed(path: Path, channels: list[Channel]) -> Scan:
    """Return a Scan without the samples. Flaws in the unread part of a column are found only on loading."""
    found = Scan(path)
    usable = set(selectable(channels))
    for channel in in_turn(channels):
        count = len(channel.values) + channel.unread
        hollow = replace(channel, values=np.broadcast_to(0, count), rows=None, unread=0)
        if channel in usable:
            logged = logged_speed(channels, hollow, slice(0, count), 1)
            if logged and is_possible(logged):
                hollow.metadata = replace(hollow.metadata, rpm=logged.mean_rpm)
            bad = bad_samples(channel.values)
            ends = {int(index) for index in (*bad[:1], *bad[-1:])}
            found.flaws[channel.name] = {index: bad_value(channel, index) for index in sorted(ends)}
        found.channels.append(hollow)
    return found


def reading(found: Scan, source: Source, bench: BenchProfile | None) -> Reading:
    setup, bench = source.setup, with_name(bench, found.path)
    if found.error:
        return Reading(setup, found.error)
    try:
        meant = chosen(found.channels, setup, bench, found.path)
        for channel in meant:
            setup = replace(settled(channel, source.setup, bench), channel=_name_for(meant))
            stretch = stretch_of(channel, source, setup.sample_rate_hz)
            check_scaled(channel, setup.unit)
            for index, flaw in found.flaws[channel.name].items():
                if stretch.start <= index < stretch.stop:
                    return Reading(setup, flaw)
        tacho_channel(found.channels, setup, source.setup)
    except InputError as error:
        return Reading(setup, error.detached())
    if setup.sample_rate_hz is None:
        return Reading(setup, no_rate(channel, found.path))
    seconds = (stretch.stop - stretch.start) / setup.sample_rate_hz
    return Reading(setup, None, seconds, tuple(remarks_on(channel, source)))


def answered(found: Scan, source: Source, answers: Setup) -> Source:
    """Return `source` with `answers` filled in for the fields that neither it nor its file states."""
    bench = BenchProfile("", answers)
    try:
        meant = chosen(found.channels, source.setup, bench, found.path)
        setup = settled(meant[0], source.setup, bench)
    except InputError:
        return source
    left_open = _left_open(found, meant[0], source.setup, setup.unit)
    if setup.tacho and not matching(found.channels, setup.tacho):
        left_open -= {"tacho", "pulses_per_rev"}
    filled: dict[str, Any] = {name: getattr(setup, name) for name in left_open}
    filled["channel"] = None if candidates(found.channels, found.path) == meant[:1] else _name_for(meant)
    return replace(source, setup=outranking(row=source.setup, bench=Setup(**filled)))


def questions(batch: Sequence[tuple[Scan, Source]]) -> Questions:
    left_open: set[str] = set()
    undecided, tachos = [], []
    for found, source in batch:
        if found.error:
            continue
        try:
            meant = chosen(found.channels, source.setup, None, found.path)
        except InputError:
            meant = candidates(found.channels, found.path)
            undecided.append(found)
            left_open.add("channel")
        tachos += [channel.name for channel in found.channels if channel.role == "tacho"]
        for channel in meant:
            left_open |= _left_open(found, channel, source.setup, None)
    return Questions(frozenset(left_open), _channel_options(undecided), tuple(dict.fromkeys(tachos))[:100])


def _left_open(found: Scan, channel: Channel, user: Setup, answered_unit: str | None) -> set[str]:
    """Return the relevant fields, other than the channel, that neither the user nor the file states."""
    known = outranking(row=user, file=stated_in(channel))
    needless = {"channel"}
    if (known.unit or answered_unit) not in ("V", "mV"):
        needless.add("sensitivity_mv_per_g")
    if not any(each.role == "tacho" for each in found.channels):
        needless |= {"tacho", "pulses_per_rev"}
    if user.bearing:
        needless.add("turning_ring")
    return set(vars(known)) - set(known.stated()) - needless


def _name_for(meant: list[Channel]) -> str:
    return meant[0].name if len(meant) == 1 else ALL_CHANNELS


def shared_name(name: str) -> str:
    """Return the name without a leading record number: X105_DE_time and X118_DE_time both give DE_time."""
    first, _, rest = name.partition("_")
    return rest if first[-1:].isdecimal() and any(map(str.isalpha, rest)) else name


def _channel_options(scans: Sequence[Scan]) -> tuple[str, ...]:
    """Return the channel names to offer, starting with those that the most files have."""
    served: Counter[str] = Counter()
    for found in scans:
        for channel in candidates(found.channels, found.path):
            short = shared_name(channel.name)
            is_clear = short != channel.name and matching(found.channels, short) == [channel]
            served[short if is_clear else channel.name] += 1
    several = any(len(candidates(found.channels, found.path)) > 1 for found in scans)
    names = tuple(name for name, _ in served.most_common(100))
    return (*names, ALL_CHANNELS) if several else names


def readings_of(
    sources: Iterable[Source], scans: Mapping[Path, Scan], bench: BenchProfile | None, control: Control
) -> dict[Source, Reading]:
    """Return the Reading of each source whose file has been scanned."""
    readings = {}
    for source in sources:
        control.check()
        if source.path in scans:
            readings[source] = reading(scans[source.path], source, bench)
    return readings
