"""An analyst's sign-off, which takes precedence over the program's verdict but never erases it."""

from dataclasses import replace

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import notice
from engine.diagnosis.result import Fault, Findings, SignOff

LONGEST_NAME, LONGEST_TEXT = 120, 1500  # characters


def check_sign_off(signed: SignOff) -> None:
    if not (signed.analyst.strip() and signed.reason.strip()):
        raise InputError(phrase("A sign-off needs a name and a reason."), phrase("Fill in both."))
    if len(signed.analyst) > LONGEST_NAME or max(len(signed.reason), len(signed.action)) > LONGEST_TEXT:
        raise InputError(
            phrase("The text is too long."),
            phrase("Keep the reason and action to {most:,} letters.", most=LONGEST_TEXT),
        )
    if (signed.verdict == "fault") != bool(signed.places):
        raise InputError(
            phrase("A fault needs a place, and no other verdict has one."),
            phrase("Tick where the damage is."),
        )


def confirms(signed: SignOff, findings: Findings) -> bool:
    places = {fault.location for fault in findings.faults}
    return (signed.verdict, set(signed.places)) == (findings.verdict, places)


def standing(findings: Findings) -> Findings:
    """Return the findings after the last sign-off. A changed verdict loses the program's confidence."""
    if not findings.sign_offs:
        return findings
    signed = findings.sign_offs[-1]
    actions = (notice("verbatim", text=signed.action),) if signed.action else ()
    if confirms(signed, findings):
        return replace(findings, actions=actions or findings.actions)
    reason, faults = notice("verbatim", text=signed.reason), [Fault(at, "analyst") for at in signed.places]
    return Findings(signed.verdict, (reason,), actions, tuple(faults), sign_offs=findings.sign_offs)
