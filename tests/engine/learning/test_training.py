from dataclasses import replace

import numpy as np
import pytest

from engine.core.control import Control, Progress
from engine.core.errors import Cancelled, InputError
from engine.learning.events import BestModes, SearchStep
from engine.learning.settings import OPTIMIZERS, Method, TrainSettings
from engine.learning.tuning import Tuner
from engine.learning.validation.splits import strictest_split
from engine.presentation.wording.notices import say
from engine.records.model_file import save_model
from engine.workflows.train import train
from tests.training import prepare

QUICK = TrainSettings(window=1024, windows=30, population=4, iterations=2)


@pytest.fixture
def pair(record):
    return [record("healthy"), record("outer")]


@pytest.mark.parametrize(
    ("method", "objective"),
    [
        ("auto", None),
        ("iwoa-vmd-kelm", None),
        ("igwo-svm", None),
        ("woa-vmd-svm", "envelope-entropy"),
        ("ssa-vmd-lssvm", "validation-error"),
        ("iwoa-paper-kelm", None),
    ],
)
def test_each_kind_of_method_learns_and_reports_as_it_goes(pair, method, objective):
    events = []
    card = train(pair, replace(QUICK, method=method, objective=objective), Control(events.append)).card
    named = Method.named(method)
    assert card.scores[0].split == "time" and card.scores[0].accuracy > 0.9
    assert tuple(card.parameters) == named.parameters
    assert [search.evaluations for search in card.searches] == [8] * (1 + named.vmd)
    assert sum(isinstance(event, SearchStep) for event in events) == 2 * (1 + named.vmd)
    assert any(isinstance(event, BestModes) for event in events) == named.vmd
    fractions = [event.fraction for event in events if isinstance(event, Progress)]
    assert np.all(np.diff(fractions) > -1e-9) and fractions[-1] <= 1


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_method_name_reads_back(optimizer):
    for name in (f"{optimizer}-svm", f"{optimizer}-vmd-lssvm"):
        assert Method.named(name.upper()).name == name


def test_fixed_parameters_are_used_without_a_search(pair):
    card = train(
        pair, replace(QUICK, method="fixed-vmd-kelm", bounds={"K": (3, 3), "C": (7, 7)}), Control()
    ).card
    assert card.parameters == {"K": 3, "alpha": 1992, "C": 7, "gamma": 1} and not card.searches


def test_the_seed_alone_fixes_the_model_file(pair, tmp_path, monkeypatch):
    def saved(seed, threads):
        monkeypatch.setenv("BEARINGLAB_THREADS", threads)
        save_model(train(pair, replace(QUICK, seed=seed), Control()), tmp_path / "model")
        return (tmp_path / "model").read_bytes()

    assert saved(1, "1") == saved(1, "3") != saved(2, "3")


@pytest.mark.parametrize("method", ["auto", "iwoa-vmd-kelm", "igwo-svm"])
def test_tuning_never_sees_the_test_part(pair, method):
    settings = replace(QUICK, method=method)
    dataset = prepare(pair, settings, Control())
    fold = strictest_split(dataset.windows, 0).folds[0]
    before = Tuner(dataset, settings).tune(fold.train, Control())
    dataset.windows.samples[fold.test] **= 3
    after = Tuner(dataset, settings).tune(fold.train, Control())
    assert (after.parameters, after.searches) == (before.parameters, before.searches)


def test_meaningless_labels_score_no_better_than_chance(record):
    entries = [
        replace(record("healthy", seconds=1), label="ab"[number % 2], location=None) for number in range(20)
    ]
    assert train(entries, replace(QUICK, windows=100), Control()).card.scores[0].accuracy < 0.75


def test_unseen_specimens_and_speeds_are_scored_where_the_data_allows(record):
    entries = [
        replace(record(condition, f"{condition}{size}", rpm, seconds=1), label=f"{condition}{size}")
        for condition in ("inner", "outer")
        for size in (1, 2)
        for rpm in (1500, 1800)
    ]
    _, specimens, speeds = train(entries, QUICK, Control()).card.scores
    assert (specimens.split, specimens.classes) == ("specimens", ("inner race", "outer race"))
    assert (speeds.split, len(speeds.classes)) == ("speeds", 4)
    assert specimens.accuracy > 0.9 and specimens.support.sum() == speeds.support.sum() == 120


def test_mixed_rates_come_down_to_the_slowest(record):
    card = train([record("healthy", rate=48_000), record("outer")], QUICK, Control()).card
    assert card.sample_rate_hz == 12_000 and "48000 Hz" in say(*card.remarks)


def test_cancel_stops_training(pair):
    control = Control(lambda event: isinstance(event, SearchStep) and control.cancel())
    with pytest.raises(Cancelled):
        train(pair, replace(QUICK, iterations=10_000), control)


def test_unusable_data_sets_are_refused_by_cause(record, pair):
    def refusal(entries, **changes):
        with pytest.raises(InputError) as caught:
            train(entries, replace(QUICK, **changes), Control())
        return str(caught.value)

    flat, holed = (
        record("inner", change=np.zeros_like),
        record("inner", change=lambda x: np.append(x, np.nan)),
    )
    assert "no recordings" in refusal([])
    assert "only one class" in refusal(pair[1:])
    assert "1.npy: no label" in refusal([pair[0], replace(pair[1], label="")])
    assert "several locations" in refusal([*pair, replace(record("inner"), label="outer")])
    assert all(word in refusal([*pair, flat, holed]) for word in ("2.npy", "flat", "3.npy", "NaN"))
    assert "too short" in refusal(pair, window=30_000)
    stubs = [*pair, record("healthy"), record("outer", seconds=0.01)]
    assert f"{stubs[-1].source.path.name}: It is too short" in refusal(stubs, window=None)
    long = [record(condition, seconds=20) for condition in ("healthy", "outer")]
    assert "limits are" in refusal(long, window=16_384, windows=20_000)
    assert "differ in unit" in refusal([pair[0], record("inner", unit=None)], method="igwo-svm")
    assert "no method called" in refusal(pair, method="best")
    assert "lower one first" in refusal(pair, bounds={"C": (5, 1)})
