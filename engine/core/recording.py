"""What the user says about a file, and the measurement that is read from it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from engine.core.array_checks import channel_rows, positive
from engine.core.bearings.places import Condition
from engine.core.curve import Array
from engine.core.language.phrases import phrase
from engine.core.notice import Notice
from engine.core.speed import Speed
from engine.core.units import conversion, signal_unit

ALL_CHANNELS = "all"
_FEWEST_SPEEDS, _MOST_SPEEDS = 200, 20_000  # points kept from a series of speeds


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
    """The device and inputs that a bench records from. Inputs count from 1."""

    device: str
    sample_rate_hz: int | None = None  # None for the device's own
    inputs: tuple[int, ...] = (1,)  # the inputs with a vibration sensor
    tacho_input: int | None = None
    full_scale_v: float | None = None  # the peak voltage at which an input clips

    @property
    def kept(self) -> tuple[int, ...]:
        """Return the inputs that are saved to the file, in the order of its channels."""
        return (*self.inputs, self.tacho_input) if self.tacho_input else self.inputs


@dataclass(frozen=True)
class BenchProfile:
    """A bench's saved settings. They fill in only what neither the user nor the file states."""

    name: str
    setup: Setup
    sensor: str = ""
    wiring: Wiring | None = None
    speeds_in_names: bool = False  # whether a bare number in a file's name, as in IR2_600, is its speed


@dataclass(frozen=True)
class Source:
    """All that diagnosis may know of a file. It holds no label, so none can leak into a verdict."""

    path: Path
    setup: Setup = Setup()  # what the user stated, which overrides the file
    start_s: float | None = None
    end_s: float | None = None
    overruled: Setup = Setup()  # other values that the user stated, which `setup` overrides
    growth: float | None = None  # for a file of an endurance run, the RMS so far over the run's baseline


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


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """One measurement of one bearing, from `read` or from `Recording.from_array`.

    Attributes:
        samples: The values, with a column for each channel if there are several.
        sample_rate_hz, seconds: The rate and the length.
        rpm: The mean speed, or None.

    Example:
        >>> bearinglab.simulate(seconds=3).between(1, 2).seconds
        1.0
    """

    signals: tuple[Signal, ...]  # equal in rate and length
    speed: Speed | None = None
    recorded_at: datetime | None = None
    notices: tuple[Notice, ...] = ()  # remarks on how the file was read
    source: Source | None = None
    setup: Setup = Setup()  # all the settings that it was read with, whatever their source
    sha256: str = ""

    @classmethod
    def from_array(
        cls, x: Any, rate: float, rpm: Any = None, unit: str | None = None, sensitivity: float | None = None
    ) -> "Recording":
        """Make a recording from samples in memory, and check them.

        Args:
            x: One series, or a table whose shorter side counts the channels. It is copied.
            rate: The sample rate in Hz.
            rpm: The shaft's speed, or a series of speeds spread evenly over the recording.
            unit: Such as "g", "m/s2" or "V". Acceleration is converted to g.
            sensitivity: In mV/g, for a signal in volts.

        Returns:
            The `Recording`. Anything that cannot be a measurement raises `InputError`.

        Example:
            >>> bearinglab.Recording.from_array(np.random.normal(size=(20_000, 2)), 10_000, unit="m/s2")
            <Recording of 1, 2: 2 s at 10000 Hz, in g>
        """
        rows, rate = channel_rows(x), float(positive(rate, phrase("sample rate")))
        sensitivity = None if sensitivity is None else float(positive(sensitivity, phrase("sensitivity")))
        factor, base = conversion(unit and signal_unit(unit), sensitivity)
        signals = tuple(Signal(str(at), row * factor, rate, base) for at, row in enumerate(rows, 1))
        if rpm is None:
            return cls(signals)
        course = positive(rpm, phrase("speed")).ravel()
        # The angle is summed between points, so two speeds alone would not describe a run-up.
        shares = np.linspace(0, 1, np.clip(len(course), _FEWEST_SPEEDS, _MOST_SPEEDS))
        dense = np.interp(shares, np.linspace(0, 1, len(course)), course)
        speed = Speed("logged", shares * signals[0].seconds, dense)
        return cls(signals, speed.steady_within(0.002) if len(course) > 1 else Speed.steady(course[0]))

    def __repr__(self) -> str:
        names, unit = ", ".join(signal.name for signal in self.signals), self.signals[0].unit
        facts = [f"{self.seconds:g} s at {self.sample_rate_hz:g} Hz", unit and f"in {unit}"]  # not shown
        facts.append(f"{self.rpm:.0f} rpm" if self.rpm else None)
        return f"<Recording of {names}: {', '.join(filter(None, facts))}>"  # not shown

    @property
    def samples(self) -> Array:
        return np.column_stack([signal.samples for signal in self.signals]).squeeze()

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
        start_s, end_s = max(start_s, 0), min(end_s, self.seconds)
        part = slice(round(start_s * self.sample_rate_hz), round(end_s * self.sample_rate_hz))
        signals = tuple(replace(signal, samples=signal.samples[part]) for signal in self.signals)
        return replace(self, signals=signals, speed=self.speed and self.speed.between(start_s, end_s))
