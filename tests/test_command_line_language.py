"""People read the chosen language; scripts get the same names and numbers in all."""

import io
import json
import re
import sys

import pytest

import main as program
from engine.command_line.run import VERBS
from engine.core.language.choice import Locale
from engine.core.language.widths import columns_taken
from engine.presentation.reports.content import Column, Table
from engine.presentation.reports.plain import plain_text
from engine.reading.datasets.own_reports import is_report
from tests.pseudo_language import GERMANY, english_in, pseudo  # noqa: F401

# Options, their values and what stands for those.
TYPED = re.compile(r"--[\w-]+|\{[^}]*\}|[A-Z][\w.|:=/-]+")
NAMES = " ".join(["bearinglab en xx manifest file folder auto igwo iwoa kelm svm vmd", *VERBS])


@pytest.mark.parametrize(
    "words", [["--help"], *([verb, "--help"] for verb in VERBS), ["life", "--load", "?"]]
)
def test_help_and_complaints_hold_no_english(pseudo, capsys, monkeypatch, words):  # noqa: F811
    monkeypatch.setenv("COLUMNS", "500")
    with pytest.raises(SystemExit):
        program.main([*words, "--language", pseudo])
    shown = "".join(capsys.readouterr())
    assert "bearinglab" in shown and not english_in(TYPED.sub("", shown), NAMES, "float")


def test_json_is_the_same_where_the_text_is_not(pseudo, rig, capsys, monkeypatch):  # noqa: F811
    def printed(*options):
        assert program.main(["inspect", str(path), *options]) == 0
        return capsys.readouterr().out

    path = rig.fresh[0].source.path
    english = json.loads(printed("--json"))
    monkeypatch.setattr(program, "_users_locale", lambda: Locale(pseudo, GERMANY))
    assert json.loads(printed("--json")) == english
    assert "36.000" in (text := printed()) and not english_in(text, path, "acceleration")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".html"])
def test_a_report_in_any_language_is_known_again(pseudo, rig, tmp_path, monkeypatch, suffix):  # noqa: F811
    monkeypatch.setattr(program, "_users_locale", lambda: Locale(pseudo, GERMANY))
    lives, recording = tmp_path / "lives.csv", rig.fresh[0].source.path
    lives.write_text("life (hours),failed\n120.5,yes\n340,yes\n410,yes\n500,no\n")
    for call in (["life", lives], ["grade", recording]):
        report = tmp_path / f"{call[0]}{suffix}"
        assert program.main([*map(str, call), "--unit", "g", "--report", str(report)]) == 0
        assert is_report(report), report.name


def test_a_console_without_chinese_gets_escapes(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(sys, "stderr", console)
    assert program.main(["inspect", str(tmp_path / "内圈.csv"), "--language", "zh"]) == 1
    assert rb"\u5185\u5708.csv" in console.buffer.getvalue()


def test_columns_line_up_around_wide_characters():
    table = Table([Column("轴承"), Column("b")], [["内圈故障", "1"], ["Zoe\u0308", "合格"]])
    assert plain_text([table]).splitlines() == [
        "| 轴承     | b    |",
        "| -------- | ---- |",
        "| 内圈故障 | 1    |",
        "| Zoe\u0308      | 合格 |",
    ]
    assert columns_taken("内圈 1") == 6
