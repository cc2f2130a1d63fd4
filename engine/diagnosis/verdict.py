"""The verdict, decided from the envelope spectrum and, if there is one, the classifier."""

from dataclasses import dataclass, replace

from engine.core.bearings.places import Condition, Location
from engine.core.notice import Notice, notice
from engine.diagnosis.envelope.evidence import EnvelopeEvidence
from engine.diagnosis.result import Fault, Finding, Findings, Opinion
from engine.learning.card import FaultClass

_ALONE = 0.8  # least confidence at which the classifier alone decides
_SUPPORTED = 0.6  # least confidence at which it decides with support from the envelope spectrum


@dataclass(frozen=True)
class LineFindings:
    """The findings from the signal alone, without a model."""

    evidence: EnvelopeEvidence
    reasons: tuple[Notice, ...]  # about the speed and the lines
    finding: Finding  # applies unless the lines name a fault
    reservations: tuple[Notice, ...] = ()  # why the recording as a whole cannot be called healthy


def decide(by_lines: LineFindings, opinion: Opinion | None, classes: tuple[FaultClass, ...]) -> Findings:
    said = next((each.location for each in classes if opinion and each.label == opinion.label), None)
    findings = _weighed(by_lines, opinion, classes, said)
    if findings.verdict != "inconclusive":
        return findings
    finding = by_lines.finding
    if opinion and (opinion.doubt or said not in ("healthy", None)):
        finding = "suspect"
    if finding != "nothing_found":
        return replace(findings, finding=finding)
    limit_db = by_lines.evidence.detection_limit_db
    reasons = *findings.reasons, notice("detection_limit", limit_db=limit_db), notice("wear_makes_no_lines")
    return replace(findings, reasons=reasons, finding=finding, detection_limit_db=limit_db)


def _weighed(
    by_lines: LineFindings, opinion: Opinion | None, classes: tuple[FaultClass, ...], said: Condition | None
) -> Findings:
    if opinion and len(classes) == 1:
        return _against_good_bearings(by_lines, opinion)
    if by_lines.evidence.faults:
        return _with_clear_lines(by_lines, opinion, said)
    if opinion is None:
        return _without_model(by_lines)
    lines, next_step = (*by_lines.reservations, *by_lines.reasons), _next_step(by_lines.evidence)
    if not opinion.familiar:
        searched = bool(by_lines.evidence.places)
        actions = notice("check_model"), notice("add_and_retrain") if searched else next_step
        return Findings("unfamiliar", (opinion.doubt or notice("unlike_training"), *lines), actions)
    hinted = said in by_lines.evidence.named
    if opinion.confidence < (_SUPPORTED if hinted else _ALONE):
        return Findings("inconclusive", (_unsure(opinion), *lines), (next_step,))
    matches = _votes("matches_class", opinion)
    if said is None:
        return Findings(
            "inconclusive",
            (matches, notice("class_unplaced"), *lines),
            (notice("place_classes"),),
            label=opinion.label,
        )
    if said != "healthy":
        faults = (Fault(said, "both" if hinted else "model"),)
        lines = tuple(each for each in lines if each.code != "strong_lines_unplaced")
        return Findings("fault", (matches, *lines), (), faults, opinion.label, opinion.confidence)
    if opinion.doubt or by_lines.reservations:
        against = _votes("healthy_but", opinion), *filter(None, [opinion.doubt]), *lines
        return Findings("inconclusive", against, (next_step,))
    return Findings(
        "healthy", (matches, *lines), (notice("keep_recording"),), (), opinion.label, opinion.confidence
    )


def _against_good_bearings(by_lines: LineFindings, opinion: Opinion) -> Findings:
    """Decide with a model of good bearings.

    Only fault lines give a fault verdict, since load, mounting or the rig can also make a recording differ.
    """
    doubts = (opinion.doubt,) if opinion.doubt else ()
    if by_lines.evidence.faults:
        faults = tuple(Fault(place, "lines") for place in by_lines.evidence.faults)
        reasons = *by_lines.reasons, *(doubts or [notice("within_good_but_lines")])
        return Findings("fault", reasons, (), faults, None, by_lines.evidence.confidence)
    lines = *by_lines.reservations, *by_lines.reasons
    if not opinion.familiar:
        actions = notice("check_model"), notice("set_aside_if_same_bench")
        return Findings("unfamiliar", (notice("unlike_good"), *doubts, *lines), actions)
    if doubts or by_lines.reservations:
        against = notice("outside_good" if doubts else "within_good_but"), *doubts, *lines
        return Findings("inconclusive", against, (notice("set_aside"), _next_step(by_lines.evidence)))
    return Findings(
        "healthy", (notice("within_good"), *lines), (notice("keep_recording"),), (), opinion.label
    )


def _with_clear_lines(by_lines: LineFindings, opinion: Opinion | None, said: Condition | None) -> Findings:
    """Report the fault that clear lines show, whatever the model says.

    A model has learned from only a few bearings, while the lines follow from the geometry.
    """
    places: tuple[Location, ...] = by_lines.evidence.faults
    label, confidence, agreed = None, by_lines.evidence.confidence, False
    aside: list[Notice] = []
    if opinion and not opinion.familiar:
        aside = [notice("unlike_so_no_class")]
    elif opinion and opinion.confidence < _SUPPORTED:
        aside = [notice("unsure_so_no_class")]
    elif opinion:
        agreed = said in (*places, "combined")
        aside = [_votes("model_votes" if agreed or said is None else "model_disagrees", opinion)]
        aside += filter(None, [opinion.doubt])
        if said == "combined" or places == (said,):
            # The lines and the model read the same signal, so their probabilities are not independent.
            label, confidence = opinion.label, max(confidence or 0, opinion.confidence)
        if said == "combined" and len(places) == 1:
            places = ("combined",)
    faults = tuple(
        Fault(place, "both" if agreed and said in (place, "combined") else "lines") for place in places
    )
    return Findings("fault", (*by_lines.reasons, *aside), (), faults, label, confidence)


def _without_model(by_lines: LineFindings) -> Findings:
    action = notice("use_model") if by_lines.finding == "nothing_found" else _next_step(by_lines.evidence)
    return Findings("inconclusive", (*by_lines.reasons, *by_lines.reservations), (action,))


def _next_step(evidence: EnvelopeEvidence) -> Notice:
    if not evidence.places:
        return notice("give_bearing" if evidence.shaft_hz else "give_bearing_and_speed")
    if evidence.obstacle:
        return replace(evidence.obstacle, code=f"{evidence.obstacle.code}_remedy")
    unexplained = evidence.in_doubt or (evidence.impacts and not evidence.impacts.with_shaft)
    return notice("check_bearing_and_speed" if unexplained else "record_again")


def _unsure(opinion: Opinion) -> Notice:
    """Say why the model is unsure: its windows disagree, or they agree on a class that fits only loosely."""
    agreed = opinion.votes[opinion.label] >= _ALONE * sum(opinion.votes.values())
    return _votes("votes_loose" if agreed else "votes_weak", opinion)


def _votes(code: str, opinion: Opinion) -> Notice:
    return notice(
        code, label=opinion.label, votes=opinion.votes[opinion.label], windows=sum(opinion.votes.values())
    )
