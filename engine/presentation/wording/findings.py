"""Findings as text."""

from collections.abc import Iterable
from dataclasses import replace

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import CONDITION_NAMES, FAULT_LINES, Location, Place
from engine.core.bearings.published import built_in_bearings
from engine.core.language.choice import catalogue
from engine.core.language.numbers import number, percent
from engine.core.language.phrases import Phrase, capitalized, clauses, joined, listed, phrase, tr
from engine.core.speed import SpeedSource
from engine.diagnosis.result import OUTSIDE_LIMITS, Findings, Measurement, Outcome, SignOff
from engine.diagnosis.sign_off import confirms, standing
from engine.presentation.wording.notices import say

# The worst verdict comes first.
VERDICT_NAMES: dict[Outcome, Phrase] = {
    "fault": phrase("Fault"),
    "suspect": phrase("Suspect"),
    "unfamiliar": phrase("Unfamiliar"),
    "inconclusive": phrase("Inconclusive"),
    "cannot_tell": phrase("Cannot tell"),
    "bad_signal": phrase("Bad signal"),
    "error": phrase("Not read"),
    "nothing_found": phrase("No fault lines"),
    "healthy": phrase("Healthy"),
}
SPEED_SOURCES: dict[SpeedSource, Phrase] = {
    "tacho": phrase("from the tacho"),
    "logged": phrase("as logged"),
    "measured": phrase("measured from the vibration"),
    "stated": phrase("as stated"),
}
# Each brief reason maps to the notice codes that it stands for. The most informative comes first.
BRIEF_REASONS = {
    phrase("Speed in doubt"): (
        "speed_unlikely",
        "other_speed_likely",
        "speed_in_doubt",
        "off_the_claim",
        "narrow_at_found_speed",
    ),
    phrase("Unexplained impacts"): ("suspect_impacts", "strong_lines_unplaced", "impacts_unexplained"),
    phrase("Unlike the training data"): ("unlike_training",),
    phrase("A loud stretch"): ("loud_stretch",),
    phrase("The model is unsure"): ("votes_weak", "votes_loose"),
    phrase("Weak lines"): ("weak_lines", "weak_cage_lines"),
    phrase("No bearing named"): ("no_bearing",),
    phrase("No speed known"): ("no_speed",),
    phrase("Sample rate too low"): ("rate_too_low",),
    phrase("Too few revolutions"): ("too_few_turns",),
    phrase("No fault lines"): ("proves_no_health",),
}


def reason_text(findings: Findings, file_named: bool = True) -> str:
    """Return the reasons as a paragraph. Without `file_named`, a read error leaves out the file's name."""
    first, *_ = findings.reasons
    return (
        str(first.values["cause"])
        if first.code == "unreadable" and not file_named
        else say(*findings.reasons)
    )


def brief_reason_text(findings: Findings) -> str:
    """Return the main reason in a few words for a table cell, or the full text if it has no short form."""
    if findings.detection_limit_db is not None:
        return tr("Detection limit {limit:+z.0f} dB", limit=findings.detection_limit_db)
    if hint := next(
        (each for each in findings.reasons if each.code in ("suspect_lines", "suspect_humps")), None
    ):
        return say(replace(hint, code="suspect_place"))
    codes = {each.code for each in findings.reasons}
    brief = (str(text) for text, telling in BRIEF_REASONS.items() if codes.intersection(telling))
    return next(brief, None) or reason_text(findings, file_named=False)


def action_text(findings: Findings) -> str:
    return say(*findings.actions)


def places_text(findings: Findings) -> str:
    return _places(fault.location for fault in findings.faults)


def _places(places: Iterable[Location]) -> str:
    return joined([CONDITION_NAMES[place] for place in places])


def found_text(findings: Findings) -> str:
    places, label = capitalized(places_text(findings)), informative_label(findings)
    return tr("{name} ({note})", name=places, note=label) if places and label else places or label


def headline_text(findings: Findings) -> str:
    return verdict_with(findings.outcome, found_text(findings))


def signed_verdict_text(signed: SignOff) -> str:
    return verdict_with(signed.verdict, _places(signed.places))


def verdict_with(verdict: Outcome, detail: str | None) -> str:
    name = VERDICT_NAMES[verdict]
    return tr("{name}: {value}", name=name, value=detail) if detail else str(name)


def sign_off_mark(findings: Findings) -> str:
    """Return the note shown beside a signed verdict. Pass the program's findings, not those of `standing`."""
    if not findings.sign_offs:
        return ""
    return tr("confirmed verdict") if confirms(findings.sign_offs[-1], findings) else tr("analyst's verdict")


def verdict_text(findings: Findings) -> str:
    """Return the name of the verdict in force, marked as confirmed or as the analyst's if it was signed."""
    if not findings.sign_offs:
        return str(VERDICT_NAMES[findings.outcome])
    signed = findings.sign_offs[-1]
    marked = (
        phrase("{verdict} (confirmed)") if confirms(signed, findings) else phrase("{verdict} (analyst's)")
    )
    return str(marked.given(verdict=VERDICT_NAMES[standing(findings).outcome]))


def informative_label(findings: Findings) -> str:
    """Return the class label, or "" if it only repeats the verdict or the place, compared in English."""
    places = " and ".join(CONDITION_NAMES[fault.location].text for fault in findings.faults)
    repeats = (findings.verdict, findings.location, places)
    return findings.label if findings.label and findings.label.casefold() not in repeats else ""


def vote_text(label: str) -> str:
    """Return a vote's label. Only OUTSIDE_LIMITS is translated, since every other label is the user's own."""
    return str(OUTSIDE_LIMITS) if label == OUTSIDE_LIMITS.text else label


def confidence_text(findings: Findings) -> str:
    """Return the confidence as a percentage. No diagnosis is certain, so it never reads 100 %."""
    if findings.confidence is None:
        return ""
    return (
        tr("over {share:percent}", share=0.99)
        if findings.confidence >= 0.995
        else percent(findings.confidence)
    )


def rms_text(rms: float, unit: str | None) -> str:
    return f"{number(rms, '.3g')} {unit or ''}".strip()


def speed_text(measured: Measurement) -> str:
    if not measured.rpm:
        return ""
    rpm = number(measured.rpm, ",.0f" if measured.rpm >= 100 else ".3g")
    speed = tr("{rpm} rpm on average", rpm=rpm) if measured.speed else tr("{rpm} rpm", rpm=rpm)
    return clauses(speed, SPEED_SOURCES[measured.speed_source]) if measured.speed_source else speed


def bearing_text(measured: Measurement) -> str:
    if not (bearing := measured.bearing):
        return ""
    notes = []
    if bearing.estimated:
        notes.append(tr("geometry estimated"))
    if bearing.outer_ring_turns:
        notes.append(tr("outer ring turning"))
    return tr("{name} ({note})", name=bearing.name, note=listed(notes)) if notes else bearing.name


def geometry_text(bearing: Bearing) -> str:
    if not (geometry := bearing.geometry):
        return tr("Not known; only its fault frequencies were given")
    sizes = tr(
        "{count} elements of {size:.4g} mm, pitch diameter {pitch:.5g} mm, contact angle {angle:g}°",
        count=geometry.elements,
        size=geometry.element_mm,
        pitch=geometry.pitch_mm,
        angle=geometry.contact_angle_deg,
    )
    return tr("Estimated: {sizes}", sizes=sizes) if bearing.estimated else sizes


def source_text(bearing: Bearing) -> str:
    """Return the source of a bearing's geometry, translated if built in, but not if the user typed it."""
    built_in = any(bearing.source == each.source for each in built_in_bearings())
    return catalogue().gettext(str(bearing.source)) if built_in else str(bearing.source)


def orders_text(bearing: Bearing) -> str:
    orders = {"BPFO": bearing.bpfo, "BPFI": bearing.bpfi, "2 × BSF": 2 * bearing.bsf, "FTF": bearing.ftf}
    return "   ".join(f"{line} {number(order, '.3f')}" for line, order in orders.items())


def line_name(place: Place, harmonic: int = 1) -> str:
    if place == "element":
        return f"{2 * harmonic} × BSF"
    return FAULT_LINES[place] if harmonic == 1 else f"{harmonic} × {FAULT_LINES[place]}"
