"""Simulated files in the second release's formats. They must open and answer for ever."""

import shutil
from pathlib import Path

import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.recording import Entry, Source, Wiring
from engine.inspection.grading.lot import graded
from engine.reading.load import load
from engine.records.limits import find_limits
from engine.records.model_file import load_model
from engine.records.profiles import find_profile
from engine.simulation.signal import Specimen, simulate
from engine.workflows.diagnose import diagnose
from engine.workflows.grade import measure_all
from tests.in_memory import analysed, codes, judged, recorded

FIXTURES = Path(__file__).parents[1] / "fixtures"
RECORDING = Source(FIXTURES / "recording-1.wav")


@pytest.mark.parametrize(
    ("name", "label"), [("2-auto", "outer"), ("2-good-bearings", None), ("3-auto", "outer")]
)
def test_a_model_answers(name, label):
    model = load_model(FIXTURES / f"model-{name}.blmodel")
    sound, damaged = (
        judged(analysed(recorded(simulate(Specimen(each, 1.5), seconds=2, seed=7))), model)
        for each in ("healthy", "outer")
    )
    assert sound.findings.verdict == "healthy" and model.card.bench.wiring.tacho_input == 2
    assert (damaged.findings.location, damaged.findings.label) == ("outer", label)
    assert damaged.opinion.votes["healthy"] == 0


def test_a_models_renamed_parts_are_all_found():
    model = load_model(FIXTURES / "model-2-lines.blmodel")
    assert model.classifier and model.order_classifier and model.line_classifier


def test_a_bench_keeps_its_wiring(home):
    shutil.copytree(FIXTURES / "profiles-2", home / "profiles")
    bench = find_profile("Simulated bench")
    assert bench.wiring == Wiring("Simulated rig: outer race", 12_000, (1,), 2, 5)
    assert (bench.setup.sensitivity_mv_per_g, bench.setup.pulses_per_rev) == (100, 2)


def test_a_bench_keeps_that_its_names_hold_speeds(home):
    shutil.copytree(FIXTURES / "profiles-3", home / "profiles")
    assert find_profile("Simulated bench").speeds_in_names


def test_a_recording_is_diagnosed_with_no_questions():
    diagnosis = diagnose(RECORDING, None, None, Control())
    measured = diagnosis.measurement
    assert (diagnosis.findings.location, measured.speed_source, measured.unit) == ("outer", "tacho", "g")
    assert measured.rpm == pytest.approx(1800, rel=1e-3) and "simulated_recording" in codes(diagnosis.remarks)


def test_a_recording_from_a_newer_release_says_so(tmp_path):
    newer = RECORDING.path.read_bytes().replace(b'"version":1', b'"version":9')
    (tmp_path / "a.wav").write_bytes(newer)
    with pytest.raises(InputError, match="newer"):
        load(Source(tmp_path / "a.wav"))


def test_limits_grade(home):
    shutil.copytree(FIXTURES / "limits-1", home / "limits")
    limits = find_limits("Simulated limits")
    (grade,) = graded(measure_all([Entry(RECORDING)], None, Control()), limits).grades
    assert (limits.derived_from, grade.outcome, grade.exceeded) == (6, "fail", ("medium",))


def test_a_model_of_format_3_keeps_its_verdicts_and_its_lineage():
    model = load_model(FIXTURES / "model-3-auto.blmodel")
    card = model.card
    assert (card.version, card.approver, len(card.held_out.recordings)) == (2, "QA", 16)
    assert card.parent and model.classifier.voter.exemplars.drifts[0].speeds_rpm == (1500, 1800)
