"""One verdict from the classifier and the envelope spectrum."""

from dataclasses import replace

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.notice import notice
from engine.core.recording import BenchProfile, Setup
from engine.diagnosis import verdict
from engine.diagnosis.damage.grading import graded
from engine.diagnosis.envelope.evidence import EnvelopeEvidence, PlaceEvidence
from engine.diagnosis.result import Opinion
from engine.learning.card import FaultClass
from engine.learning.confidence.calibration import Calibration, Outcome
from engine.learning.settings import TrainSettings
from engine.presentation.wording.findings import action_text, reason_text
from engine.reading.load import load
from engine.simulation.signal import Specimen, simulate
from engine.workflows.diagnose import diagnose
from engine.workflows.train import train
from tests.in_memory import codes

CLASSES = tuple(
    FaultClass(*each) for each in [("good", "healthy"), ("IR", "inner"), ("both", "combined"), ("X", None)]
)


def lines(strength, *places, reservations=()):
    seen = tuple(PlaceEvidence(place, 100, 100, 9, strength, (), 0.9) for place in places)
    evidence = EnvelopeEvidence(strength, places, (), 30, 0, (1, 2), False, None, seen, detection_limit_db=-3)
    finding = "suspect" if places else "cannot_tell" if reservations else "nothing_found"
    return verdict.LineFindings(evidence, (notice("no_pattern"),), finding, reservations)


def votes(label, confidence=0.95, familiar=True):
    return Opinion({label: 9}, None, label, confidence, familiar)


@pytest.mark.parametrize(
    ("evidence", "opinion", "expected"),
    [
        (lines("none"), None, ("inconclusive", None, None)),
        (lines("weak", "inner"), None, ("inconclusive", None, None)),
        (lines("clear", "inner"), None, ("fault", None, "inner")),
        (lines("clear", "inner"), votes("IR"), ("fault", "IR", "inner")),
        (lines("clear", "inner"), votes("both"), ("fault", "both", "combined")),
        (lines("clear", "inner", "outer"), votes("IR"), ("fault", None, "combined")),
        (lines("clear", "outer"), votes("IR"), ("fault", None, "outer")),
        (lines("clear", "outer"), votes("good"), ("fault", None, "outer")),
        (lines("clear", "outer"), votes("IR", 0.5), ("fault", None, "outer")),
        (lines("clear", "inner"), votes("IR", familiar=False), ("fault", None, "inner")),
        (lines("weak", "inner"), votes("IR", familiar=False), ("unfamiliar", None, None)),
        (lines("weak", "inner"), votes("IR", 0.7), ("fault", "IR", "inner")),
        (lines("none"), votes("IR", 0.7), ("inconclusive", None, None)),
        (lines("none"), votes("IR"), ("fault", "IR", "inner")),
        (lines("none"), votes("X"), ("inconclusive", "X", None)),
        (
            lines("none", reservations=(notice("not_every_channel"),)),
            votes("good"),
            ("inconclusive", None, None),
        ),
        (lines("none"), votes("good"), ("healthy", "good", None)),
    ],
)
def test_the_two_witnesses_are_weighed(evidence, opinion, expected):
    finding = graded(verdict.decide(evidence, opinion, CLASSES), lambda fault: fault.extent)
    assert (finding.verdict, finding.label, finding.location) == expected
    assert reason_text(finding) and action_text(finding)
    assert (finding.confidence is not None) == (finding.verdict in ("fault", "healthy"))
    assert (finding.finding is not None) == (finding.verdict == "inconclusive")


def test_no_fault_lines_never_heads_a_recording_that_the_model_leans_against():
    assert verdict.decide(lines("none"), votes("good", 0.7), CLASSES).finding == "nothing_found"
    assert verdict.decide(lines("none"), votes("IR", 0.7), CLASSES).finding == "suspect"
    louder = replace(votes("good"), doubt=notice("between_classes"))
    assert verdict.decide(lines("none"), louder, CLASSES).finding == "suspect"


@pytest.mark.parametrize("label", ["Shelf A", "gut"])
def test_a_class_with_no_location_is_never_called_a_fault(record, label):
    entries = [replace(record("healthy"), label=label, location=None), record("outer"), record("inner")]
    said = finding(record("healthy"), train(entries, TrainSettings("fixed-svm"), Control()))
    assert said.verdict == "inconclusive" and not said.faults


def test_confidence_follows_the_held_out_record():
    near = [Outcome(1, 0.7, True, 1)] * 100
    doubtful = [Outcome(1, 0.05, number % 2 == 0, 1) for number in range(100)]
    calibration = Calibration.fitted(near + doubtful)
    assert calibration(1, 0.05, True) == pytest.approx(0.5, abs=0.05) and calibration(1, 0.7, True) > 0.97
    assert Calibration.fitted(near[:3])(1, 1, True) == 0.8


def test_many_recordings_of_few_specimens_prove_little_about_a_new_bearing():
    calibration = Calibration.fitted([Outcome(1, 0.7, True, 1, number % 2) for number in range(100)])
    assert calibration(1, 0.7, known_bearing=False) == 0.75 < 0.97 < calibration(1, 0.7, known_bearing=True)


def finding(entry, model):
    return diagnose(entry.source, model, None, Control()).findings


@pytest.mark.parametrize("condition", ["healthy", "inner", "outer", "element"])
def test_the_verdict_ignores_unit_and_offset_and_needs_no_speed(model, rig, condition, record):
    fresh = next(each for each in rig.fresh if each.label == condition)
    samples = load(fresh.source).signals[0].samples
    saved = [
        record(condition, rpm=1650, change=lambda _: samples),
        record(condition, rpm=1650, change=lambda _: samples * 9.80665 - 9.8, unit="m/s2"),
        record(condition, rpm=1650, change=lambda _: samples * 0.1 + 11, unit="V", sensitivity_mv_per_g=100),
    ]
    findings = [finding(entry, model) for entry in saved]
    assert findings[0].label == condition and findings[0].confidence > 0.8
    assert len({(each.verdict, each.label, round(each.confidence, 3)) for each in findings}) == 1
    no_speed = replace(saved[0].source, setup=replace(saved[0].source.setup, rpm=None))
    unaided = diagnose(no_speed, model, None, Control())
    assert unaided.findings.label == condition
    assert unaided.measurement.rpm == pytest.approx(1650, rel=2e-3)


def test_strange_recordings_are_never_forced_into_a_class(model, record):
    hiss = record("healthy", change=lambda x: 0.05 * np.random.default_rng(0).standard_normal(len(x)))
    other_rig = simulate(Specimen("outer", 4, resonance=0.12))
    assert finding(hiss, model).verdict == "unfamiliar"
    no_bearing = replace(model, card=replace(model.card, bearing=None))
    assert finding(record("outer", change=lambda _: other_rig), no_bearing).verdict == "unfamiliar"
    named = finding(record("outer", change=lambda _: other_rig, bearing="6205"), model)
    assert (named.verdict, named.location, named.label) == ("fault", "outer", None)


@pytest.mark.parametrize("unit", ["g", None])
def test_a_far_louder_bearing_is_not_called_healthy(model, record, unit):
    loud = finding(record("healthy", change=lambda x: 10 * x, unit=unit), model)
    assert loud.verdict == "unfamiliar" and loud.reasons[0].values == {"times": pytest.approx(10, rel=0.05)}


def test_a_model_of_levels_never_guesses_the_unit(record):
    model = train([record("healthy"), record("outer")], TrainSettings("fixed-svm"), Control())
    assert finding(record("outer"), model).label == "outer"
    assert codes(finding(record("outer", unit=None), model).reasons)[0] == "model_needs_a_unit"


@pytest.mark.parametrize(
    ("how", "expected", "cause"),
    [
        ({"change": np.zeros_like}, "bad_signal", "flat"),
        ({"bearing": "no such"}, "error", "no such"),
    ],
)
def test_what_cannot_be_judged_is_refused_by_cause(model, record, how, expected, cause):
    refused = finding(record("inner", **how), model)
    assert refused.verdict == expected and cause in reason_text(refused)


@pytest.mark.parametrize(
    ("how", "code"),
    [({"rate": 8000}, "too_slow_for_model"), ({"seconds": 0.08, "rpm": 6000}, "too_short_for_model")],
)
def test_a_model_that_cannot_take_a_file_steps_aside(model, record, how, code):
    diagnosis = diagnose(record("outer", **how).source, model, None, Control())
    assert diagnosis.opinion is None and code in codes((*diagnosis.findings.reasons, *diagnosis.remarks))
    assert diagnosis.findings.location == "outer" or "seconds" in how


def test_a_model_keeps_its_bearing_but_a_named_one_outranks_it(model, record):
    assumed = diagnose(record("outer").source, model, None, Control())
    assert assumed.evidence.faults == ("outer",) and "bearing_from_model" in codes(assumed.remarks)
    named = diagnose(record("outer", bearing="6203").source, model, None, Control())
    assert named.measurement.bearing.name == "6203" and "bearing_from_model" not in codes(named.remarks)


def test_judging_without_the_order_features_is_said(model, record):
    hiss = record("healthy", change=lambda x: 0.05 * np.random.default_rng(0).standard_normal(len(x))).source
    diagnosis = diagnose(replace(hiss, setup=replace(hiss.setup, rpm=None)), model, None, Control())
    assert "no_speed_for_orders" in codes(diagnosis.remarks)


def test_a_models_identity_includes_its_bench(record):
    entries, settings = [record("healthy"), record("outer")], TrainSettings("fixed-svm")
    benches = [None, BenchProfile("A", Setup(bearing="6205")), BenchProfile("A", Setup(bearing="6203"))]
    assert len({train(entries, settings, Control(), bench).card.identity for bench in benches}) == 3
