"""Labelled recordings in, a validated model out."""

from collections.abc import Sequence

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Entry
from engine.learning.final_fit import finished_model
from engine.learning.good.training import good_model
from engine.learning.model import Model
from engine.learning.settings import TrainSettings
from engine.learning.tuning import Tuner
from engine.learning.validation.generalisation import further_recipes
from engine.learning.validation.splits import strictest_split
from engine.reading.datasets.classes import only_good
from engine.workflows.prepare import examined, prepare


def train(
    entries: Sequence[Entry], settings: TrainSettings, control: Control, bench: BenchProfile | None = None
) -> Model:
    settings.check()
    if only_good(entries):
        checked, bearing, traits = examined(entries, bench, control.part(0, 0.5))
        return good_model(checked, settings, bench, bearing, traits, control.part(0.5, 1))
    dataset = prepare(entries, settings.completed(), control.part(0, 0.1), bench)
    split = strictest_split(dataset.windows, settings.seed)
    fold = split.folds[0]
    tuner = Tuner(dataset, settings)
    searching = 0.75 if tuner.method.auto else 0.9
    tuned = tuner.tune(fold.train, control.part(0.1, searching), further_recipes(tuner, split.kind))
    control.progress(tr("Scoring the part set aside"), searching)
    headline = tuner.score(tuned, split.kind, fold, control)
    return finished_model(tuner, tuned, headline, bench, control.part(searching, 1))
