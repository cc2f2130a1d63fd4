"""A speed that is wrong, missing or changing, on simulated bearings."""

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.speed import Speed
from engine.diagnosis.envelope.spectra import envelope_spectra
from engine.diagnosis.speed.tracking import track
from engine.presentation.wording.findings import reason_text
from engine.reading.speed.tacho import pulse_times, speed_from_pulses
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate, tacho
from engine.workflows.diagnose import diagnose
from tests.disturbances import DISTURBANCES, bursts
from tests.in_memory import analysed, codes, judged, recorded

PLACES = ["outer", "inner", "element"]
COURSES = {
    "run-up": np.array([1100, 1900]),
    "coast-down": 1000 + 900 * np.exp(-np.linspace(0, 2, 50)),
    "drift": np.array([1800, 1620]),
    "wobble": 1700 + 150 * np.sin(np.linspace(0, 14, 200)),
    "step": np.repeat([1200, 1800], 200),
}


def damaged(place, rpm):
    return simulate(Specimen(place, 1.6), rpm)


@pytest.mark.parametrize("factor", [1 / 60, 0.25, 0.5, 1 / 1.51, 1 / 1.31, 0.9, 0.95, 1.1, 1.31, 1.51, 2, 4])
@pytest.mark.parametrize("place", [*PLACES, "healthy"])
def test_a_wrong_speed_is_corrected_or_names_nothing(place, factor):
    """1.31 and 1.51 turn one of this bearing's faults into another, and 1 / 60 is Hz typed for rpm."""
    diagnosis = judged(analysed(recorded(damaged(place, 1730), factor * 1730)))
    if place == "healthy":
        assert diagnosis.findings.location in (None, place)
    else:
        assert (diagnosis.findings.location, diagnosis.measurement.speed_source) == (place, "measured")
        assert f"turns at 1,730 rpm, not {factor * 1730:,.0f}" in reason_text(diagnosis.findings)


@pytest.mark.parametrize("rpm", [400, 1730, 5000])
@pytest.mark.parametrize("place", PLACES)
def test_a_missing_speed_is_measured_and_marked(place, rpm):
    diagnosis = judged(analysed(recorded(damaged(place, rpm), None)))
    assert (diagnosis.findings.location, diagnosis.measurement.speed_source) == (place, "measured")
    assert diagnosis.measurement.rpm == pytest.approx(rpm, rel=0.003)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("claimed", [None, 2600])
def test_hum_is_not_taken_for_the_shaft(seed, claimed):
    """At 50 or 60 Hz, these inner races' impacts would be an outer race's."""
    for rpm in (1985, 2382):
        samples = damaged("inner", rpm)
        hum = DISTURBANCES["hum"](np.random.default_rng(seed), len(samples), 12_000, rpm / 60)
        assert analysed(recorded(samples + hum, claimed)).evidence.faults in ((), ("inner",))


@pytest.mark.parametrize("claimed", [None, 1400, 2000])
def test_a_balls_bursts_are_found_at_the_true_speed(claimed):
    sound = simulate(Specimen("healthy"), 1730, seconds=10)
    struck = sound + bursts(len(sound), 12_000, 2 * SIMULATED_BEARING.bsf * 1730 / 60)
    analysis = analysed(recorded(struck, claimed))
    assert analysis.evidence.faults == ("element",)
    assert analysis.speed.mean_rpm == pytest.approx(1730, rel=0.003)


@pytest.mark.parametrize("seed", range(12))
def test_a_gear_is_no_fault_at_any_speed(seed):
    rng, sound = np.random.default_rng(seed), simulate(Specimen("healthy"), 2830, seed=seed)
    geared = sound + DISTURBANCES["gears"](rng, len(sound), 12_000, 2830 / 60)
    assert not analysed(recorded(geared, 2830 * rng.uniform(1.2, 2))).evidence.faults


@pytest.mark.parametrize("factor", [1 / 1.51, 1 / 1.31, 1, 1.31, 1.51])
@pytest.mark.parametrize("place", PLACES)
def test_a_shaft_at_mains_frequency_gets_no_other_place(place, factor):
    faults = analysed(recorded(damaged(place, 3000), factor * 3000)).evidence.faults
    assert faults == (place,) or (factor != 1 and not faults)


def test_noise_has_no_speed():
    analysis = analysed(recorded(np.random.default_rng(0).standard_normal(48_000), None))
    assert analysis.speed is None and "no_speed" in codes(judged(analysis).findings.reasons)


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("place", [*PLACES, "healthy"])
@pytest.mark.parametrize("with_tacho", [True, False])
def test_a_changing_speed_is_followed(course, place, with_tacho):
    rpm = COURSES[course]
    given = speed_from_pulses(pulse_times(tacho(rpm), 12_000), 4, 1)[0] if with_tacho else float(rpm.max())
    diagnosis = judged(analysed(recorded(damaged(place, rpm), given)))
    assert diagnosis.findings.location == (None if place == "healthy" else place)
    if with_tacho or place != "healthy":
        shown, at = diagnosis.measurement.speed, np.array([0.15, 0.35, 0.65, 0.85])
        true = np.interp(at, np.linspace(0, 1, len(rpm)), rpm)
        assert np.interp(4 * at, shown.x, shown.y) == pytest.approx(true, rel=0.02)
        assert diagnosis.measurement.speed_source == ("tacho" if with_tacho else "measured")


def test_noise_and_knocks_seldom_pass_for_a_change_of_speed():
    changing = 0
    for seed in range(200):
        rng, sound = np.random.default_rng(seed), simulate(Specimen("healthy"), seconds=1, seed=seed)
        knocked = sound + DISTURBANCES["knocks"](rng, len(sound), 12_000, 30)
        changing += (
            track(envelope_spectra([knocked], 12_000, Speed.steady(1800), None, Control()), 1, Control())
            is not None
        )
    assert changing <= 2


@pytest.mark.parametrize("seed", range(4))
def test_mains_hum_does_not_hold_the_tracker_still(seed):
    samples = damaged("outer", COURSES["run-up"])
    hum = DISTURBANCES["hum"](np.random.default_rng(seed), len(samples), 12_000, 25)
    assert analysed(recorded(samples + 0.5 * hum, 1900)).evidence.faults == ("outer",)


def test_a_wrong_count_of_pulses_is_found_out():
    doubled = speed_from_pulses(pulse_times(tacho(COURSES["run-up"], pulses_per_rev=2), 12_000), 4, 1)[0]
    analysis = analysed(recorded(damaged("inner", COURSES["run-up"]), doubled))
    assert analysis.evidence.faults == ("inner",) and analysis.speed.mean_rpm == pytest.approx(1500, rel=0.01)


def test_the_simulated_rigs_run_ups_are_diagnosed_with_a_model_of_steady_runs(rig, model):
    diagnoses = [diagnose(entry.source, model, None, Control()) for entry in rig.run_ups]
    assert [each.findings.location or each.findings.verdict for each in diagnoses] == [
        each.location for each in rig.run_ups
    ]
    assert {each.measurement.speed_source for each in diagnoses} == {"tacho"}
