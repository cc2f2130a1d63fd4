"""What the user says about a file, and the measurement that is read from it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from engine.bearings.places import Condition
from engine.curve import Array
from engine.notice import Notice
from engine.shaft import Speed

ALL_CHANNELS = "all"


@dataclass(frozen=True)
class Setup:
    """How a recording was made. None means not stated."""

    channel: str | None = None  # a name, a column number from 1, or ALL_CHANNELS
    sample_rate_hz: float | None = None
    rpm: float | None = None
    bearing: str | None = None
    unit: str | None = None
    sensitivity_mv_per_g: float | None = None
    tacho: str | None = None  # a channel of pulses, named as `channel` is
    pulses_per_rev: float | None = None
    turning_ring: str | None = None  # "inner" or "outer"

    def stated(self) -> dict[str, str | float]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Wiring:
    """What a bench records from. Inputs count from 1."""

    device: str
    sample_rate_hz: int | None = None  # None for the device's own
    inputs: tuple[int, ...] = (1,)  # those with a vibration sensor
    tacho_input: int | None = None
    full_scale_v: float | None = None  # the peak voltage at which an input clips

    @property
    def kept(self) -> tuple[int, ...]:
        """The inputs that a file holds, in its order."""
        return (*self.inputs, self.tacho_input) if self.tacho_input else self.inputs


@dataclass(frozen=True)
class BenchProfile:
    """A bench's standing answers. They fill only what both the user and the file leave open."""

    name: str
    setup: Setup
    sensor: str = ""
    wiring: Wiring | None = None
    speeds_in_names: bool = False  # whether a bare number in a file's name, as in IR2_600, is its speed


@dataclass(frozen=True)
class Source:
    """All that diagnosis may know of a file. It holds no label, so none can leak into a verdict."""

    path: Path
    setup: Setup = Setup()  # the user's word, which outranks the file's
    start_s: float | None = None
    end_s: float | None = None
    overruled: Setup = Setup()  # what the user also said, but `setup` outranks


@dataclass(frozen=True)
class Entry:
    """One row of a manifest."""

    source: Source
    label: str = ""
    location: Condition | None = None
    specimen: str = ""
    notes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Signal:
    """One vibration channel, finite throughout."""

    name: str
    samples: Array  # float64; in g wherever the unit is an acceleration, or a voltage with its sensitivity
    sample_rate_hz: float
    unit: str | None = None  # of `samples`: "g", another known unit such as "V" or "mm/s", or None

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.sample_rate_hz


@dataclass(frozen=True, eq=False)
class Recording:
    """One measurement of one bearing. It can be built in memory; the last fields are for a file's."""

    signals: tuple[Signal, ...]  # equal in rate and length
    speed: Speed | None = None
    recorded_at: datetime | None = None
    notices: tuple[Notice, ...] = ()  # on how it was read
    source: Source | None = None
    setup: Setup = Setup()  # every answer that it was read with, whoever gave it
    sha256: str = ""

    @property
    def sample_rate_hz(self) -> float:
        return self.signals[0].sample_rate_hz

    @property
    def seconds(self) -> float:
        return self.signals[0].seconds

    @property
    def rpm(self) -> float | None:
        return self.speed.mean_rpm if self.speed else None

    def between(self, start_s: float, end_s: float) -> "Recording":
        part = slice(round(start_s * self.sample_rate_hz), round(end_s * self.sample_rate_hz))
        signals = tuple(replace(signal, samples=signal.samples[part]) for signal in self.signals)
        return replace(self, signals=signals, speed=self.speed and self.speed.between(start_s, end_s))
