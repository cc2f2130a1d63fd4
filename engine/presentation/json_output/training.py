"""A model, a comparison of methods and an evaluation, as JSON."""

from engine.learning.card import ModelCard
from engine.learning.coverage import record_next
from engine.learning.validation.comparison import Comparison
from engine.learning.validation.fitness import fitness_of
from engine.learning.validation.verdicts import Evaluation, LabelledVerdict, Succession
from engine.presentation.reports.acceptance import acceptance_meaning
from engine.presentation.reports.comparison import conclusion, numbers_table
from engine.presentation.reports.model import held_out_text
from engine.presentation.reports.reliance import reliance_text
from engine.presentation.wording.notices import sentences


def training_json(card: ModelCard, seconds: float) -> dict[str, object]:
    if tested := card.acceptance:
        share, split, meaning = 1 - tested.rejected_share, tested.split, acceptance_meaning(tested)
    else:
        share, split, meaning = card.scores[0].accuracy, card.scores[0].split, str(card.scores[0].meaning)
    scores = [
        {
            "accuracy": score.accuracy,
            "windows": int(score.support.sum()),
            **vars(score),
            "held_out": held_out_text(score),
        }
        for score in card.scores
    ]
    return {
        **(evaluation_json(card.held_out, card) if card.held_out else {}),
        "suspect_labels": list(card.suspect_labels),
        "record_next": sentences(record_next(card.files, card.classes)),
        "version": card.version,
        "parent": card.parent or None,
        "approver": card.approver or None,
        "accuracy": share,
        "split": split,
        "split_meaning": meaning,
        "classes": [each.label for each in card.classes],
        "acceptance": tested and {**vars(tested), "rejected_share": tested.rejected_share},
        "parameters": card.parameters,
        "seconds": seconds,
        "method": card.settings.method,
        "identity": card.identity,
        "sample_rate_hz": card.sample_rate_hz,
        "window": card.window,
        "noise_added": card.noise_added,
        "scores": scores,
        "relies_on": reliance_text(card) or None,
        "remarks": sentences(card.remarks),
    }


def comparison_json(comparison: Comparison) -> dict[str, object]:
    table = numbers_table(comparison)
    titles = [column.title for column in table.columns]
    methods = [
        dict(zip(titles, row, strict=True)) | {"parameters": entrant.trials[0].parameters}
        for row, entrant in zip(table.rows, comparison.entrants, strict=True)
    ]
    return {
        "split": comparison.split,
        "runs": len(comparison.leader.trials),
        "evaluations": comparison.evaluations,
        "best": comparison.leader.method,
        "conclusion": conclusion(comparison),
        "methods": methods,
    }


def evaluation_json(found: Evaluation, card: ModelCard | None = None) -> dict[str, object]:
    return {
        "counts": found.counts,
        "intervals": {each: found.interval(each) if found.chances(each) else None for each in found.counts},
        "fitness": fitness_of(found, card).grade,
        "trained_on": found.trained_on,
        "recordings": list(map(_verdict_json, found.recordings)),
    }


def succession_json(succession: Succession) -> dict[str, object]:
    return {
        "parent_counts": succession.before.counts,
        "changed": [
            {"parent": _verdict_json(old), "new": _verdict_json(new)} for old, new in succession.changed
        ],
    }


def _verdict_json(each: LabelledVerdict) -> dict[str, object]:
    shown = {name: value for name, value in vars(each).items() if name not in ("row", "part")}
    return shown | {"outcome": each.tally}
