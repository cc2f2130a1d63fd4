"""Saving under abuse, in real processes: killed half-way, a full disk, a read-only folder, two writers."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from engine.core.control import Control
from engine.learning.settings import TrainSettings
from engine.records import history
from engine.records.atomic import atomic_write
from engine.records.history_file import history_path
from engine.records.manifest import read_manifest
from engine.records.model_file import load_model, save_model
from engine.workflows.simulate import write_simulated_rig
from engine.workflows.train import train

ROOT = Path(__file__).parents[2]
# Each defines save(n), which writes one of two versions into the data folder.
SAVERS = {
    "history": """
from datetime import datetime
from engine.diagnosis.result import Diagnosis, Findings
from engine.records import history
def save(n):
    finding = Findings("healthy", (notice("verbatim", text=os.urandom(20_000).hex()),), ())
    diagnosis = Diagnosis(Source(Path("a")), datetime.now().astimezone(), finding)
    history.keep([diagnosis] * 3, [f"{os.getpid()} {n}"] * 3)
""",
    "manifest": """
from engine.records.manifest import write_manifest
def save(n):
    write_manifest([Entry(Source(home / f"{row}.csv"), f"v{n % 2}") for row in range(300)], home / "set.csv")
""",
    "model": """
from dataclasses import replace
from engine.records.model_file import load_model, save_model
model = load_model(Path(os.environ["MODEL"]))
def save(n):
    save_model(replace(model, card=replace(model.card, program=f"v{n % 2}")), home / "model.blmodel")
""",
}
PRELUDE = """
import itertools, os, sys
from pathlib import Path
from engine.core.errors import InputError
from engine.core.notice import notice
from engine.core.recording import Entry, Source
home = Path(os.environ["BEARINGLAB_HOME"])
"""
TRY_TO_SAVE = """
try:
    save(1)
except InputError as error:
    print(error)
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX limits and permissions")


@pytest.fixture(scope="module", autouse=True)
def small_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    entries = write_simulated_rig(folder, Control()).training[::4]
    save_model(train(entries, TrainSettings("fixed-kelm", windows=20), Control()), folder / "small.blmodel")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MODEL", str(folder / "small.blmodel"))
        yield


def start(kind, script):
    command = [sys.executable, "-uc", PRELUDE + SAVERS[kind] + script]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def stored(kind, home):
    """What is on disk, which must be whole: the version, or the number of saves to the history."""
    if kind == "model":
        return load_model(home / "model.blmodel").card.program
    if kind == "manifest":
        ((label, rows),) = Counter(entry.label for entry in read_manifest(home / "set.csv")).items()
        assert rows == 300
        return label
    with closing(sqlite3.connect(history_path())) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    records = history.search(history.Search(), 100_000)
    saves = Counter(record.specimen for record in records)
    assert set(saves.values()) == {3}
    assert sum(1 for _ in history.recall([record.id for record in records])) == len(records)
    return len(saves)


@pytest.mark.parametrize("kind", SAVERS)
def test_a_process_killed_while_saving_leaves_a_whole_version(kind, home):
    moments = random.Random(0)
    for _ in range(2 if kind == "model" else 5):
        with start(kind, "save(0); print()\nfor n in itertools.count(1): save(n)") as process:
            assert process.stdout.readline() == "\n"
            time.sleep(moments.uniform(0.01, 0.1))
            assert process.poll() is None
            process.kill()
        assert stored(kind, home)


@posix_only
@pytest.mark.parametrize("kind", SAVERS)
def test_a_write_that_runs_out_of_room_is_explained_and_keeps_the_old_version(kind, home):
    no_room = "import resource; save(0); resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    message, _ = start(kind, no_room + TRY_TO_SAVE).communicate()
    assert str(home) in message
    assert "full" in message or "Nothing was saved" in message
    assert stored(kind, home) in ("v0", 1)
    assert not list(home.glob("*.part"))


@posix_only
@pytest.mark.parametrize("kind", SAVERS)
def test_a_read_only_folder_is_explained_and_keeps_the_old_version(kind, monkeypatch):
    home = Path(tempfile.mkdtemp())  # pytest's own folders are closed to other users
    monkeypatch.setenv("BEARINGLAB_HOME", str(home))
    # Permissions do not bind root, so there the writer becomes nobody.
    lock = "save(0); home.chmod(0o555); os.getuid() or os.setuid(65534)"
    message, _ = start(kind, lock + TRY_TO_SAVE).communicate()
    home.chmod(0o755)
    assert "read-only" in message and str(home) in message
    assert stored(kind, home) in ("v0", 1)
    shutil.rmtree(home)


def test_copies_that_start_together_share_one_history(home):
    script = "print(); input()\nfor n in range(25): save(n); history.search(history.Search(), 5)"
    copies = [start("history", script) for _ in range(3)]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        print(file=copy.stdin, flush=True)
    assert [(copy.communicate(), copy.returncode)[1] for copy in copies] == [0, 0, 0]
    assert stored("history", home) == 75


def written(path, content=b"new"):
    with atomic_write(path) as stream:
        stream.write(content)


@posix_only
def test_a_write_follows_a_link_and_keeps_the_mode(tmp_path):
    (tmp_path / "real").write_bytes(b"old")
    (tmp_path / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    written(tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no nameless files")
def test_a_kill_in_mid_write_leaves_no_draft(home):
    script = "from engine.records.atomic import *\nwith atomic_write(home / 'a'): print(); input()"
    with start("manifest", script) as process:
        assert process.stdout.readline() == "\n"
        process.kill()
    assert not list(home.iterdir())


def test_only_our_own_abandoned_drafts_are_swept(tmp_path):
    abandoned, in_use, foreign = (
        tmp_path / name for name in (f".{'a' * 32}.part", f".{'b' * 32}.part", ".x.part")
    )
    in_use.touch()
    for path in (abandoned, foreign):
        path.touch()
        os.utime(path, (0, 0))
    written(tmp_path / "a")
    assert set(tmp_path.iterdir()) == {in_use, foreign, tmp_path / "a"}


def test_a_brief_lock_is_waited_out(tmp_path, monkeypatch):
    refusals, rename = [PermissionError(13, "In use")] * 3, os.replace

    def locked(*paths):
        if refusals:
            raise refusals.pop()
        rename(*paths)

    monkeypatch.setattr(os, "replace", locked)
    written(tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == b"new" and not refusals
