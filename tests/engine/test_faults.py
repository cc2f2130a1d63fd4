"""Any bearing, every axis and every fault, on simulated bearings."""

import numpy as np
import pytest

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.errors import InputError
from engine.presentation.wording.findings import reason_text
from engine.records.catalogue import find_bearing
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from tests.disturbances import DISTURBANCES
from tests.in_memory import analysed, codes, judged, recorded

TURNS = np.arange(48_000) / 12_000 * 1730 / 60


def made(condition, seed=0, **how):
    return simulate(Specimen(condition, 1.6), 1730, seed=seed, **how)


def findings(samples, bearing=SIMULATED_BEARING, **options):
    return judged(analysed(recorded(samples, 1730), bearing, **options)).findings


def test_two_faults_are_named_as_two():
    both = findings(made("combined"))
    assert {fault.location for fault in both.faults} == {"inner", "outer"} and both.location == "combined"


def test_all_axes_give_one_verdict_that_names_the_deciding_one():
    diagnosis = judged(analysed(recorded([made("healthy"), made("inner", 1), made("healthy", 2)], 1730)))
    assert (diagnosis.findings.location, diagnosis.measurement.channel) == ("inner", "2")
    assert "Of 3 channels, “2” shows it best" in reason_text(diagnosis.findings)


def test_a_dead_axis_costs_that_axis_and_is_never_cleared(model):
    dead = np.zeros(48_000)
    assert findings([dead, made("outer")]).location == "outer"
    sound = judged(analysed(recorded([dead, made("healthy")], 1730)), model).findings
    assert sound.verdict == "inconclusive" and "not_every_channel" in codes(sound.reasons)


@pytest.mark.parametrize("named", ["6203", "NICE", "N205EM", "ZA-2115"])
@pytest.mark.parametrize("place", ["outer", "inner"])
def test_the_wrong_bearing_names_no_other_place_and_never_hides_the_impacts(named, place):
    found = findings(made(place), find_bearing(named))
    assert found.location in (None, place) and "no_pattern" not in codes(found.reasons)


def test_impacts_that_fit_no_fault_are_given_with_their_frequency_and_order():
    said = reason_text(findings(made("outer"), find_bearing("NICE")))
    assert "Hz, 3.57 times shaft speed, which fit no fault" in said


@pytest.mark.parametrize("balls", [8, 9])
@pytest.mark.parametrize("place", ["outer", "inner"])
def test_an_estimated_geometry_is_searched_over_its_element_counts_and_marked(balls, place):
    true = Bearing.from_geometry("", Geometry(balls, 9.5, 46))
    found = findings(made(place, bearing=true), find_bearing("30x62"))
    assert found.location == place and "geometry_estimated" in codes(found.reasons)


def test_with_the_outer_ring_turning_its_damage_swells_and_the_inner_ring_does_not():
    turning = SIMULATED_BEARING.with_outer_ring_turning()
    swelling = 1 + 0.8 * np.cos(2 * np.pi * TURNS)
    assert findings(made("outer") * swelling, turning).location == "outer"
    steady = simulate(Specimen("outer", 1.6), 1730 * turning.bpfi / turning.bpfo)
    assert findings(steady + made("healthy", 1), turning).location in (None, "inner")


@pytest.mark.parametrize(("harmonic", "code"), [(1, "unbalance"), (2, "misalignment")])
def test_the_shafts_own_faults_get_a_remark_and_no_alarm(harmonic, code):
    analysis = analysed(recorded(made("healthy") + 0.6 * np.sin(2 * np.pi * harmonic * TURNS), 1730))
    assert codes(analysis.remarks) == [code] and not analysis.evidence.faults
    assert analysed(recorded(made("healthy"), 1730)).remarks == ()


def test_looseness_gets_a_remark():
    loose = DISTURBANCES["looseness"](np.random.default_rng(1), 48_000, 12_000, 1730 / 60)
    analysis = analysed(recorded(made("healthy") + loose, 1730))
    assert "looseness" in codes(analysis.remarks) and not analysis.evidence.faults


def test_a_chosen_band_is_the_one_demodulated():
    evidence = analysed(recorded(made("outer"), 1730), band_hz=(2500, 4000)).evidence
    assert (evidence.band_hz, evidence.faults) == ((2500, 4000), ("outer",))
    with pytest.raises(InputError, match="reaches only 6000 Hz"):
        findings(made("outer"), band_hz=(5000, 9000))
