"""Scores on unseen specimens and speeds, wherever the data allows them beside the headline score."""

from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.notice import Notice, notice
from engine.core.parallel import parallel_stream
from engine.learning.card import BY_PLACE, SPLIT_TITLES, Score, SplitKind
from engine.learning.classifiers.classifier import Classifier
from engine.learning.features.recipe import Recipe
from engine.learning.settings import PARAMETERS
from engine.learning.tuning import Tuner
from engine.learning.validation.splits import answerable_folds
from engine.learning.windows import Fold

_ROWS, _BUDGET = 400, (6, 5)


@dataclass(frozen=True, eq=False)
class _Trial:
    kind: SplitKind
    folds: list[Fold]
    names: tuple[str, ...]  # of what is scored: the labels, or their locations
    scored_as: Array  # each class's index in `names`
    held_out: Notice


def further_recipes(tuner: Tuner, headline: SplitKind) -> list[Recipe]:
    """Return the recipes that the tests on other folds will measure."""
    return [untuned(tuner)] if headline != "time" or _trials(tuner, headline) else []


def further_scores(tuner: Tuner, headline: SplitKind, control: Control) -> list[Score]:
    """Score on unseen specimens and speeds. Each fold is retuned briefly, as the model's tuning saw it."""
    if not (trials := _trials(tuner, headline)):
        return []
    recipe, quiet, scores = untuned(tuner), control.redirected(None), []
    tuner.measured.measure([recipe], quiet)
    if tuner.method.auto:
        tuner.measured.hiss(recipe, quiet)  # once, rather than in every thread
    folds = [fold for trial in trials for fold in trial.folds]
    confusions = parallel_stream(partial(_confusion, tuner, recipe, quiet), folds, quiet)
    for done, trial in enumerate(trials):
        control.progress(tr("Test on {split}", split=SPLIT_TITLES[trial.kind]), done / len(trials))
        merge = np.eye(len(trial.names), dtype=int)[trial.scored_as]
        counts = merge.T @ np.sum(list(islice(confusions, len(trial.folds))), axis=0) @ merge
        scores.append(Score.of(trial.kind, trial.names, counts, trial.held_out))
    return [score for score in scores if score.support.any()]


def untuned(tuner: Tuner) -> Recipe:
    bounds = tuner.settings.bounds
    usual = {name: float(np.clip(PARAMETERS[name].fixed, *ends)) for name, ends in bounds.items()}
    return Recipe.of(tuner.method, usual, tuner.dataset.orders_usable)


def _confusion(tuner: Tuner, recipe: Recipe, control: Control, fold: Fold) -> Array:
    try:
        classifier = retuned(tuner, recipe, fold, control)
    except InputError:  # too little is left to tune on
        return np.zeros((len(tuner.dataset.classes),) * 2, int)
    return tuner.confusion(recipe, classifier, fold, control)


def retuned(tuner: Tuner, recipe: Recipe, fold: Fold, control: Control) -> Classifier:
    return tuner.classifier(tuner.tune_classifier(recipe, fold.train, _ROWS, control, _BUDGET)[0])


def _trials(tuner: Tuner, headline: SplitKind) -> list[_Trial]:
    dataset, same = tuner.dataset, np.arange(len(tuner.dataset.classes))
    windows = dataset.windows.without_samples()

    def trial(kind: SplitKind, names: tuple[str, ...], scored_as: Array, code: str) -> _Trial | None:
        folds = answerable_folds(kind, windows, scored_as[windows.label], tuner.settings.seed)
        return _Trial(kind, folds, names, scored_as, notice(code)) if folds and kind != headline else None

    # Labels such as fault sizes often have one specimen each. Then only the location can be scored.
    specimens = trial("specimens", dataset.labels, same, "held_out_each_specimen") or trial(
        "specimens", dataset.place_names, dataset.places, BY_PLACE
    )
    speeds = trial("speeds", dataset.labels, same, "held_out_each_speed")
    return [each for each in (specimens, speeds) if each]
