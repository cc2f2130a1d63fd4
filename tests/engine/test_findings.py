"""What a diagnosis says where it names no fault, and how sure it is where it does, on simulated bearings."""

import numpy as np
import pytest

from engine.core.control import Control
from engine.core.recording import BenchProfile, Setup, Source
from engine.presentation.json_output.diagnosis import diagnosis_json
from engine.presentation.wording.findings import action_text, headline_text, reason_text
from engine.records.catalogue import find_bearing
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from engine.workflows.diagnose import diagnose
from tests.in_memory import analysed, codes, judged, recorded
from tests.simulator.machinery import drive_pickup

SOUND = simulate(Specimen("healthy"), 1730)


def diagnosed(samples, rpm=1730, bearing=SIMULATED_BEARING, rate=12_000):
    return judged(analysed(recorded(samples, rpm, rate), bearing))


def test_a_good_bearing_has_no_fault_lines_and_a_detection_limit():
    diagnosis = diagnosed(SOUND)
    said = diagnosis_json(diagnosis)
    assert (said["verdict"], said["finding"], said["confidence"]) == ("inconclusive", "nothing_found", None)
    assert headline_text(diagnosis.findings) == "No fault lines" and "Smooth wear" in said["reason"]
    assert f"{said['detection_limit_db']:+z.0f} dB" in said["reason"]


@pytest.mark.parametrize("place", ["outer", "inner", "element"])
def test_impacts_at_the_detection_limit_are_found(place):
    impacts = simulate(Specimen(place, 1000), 1730, seed=1)
    gain = SOUND.std() / impacts.std() * 10 ** (diagnosed(SOUND).findings.detection_limit_db / 20)
    assert diagnosed(SOUND + gain * impacts).findings.location == place


def test_a_longer_recording_and_a_louder_tone_lower_the_detection_limit():
    hum = 0.3 * np.sin(2 * np.pi * 50 * np.arange(len(SOUND)) / 12_000)
    short, whole, humming = (
        diagnosed(x).findings.detection_limit_db for x in (SOUND[:9000], SOUND, SOUND + hum)
    )
    assert short > whole > humming


def test_growing_damage_is_suspect_before_it_is_named_and_gains_in_confidence():
    grown = [diagnosed(simulate(Specimen("outer", each), 1730)) for each in np.geomspace(0.1, 2, 24)]
    outcomes = [each.findings.outcome for each in grown]
    assert list(dict.fromkeys(outcomes)) == ["nothing_found", "suspect", "fault"]
    suspect = grown[outcomes.index("fault") - 1].findings
    assert "the chance of damage to the outer race is" in reason_text(suspect)
    assert (suspect.confidence, suspect.detection_limit_db) == (None, None)
    assert grown[outcomes.index("fault")].findings.confidence < grown[-1].findings.confidence


def test_impacts_of_another_bearing_are_suspect():
    assert (
        diagnosed(simulate(Specimen("outer", 2), 1730), bearing=find_bearing("N205EM")).findings.finding
        == "suspect"
    )


@pytest.mark.parametrize(
    ("how", "advice"),
    [
        ({"samples": SOUND, "bearing": None}, "Give the bearing"),
        ({"samples": SOUND[:4000]}, "Record for 1.73 s or more"),
        ({"samples": SOUND[::12], "rate": 1000}, "Record at"),
        ({"samples": np.random.default_rng(0).standard_normal(48_000), "rpm": None}, "the shaft speed"),
    ],
)
def test_cannot_tell_says_what_to_record_instead(how, advice):
    findings = diagnosed(**how).findings
    assert (findings.finding, findings.detection_limit_db) == ("cannot_tell", None)
    assert advice in action_text(findings)


@pytest.mark.parametrize(("name", "poles"), [("6210", 4), ("6211", 4), ("6006", 4), ("NU205", 6)])
@pytest.mark.parametrize("switching_hz", [2000, 4500, 8000])
def test_a_drives_pickup_is_no_fault_and_hides_none(name, poles, switching_hz):
    bearing, supply_hz = find_bearing(name), poles / 2 * 1730 / 60 / 0.975
    pickup = SOUND.std() * drive_pickup(len(SOUND), 12_000, supply_hz, switching_hz, 0.8, 1)
    assert diagnosed(SOUND + pickup, bearing=bearing).findings.verdict == "inconclusive"
    assert diagnosed(simulate(Specimen("inner", 2), 1730) + pickup).findings.location == "inner"


@pytest.mark.parametrize("place", ["outer", "healthy"])
def test_hertz_typed_for_rpm_is_no_bad_signal(place):
    diagnosis = diagnosed(simulate(Specimen(place, 1.6), 1730), rpm=28.8)
    assert diagnosis.findings.outcome == ("fault" if place == "outer" else "nothing_found")
    assert diagnosis.measurement.rpm == pytest.approx(1730, rel=0.003)
    assert "speed_corrected" in codes(diagnosis.findings.reasons)


def test_a_recording_that_is_truly_too_short_is_a_bad_signal():
    assert codes(diagnosed(SOUND[:1200]).findings.reasons) == ["few_revolutions"]
    assert codes(diagnosed(simulate(Specimen("outer"), 30), rpm=30).findings.reasons) == ["few_revolutions"]


@pytest.mark.parametrize(("gaps", "outcome"), [(1, "fault"), (12, "bad_signal")])
def test_a_brief_dropout_costs_only_its_stretch(gaps, outcome):
    samples = simulate(Specimen("outer", 1.6), 1730)
    for gap in range(gaps):
        samples[3000 * gap + 6000 :][:24] = 0
    diagnosis = diagnosed(samples)
    assert diagnosis.findings.outcome == outcome
    assert gaps > 1 or diagnosis.remarks[0].values == {"start_s": 0.5, "end_s": 0.502}


def test_a_bench_does_not_vouch_for_another_rig_s_recording(tmp_path):
    np.save(path := tmp_path / "a.npy", simulate(Specimen("healthy"), 1730, 12_000, 1))
    bench = BenchProfile("Spindle", Setup(None, 48_000, 1730, "6205"), "SN 17")
    diagnosis = diagnose(Source(path, Setup(sample_rate_hz=12_000)), None, bench, Control())
    assert "unlike_the_bench" in codes(diagnosis.remarks) and not diagnosis.bench.sensor
