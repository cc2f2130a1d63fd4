"""A diagnosis, and what was read from a file, as JSON."""

from dataclasses import asdict
from typing import Any

from engine.core.bearings.places import location_of
from engine.diagnosis.result import Diagnosis, Fault
from engine.presentation.inspection import Inspection
from engine.presentation.reports.results import findings_values, length_values
from engine.presentation.wording.notices import sentences


def diagnosis_json(diagnosis: Diagnosis) -> dict[str, object]:
    findings, measured = diagnosis.findings, diagnosis.measurement
    opinion, evidence = diagnosis.opinion, diagnosis.evidence
    searched = evidence and evidence.places
    return {
        "file": str(diagnosis.source.path),
        **findings_values(findings),
        "faults": [_fault_json(fault) for fault in findings.faults],
        "rpm": measured and measured.rpm,
        "speed_source": measured and measured.speed_source,
        "channel": measured and measured.channel,
        "bearing": measured
        and measured.bearing
        and {"name": measured.bearing.name, "estimated": measured.bearing.estimated},
        "band_hz": evidence and list(evidence.band_hz),
        "impacts": evidence and evidence.impacts and vars(evidence.impacts),
        "votes": opinion.votes if opinion else {},
        "familiar": opinion.familiar if opinion else None,
        "envelope": {"strength": evidence.strength, "location": location_of(evidence.named)}
        if evidence and searched
        else None,
        "remarks": sentences(diagnosis.remarks),
    }


def _fault_json(fault: Fault) -> dict[str, object]:
    return {
        "location": fault.location,
        "evidence": fault.evidence,
        "severity": fault.severity,
        **length_values(fault),
        "signs": [vars(sign) | {"stage": sign.stage} for sign in fault.extent.deciding],
    }


def inspection_json(found: Inspection) -> dict[str, Any]:
    return {
        "channels": [asdict(channel) for channel in found.channels],
        "left_out": [{"name": name, "reason": reason} for name, reason in found.left_out.items()],
    }
