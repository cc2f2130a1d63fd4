from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.recording import Recording, Setup
from engine.endurance.arrivals import Pace
from engine.endurance.settings import TrendSettings
from engine.presentation.json_output.diagnosis import diagnosis_json
from engine.presentation.trend.summary import summary_of
from engine.presentation.wording.damage import full_length_text, grounds_text, length_in, stage_text
from engine.records import history
from engine.records.catalogue import find_bearing
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from engine.workflows.diagnose import diagnose
from engine.workflows.trend import trend
from engine.workflows.watch import watch
from tests.in_memory import analysed, codes, judged, recorded
from tests.spalls import holds, with_echo

RATE, RPM = 48_000, 900


def spall(mm, race="outer", rpm=RPM, seed=0, **more):
    return simulate(Specimen(race, 4, spall_mm=mm, **more), rpm, RATE, 2, seed=seed)


def diagnosed(samples, rpm=RPM, unit="g", bearing=SIMULATED_BEARING):
    return judged(analysed(recorded(samples, rpm, RATE, unit), bearing))


@pytest.mark.parametrize("race", ["outer", "inner"])
@pytest.mark.parametrize("exit_gain", [0.4, 1, 2.5])
def test_a_spall_is_measured_whichever_impact_is_louder(race, exit_gain):
    (fault,) = diagnosis_json(diagnosed(spall(2.5, race, exit_gain=exit_gain)))["faults"]
    assert fault["length_mm"] == pytest.approx(2.5, rel=0.08)
    assert fault["length_least_mm"] < 2.5 < fault["length_most_mm"]
    assert fault["length_deg"] == pytest.approx({"outer": 6.1, "inner": 9.2}[race], rel=0.08)


@pytest.mark.parametrize("delay_s", [0.001, 0.003, 0.015])
def test_an_echo_is_not_an_exit(delay_s):
    length = length_in(diagnosed(with_echo(spall(0), RATE, delay_s, 0.5)).findings)
    assert length.deg is None and full_length_text(length).startswith("Under")


def test_a_changing_speed_keeps_the_length():
    run_up = Recording.from_array(spall(3, rpm=[700, 1200]), RATE, [700, 1200])
    found = judged(analysed(run_up))
    assert length_in(found.findings).mm == pytest.approx(3, rel=0.1)


@pytest.mark.parametrize("mm", [7, 10.3, 11])
def test_a_gap_near_half_the_spacing_may_be_either_way_round(mm):
    assert holds(mm, length_in(diagnosed(spall(mm)).findings))


def test_frequencies_alone_give_an_arc_and_an_estimated_geometry_says_so():
    length = length_in(diagnosed(spall(3), bearing=replace(SIMULATED_BEARING, geometry=None)).findings)
    assert length.mm is None and length.deg == pytest.approx(7.3, rel=0.08)
    length = length_in(diagnosed(spall(3), bearing=find_bearing("25x52")).findings)
    assert holds(3, length) and "estimated" in full_length_text(length)


@pytest.mark.parametrize(("gain", "stage"), [(1, "early"), (4, "advancing"), (12, "severe")])
def test_severity_needs_no_model(gain, stage):
    findings = diagnosed(gain * spall(0)).findings
    assert (findings.severity, codes(findings.actions)[0]) == (stage, f"replace_{stage}")
    assert "above 500 Hz" in grounds_text(findings)


def test_the_same_level_is_less_grave_at_a_higher_speed():
    assert diagnosed(4 * spall(0, rpm=2700), 2700).findings.severity == "early"


def test_without_a_unit_the_level_is_not_judged_but_the_length_is():
    loud = diagnosed(1000 * spall(0), unit=None).findings
    assert stage_text(loud) == "early or worse" and "unit" in grounds_text(loud)
    assert stage_text(diagnosed(spall(6.5), unit=None).findings) == "severe"


def run_of(folder, signals, **settings):
    for number, samples in enumerate(signals):
        np.save(folder / f"{number:03}.npy", samples)
    return trend(
        folder, Setup(None, RATE, RPM, "6205", "g"), None, Control(), TrendSettings(**settings)
    ).leading


def sound(count):
    return [simulate(Specimen("healthy"), RPM, RATE, 2, seed=seed) for seed in range(count)]


def test_a_run_stops_at_a_length(tmp_path):
    lengths = np.arange(1.2, 4, 0.3)
    growing = [spall(mm, seed=seed) for seed, mm in enumerate(lengths)]
    channel = run_of(tmp_path, sound(10) + growing, stop_length_mm=2.85)
    assert channel.y("length_mm")[10:] == pytest.approx(lengths, abs=0.15)
    assert [row.number for row in channel.rows if row.event == "stop_level"] == [18]
    assert {"trend_stop_length_reached", "trend_length"} <= set(codes(summary_of(channel).reasons))


def test_a_run_says_when_it_cannot_stop_at_a_length(tmp_path):
    channel = run_of(tmp_path, sound(10) + [spall(0, seed=seed) for seed in range(6)], stop_length_mm=2)
    assert "trend_no_length" in codes(summary_of(channel).reasons)


def test_a_file_opened_from_its_run_is_graded_as_the_run_is(tmp_path):
    quiet = [0.1 * each for each in sound(10)] + [0.2 * spall(0, seed=seed) for seed in range(6)]
    last = run_of(tmp_path, quiet).rows[-1]
    alone, in_run = (
        diagnose(each, None, None, Control()).findings for each in (last.point.source, last.source)
    )
    assert (alone.severity, in_run.severity, last.severity) == ("early", "severe", "severe")


def test_a_run_that_begins_severely_damaged_is_not_called_early(tmp_path):
    channel = run_of(tmp_path, [12 * spall(0, seed=seed) for seed in range(8)])
    assert (channel.severity, summary_of(channel).advice.code) == ("severe", "trend_severe_action")


def test_a_watched_file_is_kept_with_the_stage_of_its_run(tmp_path):
    quiet = [0.1 * each for each in sound(10)] + [0.2 * spall(0, seed=seed) for seed in range(6)]
    for number, samples in enumerate(quiet):
        np.save(tmp_path / f"{number:03}.npy", samples)
    pace = Pace(poll=0.01, settle=0.05, first=0.05, patience=60)
    with closing(
        watch(tmp_path, Setup(None, RATE, RPM, "6205", "g"), None, None, Control(), pace=pace)
    ) as updates:
        last = next(each for each in updates if len(each.run.points) == len(quiet))
    (record,) = history.search(history.Search("015.npy"), 5)
    assert record.findings.severity == last.trend.leading.severity == "severe"
    assert "baseline" in grounds_text(record.findings)
