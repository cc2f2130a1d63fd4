"""Findings with the extent of each fault, and the action that it calls for."""

from collections.abc import Callable
from dataclasses import replace

from engine.core.notice import notice
from engine.diagnosis.damage.length import Passage
from engine.diagnosis.damage.severity import Extent, gravest
from engine.diagnosis.result import Diagnosis, Fault, Findings


def graded(findings: Findings, extent_of: Callable[[Fault], Extent]) -> Findings:
    """Return the findings with each fault's extent and severity, and the action for the gravest."""
    if not findings.faults:
        return findings
    extents = [extent_of(fault) for fault in findings.faults]
    faults = [
        replace(
            fault,
            extent=extent,
            severity=gravest([extent.severity, None if extent.signs else fault.severity or "early"]),
        )
        for fault, extent in zip(findings.faults, extents, strict=True)
    ]
    findings = replace(findings, faults=tuple(faults))
    where = (
        notice("inspect_whole")
        if faults[0].location == "combined"
        else notice("inspect", places=[str(fault.location) for fault in faults])
    )
    return replace(findings, actions=(notice(f"replace_{findings.severity}"), where))


def with_growth(times: float, diagnosis: Diagnosis) -> Diagnosis:
    """Return the diagnosis of a file whose run has grown to `times` its baseline's RMS."""
    findings = graded(diagnosis.findings, lambda fault: fault.extent.grown("baseline", times))
    return replace(diagnosis, findings=findings)


def with_passage(passage: Passage, diagnosis: Diagnosis) -> Diagnosis:
    """Return the diagnosis with the length that the analyst marked in this passage."""
    race = passage.raceway.race
    findings = graded(
        diagnosis.findings,
        lambda fault: (
            replace(fault.extent, length=passage.length) if fault.location == race else fault.extent
        ),
    )
    others = [each for each in diagnosis.passages if each.raceway.race != race]
    return replace(diagnosis, findings=findings, passages=(passage, *others))
