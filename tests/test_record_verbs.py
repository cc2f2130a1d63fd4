"""`diagnose --job`, `grade --lot`, `history`, `backup`, `restore` and `relink`, as scripts use them."""

import json
from pathlib import Path

import numpy as np
import pytest

import main as program
from engine.records import history
from tests.engine.test_grading import RATE, bearing
from tests.lab_record import recording, signed, tear_down

DIAGNOSE = "diagnose --rate 12000 --rpm 1800 --bearing 6205"


@pytest.fixture
def run(capsys):
    def call(words, *more, status=0, as_json=True):
        assert program.main([*words.split(), *map(str, more), *["--json"] * as_json]) == status
        printed = capsys.readouterr().out
        return json.loads(printed) if as_json else printed

    return call


def test_a_job_is_filed_found_backed_up_and_restored(run, tmp_path, monkeypatch):
    first, second = (recording(tmp_path / "files", name, seed=seed) for seed, name in enumerate("ab"))
    assert run("history")["recordings"] == []
    filed = run(
        f"{DIAGNOSE} --specimen SN-7 --customer 洛阳 --job", "RMA 17", first, "--report", tmp_path / "r.html"
    )
    assert [(each["job"], each["specimen"]) for each in filed["recordings"]] == [("RMA 17", "SN-7")]
    assert "洛阳" in (tmp_path / "r.html").read_text("utf-8")
    assert run(f"{DIAGNOSE} --specimen sn-7", second)["recordings"][0]["job"] == "RMA 17"
    backup = tmp_path / "b.zip"
    assert run("backup --recordings -o", backup)["counts"]["recordings"] == 2
    assert "2 diagnoses" in run("backup -o", backup, as_json=False)
    with pytest.raises(SystemExit):  # one job must not replace the whole backup unasked
        run("backup -o", backup, "--job", "rma 17")
    assert "no job called" in run("backup --job absent -o", tmp_path / "j.zip", status=1)["error"]

    monkeypatch.setenv("BEARINGLAB_HOME", str(tmp_path / "other"))
    assert [run("restore", backup)["added"]["diagnoses"] for _ in range(2)] == [2, 0]
    found = run("history 洛 sn-7")
    assert [(Path(each["file"]).name, each["location"]) for each in found["recordings"]] == [
        ("b.npy", "outer"),
        ("a.npy", "outer"),
    ]
    assert Path(found["reports"][0]["file"]).read_bytes() == (tmp_path / "r.html").read_bytes()
    assert (
        len(run("history --limit 1")["recordings"]) == 1
        and run("history --verdict healthy")["recordings"] == []
    )
    assert "RMA 17" in run("history", as_json=False)
    (tmp_path / "files").rename(tmp_path / "moved")
    assert run("relink", tmp_path) == {"found": 2, "missing": 0}
    assert "not a BearingLab backup" in run("restore", tmp_path / "r.html", status=1)["error"]


def test_a_sign_off_is_shown_beside_the_programs_verdict(run, tmp_path):
    path = recording(tmp_path, "a")
    assert run(DIAGNOSE, path)["recordings"][0]["sign_off"] is None
    history.sign_off([1], signed(places=()))
    (again,) = run(DIAGNOSE, path)["recordings"]
    assert (again["verdict"], again["sign_off"]["verdict"]) == ("fault", "healthy")
    assert "Overruled by: Analyst 1" in run(DIAGNOSE, path, as_json=False)
    tear_down(1, "outer")
    assert run("history --track-record")["track_record"][0]["counts"]["right"] == 1


@pytest.mark.parametrize("options", [["--job", " "], ["--specimen", "x" * 200], ["--customer", "C"]])
def test_bad_names_are_usage_errors(run, tmp_path, options):
    with pytest.raises(SystemExit):
        run(DIAGNOSE, recording(tmp_path, "a"), *options)


def test_a_lot_grows_and_is_decided(run, tmp_path):
    for name, gain in (("a", 1), ("b", 100)):
        np.save(tmp_path / f"{name}.npy", bearing(gain))
    grade = f"grade --rate {RATE} --rpm 1800 --unit g --lot L-5"
    limit = 2 * run(f"{grade} --supplier S", tmp_path / "a.npy")["recordings"][0]["bands_um_s"]["low"]
    assert run(f"{grade} --low {limit} --nominal-rpm 1800", tmp_path / "b.npy")["counts"]["fail"] == 1
    assert "Give the reason" in run("grade --lot l-5 --decide accept --by N", status=1)["error"]
    decided = run("grade --lot l-5 --decide reject --by N --report", tmp_path / "lot.xlsx")
    assert (decided["lot"]["decision"]["outcome"], decided["counts"]["pass"]) == ("rejected", 1)
    assert "has been decided" in run(grade, tmp_path / "a.npy", status=1)["error"]
    found = run("history l-5")
    assert (found["lots"], len(found["reports"])) == ([decided["lot"]], 1)
