""" "Healthy" must hold for the whole recording, on simulated bearings."""

from dataclasses import replace

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.recording import Entry, Setup, Source
from engine.learning.settings import TrainSettings
from engine.simulation.signal import Specimen, simulate
from engine.workflows.train import train
from tests.in_memory import analysed, codes, judged, recorded

SOUND = simulate(Specimen("healthy"), 1650, seconds=5, seed=7)


def spliced(condition, start_s, end_s, gain):
    samples, part = SOUND.copy(), slice(round(12_000 * start_s), round(12_000 * end_s))
    samples[part] = gain * simulate(Specimen(condition, 2), 1650, seconds=5)[part]
    return samples


def verdict(samples, model, **how):
    return judged(analysed(recorded(samples, 1650), **how), model)


def test_the_whole_record_is_healthy(model):
    assert verdict(SOUND, model).findings.verdict == "healthy"


@pytest.mark.parametrize("gain", [0.5, 1, 270])
@pytest.mark.parametrize(("condition", "tenth"), [("outer", 9), ("inner", 0), ("element", 4)])
def test_a_fault_in_one_tenth_is_never_healthy_and_its_time_is_said(model, condition, tenth, gain):
    found = verdict(spliced(condition, tenth / 2, (tenth + 1) / 2, gain), model).findings
    assert found.verdict != "healthy" and found.location in (None, condition)
    times = [
        (each.values["start_s"], each.values["end_s"]) for each in found.reasons if "start_s" in each.values
    ]
    assert times and times[0] == pytest.approx((tenth / 2, (tenth + 1) / 2), abs=0.12)


def test_a_pop_costs_its_stretch_and_not_the_recording(model):
    popped = SOUND.copy()
    popped[3000:4200] += 20 * np.exp(-np.arange(1200) / 150)
    diagnosis = verdict(popped, model)
    (pop,) = diagnosis.remarks
    assert diagnosis.findings.verdict == "healthy"
    assert (pop.code, pop.values["start_s"]) == ("pop", pytest.approx(0.25, abs=0.01))


def test_damage_with_one_towering_impact_is_not_left_out_as_a_pop(model):
    samples = spliced("outer", 1, 1.5, 2)
    samples[14_000] = 10
    assert verdict(samples, model).findings.verdict != "healthy"


@pytest.mark.parametrize("severity", [0.5, 0.7, 0.9])
def test_a_recording_between_the_classes_is_not_healthy_even_with_no_bearing(model, severity):
    early = simulate(Specimen("outer", severity), 1650, seconds=3)
    assert verdict(early, model, bearing=None).findings.verdict != "healthy"


def test_impacts_that_the_healthy_training_recordings_share_do_not_count_against_a_bearing(tmp_path):
    def on_the_bench(condition, seed):
        fan = simulate(Specimen("outer", 2, resonance=0.4), 1900, seconds=3, seed=seed + 50)
        return simulate(Specimen(condition, 2), 1650, seconds=3, seed=seed) + 0.7 * fan

    entries = []
    for seed, condition in enumerate(["healthy", "inner"] * 2):
        np.save(path := tmp_path / f"{seed}.npy", on_the_bench(condition, seed))
        entries.append(Entry(Source(path, Setup(None, 12_000, 1650, "6205", "g")), condition, condition))
    model = train(entries, TrainSettings("fixed-svm"), Control())
    found = verdict(on_the_bench("healthy", 9), model).findings
    assert found.verdict == "healthy" and "impacts_usual" in codes(found.reasons)
    unaware = replace(model, traits=replace(model.traits, impacts=()))
    assert verdict(on_the_bench("healthy", 9), unaware).findings.verdict == "inconclusive"


@pytest.mark.parametrize(("gain", "severity"), [(1, "early"), (2, "advancing"), (8, "severe")])
def test_the_action_follows_the_severity(model, gain, severity):
    found = verdict(gain * simulate(Specimen("outer", 1.6), 1650), model).findings
    assert (found.faults[0].severity, found.actions[0].code) == (severity, f"replace_{severity}")
