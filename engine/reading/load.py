"""Loads a file as a recording."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.core.control import Control
from engine.core.notice import notice
from engine.core.recording import ALL_CHANNELS, BenchProfile, Recording, Setup, Signal, Source
from engine.core.spill import in_turn
from engine.core.units import SIGNAL_UNITS, find_unit
from engine.reading.answers import chosen, remarks_on, settled, stated_in, used_by
from engine.reading.channels.channel import Channel
from engine.reading.channels.roles import level_doubt
from engine.reading.formats.dispatch import Used, naming, read_channels
from engine.reading.formats.kinds import format_of
from engine.reading.precedence import outranking, with_name
from engine.reading.samples import checked_values, converted, no_rate, stretch_of
from engine.reading.speed.choice import speed_of

_SMALL_BYTES = 1 << 20  # a smaller file is hashed faster than a thread starts


@dataclass(frozen=True, eq=False)
class OpenFile:
    """A file read once. Any channel can be taken from it, unless it was opened for one source."""

    path: Path
    channels: list[Channel]
    sha256: str

    def serves(self, source: Source, bench: BenchProfile | None) -> bool:
        return not any(channel.unread for channel in used_by(source.setup, bench, self.channels))


def load(source: Source, bench: BenchProfile | None = None, control: Control | None = None) -> Recording:
    return recording_from(open_for(source, bench, control), source, bench)


def open_for(source: Source, bench: BenchProfile | None, control: Control | None) -> OpenFile:
    """Open the file for one source. A large table's other channels are skipped, to save time and memory."""
    return open_file(source.path, control, partial(used_by, source.setup, bench))


def open_file(path: Path, control: Control | None = None, used: Used | None = None) -> OpenFile:
    # The caller's job has its own progress, of which one file may be a tiny part.
    quiet = control.redirected(None) if control else Control()
    with naming(path):
        format_of(path)  # refuses a folder, a device or a huge file before any of it is hashed
        is_small = path.stat().st_size < _SMALL_BYTES
    if is_small:
        return OpenFile(path, read_channels(path, quiet, used), _sha256(path, quiet))
    with ThreadPoolExecutor(1) as beside:
        digest = beside.submit(_sha256, path, quiet)
        return OpenFile(path, read_channels(path, quiet, used), digest.result())


def _sha256(path: Path, control: Control) -> str:
    digest = hashlib.sha256()
    with naming(path), path.open("rb") as stream:
        while block := stream.read(1 << 22):
            control.check()
            digest.update(block)
    return digest.hexdigest()


def recording_from(
    file: OpenFile, source: Source, bench: BenchProfile | None = None, with_speed: bool = True
) -> Recording:
    assert file.serves(source, bench)
    signals, notices, unnamed, bench = [], [], bench, with_name(bench, file.path)
    with naming(file.path):
        meant = chosen(file.channels, source.setup, bench, file.path)
        for channel in in_turn(meant):
            setup = settled(channel, source.setup, bench)
            stretch = stretch_of(channel, source, setup.sample_rate_hz)
            values = checked_values(channel, stretch, setup.unit)
            if setup.sample_rate_hz is None:
                raise no_rate(channel, file.path)
            samples, unit = converted(values, setup, len(values) * len(meant))
            signals.append(Signal(channel.name, samples, setup.sample_rate_hz, unit))
            remarks = remarks_on(channel, source)
            if (known := find_unit(unit)) and (doubt := level_doubt(samples, known)):
                remarks.append(notice("verbatim", text=doubt))
            notices += [each for each in remarks if each not in notices]
        speed, on_speed = (
            speed_of(file.channels, channel, stretch, setup, source.setup) if with_speed else (None, [])
        )
    if speed and bench is not unnamed and speed.source == "stated" and not source.setup.rpm:
        on_speed += [] if stated_in(channel).rpm else [notice("speed_from_name", rpm=speed.mean_rpm)]
    setup = replace(
        setup, rpm=speed.mean_rpm if speed else None, unit=setup.unit if setup.unit in SIGNAL_UNITS else None
    )
    if len(signals) > 1:  # each channel may have its own unit and sensitivity
        given = outranking(
            row=source.setup, bench=bench.setup if bench and not channel.metadata.unit else Setup()
        )
        setup = replace(
            setup, channel=ALL_CHANNELS, unit=given.unit, sensitivity_mv_per_g=given.sensitivity_mv_per_g
        )
    recorded_at = channel.metadata.recorded_at
    return Recording(tuple(signals), speed, recorded_at, (*notices, *on_speed), source, setup, file.sha256)
