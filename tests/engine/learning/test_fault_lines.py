"""The part of `auto` that reads a bearing's own fault lines."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.speed import Speed
from engine.learning.confidence.familiarity import Likeness
from engine.learning.fault_lines.logistic import chances_of, fitted_weights
from engine.learning.features.v1.line_strengths import LineMeter, is_measured
from engine.learning.reliance import LINES
from engine.learning.settings import TrainSettings
from engine.learning.tuning import Tuner
from engine.learning.validation.splits import folds_by
from engine.learning.windows import cut
from engine.presentation.reports.summaries import training_text
from engine.records.catalogue import find_bearing
from engine.records.model_file import load_model, save_model
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from engine.workflows.train import train
from tests.in_memory import analysed, codes, judged, recorded
from tests.training import prepare

FIXTURE = Path(__file__).parents[2] / "fixtures" / "model-2-lines.blmodel"
QUICK = TrainSettings(window=1024, windows=30, population=4, iterations=1)


def strengths(samples, bearing=SIMULATED_BEARING, speed=None):
    meter = LineMeter(bearing, speed or Speed.steady(1800), 12_000)
    return meter.strengths(samples, np.linspace(0, len(samples), 3), 3, Control())


def stranger(condition, bearing, rpm=1300):
    """From another bench: it rings elsewhere."""
    return simulate(Specimen(condition, 2, resonance=0.13), rpm, seconds=2, bearing=bearing)


@pytest.fixture
def misleading(record):
    """Each specimen rings at a frequency of its own, and its nearest neighbour has the other fault."""

    def specimen(number, condition):
        samples = simulate(Specimen(condition, 2, resonance=0.08 + 0.05 * number), seconds=2, seed=number)
        return record(condition, f"S{number}", change=lambda _: samples, bearing="6205")

    return [specimen(*each) for each in enumerate(["inner", "outer"] * 3)]


@pytest.mark.parametrize("place", ["outer", "inner", "element"])
def test_the_damaged_place_has_the_tallest_lines_in_every_envelope_on_a_run_up(place):
    bearing, rpm = find_bearing("N205EM"), np.array([900.0, 1800.0])
    found = strengths(stranger(place, bearing, rpm), bearing, Speed("tacho", np.array([0, 2.0]), rpm))
    assert (found.mean(axis=0).argmax(axis=1) == LINES.index(place)).all()


def test_lines_need_four_revolutions_and_a_signal():
    samples = simulate(Specimen("outer"), seconds=2)
    assert not is_measured(strengths(samples[:1500])).any() and is_measured(strengths(samples[:1700])).all()
    samples[:12_000] = 0
    assert is_measured(strengths(samples)).tolist()[::2] == [False, True]


def test_the_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], [100, 30, 70])
    features = rng.standard_normal((200, 4)) + 2 * np.eye(4)[truth]
    reference = LogisticRegression(C=1, class_weight="balanced", tol=1e-8).fit(features, truth)
    ours = chances_of(features, fitted_weights(features, truth, 3))
    assert ours == pytest.approx(reference.predict_proba(features), abs=0.01)


def test_a_saved_model_reads_the_lines_as_it_did():
    """Trained on simulated recordings. A change to what its line features compute shows here."""
    seconds = np.arange(24_000) / 12_000
    ringing = np.exp(-8 * (seconds * 30 * SIMULATED_BEARING.bpfo % 1)) * np.sin(2 * np.pi * 1500 * seconds)
    samples = ringing + 0.3 * np.random.default_rng(0).standard_normal(len(seconds))
    expected = [[4.79, 1.8, 1.44, 1.27], [1.24, 0.95, 1.11, 0.91], [4.8, 1.43, 1.41, 0.89]]
    assert strengths(samples)[0] == pytest.approx(np.array(expected), abs=0.02)
    diagnosis = judged(analysed(recorded(samples)), load_model(FIXTURE))
    assert diagnosis.opinion.votes == {"inner": 0, "outer": 23}
    assert "voted_by_lines" in codes(diagnosis.remarks)


def test_a_model_whose_line_weights_do_not_fit_is_refused(tmp_path):
    model = load_model(FIXTURE)
    for damage in ({"weights": np.ones((2, 2))}, {"places": np.array([0, 7])}, {"places": np.ones(2)}):
        save_model(replace(model, line_classifier=replace(model.line_classifier, **damage)), tmp_path / "bad")
        with pytest.raises(InputError, match="damaged"):
            load_model(tmp_path / "bad")


def test_held_out_specimens_choose_the_lines_where_the_spectrum_misleads(misleading):
    card = train(misleading, QUICK, Control()).card
    assert card.scores[0].split == "specimens" and card.scores[0].accuracy > 0.95
    lines = card.reliance.lines
    assert lines.for_new_bearings and "did better on held-out specimens" in training_text(card, 1)
    assert {place: LINES[np.argmax(each)] for place, each in lines.heights_db.items()} == {
        "inner race": "inner",
        "outer race": "outer",
    }
    assert sum(card.reliance.shares.values()) == pytest.approx(1)


def test_with_no_bearing_the_model_says_that_it_learned_no_lines(record):
    model = train([record("healthy"), record("outer")], QUICK, Control())
    assert model.line_classifier is None and "trained_without_lines" in codes(model.card.remarks)


def test_the_lines_of_the_test_part_reach_neither_the_choice_nor_a_split_in_time(misleading):
    dataset = prepare(misleading, QUICK, Control())
    specimens, time = (folds_by(kind, dataset.windows, 0)[0] for kind in ("specimens", "time"))
    tuner = Tuner(dataset, QUICK)
    tuned = tuner.tune(specimens.train, Control())
    parts = tuned.recipe, tuned.classifier
    before = tuner.line_classifier(*parts, specimens.train, Control())
    dataset.strengths[specimens.test] = dataset.strengths[specimens.test][..., ::-1]
    after = tuner.line_classifier(*parts, specimens.train, Control())
    assert after.envelopes == before.envelopes and np.array_equal(after.weights, before.weights)
    tuner.line_classifier = lambda *_: pytest.fail("a span would reach across the split")
    assert tuner.confusion(*parts, time, Control()).sum() == time.test.sum()


@pytest.mark.parametrize("condition", ["inner", "outer"])
@pytest.mark.parametrize("stated_rpm", [1300, 1450])
def test_another_bearing_type_is_placed_at_the_speed_that_the_analysis_found(model, condition, stated_rpm):
    bearing = find_bearing("N205EM")
    channels = [stranger(condition, bearing), 2 * stranger(condition, bearing)[::-1]]
    diagnosis = judged(analysed(recorded(channels, stated_rpm), bearing), model)
    votes = diagnosis.opinion.votes
    assert votes[condition] > 0.9 * sum(votes.values()) and "voted_by_lines" in codes(diagnosis.remarks)


@pytest.mark.parametrize(
    ("condition", "rpm", "bearing"),
    [("outer", 1300, "NICE"), ("outer", 860, "6205"), ("healthy", 1300, "6205"), ("inner", None, None)],
)
def test_the_lines_add_no_verdict_and_no_confidence(model, condition, rpm, bearing):
    analysis = analysed(
        recorded(stranger(condition, SIMULATED_BEARING), rpm), bearing and find_bearing(bearing)
    )
    with_lines, without = (
        judged(analysis, each).findings for each in (model, replace(model, line_classifier=None))
    )
    assert with_lines.confidence is None or with_lines.confidence <= without.confidence
    assert with_lines.faults in ((), without.faults)
    assert with_lines.verdict in (without.verdict, "inconclusive")


def test_stray_lines_take_no_window_from_a_place_that_both_agree_on(model):
    voter, judge = model.classifier.voter, model.line_classifier
    samples = {place: simulate(Specimen(place, 1.5), seconds=2) for place in ("outer", "inner")}
    starts = model.card.window * np.arange(5)
    rows = model.recipe.extract(cut(samples["outer"], starts, model.card.window), None, Control())
    meter = LineMeter(SIMULATED_BEARING, Speed.steady(1800), 12_000)
    outer, inner = (meter.strengths(each, starts, 5, Control()) for each in samples.values())
    ballot = replace(voter.vote(rows), likeness=Likeness(9, 0, 9))

    stray = judge.revised(ballot, voter, rows, np.concatenate([outer[:3], inner[3:]]))
    assert (stray.answers == ballot.label).all()
    assert judge.revised(ballot, voter, rows, inner).label != ballot.label


def test_lines_that_dispute_a_sure_classifier_leave_the_verdict_open(model):
    class Disputing:
        def has_a_say(self, likeness):
            return True

        def revised(self, ballot, *_):
            other = (ballot.label + 1) % len(model.card.classes)
            return replace(ballot, answers=np.full_like(ballot.answers, other), label=other)

    analysis = analysed(recorded(simulate(Specimen("healthy"), seconds=2)))
    assert judged(analysis, model).findings.verdict == "healthy"
    assert judged(analysis, replace(model, line_classifier=Disputing())).findings.verdict == "inconclusive"
