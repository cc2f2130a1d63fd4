import csv
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import json

from engine.core.control import Control
from engine.core.errors import InputError
from engine.diagnosis.result import SignOff
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.reports.particulars import Particulars
from engine.records import history
from engine.records.history_file import history_path
from engine.records.letterhead import Letterhead, letterhead_path, load_letterhead
from gui.export.by_format import export_report
from tests.reports.samples import WHEN, diagnosed, named, pdf_pages

FIXTURES = Path(__file__).parents[1] / "fixtures"
OVERRULED = SignOff("Analyst <b>1", WHEN, "healthy", (), "=The lines are the motor's")
CONFIRMED = SignOff("Analyst 2", WHEN, "fault", ("inner",), "Spall seen")


def signed(*sign_offs):
    (id,) = history.keep([diagnosed()], [""])
    for each in sign_offs:
        history.sign_off([id], each)
    return next(history.recall([id]))


def exported(path, *diagnoses, letterhead=Letterhead(), **changes):  # noqa: B008
    export_report(replace(diagnosis_report(diagnoses, letterhead), **changes), path, Control())
    return pdf_pages(path) if path.suffix == ".pdf" else path.read_text("utf-8-sig")


def test_page_one_leads_with_the_analysts_verdict_and_keeps_the_programs(tmp_path):
    first = exported(tmp_path / "a.pdf", signed(OVERRULED))[0]
    assert "Healthy Analyst's verdict" in first and "Overruled by Analyst <b>1" in first
    assert "Program's verdict Fault: Inner race" in first and "replace the bearing" not in first
    assert [len(history.search(history.Search(verdict=each), 9)) for each in ("healthy", "fault")] == [1, 0]


def test_a_later_sign_off_stands_and_the_earlier_is_still_printed(tmp_path):
    first = exported(tmp_path / "a.pdf", signed(OVERRULED, CONFIRMED))[0]
    assert "Confirmed by Analyst 2" in first and "Confidence 97" in first and OVERRULED.reason in first


def test_a_batch_counts_and_marks_the_analysts_verdict(tmp_path):
    both = signed(OVERRULED), diagnosed()
    first = exported(tmp_path / "a.pdf", *both)[0]
    assert "Fault in 1 of 2" in first and "Healthy (analyst's)" in first
    row = next(csv.DictReader(exported(tmp_path / "a.csv", *both).splitlines()))
    assert (row["verdict"], row["confidence"], row["program_verdict"]) == ("healthy", "", "fault")
    assert (row["signed_by"], row["signed_reason"]) == (OVERRULED.analyst, f"'{OVERRULED.reason}")


@pytest.mark.parametrize("wrong", [{"analyst": " "}, {"reason": ""}, {"reason": "x" * 9999}, {"places": ()}])
def test_an_incomplete_sign_off_changes_nothing(wrong):
    with pytest.raises(InputError):
        signed(replace(CONFIRMED, **wrong))
    assert not next(history.recall([1])).findings.sign_offs


@pytest.mark.parametrize("suffix", [".pdf", ".html"])
def test_a_report_names_its_customer_geometry_and_speed_but_no_folder(tmp_path, suffix):
    particulars = Particulars("R-17", "PO 4", "Customer 1", "Idler", "SN 9", "2026-03-01")
    diagnosis = named(diagnosed(), tmp_path / "private" / "a.csv")
    head = Letterhead(approver="Approver 1")
    text = "".join(exported(tmp_path / f"a{suffix}", diagnosis, letterhead=head, particulars=particulars))
    wanted = [value for _, value in particulars.pairs()]
    wanted += ["Approver 1", "9 elements of 7.94 mm", "Geometry source", "1,800 rpm, as stated"]
    assert [each for each in wanted if each not in text] == [] and "private" not in text


def test_a_first_release_diagnosis_is_reported_in_its_own_words_and_can_be_signed(tmp_path):
    shutil.copy(FIXTURES / "history-1.sqlite", history_path())
    with closing(sqlite3.connect(history_path())) as database:
        originals = {
            id: json.decode(text) for id, text in database.execute("SELECT id, finding FROM diagnoses")
        }
    assert originals
    for id, said in originals.items():
        first = exported(tmp_path / "a.pdf", *history.recall([id]))[0]
        assert all(" ".join(said[part].split()) in first for part in ("reason", "action"))
    assert history.sign_off([1], OVERRULED)[0].findings.sign_offs == (OVERRULED,)


@pytest.mark.parametrize("version", [1, 2])
def test_each_stored_letterhead_heads_a_report(tmp_path, version):
    shutil.copy(FIXTURES / f"letterhead-{version}.json", letterhead_path())
    stored, head = json.decode(letterhead_path().read_bytes())["content"], load_letterhead()
    text = " ".join(exported(tmp_path / "a.pdf", diagnosed(), letterhead=head))
    assert stored["lab"] and all(stored.get(name, "") in text for name in ("lab", "operator", "approver"))


def test_the_second_history_opens_with_its_sign_off_and_pinned_views(tmp_path):
    shutil.copy(FIXTURES / "history-2.sqlite", history_path())
    records = history.search(history.Search(), 9)
    assert sorted(each.standing.verdict for each in records) == ["error", "fault", "healthy"]
    text = " ".join(exported(tmp_path / "a.pdf", *history.recall([each.id for each in records])))
    assert all(each in text for each in ("Overruled by Analyst 1", "A simulated envelope", "A simulated map"))
