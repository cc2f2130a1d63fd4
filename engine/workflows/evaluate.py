"""A saved model's verdicts on labelled recordings, by the same code as any other diagnosis."""

from collections.abc import Sequence
from itertools import chain

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import BenchProfile, Entry
from engine.learning.model import Model
from engine.learning.validation.verdicts import Evaluation, LabelledVerdict
from engine.reading.datasets.classes import class_places
from engine.workflows.batch import diagnosed


def evaluate(
    model: Model, entries: Sequence[Entry], bench: BenchProfile | None, control: Control
) -> Evaluation:
    """Diagnose the recordings and pair each verdict with its label. Nothing is kept in the history."""
    if unlabelled := [entry.source.path for entry in entries if not entry.label]:
        raise InputError(
            phrase("The recording has no label."), phrase("Label it, or leave it out."), unlabelled[0]
        )
    of_model = {each.label.casefold(): each for each in model.card.classes}
    places, trained = class_places(entries), {file.sha256 for file in model.card.files}
    diagnoses = chain.from_iterable(diagnosed([entry.source for entry in entries], model, bench, control))
    verdicts = []
    for entry, diagnosis in zip(entries, diagnoses, strict=True):
        known, findings = of_model.get(entry.label.casefold()), diagnosis.findings
        verdicts.append(
            LabelledVerdict(
                str(entry.source.path),
                known.label if known else entry.label,
                places[entry.label] or (known.location if known else None),
                findings.verdict,
                findings.location,
                findings.label,
                bool(diagnosis.measurement and diagnosis.measurement.sha256 in trained),
            )
        )
    return Evaluation(tuple(verdicts))
