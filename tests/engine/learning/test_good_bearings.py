"""A model from good bearings alone, on simulated ones."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import Entry, Setup, Source
from engine.learning.settings import ComparePlan, TrainSettings
from engine.presentation.json_output.training import training_json
from engine.presentation.reports.content import Letterhead
from engine.presentation.reports.summaries import training_text
from engine.presentation.reports.training import training_report
from engine.presentation.wording.findings import reason_text
from engine.records.model_file import load_model, save_model
from engine.simulation.signal import Specimen, simulate
from engine.workflows.compare import compare
from engine.workflows.train import train
from tests.in_memory import analysed, codes, judged, recorded

SETUP = Setup(None, 12_000, 1800, "6205", "g")


def sound(seed=99, condition="healthy", rpm=1800):
    return simulate(Specimen(condition, 1.5), rpm, seconds=2, seed=seed)


def shelf(folder, count=8):
    for seed in range(count):
        np.save(folder / f"{seed}.npy", sound(seed) * (0.95 + 0.1 * seed / count))
    return [
        Entry(Source(folder / f"{seed}.npy", SETUP), "Good", specimen=f"S{seed // 2}")
        for seed in range(count)
    ]


def trained(entries):
    return train(entries, TrainSettings(), Control())


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    return shelf(tmp_path_factory.mktemp("good"))


@pytest.fixture(scope="module")
def good(entries, tmp_path_factory):
    save_model(trained(entries), path := tmp_path_factory.mktemp("model") / "good.blmodel")
    return load_model(path)


def findings(model, samples, bearing=True, **how):
    return judged(analysed(recorded(samples, **how), model.card.bearing if bearing else None), model).findings


def hum(hz, g):
    return g * np.sin(2 * np.pi * hz * np.arange(24_000) / 12_000)


def test_a_new_good_bearing_is_healthy_with_no_claim_of_confidence(good):
    found = findings(good, sound())
    assert (found.verdict, found.label, found.confidence) == ("healthy", "Good", None)
    assert findings(good, sound(), bearing=False, rpm=None).verdict == "healthy"


def test_it_says_how_often_a_good_one_is_rejected_and_how_many_more_would_tighten_that(good):
    tested = good.card.acceptance
    assert (tested.split, tested.groups, tested.tried, tested.rejected) == ("specimens", 4, 8, ())
    assert tested.at_most == pytest.approx(1 - 0.1 ** (1 / 4))
    assert 1 - 0.1 ** (1 / (4 + tested.more)) <= tested.aim < 1 - 0.1 ** (1 / (3 + tested.more))
    assert "7 more good bearings" in training_text(good.card, 1)
    assert training_json(good.card, 1)["split"] == "specimens"
    assert training_report(good.card, Letterhead()).blocks[0].subject.startswith("8 of 8 recordings right")


def test_without_specimens_recordings_are_held_out_and_else_stretches(entries):
    assert trained([replace(each, specimen="") for each in entries[:3]]).card.acceptance.split == "recordings"
    assert trained(entries[:1]).card.acceptance.split == "time"


def test_damage_gets_its_place_and_its_decibels(good):
    found = findings(good, sound(condition="outer"))
    assert (found.verdict, found.location) == ("fault", "outer")
    assert "differs_from_good" in codes(found.reasons) and "dB" in reason_text(found)
    assert findings(good, sound(condition="outer"), bearing=False).verdict in ("inconclusive", "unfamiliar")


def test_the_band_that_differs_is_named_with_its_excess(good):
    quiet, loud = (findings(good, sound() + hum(430, g)) for g in (0.05, 0.1))
    assert quiet.verdict != "healthy" and not loud.faults
    first, second = (each.reasons[1].values for each in (quiet, loud))
    assert first["low_hz"] < 430 < first["high_hz"] and 5 < second["band_db"] - first["band_db"] < 6.1


def test_healthy_must_hold_for_the_whole_recording(good):
    samples = sound()
    samples[12_000:14_400] += hum(430, 0.06)[:2400]
    found = findings(good, samples)
    assert found.verdict == "inconclusive" and "stretch_not_healthy" in codes(found.reasons)


@pytest.mark.parametrize(
    ("samples", "how"),
    [
        (sound(rpm=1200), {"rpm": 1200}),
        (sound() * 9.81, {}),
        (sound() / 9.81, {}),
        (sound(), {"unit": None}),
        (sound(), {"unit": "V"}),
        (lfilter([9], [1, 0.3, 0.95], sound()), {}),
        (sound(), {"rate": 25_600}),
    ],
    ids=["speed", "m/s2 as g", "g as m/s2", "no unit", "volts", "bench", "rate"],
)
def test_another_speed_bench_or_unit_is_unfamiliar_and_no_fault(good, samples, how):
    assert findings(good, samples, **how).verdict == "unfamiliar"


def test_a_damaged_one_on_the_shelf_is_named_and_widens_no_limit(entries, tmp_path):
    np.save(tmp_path / "bad.npy", sound(condition="inner"))
    model = trained([*entries, Entry(Source(tmp_path / "bad.npy", SETUP), "good", specimen="X")])
    assert model.card.acceptance.rejected == ("bad.npy",) and model.card.acceptance.level_db == 3


def test_what_cannot_be_learned_from_good_bearings_is_refused(entries):
    volts = replace(entries[0], source=replace(entries[0].source, setup=replace(SETUP, unit="V")))
    with pytest.raises(InputError, match="differ in unit"):
        trained([volts, *entries[1:3]])
    with pytest.raises(InputError, match="all good bearings"):
        compare(entries, TrainSettings(), ComparePlan(), Control())
