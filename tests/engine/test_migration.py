import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from msgspec import json

from engine.core.errors import InputError
from engine.core.notice import notice
from engine.records import history
from engine.records.formats import HISTORY
from engine.records.history_file import history_path
from engine.records.history_upgrade import stored_version
from engine.records.migration import Format
from engine.records.model_file import read_card
from engine.records.versioned import read_versioned, write_versioned

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
COUNTS = Format("count", (lambda old: old.update(n=old.pop("count")), lambda old: old.update(n=2 * old["n"])))
PRELUDE = "import os\nfrom engine.records import history, history_upgrade\n"
RECALL = "print(next(history.recall([1])).model.scores[0].held_out.code)"


@pytest.fixture
def old_history():
    return Path(shutil.copy(FIXTURES / "history-1.sqlite", history_path()))


def start(script):
    return subprocess.Popen(
        [sys.executable, "-uc", PRELUDE + script],
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def version(path):
    with closing(sqlite3.connect(path)) as database:
        return stored_version(database)


@pytest.mark.parametrize(("stored", "content"), [(1, {"count": 3}), (2, {"n": 3}), (3, {"n": 6})])
def test_a_file_takes_the_steps_that_it_lacks_and_stays_as_it_is(tmp_path, stored, content):
    (tmp_path / "a").write_bytes(text := json.encode({"version": stored, "content": content}))
    assert read_versioned(tmp_path / "a", dict, COUNTS) == {"n": 6}
    assert (tmp_path / "a").read_bytes() == text


def test_a_file_that_a_step_cannot_take_is_damaged(tmp_path):
    (tmp_path / "a").write_text('{"version": 1, "content": {}}')
    with pytest.raises(InputError, match="damaged"):
        read_versioned(tmp_path / "a", dict, COUNTS)


def test_a_newer_file_is_not_written_over(tmp_path):
    (tmp_path / "a").write_text('{"version": 4}')
    with pytest.raises(InputError, match="newer"):
        write_versioned(tmp_path / "a", {"n": 1}, COUNTS)
    assert (tmp_path / "a").read_text() == '{"version": 4}'


def test_an_old_models_sentences_are_kept_word_for_word(tmp_path):
    path = Path(shutil.copy(FIXTURES / "model-1-auto.blmodel", tmp_path))
    assert read_card(path).scores[0].held_out == notice("verbatim", text="20% of the windows")
    assert path.read_bytes() == (FIXTURES / path.name).read_bytes()


def test_a_kill_leaves_the_old_history_and_its_copy_and_the_next_start_finishes(old_history, home):
    with start("history_upgrade._migrate_diagnosis = lambda *_: os._exit(9)\n" + RECALL) as killed:
        assert killed.wait() == 9
    assert version(old_history) == version(home / "history-version-1.sqlite") == 1
    assert next(history.recall([1])).model.scores[0].held_out.code == "verbatim"
    assert version(old_history) == HISTORY.version and list(home.iterdir()) == [old_history]


def test_copies_that_start_together_upgrade_it_once(old_history):
    copies = [start("print(); input()\n" + RECALL) for _ in range(3)]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        print(file=copy.stdin, flush=True)
    assert [copy.communicate()[0] for copy in copies] == ["verbatim\n"] * 3


def test_a_damaged_row_does_not_close_the_history_and_its_copy_stays(old_history, home):
    with closing(sqlite3.connect(old_history)) as database, database:
        database.execute("INSERT INTO models VALUES ('bad', '{}')")
    assert next(history.recall([1])).model
    assert version(home / "history-version-1.sqlite") == 1


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions")
def test_a_read_only_old_history_opens(monkeypatch):
    with tempfile.TemporaryDirectory() as home:  # pytest's own folders are closed to other users
        monkeypatch.setenv("BEARINGLAB_HOME", home)
        path = Path(shutil.copy(FIXTURES / "history-1.sqlite", history_path()))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        # Permissions do not bind root, so there the reader becomes nobody.
        assert start("os.getuid() or os.setuid(65534)\n" + RECALL).communicate()[0] == "verbatim\n"
        assert path.read_bytes() == (FIXTURES / "history-1.sqlite").read_bytes()
        path.parent.chmod(0o755)
