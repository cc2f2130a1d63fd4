"""`record` and `grade`, with the names that scripts rely on."""

import json

import numpy as np
import pytest

import main as program
from tests.engine.test_grading import RATE, bearing


@pytest.fixture
def run(capsys):
    def call(words, *paths, status=0):
        assert program.main([*words.split(), *map(str, paths), "--json"]) == status
        return json.loads(capsys.readouterr().out)

    return call


def test_record_keeps_its_setup_and_never_replaces_a_file_unasked(run, tmp_path):
    assert any(each["simulated"] for each in run("record --list")["devices"])
    path = tmp_path / "a.wav"
    first = run(
        "record --device simulated --rate 32k --channels 2 --tacho 2 --seconds 0.2 --save-profile B -o", path
    )
    assert (first["recordings"][0]["frames"], first["channels"]) == (6400, 2)
    before = path.read_bytes()
    with pytest.raises(SystemExit):
        run("record --profile B -o", path)
    assert path.read_bytes() == before
    assert run("record --profile B --seconds 0.1 --overwrite -o", path)["recordings"][0]["frames"] == 3200
    assert list(tmp_path.iterdir()) == [path] and path.stat().st_size < len(before)
    again = run("record --device simulated --seconds 0.1 --save-profile b -o", tmp_path / "b.wav", status=1)
    assert "already" in again["error"]
    assert "no-such-card" in run("record --device no-such-card -o", tmp_path / "b.wav", status=1)["error"]


def test_grade_passes_only_against_limits(run, tmp_path):
    np.save(path := tmp_path / "a.npy", np.column_stack([bearing(), bearing(1.2)]))
    (plain,) = run(f"grade --rate {RATE} --unit g", path)["recordings"]
    assert plain["bands_um_s"] == pytest.approx({"low": 120, "medium": 120, "high": 120}, rel=0.02)
    assert plain["passed"] is None and len(plain["positions"]) == 2
    run("grade --high 110 --nominal-rpm 1800 --save-limits Tight")
    graded = f"grade --rate {RATE} --rpm 1800 --limits tight"
    for options, passed in (("--unit g", False), ("--unit g --channel 1", True), ("--channel 1", False)):
        assert run(f"{graded} {options}", path)["recordings"][0]["passed"] is passed
    assert run(graded, tmp_path / "missing.wav", status=1)["counts"]["not_graded"] == 1
