"""An output replaces an earlier output of its kind, and nothing else unless the user says so."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import main as program
from engine.command_line.console import Console
from engine.core.errors import InputError
from engine.reading.datasets.own_reports import is_report
from engine.simulation.signal import Specimen, simulate
from engine.workflows.simulate import rig_files

FIXTURES = Path(__file__).parent / "fixtures"
QUICK = "--population 4 --iterations 1 --windows 20"


@pytest.fixture(autouse=True)
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs").mkdir()
    for seed, (name, condition) in enumerate({"a": "healthy", "b": "outer"}.items()):
        np.savetxt(f"runs/{name}.csv", simulate(Specimen(condition, 1.6), seconds=2, seed=seed))
    Path("m.csv").write_text("file,label,sample_rate_hz\nruns/a.csv,healthy,12000\nruns/b.csv,outer,12000")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(words):
    before = contents()
    with pytest.raises(SystemExit) as caught:
        program.main(words.split())
    return caught.value.code == 2 and contents() == before


@pytest.mark.parametrize("insist", ["", " --overwrite"])
@pytest.mark.parametrize(
    "words",
    [
        "diagnose runs --report runs/a.csv",
        "diagnose --manifest m.csv --report runs/a.csv",
        "trend runs --report runs/a.csv",
        "trend runs --watch --report runs/a.csv",
        "train m.csv -o runs/a.csv",
        "train m.csv -o x.csv --report x.csv",
        "train m.csv -o runs",
        "compare m.csv -o runs/b.csv",
        "reproduce --rig m.csv --report runs/a.csv",
    ],
)
def test_an_input_is_never_replaced(words, insist):
    assert refused(words + insist)


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_under_another_name(link):
    link("runs/a.csv", "other.csv")
    assert refused("diagnose runs --report other.csv --overwrite")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("runs/a.csv", "diagnose --report runs/a.csv runs/b.csv"),
        ("m.csv", "diagnose runs --report m.csv"),
        ("thesis.pdf", "selftest --report thesis.pdf"),
        ("page.html", "trend runs --report page.html"),
        ("notes", "train m.csv -o notes"),
        ("out/simulated-new.csv", "demo --out out"),
        ("out/simulated.blmodel", "demo --out out"),
        ("out/new/simulated-outer-5-1650rpm.mat", "demo --out out"),
        ("cwru/97.mat", "download"),
    ],
)
def test_another_file_is_not_replaced_unasked(name, words):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with Path(name).open("a") as stream:
        stream.write("\n1")
    assert refused(words)


def test_a_workbook_is_replaced_on_request():
    openpyxl.Workbook().save("book.xlsx")
    words = "diagnose runs --rate 12000 --report book.xlsx"
    assert refused(words)
    assert program.main(f"{words} --overwrite".split()) == 0 and is_report(Path("book.xlsx"))


def test_a_file_that_appears_while_the_verb_runs_is_not_replaced():
    with pytest.raises(InputError, match="not a BearingLab report"):
        Console(False, False, print).export(Path("runs/a.csv"), repr)


@pytest.mark.parametrize(
    "words",
    [
        *(
            f"diagnose runs --rate 12000 --report runs/r.{suffix}"
            for suffix in ("csv", "xlsx", "html", "pdf")
        ),
        *(f"trend runs --rate 12000 --report runs/r.{suffix}" for suffix in ("csv", "xlsx")),
        f"train m.csv --method fixed-kelm {QUICK} -o model --report runs/r.csv",
        f"compare m.csv --methods fixed-kelm,fixed-lssvm --seeds 1 {QUICK} -o model --report runs/r.csv",
    ],
)
def test_a_script_runs_again_and_its_report_is_no_recording(words, capsys):
    assert [program.main(words.split()) for _ in range(2)] == [0, 0]
    capsys.readouterr()
    assert (
        program.main(["diagnose", "runs", *map(str, Path("runs").iterdir()), "--rate", "12000", "--json"])
        == 0
    )
    assert len(json.loads(capsys.readouterr().out)["recordings"]) == 4


def test_the_demo_knows_its_own_files(rig):
    files = rig_files(rig.manifest.parent)
    assert len(files) == len(rig.training) + len(rig.fresh) + len(rig.run_ups) + 3
    assert all(is_earlier(path) for path, is_earlier in files.items())


@pytest.mark.parametrize("report", sorted((FIXTURES / "reports-1").iterdir()), ids=lambda path: path.name)
def test_what_the_first_release_wrote_is_replaced(report):
    shutil.copy(report, report.name)
    shutil.copy(FIXTURES / "model-1-auto.blmodel", "model")
    assert (
        program.main(f"train m.csv --method fixed-kelm {QUICK} -o model --report {report.name}".split()) == 0
    )
    assert Path(report.name).read_bytes() != report.read_bytes()
