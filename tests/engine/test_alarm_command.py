"""How the alarm command is read, checked and started."""

import json
import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import InputError
from engine.endurance import command
from engine.endurance.command import command_text, parse_command, try_command

PYTHON = f'"{sys.executable}"'


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"C:\Users\O'Brien\stop.py", [r"C:\Users\O'Brien\stop.py"]),
        (r"C:\O'Brien\a.py C:\O'Brien\b.ini", [r"C:\O'Brien\a.py", r"C:\O'Brien\b.ini"]),
        (r"C:\O'Brien\a.py '/rig 2'", [r"C:\O'Brien\a.py", "/rig 2"]),
        (r'''O'Brien.py "James' rig"''', ["O'Brien.py", "James' rig"]),
        (r"'C:\O'Brien\my stop.py'  -q", [r"C:\O'Brien\my stop.py", "-q"]),
        (r'"D:\my rigs\" x', ["D:\\my rigs\\", "x"]),
        ("--name='a b' -m'c d' --at=\"e f\" ''", ["--name=a b", "-mc d", "--at=e f", ""]),
        ("'my rigs'/stop.py #2", ["my rigs/stop.py", "#2"]),
    ],
)
def test_words_are_read_as_people_type_them(typed, words):
    assert list(parse_command(f" {PYTHON} {typed} ")[1:]) == words


@settings(max_examples=500)
@given(st.lists(st.text("a '\"\\=\n", max_size=6), max_size=4))
def test_a_command_is_shown_as_text_that_reads_back_the_same(words):
    assert list(parse_command(command_text([sys.executable, *words]))[1:]) == words


@pytest.mark.parametrize("typed", ['"open', 'a"b', "'open"])
def test_a_quote_that_is_never_closed_is_refused(typed):
    with pytest.raises(InputError, match="never closed"):
        parse_command(f"{PYTHON} {typed}")


@pytest.mark.parametrize("name", ["stop.py", "stop.ps1", "stop.vbs", "stop.lnk", "stop"])
def test_what_windows_cannot_start_is_refused_before_the_alarm(tmp_path, monkeypatch, name):
    (script := tmp_path / name).write_text("#!/usr/bin/env python\n")
    monkeypatch.setattr(command.shutil, "which", lambda word: word)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(InputError, match="not a program") as refusal:
        parse_command(command_text([str(script)]))
    assert "python stop.py" in str(refusal.value.remedy)
    assert parse_command("STOP.EXE")[0].endswith("STOP.EXE")


@pytest.mark.skipif(os.name != "posix", reason="a first line names the interpreter only on POSIX")
def test_a_script_runs_by_itself_only_if_it_names_its_interpreter(tmp_path):
    (script := tmp_path / "O'Brien.sh").touch(0o755)
    script.write_text("exit 3\n")
    with pytest.raises(InputError, match="not a program"):
        parse_command(str(script))
    script.write_text("#!/bin/sh\nexit 3\n")
    with pytest.raises(InputError, match="status 3"):
        try_command(parse_command(str(script)))


def test_the_command_gets_the_users_folders_and_none_of_the_stand_alone_programs(tmp_path, monkeypatch):
    bundle, log, own = tmp_path / "_internal", tmp_path / "log", os.environ["PATH"]
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "_MEIPASS", str(bundle), raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([str(bundle), own]))
    monkeypatch.setenv("QT_PLUGIN_PATH", str(bundle / "plugins"))
    monkeypatch.setenv("LD_LIBRARY_PATH", "/opt/rig/lib")
    script = "import json, os, sys; json.dump(dict(os.environ), open(sys.argv[1], 'w'))"
    try_command((sys.executable, "-c", script, str(log)))
    seen = json.loads(log.read_text())
    assert (seen["PATH"], seen["LD_LIBRARY_PATH"]) == (own, "/opt/rig/lib") and "QT_PLUGIN_PATH" not in seen
