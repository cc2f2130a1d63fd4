"""One spreadsheet row per diagnosis. Names and verdicts are spelled as in the command line's JSON."""

from engine.core.bearings.places import Location
from engine.diagnosis.result import Diagnosis, Fault, Findings
from engine.diagnosis.sign_off import standing
from engine.presentation.reports.content import Cell, Column, Toned
from engine.presentation.reports.recording import TONES
from engine.presentation.wording.findings import action_text, reason_text
from engine.presentation.wording.notices import say

_SCORED: tuple[Location, ...] = ("outer", "inner", "element", "cage")
_FORMATS = {
    **dict.fromkeys(["file", "specimen", "verdict", "label", "location"], ".4g"),
    "confidence": ".3f",
    **dict.fromkeys(["reason", "action", "channel", "sample_rate_hz", "seconds", "rpm", "bearing"], ".6g"),
    **dict.fromkeys(["unit", "rms", "peak"], ".4g"),
    **dict.fromkeys(["crest_factor", "kurtosis", "velocity_rms_mm_s", "shaft_hz"], ".2f"),
    **{f"{location}_score": ".2f" for location in _SCORED},
    **dict.fromkeys(["classifier_label", "model", "bench", "sensor", "remarks"], ".4g"),
    **dict.fromkeys(["start_s", "end_s", "recorded_at", "diagnosed_at", "sha256", "folder"], ".6g"),
    **dict.fromkeys(["speed_source", "faults", "severity"], ".4g"),
    **dict.fromkeys(["signed_by", "signed_at", "signed_reason", "program_verdict", "program_faults"], ".4g"),
    "finding": ".4g",
    "detection_limit_db": ".1f",
    **dict.fromkeys(["length_mm", "length_deg", "length_least_mm", "length_most_mm"], ".2f"),
}
COLUMNS = [Column(title, spec) for title, spec in _FORMATS.items()]


def row(diagnosis: Diagnosis, specimen: str) -> list[Cell]:
    finding, source = standing(diagnosis.findings), diagnosis.source
    cells: dict[str, Cell] = {
        **findings_values(finding),
        "file": source.path.name,
        "folder": str(source.path.absolute().parent),
        "start_s": source.start_s,
        "end_s": source.end_s,
        "specimen": specimen,
        "verdict": Toned(finding.verdict, TONES[finding.outcome]),
        "faults": _faults(finding),
        "program_verdict": diagnosis.findings.verdict,
        "program_faults": _faults(diagnosis.findings),
        "severity": finding.severity,
        "remarks": say(*diagnosis.remarks),
        "diagnosed_at": diagnosis.diagnosed_at,
    }
    for fault in [each for each in finding.faults if each.extent.length][:1]:
        cells |= length_values(fault)
    for signed in finding.sign_offs[-1:]:
        cells |= {"signed_by": signed.analyst, "signed_at": signed.at, "signed_reason": signed.reason}
    if measured := diagnosis.measurement:
        cells |= vars(measured) | vars(measured.indicators)
        cells["bearing"] = measured.bearing.name if measured.bearing else None
    if evidence := diagnosis.evidence:
        cells |= {f"{fault.place}_score": fault.score for fault in evidence.places}
        cells["shaft_hz"] = evidence.shaft_hz
    if diagnosis.opinion:
        cells["classifier_label"] = diagnosis.opinion.label
    if diagnosis.model:
        cells["model"] = diagnosis.model.identity
    if diagnosis.bench:
        cells |= {"bench": diagnosis.bench.name, "sensor": diagnosis.bench.sensor}
    return [cells.get(title) for title in _FORMATS]


def _faults(findings: Findings) -> str:
    return " ".join(fault.location for fault in findings.faults)


def length_values(fault: Fault) -> dict[str, float | None]:
    """Return the length and its interval. Where only a bound is known, all but the "most" values are None."""
    length = fault.extent.length
    values: dict[str, float | None] = {}
    for name, part in (("length", "deg"), ("length_least", "least_deg"), ("length_most", "most_deg")):
        degrees = getattr(length, part, None)
        values |= {f"{name}_mm": length.raceway.mm(degrees) if length else None, f"{name}_deg": degrees}
    return values


def findings_values(findings: Findings) -> dict[str, str | float | None]:
    return {
        "verdict": findings.verdict,
        "finding": findings.finding,
        "detection_limit_db": findings.detection_limit_db,
        "reason": reason_text(findings),
        "action": action_text(findings),
        "label": findings.label,
        "location": findings.location,
        "confidence": findings.confidence,
    }
