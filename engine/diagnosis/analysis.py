"""The options and the result of an analysis."""

from dataclasses import dataclass, field

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import Location
from engine.core.notice import Notice
from engine.core.recording import Recording, Signal
from engine.core.speed import Speed
from engine.diagnosis.damage.length import Passage
from engine.diagnosis.damage.severity import Extent
from engine.diagnosis.envelope.evidence import EnvelopeEvidence
from engine.dsp.stretches import LoudStretch


@dataclass(frozen=True)
class AnalysisOptions:
    bearing: Bearing | None = None
    band_hz: tuple[float, float] | None = None  # band to demodulate instead of the best one
    levels_only: bool = False  # skips the search for speed and lines
    trust_speed: bool = False  # takes the recording's speed as exact, with no check
    set_aside_hz: tuple[float, ...] = ()  # frequencies whose harmonics the user wants ignored


@dataclass(frozen=True, eq=False)
class Analysis:
    recording: Recording  # as it was read
    options: AnalysisOptions
    signals: tuple[Signal, ...]  # the usable channels, with pops bridged; all channels if none is usable
    speed: Speed | None  # the speed used for the envelope analysis, refined from the spectral lines
    remarks: tuple[Notice, ...]
    problem: Notice | None = None  # why no signal can be judged
    evidence: EnvelopeEvidence | None = None
    on_speed: tuple[Notice, ...] = ()
    confirmed: bool = False  # whether the recording's spectral lines confirm `speed`
    loud: LoudStretch | None = None
    only_in_stretch: bool = False  # whether the damage shows only in the loud stretch
    as_given: bool = True  # whether `speed` only refines the recording's own
    extents: dict[Location, Extent] = field(default_factory=dict)  # of the faults that the lines show
    passages: tuple[Passage, ...] = ()

    @property
    def reported_speed(self) -> Speed | None:
        """Return the speed from the user or the file, or the measured one if the analysis corrected it."""
        return self.recording.speed if self.as_given else self.speed

    @property
    def signal(self) -> Signal:
        """Return the channel that the evidence comes from, or the first if there is no evidence."""
        return self.signals[self.evidence.channel if self.evidence else 0]
