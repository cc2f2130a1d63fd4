import csv
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from pypdf import PdfReader

from engine.core.control import Control, Progress
from engine.core.errors import Cancelled, InputError
from engine.presentation.reports.content import Column, Letterhead, Report, Table, Text
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.reports.formats import FORMATS
from gui.export.by_format import export_report
from tests.reports.samples import Page, diagnosed, named, pdf_pages, unread

AWKWARD = ["<b>bold", "=1+1", "轴承 Zoë", "<r>&x<i>", "{{7}}", "@SUM(A1)"]


@pytest.fixture
def write(tmp_path, qapp):
    def export(report, suffix, control=None):
        path = tmp_path / f"报告 1{suffix}"
        export_report(report, path, control or Control())
        return path

    return export


@pytest.fixture
def awkward():
    diagnoses = [named(diagnosed(), f"{text}.csv") for text in AWKWARD]
    return diagnosis_report(diagnoses, Letterhead("<i>Lab", "=2+2"), AWKWARD, "<r>note</r>")


def test_users_text_stays_text_in_pdf(write, awkward):
    first = "".join(pdf_pages(write(awkward, ".pdf"))[0].split())
    for text in [*AWKWARD, "<i>Lab", "=2+2", "<r>note</r>"]:
        assert text.replace(" ", "") in first


def test_users_text_stays_text_in_html_which_needs_no_other_file(write, awkward):
    page = Page(write(replace(awkward, letterhead=Letterhead("<i>Lab", logo=b"png")), ".html"))
    assert all(text in page.text for text in [*AWKWARD, "<i>Lab", "<r>note</r>"])
    assert not page.tags & {"b", "i", "r", "script", "link"}
    assert "polyline" in page.tags
    assert [link[:15] for link in page.links] == ["data:image/png;"]


def test_a_workbook_has_a_row_per_recording_with_numbers_and_no_formula(write, awkward):
    book = openpyxl.load_workbook(write(awkward, ".xlsx"))
    titles, *rows = book["Results"].values
    results = [dict(zip(titles, row, strict=True)) for row in rows]
    assert [result["specimen"] for result in results] == AWKWARD
    assert results[0]["rms"] == pytest.approx(diagnosed().measurement.indicators.rms)
    assert (results[0]["confidence"], results[0]["diagnosed_at"].year) == (0.97, 2026)
    assert dict(book["About"].values)["Notes"] == "<r>note</r>"
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_csv_keeps_input_order_and_defuses_formulas(write):
    diagnoses = [diagnosed("healthy"), unread("=1+1.csv"), named(diagnosed(), '轴承, "a".csv')]
    with write(diagnosis_report(diagnoses, Letterhead()), ".csv").open(
        encoding="utf-8-sig", newline=""
    ) as text:
        rows = list(csv.DictReader(text))
    assert [row["file"] for row in rows] == ["simulated-healthy.csv", "'=1+1.csv", '轴承, "a".csv']
    assert [row["verdict"] for row in rows] == ["healthy", "error", "fault"]
    assert float(rows[2]["kurtosis"]) == pytest.approx(diagnosed().measurement.indicators.kurtosis)
    assert rows[1]["rms"] == ""


def test_a_negative_number_stays_a_number_in_csv(write):
    report = Report("Levels", Letterhead(), [Table([Column("a"), Column("b")], [[-1.5, "-1+2"]])])
    assert write(report, ".csv").read_text("utf-8-sig").split() == ["a,b", "-1.5,'-1+2"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_name_with_stray_bytes_or_control_characters_is_written(write, suffix):
    report = diagnosis_report([named(diagnosed(), "caf\udce9\x01.csv")], Letterhead(), ["a\x00b"])
    assert write(report, suffix).stat().st_size > 300


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_paper_size_and_page_numbers(write, awkward, paper, size):
    path = write(replace(awkward, letterhead=Letterhead(paper=paper)), ".pdf")
    assert {tuple(map(round, page.mediabox[2:])) for page in PdfReader(path, strict=True).pages} == {size}
    pages = pdf_pages(path)
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))


def test_a_long_table_repeats_its_header_and_no_text_is_lost(write):
    words = [f"w{number}x" for number in range(1500)]
    rows = [[f"row{number}x", number] for number in range(120)] + [[" ".join(words), 0]]
    report = Report("Long", Letterhead(), [Table([Column("Name"), Column("Count")], rows), Text("End")])
    pages = pdf_pages(write(report, ".pdf"))
    assert len(pages) > 3 and all("Count" in page for page in pages[:-1])
    assert set(" ".join(pages).split()) >= {*words, *(row[0] for row in rows[:-1])}
    assert "End" in pages[-1] and "Signature" in pages[-1]


def test_a_letter_that_no_font_has_is_refused_rather_than_drawn_as_a_box(write, monkeypatch):
    monkeypatch.setattr("gui.pdf.typeface.QFontMetricsF.inFontUcs4", lambda self, code: code < 0x2E80)
    with pytest.raises(InputError, match="No installed font has the character '轴'"):
        write(Report("轴", Letterhead(), []), ".pdf")


@pytest.mark.parametrize("suffix", [".pdf", ".html"])
def test_cancel_keeps_the_old_file(write, awkward, suffix):
    path = write(awkward, suffix)
    before = path.read_bytes()
    control = Control(lambda event: isinstance(event, Progress) and event.fraction > 0.5 and control.cancel())
    with pytest.raises(Cancelled):
        write(replace(awkward, title="New"), suffix, control)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_unwritable_place_gives_a_message(tmp_path, qapp, suffix):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Nothing was saved"):
        export_report(diagnosis_report([unread()], Letterhead()), tmp_path / "file" / f"r{suffix}", Control())


def test_an_unknown_format_is_refused(write, awkward):
    with pytest.raises(InputError, match=r"\.pdf, \.html, \.xlsx, \.csv"):
        write(awkward, ".docx")


def test_with_no_display_and_qt_only_for_pdf(tmp_path):
    script = """
import sys, pathlib
from engine.core.control import Control
from engine.presentation.reports.content import Letterhead, Report
from gui.export.by_format import export_report
for suffix in ("html", "csv", "xlsx", "PDF"):
    assert "PySide6" not in sys.modules
    export_report(Report("No display", Letterhead(), []), pathlib.Path(sys.argv[1], "r." + suffix), Control())
"""
    bare = {
        name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QPA_PLATFORM"))
    }
    subprocess.run(
        [sys.executable, "-c", script, tmp_path], env=bare, cwd=Path(__file__).parents[2], check=True
    )
    assert "No display" in pdf_pages(tmp_path / "r.PDF")[0]
