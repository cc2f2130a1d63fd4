"""What an analysis says for or against a bearing, before any classifier is asked."""

from engine.core.bearings.fault_orders import LOWEST_ORDER, Impacts
from engine.core.notice import Notice, notice
from engine.diagnosis.analysis import Analysis
from engine.diagnosis.envelope.evidence import EnvelopeEvidence
from engine.diagnosis.result import Finding
from engine.diagnosis.verdict import LineFindings
from engine.dsp.stretches import STEADY_SWING_DB
from engine.learning.bench_traits import BenchTraits

_NO_BEARINGS_ORDERS = (0.7, LOWEST_ORDER)  # no bearing fault lies here: above any cage, below any race
_OVER_USUAL_DB = 3
_NEARLY_SURE = 0.8  # below this probability, a model of the bench's sound bearings overrules faint lines


def line_findings(analysis: Analysis, traits: BenchTraits) -> LineFindings:
    evidence, bearing, loud = analysis.evidence, analysis.options.bearing, analysis.loud
    assert evidence
    impacts = evidence.impacts
    usual = bool(impacts and not evidence.faults and _may_be_damage(impacts) and traits.include(impacts))
    on_lines, reservations = _on_lines(evidence, usual)
    reasons = [*analysis.on_speed, *evidence.notices, *on_lines]
    if not evidence.places:
        reasons.append(notice("no_bearing" if not bearing else "no_speed"))
    if loud and analysis.only_in_stretch:
        reasons.append(notice("damage_in_stretch", start_s=loud.start_s, end_s=loud.end_s))
    elif loud and loud.excess_db > max(STEADY_SWING_DB, traits.swing_db + _OVER_USUAL_DB):
        reservations.append(notice("loud_stretch", **vars(loud)))
    finding: Finding = "cannot_tell" if evidence.detection_limit_db is None else "nothing_found"
    if reservations or (evidence.suspect and not usual):
        finding = "suspect"
    if len(analysis.signals) < len(analysis.recording.signals):
        reservations.append(notice("not_every_channel"))
        finding = "cannot_tell" if finding == "nothing_found" else finding
    if evidence.faults and len(analysis.signals) > 1:
        reasons.append(notice("deciding_channel", channel=analysis.signal.name, count=len(analysis.signals)))
    if evidence.named and bearing and bearing.estimated:
        reasons.append(notice("geometry_estimated", bearing=bearing.name))
    return LineFindings(evidence, tuple(reasons), finding, tuple(reservations))


def _on_lines(evidence: EnvelopeEvidence, usual: bool) -> tuple[list[Notice], list[Notice]]:
    """Return further reasons and reservations. `usual` says that the bench makes these impacts anyway."""
    impacts = evidence.impacts
    seen = [_impacts_seen(impacts, bool(evidence.places))] if impacts else []
    if evidence.faults:
        return seen, []
    if evidence.named:
        return seen, [notice("strong_lines_unplaced")] if (evidence.probability or 0) >= _NEARLY_SURE else []
    if usual:
        return [*seen, notice("impacts_usual")], []
    if impacts and _may_be_damage(impacts):
        return [], seen
    return seen, [notice("strong_lines_unplaced")] if evidence.in_doubt else []


def _impacts_seen(impacts: Impacts, searched: bool) -> Notice:
    if not impacts.order:
        return notice("impacts_in_hz", hz=impacts.hz)
    code = "impacts_with_shaft" if impacts.with_shaft else "impacts_unexplained" if searched else "impacts"
    return notice(code, hz=impacts.hz, order=impacts.order)


def _may_be_damage(impacts: Impacts) -> bool:
    """Return whether a bearing could cause the impacts. Vanes, couplings and play follow the shaft."""
    low, high = _NO_BEARINGS_ORDERS
    return not (impacts.with_shaft or low < (impacts.order or 0) < high)
