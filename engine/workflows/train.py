"""Labelled recordings in, a validated model out."""

from collections.abc import Sequence

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Entry
from engine.learning.card import Score
from engine.learning.final_fit import finished_model
from engine.learning.good.training import good_model
from engine.learning.hold_outs import hold_outs
from engine.learning.model import Model
from engine.learning.settings import TrainSettings
from engine.learning.tuning import Tuned, Tuner
from engine.learning.validation.generalisation import further_recipes
from engine.learning.validation.splits import strictest_split
from engine.reading.datasets.classes import only_good
from engine.workflows.held_out import with_held_out_verdicts
from engine.workflows.prepare import dataset_of, reviewed
from engine.workflows.review import Review


def train(
    entries: Sequence[Entry], settings: TrainSettings, control: Control, bench: BenchProfile | None = None
) -> Model:
    settings.check()
    if only_good(entries):
        data = reviewed(entries, bench, control.part(0, 0.5))
        model, parts = good_model(data.checked, settings, bench, data.bearing, control.part(0.5, 0.8))
        return with_held_out_verdicts(model, parts, data, control.part(0.8, 1))
    data = reviewed(entries, bench, control.part(0, 0.08))
    dataset = dataset_of(data, settings.completed(), control.part(0.08, 0.12))
    split = strictest_split(dataset.windows, settings.seed)
    fold = split.folds[0]
    tuner = Tuner(dataset, settings)
    searching = 0.65 if tuner.method.auto else 0.8
    tuned = tuner.tune(fold.train, control.part(0.12, searching), further_recipes(tuner, split.kind))
    control.progress(tr("Scoring the part set aside"), searching)
    headline = tuner.score(tuned, split.kind, fold, control)
    return finished(tuner, tuned, headline, data, bench, control.part(searching, 1))


def finished(
    tuner: Tuner, tuned: Tuned, headline: Score, data: Review, bench: BenchProfile | None, control: Control
) -> Model:
    model = finished_model(tuner, tuned, headline, bench, control.part(0, 0.5))
    return with_held_out_verdicts(model, hold_outs(tuner, tuned, model, control), data, control.part(0.5, 1))
