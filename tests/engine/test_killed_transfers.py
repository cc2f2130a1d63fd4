"""A restore and a migration are killed before each of their writes, in a real process, and lose nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine.core.control import Control
from engine.core.recording import BenchProfile, Setup
from engine.records import history
from engine.records.backup.pack import back_up
from engine.records.backup.restore import restore
from engine.records.lab import filing
from engine.records.lab.attachments import read_attachment
from engine.records.lab.items import ATTACHMENT, Job, Specimen
from engine.records.model_list import load_model_list, set_current_model
from engine.records.profiles import save_profile
from tests.lab_record import diagnose, fill, held, recording

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="forks a process for each point")

# For each n, a copy of the data folder and a child that is killed before its nth write to a file or a table.
KILLER = """
import itertools, os, shutil, signal, sqlite3, sys
from pathlib import Path
from engine.core.control import Control
from engine.records import history
from engine.records.backup.restore import restore

start, copies, action = sys.argv[1:]
def step():
    if next(steps) == n:
        os.kill(os.getpid(), signal.SIGKILL)
def connect(*arguments, plain=sqlite3.connect, **options):
    database = plain(*arguments, **options)
    database.set_trace_callback(lambda sql: sql.startswith(("SELECT", "PRAGMA foreign")) or step())
    return database
for n in itertools.count():
    os.environ["BEARINGLAB_HOME"] = shutil.copytree(start, f"{copies}/{n}")
    if not (child := os.fork()):
        steps, sqlite3.connect = itertools.count(), connect
        writes = ("os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir")
        sys.addaudithook(lambda event, _: event in writes and step())
        eval(action)
        os._exit(0)
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        sys.exit(status)
"""


def killed_copies(start, action, copies):
    """Return the data folders that the kills left, and last the one whose process ran to its end."""
    subprocess.run([sys.executable, "-c", KILLER, start, copies, action], cwd=ROOT, check=True)
    return sorted(copies.iterdir(), key=lambda path: int(path.name))


def test_a_killed_restore_loses_nothing_and_the_next_finishes_it(tmp_path, monkeypatch):
    fill(files := tmp_path / "files")
    set_current_model(Path(shutil.copy(FIXTURES / "model-1-fixed-svm.blmodel", files)))
    save_profile(BenchProfile("Rig", Setup(rpm=900.0)))
    back_up(backup := tmp_path / "backup.zip", Control(), recordings=True)
    shutil.rmtree(files)
    monkeypatch.setenv("BEARINGLAB_HOME", str(start := tmp_path / "start"))
    filing.file_under(Job(name="Own"), Specimen(serial="1"), [diagnose(recording(files, "own", seed=7)).id])
    save_profile(BenchProfile("Rig", Setup(rpm=1200.0)))
    own = held(start)
    *killed, whole = killed_copies(start, f"restore(Path({str(backup)!r}), Control())", tmp_path / "copies")
    complete = held(whole)
    assert len(killed) > 60 and own < complete
    for home in killed:
        monkeypatch.setenv("BEARINGLAB_HOME", str(home))
        left = held(home)
        assert own <= left <= complete, home.name
        assert all(read_attachment(row[1]) for row in left if ATTACHMENT.fullmatch(str(row[1])))
        restore(backup, Control())
        assert held(home) == complete and load_model_list().current.is_file(), home.name
        assert all(each.path.is_file() for each in history.search(history.Search(), 9))
        assert not (home / "restoring").exists()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_killed_migration_loses_nothing_and_the_next_start_finishes_it(
    tmp_path, monkeypatch, home, version
):
    shutil.copy(FIXTURES / f"history-{version}.sqlite", home / "history.sqlite")
    *killed, whole = killed_copies(home, "history.search(history.Search(), 9)", tmp_path)
    complete = held(whole)
    assert len(killed) > 25 and complete
    for copy in killed:
        monkeypatch.setenv("BEARINGLAB_HOME", str(copy))
        assert list(history.recall([each.id for each in history.search(history.Search(), 9)]))
        assert held(copy) == complete, copy.name
