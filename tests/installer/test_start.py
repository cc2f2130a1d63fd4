import importlib
import subprocess
import sys
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "installer"


@pytest.fixture
def start(monkeypatch, tmp_path):
    """start.py in an empty checkout, with a uv that only records its calls."""
    monkeypatch.syspath_prepend(INSTALLER)
    module = importlib.import_module("start")
    (tmp_path / "uv.lock").write_text("one")
    (tmp_path / "pyproject.toml").touch()
    module.calls = []

    def uv(command, env, stdout):
        assert stdout is sys.stderr
        module.calls.append(command)
        python = module.program(Path(env["UV_PROJECT_ENVIRONMENT"]), "python")
        python.parent.mkdir(parents=True, exist_ok=True)
        python.touch()
        return 0

    monkeypatch.setattr(module, "ROOT", tmp_path)
    monkeypatch.setattr(module, "find_uv", lambda: "uv")
    monkeypatch.setattr(module, "hand_over", lambda command: command)
    monkeypatch.setattr(module.system_packages, "provide_qt", lambda building: None)
    monkeypatch.setattr(subprocess, "call", uv)
    monkeypatch.chdir(tmp_path)
    return module


@pytest.fixture
def packages(monkeypatch):
    monkeypatch.syspath_prepend(INSTALLER)
    module = importlib.import_module("system_packages")
    monkeypatch.setattr(module.shutil, "which", lambda name: name == "apt-get")
    return module


def test_installs_once_and_again_when_the_lock_changes(start, tmp_path, capsys):
    assert start.main(["inspect", "a b.mat"])[1:] == [str(tmp_path / "main.py"), "inspect", "a b.mat"]
    start.main([])
    assert len(start.calls) == 1 and "--frozen" in start.calls[0]
    (tmp_path / "uv.lock").write_text("two")
    start.main([])
    assert len(start.calls) == 2 and capsys.readouterr().out == ""


def test_tests_get_their_tools_and_their_arguments(start):
    start.main([])
    assert start.main(["test", "-k", "vmd"])[1:] == ["-m", "pytest", "-k", "vmd"]
    assert ["dev" in call for call in start.calls] == [False, True]


def test_a_failed_install_is_tried_again(start, monkeypatch):
    with monkeypatch.context() as offline, pytest.raises(SystemExit, match="could not be installed"):
        offline.setattr(subprocess, "call", lambda *_, **__: 2)
        start.main([])
    start.main([])
    assert len(start.calls) == 1


def test_the_exit_status_is_the_programs():
    script = "import start, sys; sys.exit(start.hand_over([sys.executable, '-c', 'raise SystemExit(2)']))"
    assert subprocess.run([sys.executable, "-c", script], cwd=INSTALLER).returncode == 2


def test_without_root_the_exact_line_is_printed(packages, monkeypatch, capsys):
    monkeypatch.setattr(packages, "_root_prefix", lambda: None)
    assert not packages.install([*packages.LIBRARIES[1:3]], "Missing.")
    line = "sudo apt-get update && sudo apt-get install -y --no-install-recommends libgl1 libegl1"
    assert line in capsys.readouterr().err


def test_as_root_they_are_installed(packages, monkeypatch):
    calls = []
    monkeypatch.setattr(packages, "_root_prefix", list)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: calls.append(command) or 0)
    assert packages.install(list(packages.FONTS), "Missing.")
    assert calls[0][-1].endswith("fontconfig fonts-dejavu-core fonts-wqy-microhei")
