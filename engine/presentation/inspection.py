"""What was read from a file, as text."""

import textwrap
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engine.core.language.numbers import moment
from engine.core.language.phrases import listed, tr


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
    left_out: dict[str, str]  # the reason for leaving out each channel, by its name

    def as_text(self) -> str:
        lines = [channel.as_text() for channel in self.channels]
        lines += [
            tr("Left out: {name} ({reason})", name=name, reason=reason)
            for name, reason in self.left_out.items()
        ]
        return f"{self.path}\n" + textwrap.indent("\n".join(lines), "  ")
