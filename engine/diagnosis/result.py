"""A diagnosis, with all that is needed to show it or report it again without the file."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import Location, location_of
from engine.core.chart import PinnedView
from engine.core.curve import Curve
from engine.core.errors import Question
from engine.core.language.phrases import phrase
from engine.core.notice import Notice
from engine.core.recording import BenchProfile, Source
from engine.core.speed import SpeedSource
from engine.diagnosis.damage.length import Passage
from engine.diagnosis.damage.severity import UNMEASURED, Extent, Severity, gravest
from engine.diagnosis.envelope.evidence import EnvelopeEvidence
from engine.dsp.indicators import Indicators
from engine.learning.card import ModelCard

Verdict = Literal["fault", "unfamiliar", "inconclusive", "bad_signal", "error", "healthy"]

# A finding says more exactly what an inconclusive verdict means.
Finding = Literal["suspect", "cannot_tell", "nothing_found"]
Outcome = Verdict | Finding

# A model trained on good bearings uses this English text as its label for everything else.
OUTSIDE_LIMITS = phrase("outside the limits")


@dataclass(frozen=True)
class Fault:
    location: Location  # "combined" only as a model's class, where the lines do not name its places
    evidence: Literal["lines", "model", "both", "analyst"]
    severity: Severity | None = None  # None for an analyst's place, and in some results of earlier releases
    extent: Extent = UNMEASURED


@dataclass(frozen=True)
class Level:
    """A recording's speed and level, which a table of findings shows without opening the diagnosis."""

    rpm: float | None
    rms: float
    unit: str | None


@dataclass(frozen=True)
class SignOff:
    analyst: str
    at: datetime  # with its time zone
    verdict: Verdict
    places: tuple[Location, ...]
    reason: str
    action: str = ""


@dataclass(frozen=True)
class Findings:
    """The program's own findings. `engine.diagnosis.sign_off.standing` applies any sign-off to them."""

    verdict: Verdict
    reasons: tuple[Notice, ...]
    actions: tuple[Notice, ...]  # what to do or measure next
    faults: tuple[Fault, ...] = ()  # the strongest first
    label: str | None = None  # one of the model's classes
    confidence: float | None = None  # 0 to 1; only with a fault or healthy verdict
    sign_offs: tuple[SignOff, ...] = ()  # oldest first; the last one stands
    finding: Finding | None = None  # only with an inconclusive verdict; earlier releases kept none
    detection_limit_db: float | None = None  # only where nothing was found
    level: Level | None = None

    @property
    def outcome(self) -> Outcome:
        """Return the headline result for the window and the reports."""
        return self.finding or self.verdict

    @property
    def location(self) -> Location | None:
        return location_of([fault.location for fault in self.faults])

    @property
    def severity(self) -> Severity | None:
        return gravest(fault.severity for fault in self.faults)


@dataclass(frozen=True)
class Opinion:
    """The classifier's own view, whatever the verdict."""

    votes: dict[str, int]  # windows per label, for every class in the model's order
    timeline: Curve  # each window's middle in seconds, against the index of its class
    label: str
    confidence: float
    familiar: bool  # whether the recording resembles the training data
    doubt: Notice | None = None  # why it is in doubt, such as its unit, its level or one stretch
    loudness: float | None = None  # its RMS, in multiples of the loudest healthy training recording's


@dataclass(frozen=True)
class Measurement:
    """The recording as it was read."""

    channel: str  # the channel that decided the verdict; the unit and curves belong to it
    sample_rate_hz: float
    seconds: float
    unit: str | None
    rpm: float | None  # the mean speed that was used
    bearing: Bearing | None
    sha256: str
    recorded_at: datetime | None
    indicators: Indicators
    waveform: Curve  # seconds against `unit`
    spectrum: Curve  # Hz against RMS amplitude in `unit`
    speed_source: SpeedSource | None = None
    speed: Curve | None = None  # seconds against rpm, where it changes
    channels: tuple[str, ...] = ()  # all that were judged, where there are several


@dataclass(frozen=True)
class Diagnosis:
    source: Source
    diagnosed_at: datetime  # with its time zone
    findings: Findings
    measurement: Measurement | None = None  # None where the file could not be read
    evidence: EnvelopeEvidence | None = None  # needs a usable signal
    opinion: Opinion | None = None  # needs a model
    model: ModelCard | None = None
    bench: BenchProfile | None = None
    remarks: tuple[Notice, ...] = ()  # on the signal's quality and how it was read
    question: Question | None = None  # what to ask the user, where that is why the file was not read
    pins: tuple[PinnedView, ...] = ()
    passages: tuple[Passage, ...] = ()  # one for each damaged raceway
