"""Several methods on the same windows, splits and seeds, with the same number of evaluations."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.recording import BenchProfile, Entry
from engine.learning.card import SplitKind
from engine.learning.dataset import Dataset
from engine.learning.model import Model
from engine.learning.settings import USUAL_BUDGET, ComparePlan, Method, TrainSettings
from engine.learning.tuning import Tuned, Tuner
from engine.learning.validation.comparison import Comparison, Entrant, Trial
from engine.learning.validation.splits import Split, folds_by, strictest_split
from engine.learning.windows import Fold
from engine.reading.datasets.classes import only_good
from engine.workflows.prepare import dataset_of, reviewed
from engine.workflows.review import Review
from engine.workflows.train import finished


@dataclass(frozen=True, eq=False)
class Contest:
    """A finished comparison, from which any method can still be made into a model."""

    comparison: Comparison
    data: Review
    dataset: Dataset
    first_tunings: dict[str, Tuned]
    bench: BenchProfile | None

    def model(self, method: str, control: Control) -> Model:
        """Return a model from the method's first run. The best of several runs would flatter it."""
        method = Method.named(method).name
        tuned = self.first_tunings[method]
        entrant = next(each for each in self.comparison.entrants if each.method == method)
        tuner = Tuner(self.dataset, tuned.settings)
        return finished(tuner, tuned, entrant.trials[0].score, self.data, self.bench, control)


def compare(
    entries: Sequence[Entry],
    settings: TrainSettings,
    plan: ComparePlan,
    control: Control,
    bench: BenchProfile | None = None,
) -> Contest:
    """Compare the plan's methods. `settings.method` is not used; the seeds count up from `settings.seed`."""
    settings.check()
    plan.check()
    if only_good(entries):
        raise InputError(
            phrase("Methods are compared on telling classes apart, and these are all good bearings."),
            phrase("Train on them instead, which needs no choice of method."),
        )
    methods = list(dict.fromkeys(Method.named(name).name for name in plan.methods))
    population, iterations = settings.population or USUAL_BUDGET[0], settings.iterations or USUAL_BUDGET[1]
    settings = replace(settings, population=population, iterations=iterations)
    own = {method: replace(settings, method=method).completed() for method in methods}
    data = reviewed(entries, bench, control.part(0, 0.01))
    dataset = dataset_of(data, own.get("auto", own[methods[0]]), control.part(0.01, 0.02))
    for method in methods:
        dataset.check_units(Method.named(method))
    kind, runs = _runs(dataset, settings.seed, plan)
    trials: dict[str, list[Trial]] = {method: [] for method in methods}
    first_tunings: dict[str, Tuned] = {}
    spans = pairwise(np.linspace(0.02, 1, len(runs) * len(methods) + 1).tolist())
    for number, (seed, fold) in enumerate(runs, 1):
        for method in methods:
            start, end = next(spans)
            doing = tr("{method}, run {number} of {runs}: ", method=method, number=number, runs=len(runs))
            part = control.part(start, end, doing)
            started, spent = time.perf_counter(), time.process_time()
            tuner = Tuner(dataset, replace(own[method], seed=seed))
            tuned = tuner.tune(fold.train, part)
            score = tuner.score(tuned, kind, fold, part)
            times = time.perf_counter() - started, time.process_time() - spent
            trials[method].append(Trial(score, tuned.parameters, tuned.searches, *times))
            first_tunings.setdefault(method, tuned)
    entrants = tuple(Entrant(method, tuple(trials[method])) for method in methods)
    ratio = float(np.mean([fold.test.sum() / fold.train.sum() for _, fold in runs]))
    comparison = Comparison(entrants, kind, ratio, dataset.windows.length, population * iterations)
    return Contest(comparison, data, dataset, first_tunings, bench)


def _runs(dataset: Dataset, first_seed: int, plan: ComparePlan) -> tuple[SplitKind, list[tuple[int, Fold]]]:
    def split(seed: int) -> Split:
        if plan.shuffled:
            return Split("shuffled", folds_by("shuffled", dataset.windows, seed))
        return strictest_split(dataset.windows, seed)

    first, runs = split(first_seed), []
    for repeat in range(plan.seeds):
        seed = first_seed + repeat
        if plan.cross_validate:
            dealt = split(seed)
            folds = (dealt if dealt.kind == first.kind else first).folds
        else:
            # Each seed tests on another part, or the spread would hide the luck of the split.
            folds = [first.folds[repeat % len(first.folds)]]
        runs += [(seed, fold) for fold in folds]
    return first.kind, runs
