"""What was read from a file: its vibration channels in the file's own unit, and what was left out."""

import textwrap
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from engine.control import Control
from engine.intake.precedence import with_name
from engine.intake.samples import checked_values, stretch_of
from engine.intake.settling import chosen, named_tacho, remarks_on, settled
from engine.intake.shaft_speed import is_possible, logged_speed, speed_of
from engine.language.numbers import moment
from engine.language.phrases import listed, tr
from engine.notice import notice
from engine.readers.choice import candidates, describe, is_log
from engine.readers.contents import Channel
from engine.readers.dispatch import naming, read_channels
from engine.recording import BenchProfile, Source
from engine.spill import in_turn
from engine.units import conversion
from engine.wording.notices import sentences


@dataclass(frozen=True)
class ChannelSummary:
    name: str
    number: int
    samples: int
    sample_rate_hz: float | None
    unit: str | None
    rms: float  # in `unit`, offset included
    mean: float
    rms_g: float | None
    kurtosis: float | None  # 3 for Gaussian noise; None for a flat signal
    rpm: float | None
    recorded_at: str | None
    remarks: list[str]

    def as_text(self) -> str:
        details = textwrap.indent("\n".join([listed(self._figures()), *self.remarks]), "    ")
        return f"{self.number}. {self.name}: {self._length()}\n{details}"

    def _length(self) -> str:
        count, rate = self.samples, self.sample_rate_hz
        if not rate:
            return tr("{count:,} samples (sample rate not stated)", count=count)
        return tr(
            "{count:,} samples at {rate:g} Hz ({seconds:.4g} s)", count=count, rate=rate, seconds=count / rate
        )

    def _figures(self) -> list[str]:
        figures = [
            tr("RMS {rms:.4g} {unit}", rms=self.rms, unit=self.unit or tr("(unit not stated)")),
            tr("mean {mean:.4g} {unit}", mean=self.mean, unit=self.unit or "").rstrip(),
            tr("flat") if self.kurtosis is None else tr("kurtosis {kurtosis:.2f}", kurtosis=self.kurtosis),
        ]
        if self.rpm:
            figures.append(tr("{rpm:g} rpm", rpm=self.rpm))
        if self.recorded_at:
            figures.append(
                tr("recorded {when}", when=moment(datetime.fromisoformat(self.recorded_at), seconds=True))
            )
        return figures


@dataclass(frozen=True)
class Inspection:
    path: Path
    channels: list[ChannelSummary]
    left_out: dict[str, str]  # why, by name

    def as_json(self) -> dict[str, Any]:
        return {
            "channels": [asdict(channel) for channel in self.channels],
            "left_out": [{"name": name, "reason": reason} for name, reason in self.left_out.items()],
        }

    def as_text(self) -> str:
        lines = [channel.as_text() for channel in self.channels]
        lines += [
            tr("Left out: {name} ({reason})", name=name, reason=reason)
            for name, reason in self.left_out.items()
        ]
        return f"{self.path}\n" + textwrap.indent("\n".join(lines), "  ")


def inspect(source: Source, bench: BenchProfile | None = None) -> Inspection:
    """Raises InputError for a bad cell in any channel listed; naming a sound channel avoids it."""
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
