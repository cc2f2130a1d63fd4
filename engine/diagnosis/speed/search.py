"""The search for the speed profile at which to read the lines. A stated speed is treated only as a claim."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from engine.core.control import Control
from engine.core.curve import Range
from engine.core.notice import Notice, notice
from engine.core.recording import Recording
from engine.core.speed import Speed
from engine.diagnosis.analysis import AnalysisOptions
from engine.diagnosis.envelope.evidence import EnvelopeEvidence
from engine.diagnosis.envelope.examine import examine
from engine.diagnosis.envelope.hypotheses import SPEED_RANGE, SURVEYS_HZ
from engine.diagnosis.envelope.scoring import SAME_SPEED, SURE, SUSPECT, ScoredHypotheses, score_hypotheses
from engine.diagnosis.envelope.spectra import Spectra, envelope_spectra
from engine.diagnosis.speed.tracking import lasts_throughout, track
from engine.dsp.quality import too_short

_AS_CLAIMED = 0.02  # a motor's slip under load
_USUAL_RPM = (300, 12_000)  # outside this range, an unconfirmed stated speed may be in another unit
_SET_ASIDE_HARMONICS, _SET_ASIDE_SIDEBANDS, _SET_ASIDE_PLAY = 10, 4, 0.005  # a neighbouring bearing slips too


@dataclass(frozen=True, eq=False)
class SpeedAndFaults:
    speed: Speed | None  # None where it was neither given nor could be measured
    evidence: EnvelopeEvidence
    confirmed: bool  # whether the recording's spectral lines confirm the speed
    notices: tuple[Notice, ...] = ()  # about the speed
    tracked: bool = False  # whether the speed profile was tracked from the vibration

    @property
    def as_given(self) -> bool:
        return bool(self.speed and not (self.notices or self.tracked))


def speed_and_faults(
    recording: Recording, options: AnalysisOptions, control: Control, may_track: bool = True
) -> SpeedAndFaults:
    search, claimed = _Search(recording, options, control), recording.speed
    if claimed and options.trust_speed:
        return SpeedAndFaults(claimed, examine(search.settled(claimed, 1)), True)
    if not claimed:
        return search.weighed(*search.unaided(may_track))
    scored, course = search.around(claimed, may_track)
    weighed = search.weighed(scored, course)
    if weighed.confirmed or weighed.evidence.faults:
        return weighed
    if claimed.mean_rpm < _USUAL_RPM[0] and (mistaken := retry_in_hertz(recording, options, control)):
        return mistaken
    # A wrong pulse count or a change of speed can put the true speed outside the range that was scored.
    unlikely = scored.out_of_view >= SUSPECT or not _USUAL_RPM[0] <= claimed.mean_rpm <= _USUAL_RPM[1]
    if unlikely or scored.claim_probability < SURE:
        other = search.weighed(*search.unaided(may_track))
        shown = unlikely if other.evidence.faults else other.confirmed
        if other.speed and shown and not _in_view(other.speed.mean_rpm / claimed.mean_rpm):
            return other
    return weighed


def retry_in_hertz(recording: Recording, options: AnalysisOptions, control: Control) -> SpeedAndFaults | None:
    """Return the result for a stated speed that was meant in Hz, or None unless the lines confirm that."""
    claimed, search = recording.speed, _Search(recording, options, control)
    assert claimed
    meant = claimed.with_mean(60 * claimed.mean_rpm, claimed.source)
    if (
        options.trust_speed
        or meant.mean_rpm > 2 * _USUAL_RPM[1]
        or too_short(recording.seconds, meant.mean_rpm)
    ):
        return None
    weighed = search.weighed(*search.around(meant, True))
    return weighed if weighed.evidence.faults or weighed.confirmed else None


def _on_speed(claimed: Speed | None, found: Speed, confirmed: bool) -> Notice | None:
    if not claimed:
        return notice("speed_measured", rpm=found.mean_rpm)
    # A single stated speed may refer to any moment of a run-up.
    nearest = np.clip(claimed.mean_rpm, *found.range_rpm) if claimed.is_steady else found.mean_rpm
    if abs(nearest / claimed.mean_rpm - 1) < (_AS_CLAIMED if confirmed else SAME_SPEED):
        return None
    return notice("speed_corrected", rpm=found.mean_rpm, claimed_rpm=claimed.mean_rpm)


def _in_view(times: float) -> bool:
    return SPEED_RANGE[0] < times < SPEED_RANGE[1]


@dataclass(frozen=True, eq=False)
class _Search:
    recording: Recording
    options: AnalysisOptions
    control: Control

    def around(self, claimed: Speed, may_track: bool) -> tuple[ScoredHypotheses, Speed]:
        """Return the hypotheses scored with `claimed` as the prior, and the speed profile they assume."""
        bearing, claimed_hz, spectra = self.options.bearing, claimed.mean_rpm / 60, self._spectra(claimed)
        if claimed.source == "tacho" or not may_track:
            return score_hypotheses(spectra, bearing, claimed_hz), claimed
        given = score_hypotheses(spectra, bearing, claimed_hz)
        # Tracking takes as long as all the rest, and is needless where a line shows that the speed is steady.
        if lasts_throughout(spectra, given.telling_line) if claimed.is_steady else given.faults:
            return given, claimed
        if not claimed.is_steady:
            # A speed log may lag or be rounded, so if it reveals no fault, tracking is tried too.
            spectra = self._spectra(Speed.steady(claimed.mean_rpm))
        course = track(spectra, self.recording.seconds, self.control)
        if course is None:
            return given, claimed
        # A single figure for a changing speed may be its mean, its highest or its lowest value.
        shares = [1, *(course.mean_rpm / end for end in course.range_rpm if claimed.is_steady)]
        spectra = self._spectra(course)
        tried = [score_hypotheses(spectra, bearing, claimed_hz * share) for share in shares]
        tracked = max(tried, key=lambda each: each.claim_probability)
        return (given, claimed) if not (claimed.is_steady or tracked.faults) else (tracked, course)

    def unaided(self, may_track: bool) -> tuple[ScoredHypotheses, Speed]:
        """Try one range of speeds after another, until the shaft speed is found and any damage is located."""
        course, surveys = Speed.steady(60 * SURVEYS_HZ[0]), list[ScoredHypotheses]()
        for survey_hz in SURVEYS_HZ:
            # If damage was seen but not located, the supposed shaft speed may be a faster shaft's cage speed.
            seen = [each for each in surveys if each.out_of_view < SUSPECT]
            if seen and not (
                survey_hz > SURVEYS_HZ[0] and seen[0].bearing and seen[0].scores.damage >= SUSPECT
            ):
                continue
            course = course.with_mean(60 * survey_hz, course.source)
            spectra = self._spectra(course, for_tracking=not surveys)
            if (
                may_track
                and not surveys
                and (tracked := track(spectra, self.recording.seconds, self.control))
            ):
                course, spectra = tracked, self._spectra(tracked)
            scored = score_hypotheses(spectra, self.options.bearing, None)
            if scored.faults:
                return scored, course
            surveys.append(scored)
        return next((each for each in surveys if each.out_of_view < SUSPECT), surveys[0]), course

    def settled(self, speed: Speed, probability: float) -> ScoredHypotheses:
        """Return the hypotheses scored at that one speed, in the band that the user chose, if any."""
        spectra = self._spectra(speed, self.options.band_hz)
        return score_hypotheses(spectra, self.options.bearing, speed.mean_rpm / 60, probability)

    def weighed(self, scored: ScoredHypotheses, course: Speed) -> SpeedAndFaults:
        claimed, shaft_hz, shown = self.recording.speed, scored.shaft_hz, scored
        if not shaft_hz:
            if band_hz := self.options.band_hz:
                shown = score_hypotheses(self._spectra(course, band_hz), None, None)
            return SpeedAndFaults(None, examine(shown), False)
        speed, tracked = course.with_mean(60 * shaft_hz, "measured"), course.source == "measured"
        if self.options.band_hz:
            shown = self.settled(speed, scored.speed_probability or 1e-9)
        said = _on_speed(claimed, speed, scored.confirmed)
        if claimed and not (said or tracked) and claimed.source != "stated":
            speed = replace(speed, source=claimed.source)
        return SpeedAndFaults(speed, examine(shown), scored.confirmed, (said,) if said else (), tracked)

    def _spectra(self, speed: Speed, band_hz: Range | None = None, for_tracking: bool = True) -> Spectra:
        channels, rate = [signal.samples for signal in self.recording.signals], self.recording.sample_rate_hz
        spectra = envelope_spectra(
            channels, rate, speed, self.options.bearing, self.control, band_hz, for_tracking
        )
        if not self.options.set_aside_hz:
            return spectra
        # The sidebands of an ignored frequency would otherwise be mistaken for another fault.
        sides = np.arange(-_SET_ASIDE_SIDEBANDS, _SET_ASIDE_SIDEBANDS + 1) * spectra.shaft_hz
        harmonics = np.outer(self.options.set_aside_hz, np.arange(1, _SET_ASIDE_HARMONICS + 1)).ravel()
        carriers, offsets = np.array(list(product(harmonics, sides))).T
        return spectra.without(np.abs(carriers + offsets), _SET_ASIDE_PLAY * carriers)
