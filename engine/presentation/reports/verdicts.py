"""A model's final verdicts on labelled recordings, and what they say of its fitness for use."""

from collections.abc import Sequence
from pathlib import PurePath

from engine.core.bearings.places import CONDITION_NAMES
from engine.core.chart import Tone
from engine.core.language.phrases import Phrase, capitalized, clauses, paragraph, phrase, plural, tr
from engine.learning.card import SPLIT_TITLES, ModelCard
from engine.learning.coverage import nominal_speeds, record_next
from engine.learning.validation.fitness import Grade, fitness_of
from engine.learning.validation.verdicts import WRONG, Evaluation, LabelledVerdict, Succession, Tally
from engine.presentation.reports.acceptance import acceptance_meaning
from engine.presentation.reports.content import Answer, Block, Cell, Column, Heading, Table, Text, Toned
from engine.presentation.wording.findings import VERDICT_NAMES
from engine.presentation.wording.notices import say

TALLY_NAMES: dict[Tally, Phrase] = {
    "right": phrase("Right"),
    "missed": phrase("Missed faults"),
    "false_alarms": phrase("False alarms"),
    "wrong_place": phrase("Wrong place"),
    "undecided": phrase("Undecided"),
}
TALLY_TONES: dict[Tally, Tone] = {"right": "good", "undecided": "warning", **dict.fromkeys(WRONG, "danger")}
_GRADES: dict[Grade, tuple[Phrase, Tone]] = {
    "fit": (phrase("Fit for use"), "good"),
    "unproven": (phrase("Not yet proven"), "muted"),
    "limited": (phrase("Of limited use"), "warning"),
    "unfit": (phrase("Not fit for use"), "danger"),
}
_FILE, _LABEL = Column(phrase("File")), Column(phrase("Label"))


def fitness_answer(found: Evaluation, card: ModelCard | None = None) -> Answer:
    """Return the line on fitness, with its reasons. Give the `card` if these are its held-out verdicts."""
    fitness = fitness_of(found, card)
    grade, tone = _GRADES[fitness.grade]
    headline, facts = str(grade), [(tr("Why"), say(*fitness.reasons))]
    if card:
        if fitness.grade != "unfit":
            headline = tr("{name}: {value}", name=grade, value=_scope(card))
        facts += [
            (
                tr("What this shows"),
                acceptance_meaning(card.acceptance) if card.acceptance else card.scores[0].meaning,
            ),
            (tr("Next steps"), say(*record_next(card.files, card.classes))),
        ]
    return Answer(tone, headline, [each for each in facts if each[1]], subject=tally_text(found, card))


def tally_text(found: Evaluation, card: ModelCard | None = None) -> str:
    text = tr(
        "{right:,} of {total:,} recordings right", right=found.counts["right"], total=len(found.recordings)
    )
    return tr("{result}, on {split}", result=text, split=SPLIT_TITLES[card.split]) if card else text


def _scope(card: ModelCard) -> str:
    speeds = sorted(set(filter(None, nominal_speeds([file.rpm for file in card.files]))))
    loads = sorted({file.load for file in card.files} - {""}, key=lambda load: (len(load), load))
    at_speeds = tr("at the speed trained on")
    if speeds:
        at_speeds = tr("{rpm:,.0f} rpm", rpm=speeds[0])
    if speeds[1:]:
        at_speeds = tr("{low:,.0f} to {high:,.0f} rpm", low=speeds[0], high=speeds[-1])
    return clauses(
        at_speeds,
        plural("load {loads:list 4}", "loads {loads:list 4}", len(loads), loads=loads)
        if loads
        else tr("the loads trained on"),
        tr("bearing {name}", name=card.bearing.name) if card.bearing else None,
        tr("tested on new bearings") if card.split == "specimens" else tr("not tested on new bearings"),
    )


def counts_table(found: Evaluation) -> Table:
    rows: list[list[Cell]] = []
    for tally, count in found.counts.items():
        low, high = found.interval(tally)
        interval = tr("{low:percent} to {high:percent}", low=low, high=high) if found.chances(tally) else None
        rows.append(
            [TALLY_NAMES[tally], count and Toned(count, TALLY_TONES[tally]), found.chances(tally), interval]
        )
    titles = phrase("Outcome"), phrase("Recordings"), phrase("Out of"), phrase("To expect (95 % sure)")
    return Table(list(map(Column, titles)), rows, "Verdicts")  # not shown


def verdict_name(each: LabelledVerdict) -> str:
    if each.location:
        return capitalized(CONDITION_NAMES[each.location])
    outcome = each.finding or each.verdict
    return next((str(name) for key, name in VERDICT_NAMES.items() if key == outcome), outcome)


def recordings_table(recordings: Sequence[LabelledVerdict]) -> Table:
    rows: list[list[Cell]] = [
        [PurePath(each.file).name, each.label, _toned(each), tr("Trained on") if each.trained_on else ""]
        for each in recordings
    ]
    table = Table([_FILE, _LABEL, Column(phrase("Verdict")), Column(phrase("Note"))], rows)
    return table if any(each.trained_on for each in recordings) else table.without(3)


def _toned(each: LabelledVerdict) -> Toned:
    return Toned(verdict_name(each), TALLY_TONES[each.tally])


def verdict_blocks(found: Evaluation, card: ModelCard | None = None) -> list[Block]:
    """Return the fitness and the counts, then each recording that was not right or that was trained on."""
    notable = found.notable
    blocks: list[Block] = [fitness_answer(found, card), counts_table(found)]
    return [*blocks, Heading(tr("Recordings to look at")), recordings_table(notable)] if notable else blocks


def succession_text(succession: Succession) -> str:
    better, worse = (
        sum(_rank(new) * sign > _rank(old) * sign for old, new in succession.changed) for sign in (1, -1)
    )
    said = tr(
        "Against the earlier model, on {total:,} held-out recordings: {better:,} better, {worse:,} worse.",
        total=len(succession.pairs),
        better=better,
        worse=worse,
    )
    left_out = tr(
        "Left out, since the earlier model was trained on them: {count:,}.", count=succession.left_out
    )
    return paragraph([said, *[left_out] * bool(succession.left_out)])


def _rank(each: LabelledVerdict) -> int:
    return 1 if each.tally == "right" else -1 if each.tally in WRONG else 0


def succession_blocks(succession: Succession) -> list[Block]:
    models = Column(phrase("Earlier model")), Column(phrase("New model"))
    before, after = succession.before.counts, succession.after.counts
    counts = Table(
        [Column(phrase("Outcome")), *models], [[TALLY_NAMES[x], before[x], after[x]] for x in after]
    )
    changed = sorted(succession.changed, key=lambda pair: _rank(pair[1]) - _rank(pair[0]))
    rows: list[list[Cell]] = [[new.file, new.label, _toned(old), _toned(new)] for old, new in changed]
    return [Text(succession_text(succession)), counts, *[Table([_FILE, _LABEL, *models], rows)] * bool(rows)]


def lineage_facts(card: ModelCard) -> list[tuple[str, str]]:
    version = tr("{version}, after model {parent}", version=card.version, parent=card.parent)
    return [
        (tr("Version"), version if card.parent else str(card.version)),
        (tr("Model approved by"), card.approver or tr("nobody yet")),
    ]
