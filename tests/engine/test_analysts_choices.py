from dataclasses import replace

import numpy as np
import pytest

from engine.presentation.reports.envelope import envelope_blocks
from engine.presentation.reports.plain import plain_text
from engine.presentation.wording.findings import BRIEF_REASONS
from engine.presentation.wording.notices import SENTENCES
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from tests.in_memory import analysed, judged, recorded

BPFO = SIMULATED_BEARING.bpfo * 30


def impacts(hz, stray_hz=None):
    """Bursts of noise with five exact harmonics over a turning shaft. `stray_hz` takes the fifth's place."""
    time, sound = np.arange(96_000) / 12_000, simulate(Specimen("healthy"), seconds=8)
    hiss = np.random.default_rng(0).standard_normal(len(time))
    rates = [*(harmonic * hz for harmonic in (1, 2, 3, 4)), stray_hz or 5 * hz]
    power = 1.8 + sum(np.cos(2 * np.pi * rate * time) for rate in rates)
    return sound + 0.1 * hiss * np.sqrt(np.maximum(power, 0))


def outer_lines(analysis):
    return next(each for each in analysis.evidence.places if each.place == "outer").lines


def test_a_harmonic_on_a_multiple_of_the_shaft_is_listed_and_marked():
    analysis = analysed(recorded(impacts(18 / 5 * 30)))
    *own, fifth = outer_lines(analysis)
    assert all(line.found_hz and not line.shared for line in own)
    assert fifth.shared and fifth.found_hz == pytest.approx(540, abs=0.1)
    assert analysis.evidence.notices[0].values["harmonics"] == 5
    assert "5 × BPFO *" in plain_text(envelope_blocks(analysis.evidence, judged(analysis).findings))


@pytest.mark.parametrize("off_hz", [-1.5, 1.5])
def test_a_line_off_its_familys_slip_is_not_matched(off_hz):
    *own, fifth = outer_lines(analysed(recorded(impacts(BPFO, 5 * BPFO + off_hz))))
    assert [line.found_hz / line.harmonic for line in own] == pytest.approx([BPFO] * 4, rel=0.001)
    assert fifth.found_hz is None or abs(fifth.found_hz - 5 * BPFO) < 0.2


def test_a_frequency_that_is_set_aside_hides_no_other_fault():
    recording = recorded(simulate(Specimen("combined", 1.5)))
    assert set(analysed(recording).evidence.faults) == {"outer", "inner"}
    assert analysed(recording, set_aside_hz=(BPFO * 0.996,)).evidence.faults == ("inner",)


def test_the_sidebands_of_what_is_set_aside_are_no_fault_of_their_own():
    recording = recorded(simulate(Specimen("inner", 4, slip=0)))
    evidence = analysed(recording, set_aside_hz=(SIMULATED_BEARING.bpfi * 30,)).evidence
    assert not (evidence.faults or evidence.in_doubt) and not (
        evidence.impacts and not evidence.impacts.with_shaft
    )


def test_a_trusted_speed_is_not_corrected():
    recording = recorded(simulate(Specimen("outer", 1.5)), rpm=1500)
    assert analysed(recording).speed.mean_rpm == pytest.approx(1800, rel=0.01)
    trusted = analysed(recording, trust_speed=True)
    assert trusted.evidence.shaft_hz == 25 and not trusted.evidence.faults
    assert analysed(replace(recording, speed=None), trust_speed=True).evidence.faults == ("outer",)


def test_each_brief_reason_stands_for_a_notice():
    assert {code for codes in BRIEF_REASONS.values() for code in codes} <= set(SENTENCES)
