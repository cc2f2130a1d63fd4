"""The report on one recording or a batch."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import clauses, listed, paragraph, phrase, tr
from engine.diagnosis.result import Diagnosis, Findings
from engine.diagnosis.sign_off import standing
from engine.learning.card import ModelCard
from engine.presentation.reports import results
from engine.presentation.reports.before_after import before_after_blocks
from engine.presentation.reports.content import (
    Answer,
    Block,
    Cell,
    Column,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
    Toned,
)
from engine.presentation.reports.model import model_blocks
from engine.presentation.reports.recording import TONES, recording_blocks
from engine.presentation.reports.teardown import teardown_blocks
from engine.presentation.wording.findings import (
    VERDICT_NAMES,
    brief_reason_text,
    confidence_text,
    found_text,
    reason_text,
    verdict_text,
)
from engine.records.lab.items import Teardown

_COUNTED = {
    "fault": phrase("{count:,} with a fault"),
    "unfamiliar": phrase("{count:,} unfamiliar"),
    "inconclusive": phrase("{count:,} inconclusive"),
    "suspect": phrase("{count:,} suspect"),
    "cannot_tell": phrase("{count:,} that cannot be told"),
    "nothing_found": phrase("{count:,} with no fault lines"),
    "bad_signal": phrase("{count:,} with a bad signal"),
    "error": phrase("{count:,} not read"),
    "healthy": phrase("{count:,} healthy"),
}


def diagnosis_report(
    diagnoses: Sequence[Diagnosis],
    letterhead: Letterhead,
    specimens: Sequence[str] | None = None,
    notes: str = "",
    control: Control | None = None,
    teardowns: Sequence[tuple[str, Teardown]] = (),
    compared: Sequence[Diagnosis] = (),
) -> Report:
    """Return the report on one diagnosis or a batch. `specimens` has one name for each diagnosis.

    `teardowns` come with their serial numbers, and `compared` is a measurement before and one after.
    The report keeps no diagnosis itself, so a sequence that fetches them one by one keeps memory flat.
    """
    found = [block for serial, each in teardowns for block in teardown_blocks(each, serial)]
    found += before_after_blocks(*compared) if compared else []
    if found and not diagnoses:
        return Report(tr("Teardown report"), letterhead, found, notes)
    if not diagnoses:
        raise InputError(phrase("There is nothing to report."), phrase("Diagnose a recording first."))
    names = specimens or [""] * len(diagnoses)
    rows, findings, files = [], [], []
    models: dict[str, ModelCard] = {}
    for at, (diagnosis, specimen) in enumerate(zip(diagnoses, names, strict=True)):
        if control:
            control.progress(phrase("Collecting the results"), at / len(diagnoses))
        rows.append(results.row(diagnosis, specimen))
        findings.append(diagnosis.findings)
        files.append(diagnosis.source.path.name)
        if diagnosis.model:
            models[diagnosis.model.identity] = diagnosis.model
    sheets = [Table(results.COLUMNS, rows, "Results")]  # not shown
    about_models = [block for card in models.values() for block in model_blocks(card)]
    if len(diagnoses) == 1:
        answer, *grounds = recording_blocks(diagnoses[0], names[0])
        blocks = [answer, *found, *grounds, *about_models]
        subject = clauses(names[0], files[0])
        return Report(
            tr("Bearing diagnosis report"), letterhead, blocks, notes, sheets=sheets, subject=subject
        )

    def chapter(at: int) -> list[Block]:
        title = tr(
            "Recording {number:,} of {total:,}: {file}", number=at + 1, total=len(files), file=files[at]
        )
        return [Heading(title), *recording_blocks(diagnoses[at], names[at])]

    chapters = [partial(chapter, at) for at in range(len(diagnoses))]
    if compared:
        blocks = [recording_blocks(compared[1], clauses(*dict.fromkeys(names)))[0], *found, *about_models]
        sheets += [block for block in found if isinstance(block, Table) and block.name]
        return Report(tr("Bearing diagnosis report"), letterhead, blocks, notes, chapters, sheets)
    blocks = [_overview(findings), *_summary(findings, files, names), *found, *about_models]
    return Report(tr("Batch diagnosis report"), letterhead, blocks, notes, chapters, sheets)


def _overview(findings: Sequence[Findings]) -> Answer:
    counts = Counter(standing(finding).outcome for finding in findings)
    total, faults = len(findings), counts["fault"]
    undecided = total - faults - counts["healthy"] - counts["nothing_found"]
    tally = [_COUNTED[verdict].given(count=counts[verdict]) for verdict in VERDICT_NAMES if counts[verdict]]
    steps = []
    if faults:
        steps.append(tr("Inspect the bearings that show a fault."))
    if undecided or counts["nothing_found"]:
        steps.append(tr("A recording that is neither faulty nor healthy clears no bearing: see its reason."))
    facts = [
        (tr("Verdicts"), tr("{statement}.", statement=listed(tally))),
        (tr("Recommended action"), paragraph(steps) or tr("None.")),
    ]
    if analysts := [finding.sign_offs[-1].analyst for finding in findings if finding.sign_offs]:
        signed = tr(
            "{signed:,} of {total:,}, by {analysts:list 6}. They are marked below.",
            signed=len(analysts),
            total=total,
            analysts=list(dict.fromkeys(analysts)),
        )
        facts.append((tr("Signed off"), signed))
    if faults:
        return Answer(
            "danger", tr("Fault in {count:,} of {total:,} recordings", count=faults, total=total), facts
        )
    if undecided:
        return Answer(
            "warning", tr("{count:,} of {total:,} recordings undecided", count=undecided, total=total), facts
        )
    if counts["nothing_found"]:
        return Answer(
            TONES["nothing_found"], tr("No fault lines in any of {total:,} recordings", total=total), facts
        )
    return Answer("good", tr("All {total:,} recordings healthy", total=total), facts)


def _summary(findings: Sequence[Findings], files: Sequence[str], specimens: Sequence[str]) -> list[Block]:
    ranks = list(VERDICT_NAMES)
    titles = [tr("No."), tr("Specimen"), tr("File"), tr("Verdict"), tr("Finding"), tr("Confidence")]
    rows: list[list[Cell]] = []
    for at in sorted(range(len(findings)), key=lambda at: ranks.index(standing(findings[at]).outcome)):
        finding = standing(findings[at])
        verdict = Toned(verdict_text(findings[at]), TONES[finding.outcome])
        found = found_text(finding) if finding.verdict in ("fault", "healthy") else reason_text(finding)
        if finding.outcome == "nothing_found":
            found = brief_reason_text(finding)
        rows.append([at + 1, specimens[at], files[at], verdict, found, confidence_text(finding)])
    table = Table([Column(title) for title in titles], rows)
    return [
        Heading(tr("Summary")),
        table if any(specimens) else table.without(1),
        Text(tr("Worst first. No. is the recording's place in the batch."), muted=True),
    ]
