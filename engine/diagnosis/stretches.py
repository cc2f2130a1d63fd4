"""Separate analysis of a recording's loud stretch and of the rest."""

from dataclasses import replace

from engine.core.control import Control
from engine.core.recording import Recording
from engine.diagnosis.analysis import AnalysisOptions
from engine.diagnosis.envelope.scoring import SAME_SPEED
from engine.diagnosis.speed.search import SpeedAndFaults, speed_and_faults
from engine.dsp.quality import too_short
from engine.dsp.stretches import LoudStretch

_LASTING_SHARE, _LASTING_S = 0.06, 2.0


def by_stretches(
    recording: Recording, whole: SpeedAndFaults, loud: LoudStretch, options: AnalysisOptions, control: Control
) -> tuple[SpeedAndFaults, bool]:
    """Return the result to report, and whether its faults show only in the loud stretch."""

    def part(start_s: float, end_s: float) -> SpeedAndFaults | None:
        if too_short(end_s - start_s, whole.speed.mean_rpm if whole.speed else None):
            return None
        return speed_and_faults(recording.between(start_s, end_s), options, control)

    rest = part(*max((0, loud.start_s), (loud.end_s, recording.seconds), key=lambda ends: ends[1] - ends[0]))
    if rest and set(whole.evidence.faults) & set(rest.evidence.named):
        return whole, False
    # Among the many brief bursts of a long recording, one will fit some fault by chance.
    lasting = loud.end_s - loud.start_s >= min(_LASTING_SHARE * recording.seconds, _LASTING_S)
    there = part(loud.start_s, loud.end_s) if lasting else None
    # The tracker can mistake two stretches that sound different for one sound at two speeds.
    if whole.tracked and rest and not (rest.tracked or (there and _at_two_speeds(rest, there))):
        whole = speed_and_faults(recording, options, control, may_track=False)
    # If the rest shows damage that it cannot locate, a short stretch is too coarse to locate it either.
    if not there or there.evidence.faults in ((), whole.evidence.faults) or (rest and rest.evidence.in_doubt):
        return whole, bool(lasting and rest and whole.evidence.faults)
    if whole.speed and (whole.confirmed or not there.notices):
        return replace(whole, evidence=there.evidence), True
    return replace(there, speed=there.speed and there.speed.steady_within(1)), True


def _at_two_speeds(one: SpeedAndFaults, other: SpeedAndFaults) -> bool:
    if not (one.confirmed and other.confirmed and one.speed and other.speed):
        return False
    return abs(one.speed.mean_rpm / other.speed.mean_rpm - 1) > SAME_SPEED
