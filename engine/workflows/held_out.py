"""The verdicts that Diagnosis gives on a model's own recordings, each by a model fitted without it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.core.parallel import parallel_map
from engine.learning.model import HoldOut, Model
from engine.learning.validation.verdicts import Evaluation, LabelledVerdict
from engine.workflows.diagnose import diagnosis_of
from engine.workflows.evaluate import labelled_verdict
from engine.workflows.review import Review, analysis_of

_MOST_DIAGNOSED = 200  # more would narrow the intervals little, and take as long as the tuning


def with_held_out_verdicts(
    model: Model, hold_outs: Sequence[HoldOut], data: Review, control: Control
) -> Model:
    """Return the model with what it knows of the bench, its held-out verdicts and its suspect labels."""
    quiet, places = control.redirected(None), {each.label: each.location for each in data.classes}
    control.progress(tr("Fitting a model without each held-out part"), 0)
    models = parallel_map(
        lambda each: _with_bench_facts(each.fit(quiet), data, each.trained), hold_outs, quiet
    )
    cases = [
        (at, share, fold_model)
        for hold_out, fold_model in zip(hold_outs, models, strict=True)
        for at, share in hold_out.tested.items()
    ]
    # Sorted by label, every n-th case keeps the classes in proportion.
    cases.sort(key=lambda case: (data.files[case[0]].label, case[0]))
    cases = cases[:: math.ceil(len(cases) / _MOST_DIAGNOSED) or 1]

    def verdict(case: tuple[int, float, Model]) -> LabelledVerdict:
        at, share, fold_model = case
        row, survey, analysis = data.checked.kept[at], data.survey(at), data.screenings[at].analysis
        if share or not analysis:
            whole = survey.full_recording(quiet)
            analysis = analysis_of(whole.between(share * whole.seconds, whole.seconds), data.bearing, quiet)
        entry = data.checked.entries[row]
        diagnosis = diagnosis_of(analysis, entry.source, fold_model, survey.bench, quiet)
        return labelled_verdict(row, data.files[at].name, entry.label, places[entry.label], diagnosis)

    control.progress(tr("Diagnosing the held-out recordings"), 0.5)
    in_memory = all(each.analysis for each in data.screenings)  # otherwise, one long recording at a time
    verdicts = parallel_map(verdict, cases, quiet) if in_memory else list(map(verdict, cases))
    suspect = data.suspect_labels.values()
    card = replace(
        model.card,
        held_out=Evaluation(tuple(sorted(verdicts, key=lambda each: each.row))),
        suspect_labels=tuple(str(each.notice.values["file"]) for each in suspect),
        remarks=(*(each.notice for each in suspect), *model.card.remarks),
    )
    return _with_bench_facts(replace(model, card=card), data, range(len(data.files)))


def _with_bench_facts(model: Model, data: Review, trained: Sequence[int]) -> Model:
    """Return the model with the files, healthy levels and bench traits of the `trained` recordings alone."""
    card = replace(model.card, files=tuple(data.files[at] for at in trained))
    return replace(model, card=card, healthy_rms=data.healthy_rms(trained), traits=data.traits(trained))
