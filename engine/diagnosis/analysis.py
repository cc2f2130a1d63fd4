"""What the analysis is asked for, and what it gives."""

from dataclasses import dataclass

from engine.core.bearings.bearing import Bearing
from engine.core.notice import Notice
from engine.core.recording import Recording, Signal
from engine.core.speed import Speed
from engine.diagnosis.envelope.evidence import EnvelopeEvidence
from engine.dsp.stretches import LoudStretch


@dataclass(frozen=True)
class AnalysisOptions:
    bearing: Bearing | None = None
    band_hz: tuple[float, float] | None = None  # to demodulate, in place of the best one
    levels_only: bool = False  # skips the search for speed and lines
    trust_speed: bool = False  # takes the recording's speed as exact, with no check
    set_aside_hz: tuple[float, ...] = ()  # the user's own frequencies, whose harmonics count for nothing


@dataclass(frozen=True, eq=False)
class Analysis:
    recording: Recording  # as it was read
    options: AnalysisOptions
    signals: tuple[Signal, ...]  # those that can be judged, with any pop bridged; all of them where none can
    speed: Speed | None  # at which the lines were read, as exactly as they give it
    remarks: tuple[Notice, ...]
    problem: Notice | None = None  # why no signal can be judged
    evidence: EnvelopeEvidence | None = None
    on_speed: tuple[Notice, ...] = ()
    confirmed: bool = False  # whether the recording's own lines bear that speed out
    loud: LoudStretch | None = None
    only_there: bool = False  # whether the evidence is that stretch's, the rest showing none
    as_given: bool = True  # whether `speed` only refines the recording's own

    @property
    def reported_speed(self) -> Speed | None:
        """The speed as the user or the file gave it, where the analysis found no reason to correct it."""
        return self.recording.speed if self.as_given else self.speed

    @property
    def signal(self) -> Signal:
        """The one that decides."""
        return self.signals[self.evidence.channel if self.evidence else 0]
