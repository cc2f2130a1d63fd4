"""The lab's record as text: the events of a timeline, and what a backup or restore holds."""

from collections import Counter
from dataclasses import dataclass

from engine.core.language.counts import counted
from engine.core.language.numbers import day
from engine.core.language.phrases import clauses, listed, paragraph, phrase, plural, tr
from engine.presentation.reports.content import Block, Facts, Heading, Text, dotted, moment, named
from engine.presentation.reports.grading import DECISIONS, OUTCOMES, grade_text, limits_text, values_text
from engine.presentation.reports.particulars import TITLES
from engine.presentation.reports.recording import TONES
from engine.presentation.reports.teardown import teardown_blocks, teardown_text
from engine.presentation.wording.findings import headline_text, sign_off_mark
from engine.records.backup.pack import Packed
from engine.records.backup.restore import Restored
from engine.records.history import Record
from engine.records.lab.items import Decision, IssuedReport, Note, Run, Teardown
from engine.records.lab.timeline import Event, Graded, Timeline

FIELD_NAMES = {
    "name": phrase("Job"),
    "customer": TITLES["customer"],
    "order": TITLES["order"],
    "serial": TITLES["serial"],
    "bearing": phrase("Bearing"),
    "description": phrase("Description"),
    "supplier": phrase("Supplier"),
    "number": phrase("Lot number"),
}
_COUNTED = {
    "Diagnosis": plural("{count:,} diagnosis", "{count:,} diagnoses", 0),
    "Job": plural("{count:,} job", "{count:,} jobs", 0),
    "Specimen": plural("{count:,} specimen", "{count:,} specimens", 0),
    "Teardown": plural("{count:,} teardown", "{count:,} teardowns", 0),
    "Note": plural("{count:,} note", "{count:,} notes", 0),
    "Run": plural("{count:,} run", "{count:,} runs", 0),
    "LotHeader": plural("{count:,} lot", "{count:,} lots", 0),
    "Grading": plural("{count:,} grading", "{count:,} gradings", 0),
    "Decision": plural("{count:,} decision", "{count:,} decisions", 0),
    "IssuedReport": plural("{count:,} report", "{count:,} reports", 0),
    "model": plural("{count:,} model", "{count:,} models", 0),
    "recording": plural("{count:,} recording", "{count:,} recordings", 0),
    "setting": plural("{count:,} file of settings", "{count:,} files of settings", 0),
    "updated": plural("changes to {count:,} entry", "changes to {count:,} entries", 0),
}  # not shown


@dataclass(frozen=True)
class EventText:
    kind: str
    summary: str
    tone: str = ""


def event_text(event: Event) -> EventText:
    match event:
        case Record():
            summary = dotted(
                clauses(headline_text(event.standing), sign_off_mark(event.findings)), event.path.name
            )
            return EventText(tr("Diagnosis"), summary, TONES[event.standing.outcome])
        case Graded():
            outcome = OUTCOMES[event.grade.outcome]
            lot = event.header.number and tr("Lot {number}", number=event.header.number)
            return EventText(
                tr("Noise grading"),
                dotted(str(outcome.value), lot, values_text(event.grade.values)),
                outcome.tone,
            )
        case Teardown():
            return EventText(tr("Teardown"), teardown_text(event), "danger" if event.damage else "good")
        case IssuedReport():
            return EventText(tr("Report"), dotted(clauses(event.key(), revision_text(event)), event.name))
        case Note():
            captions = listed([photo.caption for photo in event.photos])
            return EventText(
                tr("Note") if event.text else tr("Photos"), " ".join(event.text.split()) or captions
            )
    assert isinstance(event, Run)
    return EventText(tr("Endurance run"), event.folder.name)


def revision_text(report: IssuedReport) -> str:
    return tr("revision {number}", number=report.revision)


def issued_before_text(report: IssuedReport) -> str:
    return tr(
        "Issued before, on {date}. That copy is kept in History. A change under the same number makes "
        "revision {number}.",
        date=day(report.at),
        number=report.revision + 1,
    )


def event_blocks(event: Event) -> list[Block]:
    """Return all that is known of an event other than a diagnosis or a whole lot."""
    match event:
        case Graded():
            header, grade = event.header, event.grade
            facts = [
                (tr("Result"), str(OUTCOMES[grade.outcome].value)),
                (tr("Noise"), values_text(grade.values)),
                (tr("Finding"), grade_text(grade)),
                (tr("Limits"), limits_text(header.limits) if header.limits else ""),
                (tr("Lot number"), header.number),
                (tr("Supplier"), header.supplier),
            ]
            return [Heading(tr("Noise grading")), Facts(facts)]
        case Teardown():
            return [*teardown_blocks(event), Facts([(tr("Class for training"), event.label)])]
        case IssuedReport():
            facts = [(str(title), event.particulars.get(name, "")) for name, title in TITLES.items()]
            facts += [(tr("Issued by"), clauses(event.author, moment(event.at)))]
            facts += [
                (tr("File"), event.name),
                (tr("Notes"), event.text),
                (tr("File SHA-256"), event.file[:64]),
            ]
            return [Heading(clauses(event.title, revision_text(event))), Facts(facts)]
        case Note():
            return [Heading(clauses(event.author, moment(event.at))), *map(Text, event.text.splitlines())]
    assert isinstance(event, Run)
    return [Heading(tr("Endurance run")), Facts([(tr("Folder"), str(event.folder))])]


def subject_facts(timeline: Timeline) -> str:
    """Return the fields of the specimen and its job in a line, and below it any values that were replaced."""
    fields = (vars(timeline.specimen) if timeline.specimen else {}) | (
        vars(timeline.job) if timeline.job else {}
    )
    title = "serial" if timeline.specimen else "name"
    now = (
        named(str(FIELD_NAMES[name]), text)
        for name, text in fields.items()
        if name in FIELD_NAMES and text and name != title
    )
    return "\n".join(filter(None, [dotted(*now), earlier_text(timeline.earlier)]))


def earlier_text(earlier: list[tuple[str, str]]) -> str:
    values = [named(str(FIELD_NAMES[name]), text) for name, text in earlier]
    return tr("Entered earlier: {values:list 6}", values=values) if values else ""


def decision_text(decision: Decision | None) -> str:
    return str(DECISIONS[decision.outcome].value) if decision else tr("Not decided")


def packed_text(packed: Packed, path: object) -> str:
    said = [
        tr(
            "Saved {path}, with {contents}.",
            path=path,
            contents=_counts_text(packed.counts) or tr("your settings"),
        )
    ]
    if packed.missing:
        names, files = [each.name for each in packed.missing], counted(len(packed.missing), "file")
        said.append(
            tr("Left out, as missing or changed: {files} ({names:list 4}).", files=files, names=names)
        )
    return paragraph(said)


def restored_text(restored: Restored) -> str:
    added = _counts_text(restored.counts)
    said = tr("Added {contents}.", contents=added) if added else tr("All that it holds was here already.")
    return "\n".join(map(str, [said, *restored.remarks]))


def relinked_text(found: int, missing: int) -> str:
    if not (found or missing):
        return tr("No recording is missing.")
    said = tr("Found again: {found:,}. Still missing: {missing:,}.", found=found, missing=missing)
    return paragraph([said, tr("Search another folder for those.") if missing else ""])


def _counts_text(counts: Counter[str]) -> str:
    return listed([text.given(count=counts[kind]) for kind, text in _COUNTED.items() if counts[kind]])
