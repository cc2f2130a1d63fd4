import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from engine.core.control import Control
from engine.simulation.signal import Specimen, simulate
from engine.workflows.many_files import FEWEST_FOR_PROCESSES
from engine.workflows.simulate import write_simulated_rig
from tests.reports.samples import pdf_pages

QUICK = ("--windows", 40, "--population", 4, "--iterations", 2)


@pytest.fixture(scope="module")
def rig(built):
    return write_simulated_rig(built.folder / "rig", Control())


@pytest.fixture(scope="module")
def trained(built, rig):
    """A model from the build, which has compiled its kernels for it."""
    built.json("train", rig.manifest, "-o", built.folder / "built.blmodel", *QUICK)
    return built.folder / "built.blmodel"


def checkout(*arguments):
    main = Path(__file__).parents[2] / "main.py"
    return subprocess.run(
        [sys.executable, main, *map(str, arguments)], check=True, capture_output=True
    ).stdout


def test_selftest_passes_and_starts_no_second_copy(built):
    outcome = built.json("selftest")
    assert outcome["passed"] and "stand-alone" in outcome["system"]["Program"]
    assert not [name for name in built.children if "bearinglab" in name.lower()]


def test_a_long_batch_is_shared_with_a_worker_process(built, tmp_path):
    for number in range(4 * FEWEST_FOR_PROCESSES):
        np.save(tmp_path / f"{number}.npy", simulate(Specimen("outer", 1.5), seconds=1, seed=number % 3))
    options = "--rate", 12_000, "--rpm", 1800, "--bearing", "6205", "--json"
    process = built.start("diagnose", tmp_path, *options, BEARINGLAB_THREADS="2")
    output, errors = built.finish(process)
    assert {each["location"] for each in json.loads(output)["recordings"]} == {"outer"}
    assert built.busiest_child_s > 0.5 and "Error" not in errors, errors


def test_kernels_are_compiled_once_whatever_the_working_folder(built, rig, trained):
    before = built.kernels()
    built.json("train", rig.manifest, "-o", "again.blmodel", *QUICK, cwd=rig.manifest.parent)
    assert before and built.kernels() == before


def test_another_processor_gets_kernels_of_its_own(built, rig, trained):
    before = built.kernels()
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    assert built.json("train", rig.manifest, "-o", "plain.blmodel", *QUICK, **plain)["accuracy"] > 0.8
    assert before.items() < built.kernels().items()


def test_works_with_no_writable_cache(built, rig):
    (built.folder / "a file").touch()
    nowhere = str(built.folder / "a file" / "home")
    assert (
        built.json("train", rig.manifest, "-o", "m.blmodel", *QUICK, BEARINGLAB_HOME=nowhere)["accuracy"]
        > 0.8
    )


def test_models_pass_between_the_checkout_and_the_build(built, rig, trained):
    ours = built.folder / "checkout.blmodel"
    checkout("train", rig.manifest, "-o", ours, *QUICK)
    for model in (ours, trained):
        call = ("diagnose", *(entry.source.path for entry in rig.fresh), "--unit", "g", "--model", model)
        here, there = json.loads(checkout(*call, "--json"))["recordings"], built.json(*call)["recordings"]
        assert [(each["verdict"], each["label"]) for each in there] == [
            (each["verdict"], each["label"]) for each in here
        ]
        assert all(each["votes"] for each in there)


def test_a_pdf_shows_chinese_and_accented_text(built, rig):
    recording = built.folder / "内圈 Zoë.mat"
    recording.write_bytes(rig.fresh[0].source.path.read_bytes())
    built.json("diagnose", recording, "--report", "报告.pdf")
    assert "内圈Zoë.mat" in pdf_pages(built.folder / "报告.pdf")[0].replace(" ", "")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has a DLL folder to inherit")
def test_the_alarm_command_inherits_no_dll_folder(built):
    (script := built.folder / "O'Brien.py").write_text(
        "import ctypes, os, sys\n"
        "ctypes.windll.kernel32.GetDllDirectoryW(500, folder := ctypes.create_unicode_buffer(500))\n"
        "open('seen', 'w').write(ascii([folder.value, dict(os.environ)]))\n"
    )
    built.json("trend", ".", "--on-alarm", f'"{sys.executable}" {script.name}', "--test-alarm")
    assert "_internal" not in (built.folder / "seen").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has LD_LIBRARY_PATH")
def test_the_alarm_command_keeps_the_users_library_path(built):
    call = "trend", ".", "--on-alarm", "sh -c 'env >seen'", "--test-alarm"
    built.json(*call, LD_LIBRARY_PATH="/opt/rig/lib")
    seen = (built.folder / "seen").read_text("utf-8")
    assert "LD_LIBRARY_PATH=/opt/rig/lib" in seen.splitlines() and "_internal" not in seen
