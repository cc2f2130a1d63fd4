"""The noise grading of a lot, as a report and as the pieces that the window shows."""

from dataclasses import replace

import numpy as np

from engine.core.chart import Mark, Series, Tone
from engine.core.language.counts import counted
from engine.core.language.phrases import Phrase, clauses, listed, paragraph, phrase, phrase_as, tr
from engine.inspection.grading.bands import BANDS_HZ, QUANTITIES
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import WORST_FIRST, Grade, GradeOutcome, Lot, NoiseMeasured
from engine.presentation.reports.content import (
    Answer,
    Block,
    Cell,
    Column,
    Figure,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
    Toned,
    cell_text,
    dotted,
    moment,
)
from engine.presentation.wording.notices import say, sentences
from engine.presentation.wording.sentences.reading import NAMES
from engine.records.lab.lots import KeptLot

OUTCOMES: dict[GradeOutcome, Toned] = {
    "fail": Toned(phrase_as("noise grade", "Fail"), "danger"),
    "not_graded": Toned(phrase("Not graded"), "warning"),
    "measured": Toned(phrase("No limits"), "muted"),
    "pass": Toned(phrase_as("noise grade", "Pass"), "good"),
}
DECISIONS: dict[str, Toned] = {
    "accepted": Toned(phrase("Lot accepted"), "good"),
    "rejected": Toned(phrase("Lot rejected"), "danger"),
    "reopened": Toned(phrase("Lot reopened"), "muted"),
}
_COUNTED: dict[GradeOutcome, Phrase] = {
    "fail": phrase_as("noise grade", "{count:,} failed"),
    "not_graded": phrase("{count:,} not graded"),
    "measured": phrase("{count:,} measured"),
    "pass": phrase_as("noise grade", "{count:,} passed"),
}
TITLES = {
    "low": phrase_as("frequency band", "Low (µm/s)"),
    "medium": phrase_as("frequency band", "Medium (µm/s)"),
    "high": phrase_as("frequency band", "High (µm/s)"),
    "peak": phrase("Peak (µm/s)"),
    "crest": phrase("Crest factor"),
}
_VALUES = {
    "low": phrase_as("frequency band", "low {value} µm/s"),
    "medium": phrase_as("frequency band", "medium {value} µm/s"),
    "high": phrase_as("frequency band", "high {value} µm/s"),
    "peak": phrase("peak {value} µm/s"),
    "crest": phrase("crest {value}"),
}
_BEARING, _SPEED, _FINDING = (
    Column(phrase("Bearing")),
    Column(phrase("Speed (rpm)")),
    Column(phrase("Finding")),
)
_VALUE_COLUMNS = [Column(TITLES[name], ".2f" if name == "crest" else ".1f") for name in QUANTITIES]
_METHOD = phrase(
    "RMS velocity in the bands of ISO 15242: low is 50 to 300 Hz, medium 300 to {medium_hz:,} Hz and high "
    "{medium_hz:,} to {high_hz:,} Hz, all halved at 900 rpm. Peak and crest factor are of the velocity "
    "across all three. The worst position decides, and a located fault fails any bearing. "
    "The limits are the lab's own. The spindle, the load and the sensor were not checked, "
    "and no conformity with the standard is claimed.",
    medium_hz=BANDS_HZ["medium"][1],
    high_hz=BANDS_HZ["high"][1],
)


def grading_report(kept: KeptLot, letterhead: Letterhead) -> Report:
    lot = kept.lot
    bearings = bearings_table(lot)
    blocks: list[Block] = [decision_answer(kept), Heading(tr("Bearings")), bearings]
    texts = [grade_text(grade) for grade in lot.grades]
    if findings := [[grade.name, text] for grade, text in zip(lot.grades, texts, strict=True) if text]:
        blocks += [Heading(tr("Findings")), Table([_BEARING, _FINDING], findings)]
    if histograms := [figure for name in _charted(lot) if (figure := histogram(lot, name))]:
        blocks += [Heading(tr("Histograms")), *histograms]
    blocks += [*_earlier_decisions(kept), Text(str(_METHOD), muted=True)]
    rows = [[*row, text] for row, text in zip(bearings.rows, texts, strict=True)]
    sheets = [Table([*bearings.columns, _FINDING], rows, bearings.name), _positions(lot)]
    if kept.decision or kept.header.number or kept.header.supplier:
        sheets.append(_lot_sheet(kept))
    subject = clauses(kept.header.number, kept.header.supplier)
    return Report(tr("Noise grading report"), letterhead, blocks, sheets=sheets, subject=subject)


def decision_answer(kept: KeptLot) -> Answer:
    """Return the panel on a lot. It leads with the decision if there is one, and else with the counts."""
    answer, header, decision = lot_answer(kept.lot), kept.header, kept.decision
    subject = dotted(
        header.number and tr("Lot {number}", number=header.number), header.supplier, answer.subject
    )
    if not decision:
        return replace(answer, subject=subject)
    who = clauses(decision.author, moment(decision.at))
    if decision.bearings != len(kept.lot.grades):
        who = clauses(who, tr("when it held {bearings}", bearings=counted(decision.bearings, "bearing")))
    facts = [(tr("Decided by"), who), (tr("Reason"), decision.text), (tr("Grades"), answer.headline)]
    outcome = DECISIONS[decision.outcome]
    return Answer(
        outcome.tone, str(outcome.value), [*(each for each in facts if each[1]), *answer.facts], subject
    )


def _earlier_decisions(kept: KeptLot) -> list[Block]:
    rows: list[list[Cell]] = [
        [moment(each.at), each.author, DECISIONS[each.outcome].value, each.text]
        for each in kept.decisions
        if each is not kept.decision
    ]
    columns = [Column(title) for title in (tr("Date"), tr("Name"), tr("Decision"), tr("Reason"))]
    return [Heading(tr("Earlier decisions")), Table(columns, rows)] if rows else []


def _lot_sheet(kept: KeptLot) -> Table:
    header, decision = kept.header, kept.decision
    titles = (
        phrase("Supplier"),
        phrase("Lot number"),
        phrase("Decision"),
        phrase("Decided by"),
        phrase("Date"),
        phrase("Reason"),
    )
    decided = (
        [DECISIONS[decision.outcome], decision.author, decision.at, decision.text] if decision else [None] * 4
    )
    return Table([*map(Column, titles)], [[header.supplier, header.number, *decided]], "Lot")  # not shown


def lot_answer(lot: Lot) -> Answer:
    counts, limits = lot.counts, lot.limits
    shown = [each for each in reversed(WORST_FIRST) if counts[each] or (limits and each in ("pass", "fail"))]
    tone: Tone = next((OUTCOMES[each].tone for each in WORST_FIRST if counts[each]), "muted")
    recordings = [each for grade in lot.grades for each in grade.recordings]
    facts = [(tr("Limits"), limits_text(limits) if limits else tr("None, so nothing is passed."))]
    if stated := sum(each.speed_source == "stated" for each in recordings):
        facts.append(
            (tr("Speed"), tr("Taken as stated in {recordings}.", recordings=counted(stated, "recording")))
        )
    if any(remark.code == "simulated_recording" for each in recordings for remark in each.remarks):
        facts.append((tr("Simulated"), tr("Some or all of these recordings.")))
    headline = listed([_COUNTED[each].given(count=counts[each]) for each in shown])
    return Answer(
        tone, headline, facts, tr("A lot of {bearings}", bearings=counted(len(lot.grades), "bearing"))
    )


def limits_text(limits: Limits) -> str:
    name = f"“{limits.name}”" if limits.name else tr("As given")
    if limits.derived_from:
        good = counted(limits.derived_from, "good bearing")  # not shown
        name = tr("{name}, derived from {good_bearings}", name=name, good_bearings=good)
    return tr("{name}: {limits}, at {rpm:g} rpm.", name=name, limits=values_text(limits.most), rpm=limits.rpm)


def values_text(values: dict[str, float]) -> str:
    return listed(
        [_VALUES[name].given(value=cell_text(values[name])) for name in QUANTITIES if name in values]
    )


def grade_text(grade: Grade) -> str:
    remarks = (say(remark) for each in grade.recordings for remark in each.remarks)
    return paragraph(dict.fromkeys([*sentences(grade.reasons), *remarks]))


def bearings_table(lot: Lot) -> Table:
    rows: list[list[Cell]] = []
    for grade in lot.grades:
        values = grade.values
        cells = [
            Toned(values[name], "danger") if name in grade.exceeded else values.get(name)
            for name in QUANTITIES
        ]
        rows.append(
            [grade.name, OUTCOMES[grade.outcome], *cells, grade.recordings[0].rpm, OUTCOMES[grade.by_noise]]
        )
    columns = [_BEARING, Column(phrase("Result")), *_VALUE_COLUMNS, _SPEED, Column(phrase("Noise grade"))]
    return Table(columns, rows, "Bearings")  # not shown


def histogram(lot: Lot, quantity: str) -> Figure | None:
    """Return a quantity's histogram over the bearings that could be graded. No bar straddles the limit."""
    standing = (grade.values for grade in lot.grades if grade.by_noise != "not_graded")
    if not (values := [each[quantity] for each in standing if quantity in each]):
        return None
    limit = lot.limits.most.get(quantity) if lot.limits else None
    top = 1.1 * max(*values, limit or 0) or 1
    width = top / np.clip(4 * np.sqrt(len(values)), 12, 40)
    width = limit / max(1, round(limit / width)) if limit and 2 * limit > width else width
    edges = width * np.arange(np.ceil(top / width) + 1)
    counts = np.histogram(values, edges)[0]
    bars = Series(edges[:-1] + width / 2, counts.astype(float), style="bars")
    marks = [Mark(limit, tr("Limit {value}", value=cell_text(limit)), "danger")] if limit else []
    title, x_label = str(NAMES[quantity]), str(TITLES[quantity])
    return Figure(title, x_label, tr("Bearings"), [bars], marks, x_range=(0, float(edges[-1])), height=105)


def _charted(lot: Lot) -> list[str]:
    return [name for name in QUANTITIES if name in BANDS_HZ or (lot.limits and name in lot.limits.most)]


def graded_recordings(lot: Lot) -> list[tuple[Grade, NoiseMeasured]]:
    return [(grade, each) for grade in lot.grades for each in grade.recordings]


def _positions(lot: Lot) -> Table:
    rows: list[list[Cell]] = [
        [
            grade.name,
            str(each.path),
            at.position,
            *map(at.values.get, QUANTITIES),
            each.rpm,
            each.speed_source,
            each.sha256,
        ]
        for grade, each in graded_recordings(lot)
        for at in each.readings
    ]
    before = [_BEARING, Column(phrase("File")), Column(phrase("Channel"))]
    after = [_SPEED, Column("Speed source"), Column("SHA-256")]  # not shown
    return Table([*before, *_VALUE_COLUMNS, *after], rows, "Positions")  # not shown
