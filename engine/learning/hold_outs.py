"""The folds on which a classifier's final verdicts are tested, each with a model fitted without it."""

from functools import partial

import numpy as np

from engine.core.control import Control
from engine.learning.confidence.voting import CalibratedVoter
from engine.learning.model import HoldOut, Model
from engine.learning.tuning import Tuned, Tuner
from engine.learning.validation.generalisation import retuned, untuned
from engine.learning.validation.splits import strictest_split
from engine.learning.windows import Fold


def hold_outs(tuner: Tuner, tuned: Tuned, model: Model, control: Control) -> list[HoldOut]:
    """Return the folds of the strictest split. All but the first are retuned, as the tuning saw them."""
    windows, seed = tuner.dataset.windows, tuned.settings.seed
    split = strictest_split(windows, seed)
    # One stretch of each recording is enough, since its others are not independent cases.
    folds = split.folds[:1] if split.kind == "time" else split.folds
    # The first fold is the one that the tuning set aside, unless a comparison shuffled the windows.
    set_aside = split.folds[0] if split.kind == model.card.split else None
    if folds != [set_aside]:  # once, rather than in every thread
        tuner.measured.measure([untuned(tuner)], control.redirected(None))
        tuner.measured.hiss(untuned(tuner), control)

    def fit(fold: Fold, control: Control) -> Model:
        recipe = tuned.recipe if fold is set_aside else untuned(tuner)
        classifier = tuned.classifier if fold is set_aside else retuned(tuner, recipe, fold, control)
        train, hiss = tuner.measured.covering(fold.train), tuner.measured.hiss(recipe, control)
        rows = tuner.measured.rows(recipe, control)[train]
        voter = CalibratedVoter.fitted(classifier, rows, tuner.windows.where(train), hiss, seed, control)
        # Fault lines are measured beyond a window, so they would leak between stretches of one recording.
        lines = (
            None if split.kind == "time" else tuner.line_classifier(recipe, classifier, fold.train, control)
        )
        # With order features every held-out recording has a speed, so one classifier serves for both.
        return Model(model.card, recipe, voter, voter if recipe.orders else None, line_classifier=lines)

    def tested(fold: Fold) -> dict[int, float]:
        rows = np.unique(windows.row[fold.test]).tolist()
        stretches = {row: int(windows.stretch[windows.row == row].max()) + 1 for row in rows}
        return {row: 1 - 1 / stretches[row] if split.kind == "time" else 0.0 for row in rows}

    return [
        HoldOut(partial(fit, fold), np.unique(windows.row[fold.train]).tolist(), tested(fold))
        for fold in folds
    ]
