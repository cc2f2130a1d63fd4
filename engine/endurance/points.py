"""What is kept of each recording of an endurance run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import numpy as np

from engine.core.bearings.places import Location
from engine.core.curve import Array
from engine.core.language.phrases import Text
from engine.core.notice import Notice
from engine.core.recording import Source
from engine.diagnosis.damage.severity import UNMEASURED, Extent


@dataclass(frozen=True, eq=False)
class Point:
    """One channel of one file."""

    source: Source  # opens just this channel
    channel: str
    unit: str | None
    rpm: float | None
    bearing: str | None
    sample_rate_hz: float
    sha256: str
    recorded_at: datetime | None
    values: dict[str, float]  # by the keys of engine.endurance.levels.METRICS; what cannot be had is left out
    spectrum: Array  # RMS amplitude in equal steps from 0 to half the sample rate
    location: Location | None = None  # set only if the envelope analysis is clear
    problem: Notice | None = None  # why the signal cannot be judged
    stopped: bool = False
    verdict: str | None = None  # the diagnosis's verdict, in a watched folder
    load: float | None = None  # in the file's own unit
    tones: Array | None = None  # the low end of a finer spectrum, in which the shaft's lines stand apart
    tone_step_hz: float = 0
    plain_noise: bool = False
    impacts: bool = False  # there is damage for certain, but the lines name no place
    arrival: int = 0  # its file's place among those that a watcher took, from 1
    measurement: int = 0  # its place in a file that holds a whole run, from 1
    smooth: bool = False  # its lines were searched, and show neither damage nor regular impacts
    extent: Extent = UNMEASURED  # of the gravest located damage, from this file alone

    @property
    def identity(self) -> tuple[str, str]:
        """Return the file's name and hash, which do not change if it is moved to another folder."""
        return self.source.path.name, self.sha256 + (f"#{self.measurement}" if self.measurement else "")

    def frequencies(self) -> Array:
        return np.linspace(0, self.sample_rate_hz / 2, len(self.spectrum))


@dataclass(frozen=True)
class Run:
    folder: Path
    points: Sequence[Point] = ()
    skipped: dict[Path, Text] = field(default_factory=dict)  # files that could not be read, and why
    backlog: int = 0  # files of a watched folder that are still to be dealt with
    silent_s: float | None = None  # time since a watched bench last wrote, once its next file is overdue
    passed_over: tuple[Notice, ...] = ()  # notices of files that are not recordings
