"""One method's searches on a training part, and its score on the part set aside."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.phrases import Phrase, phrase, tr
from engine.dsp.vmd import vmd
from engine.learning.card import Score, SearchRecord, SplitKind, Stage
from engine.learning.classifiers.by_name import CLASSIFIER_TYPES
from engine.learning.classifiers.classifier import Classifier
from engine.learning.confidence.voting import Voter
from engine.learning.dataset import Dataset
from engine.learning.events import BestModes, SearchStep
from engine.learning.fault_lines.choice import best_line_classifier
from engine.learning.fault_lines.classifier import LineClassifier
from engine.learning.features.recipe import Recipe
from engine.learning.features.v1.window_features import band_limited
from engine.learning.measurements import Measurements
from engine.learning.objectives import (
    PROBE_LENGTH,
    Cost,
    cross_validated_error,
    thinned,
    vmd_objective,
    vmd_probes,
)
from engine.learning.optimizers.search import cached_across_cores, search
from engine.learning.optimizers.space import Dimension
from engine.learning.settings import PARAMETERS, VMD_OBJECTIVES, Method, TrainSettings
from engine.learning.windows import Fold, has_signal

TUNING_ROWS = 1000  # each candidate's cost grows with the cube of this
_AUTO_PROBE = 8192  # samples of each window on which `auto` tries out K and alpha: a revolution or more


@dataclass(frozen=True, eq=False)
class Tuned:
    settings: TrainSettings
    parameters: dict[str, float]
    recipe: Recipe
    classifier: Classifier
    searches: tuple[SearchRecord, ...]


class Tuner:
    def __init__(self, dataset: Dataset, settings: TrainSettings) -> None:
        self.settings = settings.completed()
        self.method = Method.named(settings.method)
        self.dataset = dataset
        self._classifier_type = CLASSIFIER_TYPES[self.method.classifier]
        dataset.check_units(self.method)
        self.measured = Measurements(dataset, self.method.auto, settings.seed)
        self.windows = self.measured.windows

    def tune(self, train: Array, control: Control, further: Sequence[Recipe] = ()) -> Tuned:
        """Search the parameters on `train`. The `further` recipes are measured in the same pass for later."""
        parameters: dict[str, float] = {}
        searches: list[SearchRecord] = []
        searched, measured = (
            (0.25, 0.8) if self.method.auto else (0.45, 0.55) if self.method.vmd else (0, 0.1)
        )
        if self.method.vmd:
            parameters, searches = self._tune_vmd(self.measured.covering(train), control.part(0, searched))
        recipe = Recipe.of(self.method, parameters, self.dataset.orders_usable)
        recipes = [recipe, replace(recipe, orders=False), *further]
        self.measured.measure(recipes, control.part(searched, measured))
        chosen, more = self.tune_classifier(recipe, train, TUNING_ROWS, control.part(measured, 1))
        return Tuned(self.settings, parameters | chosen, recipe, self.classifier(chosen), (*searches, *more))

    def classifier(self, parameters: dict[str, float]) -> Classifier:
        return self._classifier_type(*(parameters[name] for name in self.method.classifier_parameters))

    def tune_classifier(
        self,
        recipe: Recipe,
        train: Array,
        most_rows: int,
        control: Control,
        budget: tuple[int, int] | None = None,
    ) -> tuple[dict[str, float], list[SearchRecord]]:
        rows = self.measured.rows(recipe, control)
        kept = thinned(self.windows, self.measured.covering(train), most_rows)

        def objective() -> Cost:
            chosen = self.windows.where(kept)
            return cross_validated_error(
                self._classifier_type, rows[kept], chosen, self.settings.seed, control
            )

        settings = (
            replace(self.settings, population=budget[0], iterations=budget[1]) if budget else self.settings
        )
        names = self.method.classifier_parameters
        title = phrase("Cross-validated error")
        return _search(settings, "Classifier", title, names, objective, control)  # not shown

    def line_classifier(
        self, recipe: Recipe, classifier: Classifier, train: Array, control: Control
    ) -> LineClassifier | None:
        if not self.method.auto:
            return None
        rows = self.measured.rows(recipe, control)
        return best_line_classifier(
            self.dataset, train, rows, self.windows, classifier, self.settings.seed, control
        )

    def confusion(self, recipe: Recipe, classifier: Classifier, fold: Fold, control: Control) -> Array:
        """Return the fold's confusion matrix. It counts the recorded windows, never their noisy copies."""
        counts = np.zeros((len(self.dataset.classes),) * 2, int)
        truth = self.dataset.windows.label[fold.test]
        np.add.at(counts, (truth, self._answers(recipe, classifier, fold, control)), 1)
        return counts

    def score(self, tuned: Tuned, kind: SplitKind, fold: Fold, control: Control) -> Score:
        counts = self.confusion(tuned.recipe, tuned.classifier, fold, control)
        return Score.of(kind, self.dataset.labels, counts, self.dataset.held_out(kind, fold.test))

    def _answers(self, recipe: Recipe, classifier: Classifier, fold: Fold, control: Control) -> Array:
        """Classify the test windows as a model fitted to the fold's training part would in a diagnosis."""
        rows, windows = self.measured.rows(recipe, control), self.dataset.windows
        train, tested = self.measured.covering(fold.train), np.flatnonzero(fold.test)
        # Fault lines are measured beyond a window, so training and test must not share a file.
        apart = not np.isin(windows.file[tested], windows.file[fold.train]).any()
        by_lines = self.line_classifier(recipe, classifier, fold.train, control) if apart else None
        if not by_lines:
            return classifier.answers(rows, self.windows, train, tested, control)
        assert self.dataset.strengths is not None
        hiss = self.measured.hiss(recipe, control)
        voter = Voter.fitted(classifier, rows[train], self.windows.where(train), hiss, control)
        answers = []
        for row in np.unique(windows.row[tested]):
            own = tested[windows.row[tested] == row]
            ballot = voter.vote(rows[own])
            if by_lines.has_a_say(ballot.likeness):
                ballot = by_lines.revised(ballot, voter, rows[own], self.dataset.strengths[own])
            answers.append(ballot.answers)
        return np.concatenate(answers)

    def _tune_vmd(self, train: Array, control: Control) -> tuple[dict[str, float], list[SearchRecord]]:
        name = str(self.settings.objective)
        probes = vmd_probes(name, self.windows, train)
        shown = self._most_impulsive(probes[~self.windows.noisy[probes]])
        window = band_limited(self.measured.samples[shown : shown + 1, :PROBE_LENGTH])[0]
        label, rate = self.dataset.classes[self.windows.label[shown]].label, self.dataset.sample_rate_hz

        def objective() -> Cost:
            samples = self.measured.samples[probes]
            if self.method.auto and has_signal(samples[:, :_AUTO_PROBE]).all():
                samples = samples[:, :_AUTO_PROBE]
            return vmd_objective(name, samples, self.windows.where(probes), self.settings.seed, control)

        def show(best: dict[str, float]) -> None:
            control.emit(BestModes(label, rate, best, vmd(window, int(best["K"]), best["alpha"]).modes))

        return _search(self.settings, "VMD", VMD_OBJECTIVES[name], ("K", "alpha"), objective, control, show)

    def _most_impulsive(self, indices: Array) -> int:
        starts = self.measured.samples[indices, :PROBE_LENGTH]
        return int(indices[np.argmax(np.ptp(starts, axis=1) / (starts.std(axis=1) + 1e-30))])


def _search(
    settings: TrainSettings,
    stage: Stage,
    title: Phrase,
    names: tuple[str, str],
    objective: Callable[[], Cost],
    control: Control,
    on_better: Callable[[dict[str, float]], None] = lambda best: None,
) -> tuple[dict[str, float], list[SearchRecord]]:
    bounds = [settings.bounds[name] for name in names]
    if all(low == high for low, high in bounds):
        fixed = {name: settings.bounds[name][0] for name in names}
        on_better(fixed)
        return fixed, []
    assert settings.population and settings.iterations
    doing = tr("Searching {parameters:and}", parameters=names)
    control.progress(doing, 0)
    whole = [PARAMETERS[name].integer for name in names]
    axes = [
        Dimension(*ends, integer=integer, log=not integer)
        for ends, integer in zip(bounds, whole, strict=True)
    ]
    optimizer, budget = Method.named(settings.method).optimizer, (settings.population, settings.iterations)
    best: dict[str, float] = {}
    curve = []
    for step in search(
        optimizer, axes, cached_across_cores(objective(), control), *budget, settings.seed, control
    ):
        if (leader := dict(zip(names, step.best, strict=True))) != best:
            on_better(best := leader)
        # Sample entropy is infinite if no template repeats, and a report cannot plot infinity.
        curve.append(min(step.best_value, 1e9))
        found = step.evaluations, curve[-1], best, step.tried, step.values
        control.emit(SearchStep(settings.method, settings.seed, stage, title, *found))
        control.progress(doing, len(curve) / settings.iterations)
    return best, [SearchRecord(stage, title.text, tuple(curve), step.evaluations)]
