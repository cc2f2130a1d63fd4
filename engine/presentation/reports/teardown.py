"""What was found on opening a bearing, and how often the program had been right about it."""

from collections.abc import Mapping, Sequence

from engine.core.bearings.places import CONDITION_NAMES
from engine.core.language.counts import counted
from engine.core.language.numbers import number
from engine.core.language.phrases import capitalized, clauses, phrase, tr
from engine.diagnosis.teardown import DAMAGE_MODES, Damage
from engine.learning.validation.verdicts import WRONG
from engine.presentation.reports.content import (
    Block,
    Cell,
    Column,
    Facts,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
    Toned,
    moment,
)
from engine.presentation.reports.verdicts import TALLY_NAMES, TALLY_TONES
from engine.presentation.wording.findings import headline_text
from engine.records.lab.items import Teardown
from engine.records.lab.track_record import TrackRecord

_MOST_LISTED = 200


def size_text(damage: Damage) -> str:
    match damage.length_mm, damage.width_mm:
        case None, None:
            return ""
        case length, None:
            return tr("{length:g} mm long", length=length)
        case None, width:
            return tr("{width:g} mm wide", width=width)
    return " × ".join(number(each or 0) for each in (damage.length_mm, damage.width_mm)) + " mm"


def teardown_text(teardown: Teardown) -> str:
    found = (
        clauses(capitalized(CONDITION_NAMES[each.place]), DAMAGE_MODES.get(each.mode), size_text(each))
        for each in teardown.damage
    )
    return "; ".join(found) or tr("No damage found")


def teardown_blocks(teardown: Teardown, serial: str = "") -> list[Block]:
    rows: list[list[Cell]] = [
        [capitalized(CONDITION_NAMES[each.place]), DAMAGE_MODES.get(each.mode), size_text(each) or None]
        for each in teardown.damage
    ]
    titles = (phrase("Damage at"), phrase("Class in ISO 15243"), phrase("Length × width"))
    return [
        Heading(tr("Teardown of {serial}", serial=serial) if serial else tr("Teardown")),
        Table([*map(Column, titles)], rows) if rows else Text(tr("No damage found")),
        Facts(
            [(tr("Opened by"), clauses(teardown.author, moment(teardown.at))), (tr("Remarks"), teardown.text)]
        ),
    ]


def track_record_blocks(records: Sequence[TrackRecord], names: Mapping[str, str]) -> list[Block]:
    """Return a table of the records, then one of the mistakes. `names` gives models' names by identity."""

    def name(record: TrackRecord) -> str:
        if not record.model:
            return tr("The program, with no model")
        return tr("Model {name}", name=names.get(record.model.identity, record.model.identity))

    titles = [phrase("Verdicts by"), phrase("Bearings"), phrase("Recordings"), *TALLY_NAMES.values()]
    rows: list[list[Cell]] = [
        [
            name(each),
            each.bearings,
            len(each.checked),
            *(
                Toned(count, TALLY_TONES[tally]) if (count := each.counts[tally]) else 0
                for tally in TALLY_NAMES
            ),
            each.counts["right"] / len(each.checked) if each.checked else None,
        ]
        for each in records
    ]
    method = tr(
        "Each recording counts once, by the verdict that the program gave before any sign-off, against the "
        "last teardown. “No fault lines” is right for a sound bearing, and a miss for a damaged one. Labs "
        "mostly open suspect bearings, so misses may be more common than this shows."
    )
    blocks: list[Block] = [
        Table([*map(Column, titles), Column(phrase("Share right"), ".1%")], rows, "Track record"),
        Text(method, muted=True),
    ]  # not shown
    if trained_on := sum(each.trained_on for each in records):
        left_out = tr(
            "Left out, because the model was trained on them: {recordings}.",
            recordings=counted(trained_on, "recording"),
        )
        blocks.append(Text(left_out, muted=True))
    wrong: list[list[Cell]] = [
        [
            each.specimen,
            each.file.name,
            name(record),
            headline_text(each.findings),
            teardown_text(each.teardown),
        ]
        for record in records
        for each in record.checked
        if each.tally in WRONG
    ]
    titles = [
        phrase("Specimen"),
        phrase("File"),
        phrase("Verdicts by"),
        phrase("Verdict"),
        phrase("Teardown"),
    ]
    if wrong:
        blocks += [
            Heading(tr("Where the teardown disagreed")),
            Table([*map(Column, titles)], wrong[-_MOST_LISTED:]),
        ]
    return blocks


def track_record_report(
    records: Sequence[TrackRecord], names: Mapping[str, str], letterhead: Letterhead
) -> Report:
    return Report(tr("Track record"), letterhead, track_record_blocks(records, names))
