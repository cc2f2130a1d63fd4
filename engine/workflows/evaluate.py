"""A saved model's verdicts on labelled recordings, by the same code as any other diagnosis."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from engine.core.bearings.places import Condition
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import BenchProfile, Entry
from engine.diagnosis.result import Diagnosis
from engine.learning.model import Model
from engine.learning.validation.verdicts import Evaluation, LabelledVerdict, Succession
from engine.reading.datasets.classes import class_places
from engine.reading.datasets.labels import unify_spellings
from engine.workflows.batch import diagnosed


def evaluate(
    model: Model, entries: Sequence[Entry], bench: BenchProfile | None, control: Control
) -> Evaluation:
    """Diagnose the recordings and pair each verdict with its label. Nothing is kept in the history."""
    if not entries:
        raise InputError(phrase("There is nothing to test on."), phrase("Add labelled recordings."))
    if unlabelled := [entry.source.path for entry in entries if not entry.label]:
        raise InputError(
            phrase("The recording has no label."), phrase("Label it, or leave it out."), unlabelled[0]
        )
    entries, of_model = unify_spellings(entries), {each.label.casefold(): each for each in model.card.classes}
    places, trained = class_places(entries), {file.sha256 for file in model.card.files}
    diagnoses = chain.from_iterable(diagnosed([entry.source for entry in entries], model, bench, control))
    verdicts = []
    for row, (entry, diagnosis) in enumerate(zip(entries, diagnoses, strict=True)):
        known = of_model.get(entry.label.casefold())
        truth = places[entry.label] or (known.location if known else None)
        found = labelled_verdict(row, str(entry.source.path), (known or entry).label, truth, diagnosis)
        verdicts.append(replace(found, trained_on=found.sha256 in trained))
    return Evaluation(tuple(verdicts))


def labelled_verdict(
    row: int, file: str, label: str, truth: Condition | None, diagnosis: Diagnosis
) -> LabelledVerdict:
    findings, measured, source = diagnosis.findings, diagnosis.measurement, diagnosis.source
    return LabelledVerdict(
        row,
        file,
        measured.sha256 if measured else "",
        f"{measured.channel if measured else ''} {source.start_s} {source.end_s}",
        label,
        truth,
        findings.verdict,
        findings.finding,
        findings.location,
        findings.label,
    )


def succeeding(
    model: Model, parent: Model, entries: Sequence[Entry], bench: BenchProfile | None, control: Control
) -> tuple[Model, Succession]:
    """Return the model as the next version of `parent`, and both models' verdicts on the same recordings.

    Neither model is judged on what it was trained on. For such a recording, the parent's verdict is the one
    from its own test, and a recording that has none is left out.
    """
    assert model.card.held_out
    after, trained = model.card.held_out.recordings, {file.sha256 for file in parent.card.files}
    earlier = parent.card.held_out.recordings if parent.card.held_out else ()
    before = {(each.sha256, each.part): each for each in earlier}
    if unseen := [each for each in after if each.sha256 not in trained]:
        fresh = evaluate(parent, [entries[each.row] for each in unseen], bench, control).recordings
        before |= {(each.sha256, each.part): old for each, old in zip(unseen, fresh, strict=True)}
    pairs = [
        (
            replace(new, verdict=old.verdict, finding=old.finding, location=old.location, answer=old.answer),
            new,
        )
        for new in after
        if (old := before.get((new.sha256, new.part)))
    ]
    card = replace(model.card, version=parent.card.version + 1, parent=parent.card.identity)
    return replace(model, card=card), Succession(tuple(pairs), len(after) - len(pairs))


def approved(model: Model, approver: str) -> Model:
    return replace(model, card=replace(model.card, approver=approver.strip()))
