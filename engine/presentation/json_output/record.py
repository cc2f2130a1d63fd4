"""The lab's record as JSON."""

from collections import Counter
from dataclasses import asdict
from typing import get_args

from engine.diagnosis.result import Findings
from engine.learning.validation.verdicts import Tally
from engine.presentation.reports.results import findings_values
from engine.records.history import Record
from engine.records.lab.attachments import attachment_path
from engine.records.lab.items import Decision, IssuedReport, Job, LotHeader, Specimen
from engine.records.lab.track_record import TrackRecord

_COUNTED = {
    "Diagnosis": "diagnoses",
    "Job": "jobs",
    "Specimen": "specimens",
    "Teardown": "teardowns",
    "Note": "notes",
    "Run": "runs",
    "LotHeader": "lots",
    "Grading": "gradings",
    "Decision": "decisions",
    "IssuedReport": "reports",
    "model": "models",
    "recording": "recordings",
}  # not shown


def filing_json(record: Record, job: Job | None) -> dict[str, object]:
    return {
        "job": job and job.name,
        "customer": job.customer if job else "",
        "order": job.order if job else "",
        "specimen": record.specimen,
        "sign_off": _sign_off_json(record.findings),
    }


def record_json(record: Record, job: Job | None) -> dict[str, object]:
    """Return a stored diagnosis. Its verdict is the program's, as `diagnose` gave it."""
    return {
        "file": str(record.path),
        "diagnosed_at": record.diagnosed_at.isoformat(timespec="seconds"),
        **findings_values(record.findings),
        **filing_json(record, job),
    }


def specimen_json(specimen: Specimen, job: Job | None) -> dict[str, object]:
    return {
        "job": job and job.name,
        "serial": specimen.serial,
        "bearing": specimen.bearing,
        "description": specimen.description,
    }


def job_json(job: Job) -> dict[str, object]:
    return {"name": job.name, "customer": job.customer, "order": job.order}


def header_json(header: LotHeader, decision: Decision | None) -> dict[str, object]:
    decided = decision and {
        "outcome": decision.outcome,
        "by": decision.author,
        "at": decision.at.isoformat(timespec="seconds"),
        "reason": decision.text,
    }
    return {
        "number": header.number,
        "supplier": header.supplier,
        "limits": header.limits and asdict(header.limits),
        "decision": decided,
    }


def issued_json(report: IssuedReport) -> dict[str, object]:
    return {
        **report.particulars,
        "number": report.key(),
        "revision": report.revision,
        "issued_at": report.at.isoformat(timespec="seconds"),
        "name": report.name,
        "file": str(attachment_path(report.file)),
    }


def track_record_json(record: TrackRecord) -> dict[str, object]:
    return {
        "model": record.model and record.model.identity,
        "bearings": record.bearings,
        "counts": {tally: record.counts[tally] for tally in get_args(Tally)},
        "trained_on": record.trained_on,
    }


def counts_json(counts: Counter[str]) -> dict[str, int]:
    return {name: counts[kind] for kind, name in _COUNTED.items()}


def _sign_off_json(findings: Findings) -> dict[str, object] | None:
    if not findings.sign_offs:
        return None
    signed = findings.sign_offs[-1]
    return vars(signed) | {"at": signed.at.isoformat(timespec="seconds")}
