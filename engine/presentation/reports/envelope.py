"""Envelope evidence on a page: the spectrum with its cursors, and expected against found frequencies."""

from collections.abc import Sequence

from engine.core.bearings.places import CONDITION_NAMES, PLACE_COLOURS
from engine.core.chart import Mark, Series
from engine.core.language.numbers import number
from engine.core.language.phrases import capitalized, paragraph, phrase, phrase_as, tr
from engine.diagnosis.envelope.evidence import EnvelopeEvidence, PlaceEvidence, Strength
from engine.diagnosis.result import Findings
from engine.presentation.reports.content import Block, Cell, Column, Figure, Heading, Table, Text, Toned
from engine.presentation.wording.findings import line_name
from engine.presentation.wording.notices import say

_SLOWEST_ORDER = 0.25  # below any cage
_STRENGTHS: dict[Strength, Cell] = {
    "clear": Toned(phrase_as("strength of evidence", "Clear"), "danger"),
    "weak": Toned(phrase_as("strength of evidence", "Weak"), "warning"),
    "none": phrase("None"),
}
_NOT_FOUND = phrase("A dash: there is no line, or none that can be put down to this fault.")
_BY_LINES = phrase("The probability counts only damage that makes lines.")
_SHARED = phrase("* Also a multiple of the shaft speed, so it proves nothing by itself.")
_LINE, _EVIDENCE = Column(phrase_as("of a spectrum", "Line")), Column(phrase("Evidence"))
_PROBABILITY = Column(phrase("Probability"), ".0%")
_FREQUENCIES = (
    Column(phrase("Expected (Hz)"), ".2f"),
    Column(phrase("Found (Hz)"), ".2f"),
    Column(phrase("Deviation"), "+.2%"),
)


def envelope_blocks(evidence: EnvelopeEvidence, findings: Findings) -> list[Block]:
    shown = shown_in_full(evidence)
    blocks: list[Block] = [Heading(tr("Envelope analysis"))]
    if unsaid := [each for each in evidence.notices if each not in findings.reasons]:
        blocks.append(Text(say(*unsaid)))
    top = 1.1 * tallest_line(evidence, 0, float(evidence.spectrum.x[-1]))
    spectrum = Figure(
        tr("Envelope spectrum"),
        tr("Frequency (Hz)"),
        tr("Level (× noise floor)"),
        [Series(evidence.spectrum.x, evidence.spectrum.y.clip(max=top))],
        envelope_marks(evidence, shown),
        y_range=(0, top),
        height=175,
    )
    blocks += [spectrum, Text(_method(evidence), muted=True)]
    if evidence.places:
        blocks += [_faults(evidence), Text(paragraph([_NOT_FOUND, _BY_LINES]), muted=True)]
    for fault in shown:
        blocks += [Heading(tr("Lines of the {place}", place=CONDITION_NAMES[fault.place])), _lines(fault)]
        if any(line.shared for line in fault.lines):
            blocks.append(Text(str(_SHARED), muted=True))
    return blocks


def tallest_line(evidence: EnvelopeEvidence, low_hz: float, high_hz: float) -> float:
    """Return the highest level in a range, leaving out drift near 0 Hz, which would flatten every line."""
    spectrum, low_hz = evidence.spectrum, max(low_hz, _SLOWEST_ORDER * (evidence.shaft_hz or 0.03 * high_hz))
    return float(spectrum.y[(spectrum.x >= low_hz) & (spectrum.x <= high_hz)].max(initial=1))


def _method(evidence: EnvelopeEvidence) -> str:
    low, high = evidence.band_hz
    band = (
        phrase("Squared envelope of the band {low:,.0f}–{high:,.0f} Hz, pre-whitened.")
        if evidence.whitened
        else phrase("Squared envelope of the band {low:,.0f}–{high:,.0f} Hz.")
    )
    said = [band.given(low=low, high=high)]
    if hz := evidence.shaft_hz:
        said.append(
            phrase(
                "The lines were read at a shaft speed of {hz:.2f} Hz ({rpm:,.0f} rpm).", hz=hz, rpm=hz * 60
            )
        )
    if evidence.places:
        said.append(
            phrase("Dashed cursors mark where the geometry expects a line; dotted ones, its sidebands.")
        )
    return paragraph(said)


def envelope_marks(evidence: EnvelopeEvidence, in_full: Sequence[PlaceEvidence]) -> list[Mark]:
    """Return cursors for all lines of `in_full`, the other places' first lines, the impacts and the shaft."""
    marks = [
        Mark(
            line.expected_hz,
            "" if line.side else line_name(fault.place, line.harmonic),
            PLACE_COLOURS[fault.place],
            faint=bool(line.side),
        )
        for fault in in_full
        for line in fault.lines
    ]
    marks += [Mark(evidence.impacts.hz, phrase("Impacts"), "unusual")] if evidence.impacts else []
    marks += [Mark(evidence.shaft_hz, phrase("Shaft"))] if evidence.shaft_hz else []
    others = [fault for fault in evidence.places if fault not in in_full]
    return marks + [
        Mark(fault.expected_hz, line_name(fault.place), PLACE_COLOURS[fault.place]) for fault in others
    ]


def shown_in_full(evidence: EnvelopeEvidence) -> list[PlaceEvidence]:
    """Return the places named as damaged or, if there are none, the two likeliest with any evidence."""
    named = [fault for fault in evidence.places if fault.place in evidence.named]
    hinted = [fault for fault in evidence.places if fault.strength != "none"]
    return named or sorted(hinted, key=lambda fault: -(fault.probability or fault.score))[:2]


def _faults(evidence: EnvelopeEvidence) -> Table:
    columns = [
        Column(tr("Location")),
        _LINE,
        *_FREQUENCIES,
        Column(tr("Score"), ".1f"),
        _PROBABILITY,
        _EVIDENCE,
    ]
    rows = [
        [
            capitalized(CONDITION_NAMES[fault.place]),
            line_name(fault.place),
            *_compared(fault.expected_hz, fault.found_hz),
            fault.score,
            None if fault.probability is None else min(fault.probability, 0.99),  # nothing is certain
            _STRENGTHS[fault.strength],
        ]
        for fault in evidence.places
    ]
    return Table(columns, rows)


def brief_table(evidence: EnvelopeEvidence) -> Table:
    """Return a short table of expected and found fault frequencies, for a narrow panel."""
    columns = [_LINE, Column(tr("Expected"), ".1f"), Column(tr("Found"), ".1f"), _EVIDENCE]
    rows: list[list[Cell]] = [
        [line_name(fault.place), fault.expected_hz, fault.found_hz, _STRENGTHS[fault.strength]]
        for fault in evidence.places
    ]
    return Table(columns, rows)


def _lines(fault: PlaceEvidence) -> Table:
    """Return a table with a row for each harmonic and the sidebands found around it."""
    sidebands = [line for line in fault.lines if line.side]
    columns = [
        _LINE,
        *_FREQUENCIES,
        Column(tr("Above noise (dB)"), ".1f"),
        Column(tr("Sidebands found (Hz)")),
    ]
    rows = []
    for line in fault.lines:
        if not line.side:
            name = _starred(line_name(fault.place, line.harmonic), line.shared)
            level = line.level_db if line.found_hz else None
            around = "; ".join(  # a comma may be the decimal mark
                _starred(number(each.found_hz, ".2f"), each.shared)
                for each in sidebands
                if each.found_hz and each.harmonic == line.harmonic
            )
            rows.append([name, *_compared(line.expected_hz, line.found_hz), level, around or None])
    table = Table(columns, rows)
    return table if sidebands else table.without(len(columns) - 1)


def _starred(text: str, shared: bool) -> str:
    return f"{text} *" if shared else text


def _compared(expected_hz: float, found_hz: float | None) -> list[Cell]:
    return [expected_hz, found_hz, found_hz / expected_hz - 1 if found_hz else None]
