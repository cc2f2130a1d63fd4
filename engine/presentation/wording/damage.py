"""The stage of damage and the defect's length as text."""

from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, clauses, paragraph, phrase, phrase_as, tr
from engine.core.notice import Notice, notice
from engine.diagnosis.damage.length import Length
from engine.diagnosis.damage.severity import Severity, Sign
from engine.diagnosis.result import Findings
from engine.presentation.wording.notices import say

STAGE_NAMES: dict[Severity, Phrase] = {
    "early": phrase_as("stage of damage", "early"),
    "advancing": phrase_as("stage of damage", "advancing"),
    "severe": phrase_as("stage of damage", "severe"),
}
_NO_LEVEL = phrase(
    "Without a speed and a unit of acceleration the level cannot be judged, so the damage may be worse."
)
_NO_BASELINE = phrase(
    "A heavy housing can hide damage, so a trend from the bearing's sound state outranks this stage."
)


def sign_notice(sign: Sign) -> Notice:
    return notice(f"sign_{sign.kind}", value=sign.value, advancing=sign.advancing, severe=sign.severe)


def _kinds(findings: Findings) -> set[str]:
    return {sign.kind for fault in findings.faults for sign in fault.extent.deciding}


def is_graded_alone(findings: Findings) -> bool:
    """Return whether the stage comes from one recording, with no sound bearing to compare it with."""
    # An earlier release kept no level, and gave a stage only against a model's healthy recordings.
    return bool(findings.level) and not _kinds(findings) & {"baseline", "healthy"}


def stage_text(findings: Findings) -> str:
    """Return the stage, marked as a lower bound where one recording cannot rule out a graver one."""
    if not (severity := findings.severity):
        return ""
    is_unjudged = severity == "advancing" and "impacts" not in _kinds(findings)
    is_bound = is_graded_alone(findings) and (severity == "early" or is_unjudged)
    return tr("{stage} or worse", stage=STAGE_NAMES[severity]) if is_bound else str(STAGE_NAMES[severity])


def grounds_text(findings: Findings) -> str:
    """Return the numbers that the stage rests on, and what limits it."""
    if not (findings.severity and findings.level):
        return ""
    signs = max((fault.extent for fault in findings.faults), key=lambda each: each.gravity).deciding
    said = [say(*map(sign_notice, signs))]
    if findings.severity != "severe" and is_graded_alone(findings):
        said.append(str(_NO_BASELINE if "impacts" in _kinds(findings) else _NO_LEVEL))
    return paragraph(said)


def length_in(findings: Findings) -> Length | None:
    """Return the length of the first fault that has one, or else the first bound."""
    lengths = [length for fault in findings.faults if (length := fault.extent.length)]
    return min(lengths, key=lambda each: not each.deg, default=None)


def length_text(length: Length | None) -> str:
    """Return a length or its bound in a word or two."""
    if not length:
        return ""
    size = _size(length, length.deg or length.most_deg)
    return size if length.deg else tr("under {size}", size=size)


def extent_text(findings: Findings) -> str:
    return clauses(stage_text(findings), length_text(length_in(findings)))


def interval_text(length: Length | None) -> str:
    if not (length and length.least_deg):
        return ""
    return tr("{low} to {high}", low=_size(length, length.least_deg), high=_size(length, length.most_deg))


def full_length_text(length: Length | None) -> str:
    if not length:
        return ""
    if not length.deg:
        return tr("Under {size}. Entry and exit cannot be told apart.", size=_size(length, length.most_deg))
    said = [
        tr(
            "About {size} ({interval}), an arc of {degrees:.1f}°.",
            size=length_text(length),
            interval=interval_text(length),
            degrees=length.deg,
        )
    ]
    said += [tr("The analyst placed the entry and the exit.")] if length.by_analyst else []
    said += [tr("The bearing's geometry is estimated.")] if length.raceway.estimated else []
    return paragraph(said)


def _size(length: Length, degrees: float) -> str:
    mm = length.raceway.mm(degrees)
    return f"{number(mm, '.1f')}\N{NO-BREAK SPACE}mm" if mm else f"{number(degrees, '.1f')}°"
