"""The names that scripts rely on."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from pypdf import PdfReader

import main as program
from engine.records.model_file import read_card, save_model

QUICK = ["--population", 4, "--iterations", 1, "--windows", 40]


@pytest.fixture
def run(capsys):
    def call(*words, status=0):
        assert program.main([*map(str, words), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return call


def without_display(*words, cwd):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, program.__file__, *words]
    return subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)


def test_demo_needs_no_display(tmp_path):
    done = without_display("demo", "--out", "out", "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert [each["label"] for each in json.loads(done.stdout)["recordings"]] == [
        "healthy",
        "inner",
        "outer",
        "element",
    ]
    assert "simulated" in PdfReader(tmp_path / "out" / "simulated-report.pdf").pages[0].extract_text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_window_without_a_display_points_to_demo(tmp_path):
    done = without_display(cwd=tmp_path)
    assert done.returncode == 1 and "demo" in done.stderr and "Traceback" not in done.stderr


def test_inspect(run, rig, tmp_path):
    (channel,) = run("inspect", rig.fresh[0].source.path, "--unit", "g")["channels"]
    assert (channel["samples"], channel["sample_rate_hz"], channel["unit"]) == (36_000, 12_000, "g")
    assert "missing.mat" in run("inspect", tmp_path / "missing.mat", status=1)["error"]


def test_train_then_diagnose(run, rig, tmp_path):
    path = tmp_path / "my.model"
    trained = run("train", rig.manifest, "-o", path, *QUICK, "--set", "K=4", "--report", tmp_path / "t.html")
    assert trained["split"] == "specimens" and trained["accuracy"] > 0.9 and trained["parameters"]["K"] == 4
    assert trained["classes"] == ["healthy", "inner", "outer", "element"] and trained["seconds"] > 0
    manifest = rig.manifest.with_name("simulated-new.csv")
    found = run("diagnose", "--manifest", manifest, "--model", path, "--report", tmp_path / "d.csv")[
        "recordings"
    ]
    assert [each["location"] for each in found] == [None, "inner", "outer", "element"]
    assert list(found[0]["votes"]) == trained["classes"]
    assert (
        len((tmp_path / "d.csv").read_text(encoding="utf-8").splitlines()) == 5
        and (tmp_path / "t.html").exists()
    )


def test_one_bad_file_does_not_stop_a_batch(run, rig, model, tmp_path):
    save_model(model, tmp_path / "model")
    good = rig.fresh[1].source.path
    (tmp_path / "empty.csv").touch()
    (tmp_path / "cut.mat").write_bytes(good.read_bytes()[:5000])
    (tmp_path / "no-rate.txt").write_text("\n".join(str((n * 37 % 101) / 100) for n in range(5000)))
    files = [
        tmp_path / "empty.csv",
        good,
        tmp_path / "cut.mat",
        tmp_path / "none.mat",
        tmp_path / "no-rate.txt",
        good,
    ]
    found = run("diagnose", *files, "--model", tmp_path / "model", status=1)["recordings"]
    assert [each["file"] for each in found] == list(map(str, files))
    assert [each["verdict"] for each in found] == ["error", "fault", "error", "error", "error", "fault"]
    assert "sample rate" in found[4]["reason"]


def test_diagnose_needs_no_model(run, rig):
    found = run("diagnose", rig.fresh[0].source.path.parent, "--bearing", "6205")["recordings"]
    assert [each["location"] for each in found] == ["element", None, "inner", "outer"]


def test_diagnose_gives_the_speed_the_faults_and_the_band(run, rig):
    steady, run_up = rig.fresh[2].source.path, rig.run_ups[2].source.path
    (found,) = run("diagnose", steady, "--bearing", "6205-2RS", "--rpm", 1850, "--band", "2000:4500")[
        "recordings"
    ]
    assert (round(found["rpm"]), found["speed_source"], found["band_hz"]) == (1650, "measured", [2000, 4500])
    assert [(each["location"], each["severity"]) for each in found["faults"]] == [("outer", "early")]
    (found,) = run("diagnose", run_up, "--bearing", "25x52", "--tacho", "tacho", "--pulses", 1)["recordings"]
    assert (found["location"], found["speed_source"], found["bearing"]["estimated"]) == (
        "outer",
        "tacho",
        True,
    )


def test_trend(run, rig):
    assert {"onset", "location"} <= set(
        run("trend", rig.training[0].source.path.parent, "--level", "rms=1:2")
    )


def test_trend_says_what_it_passed_over(run, rig, tmp_path):
    shutil.copy(rig.fresh[0].source.path, tmp_path)
    (tmp_path / "run.xyz").write_text("1 2 3")
    (said,) = run("trend", tmp_path)["passed_over"]
    assert "run.xyz" in said


def test_compare_saves_any_method_and_exports(run, rig, tmp_path):
    saving = ["-o", tmp_path / "m", "--keep", "fixed-kelm", "--report", tmp_path / "c.pdf"]
    table = run("compare", rig.manifest, "--methods", "pso-svm,fixed-kelm", "--seeds", 2, *QUICK, *saving)
    assert [each["method"] for each in table["methods"]] == ["pso-svm", "fixed-kelm"] and table["runs"] == 2
    assert read_card(tmp_path / "m").settings.method == "fixed-kelm"
    assert "highest" in PdfReader(tmp_path / "c.pdf").pages[0].extract_text()


def test_reproduce_says_what_is_unmeasured(run, rig):
    sections = run("reproduce", "--rig", rig.manifest, "--runs", 1, "--seeds", 1, *QUICK[:4])["sections"]
    assert "Unmeasured" in next(each for each in sections if "SEU" in each["title"])["text"][0]
    assert {"Published", "Shuffled", "No shared samples"} <= set(sections[-1]["rows"][0])


@pytest.mark.parametrize(
    "words",
    [
        "frobnicate",
        "train m.csv",
        "train m.csv -o m.csv",
        "train m.csv -o x --method best",
        "train m.csv -o x --window 0",
        "train m.csv -o x --set g=1",
        "train m.csv -o x --method fixed-svm --set c=1:2",
        "compare m.csv --methods auto",
        "diagnose",
        "diagnose a.mat --manifest m.csv",
        "diagnose a.mat --rate -5",
        "diagnose a.mat --unit furlongs",
        "diagnose a.mat --report r.doc",
        "diagnose a.csv --report a.csv",
        "trend . --baseline 5 1",
    ],
)
def test_a_wrong_call_exits_with_2(words):
    with pytest.raises(SystemExit) as caught:
        program.main(words.split())
    assert caught.value.code == 2


def test_train_and_evaluate_count_final_verdicts(run, rig, model, tmp_path):
    save_model(model, parent := tmp_path / "1.blmodel")
    options = "--method", "fixed-svm", "--parent", parent, "--approver", "QA"
    trained = run("train", rig.manifest, "-o", tmp_path / "2.blmodel", *options)
    assert list(trained["counts"]) == ["right", "missed", "false_alarms", "wrong_place", "undecided"]
    assert sum(trained["counts"].values()) == len(rig.training) and trained["suspect_labels"] == []
    assert (trained["version"], trained["parent"], trained["approver"]) == (2, model.card.identity, "QA")
    assert trained["parent_counts"] == model.card.held_out.counts
    found = run("evaluate", parent, rig.manifest)
    assert found["counts"]["right"] == found["trained_on"] == len(rig.training)
    assert found["fitness"] == "unproven" and all(each["trained_on"] for each in found["recordings"])
