"""Tests of a built program, named by BEARINGLAB_PROGRAM. See docs/building.md."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

PROGRAM = os.environ.get("BEARINGLAB_PROGRAM")
collect_ignore_glob = [] if PROGRAM else ["test_*"]


class Built:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.children = set()  # the name of every process that it was seen to start
        self.busiest_child_s = 0  # of processor time

    def start(self, *arguments, cwd=None, **settings):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
        return subprocess.Popen(
            [Path(PROGRAM).absolute(), *map(str, arguments)],
            cwd=cwd or self.folder,
            env={**inherited, "BEARINGLAB_HOME": str(self.home), **settings},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def finish(self, process, seconds=900):
        """Its standard output and error."""
        for _ in range(seconds * 5):
            with suppress(psutil.Error, OSError):  # Wine gives the latter for a process that has just ended
                for child in psutil.Process(process.pid).children(True):
                    self.children.add(child.name())
                    self.busiest_child_s = max(self.busiest_child_s, child.cpu_times().user)
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=0.2)
        process.kill()
        pytest.fail(f"{process.args} did not end")

    def json(self, *arguments, status=0, **settings):
        process = self.start(*arguments, "--json", **settings)
        output, errors = self.finish(process)
        assert process.returncode == status, output + errors
        return json.loads(output)

    def kernels(self):
        return {path: path.stat().st_mtime_ns for path in self.home.rglob("*.nb?")}


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "Prüfstand 轴承"
    folder.mkdir()
    return Built(folder)
