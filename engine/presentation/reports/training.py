"""The report on a trained model: how well it did, on what, and what that does and does not prove."""

from dataclasses import replace

import numpy as np

from engine.core.chart import Series
from engine.core.language.counts import counted
from engine.core.language.phrases import Phrase, paragraph, phrase, tr
from engine.learning.card import SPLIT_TITLES, ModelCard, Score, SearchRecord
from engine.presentation.reports.acceptance import (
    acceptance_facts,
    acceptance_meaning,
    acceptance_text,
    limits_table,
)
from engine.presentation.reports.content import (
    Block,
    Cell,
    Column,
    Facts,
    Figure,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
    Toned,
)
from engine.presentation.reports.methods import SEARCH_TITLES, method_words
from engine.presentation.reports.model import held_out_text, model_facts, score_text
from engine.presentation.reports.reliance import reliance_figures, reliance_text
from engine.presentation.reports.verdicts import verdict_blocks
from engine.presentation.wording.notices import say

_MOST_MATRIX_CLASSES = 16  # more do not fit across a page
_CLASS_COLUMNS = (
    Column(phrase("Class")),
    Column(phrase("Windows")),
    Column(phrase("Precision"), ".1%"),
    Column(phrase("Recall"), ".1%"),
    Column("F1", ".1%"),
)
_TRUE_CLASS = Column(phrase("True class"))


def training_report(card: ModelCard, letterhead: Letterhead, notes: str = "") -> Report:
    blocks = verdict_blocks(card.held_out, card) if card.held_out else []
    blocks += [Heading(tr("Model")), Facts([*model_facts(card), *training_facts(card)])]
    if card.acceptance:
        tested = card.acceptance
        blocks += [Heading(tr("Limits")), limits_table(tested), Text(acceptance_text(tested))]
        blocks += [Facts(acceptance_facts(tested))] + [Text(acceptance_meaning(tested))] * (not card.held_out)
    if card.reliance:
        blocks += [Heading(tr("What it goes by")), Text(reliance_text(card)), *reliance_figures(card)]
    for score in card.scores:
        blocks += _score_blocks(score, explained=score is not card.scores[0] or not card.held_out)
    if searches := [_search_figure(search) for search in card.searches if len(search.curve) > 1]:
        blocks += [Heading(tr("Tuning")), *searches]
    files = _files(card)
    short_hashes = [[*row[:-1], str(row[-1])[:12]] for row in files.rows]
    short_columns = [*files.columns[:-1], Column(phrase("SHA-256 begins"))]
    blocks += [Heading(tr("Recordings")), Table(short_columns, short_hashes)]
    subject = tr("Model {identity}", identity=card.identity)
    return Report(
        tr("Training report"), letterhead, blocks, notes, sheets=[*_sheets(card), files], subject=subject
    )


def training_facts(card: ModelCard) -> list[tuple[str, str]]:
    unit = card.unit or (tr("the recordings' own scale") if card.acceptance else "")
    facts = [
        (tr("Signal level"), tr("Used, in {unit}", unit=unit) if unit else tr("Any unit is accepted")),
        (tr("Remarks"), say(*card.remarks)),
    ]
    if card.acceptance:
        return facts
    noise = tr("Noisy copies were added") if card.noise_added else tr("None added")
    return [(tr("In plain words"), method_words(card.settings.method)), (tr("Training noise"), noise), *facts]


def _sheets(card: ModelCard) -> list[Table]:
    if card.acceptance:
        return [limits_table(card.acceptance)]
    rows = [[SPLIT_TITLES[score.split], *row] for score in card.scores for row in _class_rows(score)]
    return [
        Table([Column("Split"), *_CLASS_COLUMNS], rows, "Scores"),
        *(replace(_matrix(score, score.classes), name=f"Confusion, {score.split}") for score in card.scores),
    ]  # not shown


def class_table(score: Score) -> Table:
    return Table(_CLASS_COLUMNS, _class_rows(score))


def _class_rows(score: Score) -> list[list[Cell]]:
    """Return each class's windows, precision, recall and F1. The last three are None without windows."""
    figures = zip(score.names, score.support.tolist(), score.precision, score.recall, score.f1, strict=True)
    return [
        [label, windows, *(float(share) if windows else None for share in shares)]
        for label, windows, *shares in figures
    ]


def _score_blocks(score: Score, explained: bool) -> list[Block]:
    said = [tr("{statement}.", statement=score_text(score))]
    if score.held_out:
        said.append(tr("Set aside: {what}.", what=held_out_text(score)))
    blocks: list[Block] = [Heading(tr("Test on {split}", split=score.title)), Text(paragraph(said))]
    if explained:
        blocks.append(Text(score.meaning, muted=True))
    blocks.append(class_table(score))
    if len(score.classes) > _MOST_MATRIX_CLASSES:
        mistakes: list[list[Cell]] = [
            [score.names[true], score.names[answered], score.confusion[true][answered]]
            for true, answered in zip(*np.nonzero(np.array(score.confusion)), strict=True)
            if true != answered
        ]
        columns = [_TRUE_CLASS, Column(phrase("Taken for")), Column(phrase("Windows"))]
        return [*blocks, Table(columns, mistakes)] if mistakes else blocks
    numbers = tuple(str(number) for number in range(1, len(score.classes) + 1))
    matrix = _matrix(score, numbers)
    rows = [[f"{number}  {row[0]}", *row[1:]] for number, row in zip(numbers, matrix.rows, strict=True)]
    how = tr("Confusion matrix, in windows: a row for each true class, a column for each answer.")
    return [*blocks, replace(matrix, rows=rows), Text(how, muted=True)]


def _matrix(score: Score, answers: tuple[str, ...]) -> Table:
    rows: list[list[Cell]] = []
    for true, (label, counts) in enumerate(zip(score.names, score.confusion, strict=True)):
        cells = [
            count and Toned(count, "good" if at == true else "danger") for at, count in enumerate(counts)
        ]
        rows.append([label, *cells])
    return Table([_TRUE_CLASS, *map(Column, answers)], rows)


def _search_figure(search: SearchRecord) -> Figure:
    curve = Series(np.arange(1, len(search.curve) + 1), np.array(search.curve), style="line+dots")
    evaluations = counted(search.evaluations, "evaluation")
    title = tr("{search}: best of {evaluations}", search=SEARCH_TITLES[search.stage], evaluations=evaluations)
    return Figure(title, tr("Iteration"), str(Phrase(search.objective)), [curve], height=135)


def _files(card: ModelCard) -> Table:
    titles = phrase("File"), phrase("Class"), phrase("Specimen"), phrase("Channel"), phrase("Speed (rpm)")
    rows = [
        [file.name, file.label, file.specimen, file.channel, file.rpm, file.sha256] for file in card.files
    ]
    return Table([*map(Column, titles), Column("SHA-256")], rows, "Recordings")  # not shown
