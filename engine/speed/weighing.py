"""Speed and fault, weighed together. A speed that is given is a claim, which the recording may refute."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.bearings.bearing import Bearing
from engine.control import Control
from engine.curve import Array
from engine.envelope.demodulation import Band, band_bank
from engine.envelope.evidence import WIDE_MARGIN, EnvelopeEvidence
from engine.envelope.examine import examine, examine_without_speed
from engine.envelope.patterns import HARMONICS, LOWEST_ORDER, fastest_order
from engine.envelope.spectra import Spectra, envelope_spectra
from engine.notice import Notice, notice
from engine.shaft import Speed
from engine.speed import proof
from engine.speed.stories import Stories, best, stories

USUAL_HZ = 30.0
_SURVEYS_HZ = (USUAL_HZ, 6.0, 150.0)  # each finds a shaft up to several times slower or faster
_FASTEST_UNAIDED_HZ = 100  # a faster comb with no fault beside it is likelier a fault than a shaft
_AS_CLAIMED = 0.02  # a motor's slip under load
_OFF_THE_CLAIM = 0.035  # that and the cage's slip are seldom both at their largest


@dataclass(frozen=True, eq=False)
class Weighed:
    speed: Speed | None  # None where it was neither given nor could be measured
    evidence: EnvelopeEvidence
    confirmed: bool  # by the recording's own lines
    notices: tuple[Notice, ...] = ()  # on the speed
    tracked: bool = False  # whether the course of the speed was followed in the vibration


@dataclass(frozen=True, eq=False)
class Weighing:
    channels: Sequence[Array]
    sample_rate_hz: float
    course: Speed  # how the speed changes; its mean is what is weighed
    bearing: Bearing | None
    control: Control
    set_aside_hz: tuple[float, ...] = ()

    def weigh(self, claimed: Speed | None) -> Weighed:
        if claimed is None:
            return self._measured()
        weighed = self._checked(claimed)
        # Hz typed for rpm, or a wrong count of pulses, puts the true speed out of view.
        far_off = not USUAL_HZ / 3 < claimed.mean_rpm / 60 < 3 * USUAL_HZ
        if far_off and self.bearing and not (weighed.confirmed or weighed.evidence.faults):
            seen = self._measured().evidence
            return self._corrected(claimed, seen) if seen.faults else weighed
        return weighed

    def trusting(self, speed: Speed) -> Weighed:
        return Weighed(speed, self._examined(speed.mean_rpm / 60), True)

    def in_band(self, weighed: Weighed, band_hz: tuple[float, float]) -> Weighed:
        """The evidence of one band alone, at the speed that all of them gave."""
        shaft_hz = weighed.evidence.shaft_hz
        spectra = self._spectra(shaft_hz or USUAL_HZ, [Band(*band_hz, False), Band(*band_hz, True)])
        if not shaft_hz:
            return replace(weighed, evidence=examine_without_speed(spectra))
        seen = examine(spectra, shaft_hz, weighed.confirmed, self.bearing)
        # Leaving out the bands that speak against a fault does not answer them.
        doubted = weighed.evidence.in_doubt and seen.faults
        return replace(weighed, evidence=seen.doubted(weighed.evidence.notices[0]) if doubted else seen)

    def _checked(self, claimed: Speed) -> Weighed:
        means_hz = self._means_hz(claimed)
        spectra = self._spectra(means_hz[0])
        told = stories(spectra, self.bearing, means_hz)
        claimed_hz, own = proof.as_claimed(told, means_hz)
        contenders = proof.contenders(told, own, claimed_hz)
        # Impacts at about the claimed speed are likelier that shaft's than a far slower one's bearing's.
        plausible = contenders & ~(np.abs(claimed_hz / told.train_hz - 1) < proof.ROUGHLY)
        if (story := proof.with_fault(told, plausible)) and (seen := self._examined(story.shaft_hz)).faults:
            return self._corrected(claimed, seen)
        confirmed = proof.confirms(own)
        evidence = examine(spectra, own.shaft_hz if confirmed else claimed_hz, confirmed, self.bearing)
        if not (proof.stands(own) or evidence.faults) and (untold := self._untold(told, plausible)):
            return self._corrected(claimed, untold)
        if confirmed and self.bearing and "element" in evidence.faults:
            # A damaged element swells once per cage turn, and that comb is no other shaft's.
            contenders &= ~proof.near(told.shaft_hz, self.bearing.ftf * own.shaft_hz)
        faults_hz = np.array([each.hz for each in evidence.clear])
        rival = proof.refuting(told, own, contenders, faults_hz, spectra.bin_hz)
        # A comb that much faster than the claim is likelier a bearing's impacts than its shaft.
        slow = told.shaft_hz < LOWEST_ORDER * claimed_hz
        story = None if proof.stands(own) else proof.unaided(told, contenders & slow, claimed_hz)
        if story and (rival or not evidence.faults):
            return self._corrected(claimed, self._examined(story.shaft_hz))
        proven = proof.stands(own) and own.support >= proof.PROOF
        if rival:
            doubt = notice("speed_in_doubt", rpm=claimed.mean_rpm, other_rpm=60 * rival.shaft_hz)
            evidence = evidence.doubted(doubt)
        elif not proven:
            evidence = _held_to(claimed_hz, evidence)
        elif not contenders.any() and abs(own.shaft_hz / claimed_hz - 1) > _AS_CLAIMED:
            return self._corrected(claimed, evidence)
        rpm = claimed.mean_rpm * (claimed_hz / means_hz[0])
        return Weighed(self.course.with_mean(rpm, claimed.source), evidence, confirmed)

    def _means_hz(self, claimed: Speed) -> list[float]:
        """One figure for a changing speed is its mean, or else its highest or lowest."""
        ends = self.course.range_rpm if claimed.is_steady and not self.course.is_steady else ()
        return [claimed.mean_rpm / 60 * share for share in (1, *(self.course.mean_rpm / end for end in ends))]

    def _measured(self) -> Weighed:
        unaided = None
        for survey_hz in _SURVEYS_HZ:
            spectra = self._spectra(survey_hz)
            told = stories(spectra, self.bearing, [])
            slow = told.shaft_hz < _FASTEST_UNAIDED_HZ
            if (story := proof.with_fault(told)) and (seen := self._examined(story.shaft_hz)).faults:
                return self._at_measured(seen)
            if untold := self._untold(told, slow):
                return self._at_measured(untold)
            unaided = unaided or examine_without_speed(spectra)
            story = proof.unaided(told, slow)
            if story and not (unaided.impacts and proof.near(np.array(unaided.impacts.hz), story.shaft_hz)):
                return self._at_measured(self._examined(story.shaft_hz))
            leader = best(told)
            if leader and proof.is_in_view(leader):  # though at no one speed
                break
        assert unaided
        return Weighed(None, unaided, False)

    def _untold(self, told: Stories, among: Array) -> EnvelopeEvidence | None:
        """A fault that no story holds, at the speed that stands best: humps, or lines beside taller ones."""
        story = proof.standing(told, among) if self.bearing else None
        seen = self._examined(story.shaft_hz) if story else None
        return seen if seen and seen.faults and (seen.notices[0].code == "humps" or _tied(seen)) else None

    def _at_measured(self, evidence: EnvelopeEvidence) -> Weighed:
        assert evidence.shaft_hz
        rpm = 60 * evidence.shaft_hz
        said = notice("speed_measured", rpm=rpm)
        return Weighed(self.course.with_mean(rpm, "measured"), _unless_narrow(evidence), True, (said,))

    def _corrected(self, claimed: Speed, evidence: EnvelopeEvidence) -> Weighed:
        assert evidence.shaft_hz
        speed = self.course.with_mean(60 * evidence.shaft_hz, "measured")
        low, high = speed.range_rpm
        if (1 - _AS_CLAIMED) * low < claimed.mean_rpm < (1 + _AS_CLAIMED) * high:  # one moment of a run-up
            return Weighed(speed, evidence, True)
        if abs(claimed.mean_rpm / speed.mean_rpm - 1) > proof.ROUGHLY:
            evidence = _unless_narrow(evidence)
        said = notice("speed_corrected", rpm=speed.mean_rpm, claimed_rpm=claimed.mean_rpm)
        return Weighed(speed, evidence, True, (said,))

    def _examined(self, shaft_hz: float) -> EnvelopeEvidence:
        return examine(self._spectra(shaft_hz), shaft_hz, True, self.bearing)

    def _spectra(self, shaft_hz: float, bands: Sequence[Band] | None = None) -> Spectra:
        fastest_hz = fastest_order(self.bearing) * shaft_hz
        top_hz = min((HARMONICS + 0.4) * fastest_hz, self.sample_rate_hz / 2)
        bands = bands or band_bank(self.sample_rate_hz, 3 * fastest_hz)
        speed = self.course.with_mean(60 * shaft_hz, self.course.source)
        spectra = envelope_spectra(self.channels, self.sample_rate_hz, speed, bands, top_hz, self.control)
        return replace(spectra, set_aside_hz=self.set_aside_hz)


def _tied(evidence: EnvelopeEvidence) -> bool:
    """Whether sidebands at this shaft's speed, or its cage's, tie the impacts to it."""
    return all(each.has_sidebands for each in evidence.clear)


def _unless_narrow(evidence: EnvelopeEvidence) -> EnvelopeEvidence:
    """A search over every speed gives chance many tries, and may have found another shaft than this one."""
    if evidence.faults and evidence.margin < WIDE_MARGIN and not _tied(evidence):
        return evidence.doubted(notice("narrow_at_found_speed", place=evidence.faults[0]))
    return evidence


def _held_to(claimed_hz: float, evidence: EnvelopeEvidence) -> EnvelopeEvidence:
    """Where no shaft is proven, lines far from where the claim puts them may be anything."""
    for each in evidence.clear:
        off = each.hz / each.expected_hz * (evidence.shaft_hz or claimed_hz) / claimed_hz - 1
        if abs(off) > _OFF_THE_CLAIM:
            return evidence.doubted(notice("off_the_claim", hz=each.hz, place=each.place, off=abs(off)))
    return evidence
