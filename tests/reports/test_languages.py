"""Each subject is made in English, as in an English window, and then reported in another language."""

import csv
import re
from dataclasses import replace
from functools import partial

import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFontDatabase

from engine.core.control import Control
from engine.core.language.choice import Locale, set_locale, speaking
from engine.core.recording import Entry, Setup, Source
from engine.diagnosis.result import OUTSIDE_LIMITS, SignOff
from engine.endurance.life.lives import Life, Rating
from engine.endurance.life.result import life_test
from engine.endurance.settings import TrendSettings
from engine.endurance.whole_run import trend_of
from engine.inspection.grading.limits import Limits
from engine.learning.card import Acceptance, Score
from engine.learning.validation.comparison import Comparison, Entrant, Trial
from engine.presentation.reports.comparison import comparison_report
from engine.presentation.reports.content import Column, Letterhead, Report, Table, Text
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.reports.grading import grading_report
from engine.presentation.reports.life import life_report
from engine.presentation.reports.particulars import Particulars
from engine.presentation.reports.style import CHINESE_FONTS
from engine.presentation.reports.training import training_report
from engine.presentation.reports.trend import trend_report
from engine.reading.datasets.own_reports import is_report
from engine.records import history
from engine.records.lab.lots import new_lot
from engine.simulation.signal import Specimen, simulate
from engine.workflows.diagnose import diagnose
from engine.workflows.grade import measure_all
from gui.export.by_format import export_report
from tests.endurance import run_of
from tests.pseudo_language import GERMANY, english_in, pseudo  # noqa: F401
from tests.reports.samples import CARD, WHEN, Page, diagnosed, pdf_pages

HEAD = Letterhead("1", "2", approver="3")
# The samples' labels, files and channel, and the names of methods and of their parameters.
OWN_WORDS = "healthy inner outer simulated Bench PCB SKF Signal npy run auto ssa svm VMD alpha gamma"
TESTED = Acceptance("specimens", 5, 10, ("1.csv",), 0.34, 0.1, 12, (1797,), 3.5, ((1000, 2000, 4.5),), 2.5)


def files(folder):
    """One that is clipped, and one that cannot be read."""
    samples = simulate(Specimen("outer", 1.5), 1797, seconds=1)
    np.save(folder / "1.npy", samples.clip(*np.quantile(samples, [0.002, 0.998])))
    (folder / "2.csv").touch()
    return [Source(folder / name, Setup(None, 12_000, 1797, "6206", "g")) for name in ("1.npy", "2.csv")]


def stored_diagnoses(folder):
    plain = diagnosed()
    against_good = replace(plain.opinion, votes={"healthy": 1, OUTSIDE_LIMITS.text: 9, "outer": 1})
    made = [diagnose(source, None, None, Control()) for source in files(folder)]
    made += [replace(plain, opinion=against_good), diagnosed("healthy")]
    ids = history.keep(made, ["7"] * len(made))
    for verdict, places in (("fault", ("inner",)), ("healthy", ())):
        history.sign_off([ids[2]], SignOff("王", WHEN, verdict, places, "已检查"))
    return partial(diagnosis_report, list(history.recall(ids)))


def lot(folder):
    sources = files(folder)
    measured = measure_all([Entry(source) for source in sources], None, Control())
    kept = new_lot(limits=Limits("", 1797, {"low": 1.5, "crest": 9.5}))
    return partial(grading_report, kept.with_measured(zip(sources, measured, strict=True)))


def endurance_run(folder):
    run = run_of([1.0, 1.02] * 8 + [3, 4, 5, 6, 7, 0.001])
    return partial(trend_report, trend_of(run, TrendSettings()))


def lives(folder):
    tested = [Life("1", 120.5, True), Life("2", 1340, True, 4), Life("3", 410, False)]
    return partial(life_report, life_test(tested, "hours", Rating(14, 7, rpm=1797)))


def comparison(folder):
    def entrant(method, *rights):
        scores = [Score("time", ("a", "b"), ((right, 100 - right), (0, 100))) for right in rights]
        return Entrant(method, tuple(Trial(score, {"C": 1.5}, (), 1, 2) for score in scores))

    entrants = entrant("auto", 99, 97, 98), entrant("ssa-svm", 60, 64, 58)
    return partial(comparison_report, Comparison(entrants, "time", 0.25, 1024, 8))


def training(folder):
    return partial(training_report, CARD)


def good_bearings(folder):
    card = replace(CARD, classes=CARD.classes[:1], scores=(), searches=(), acceptance=TESTED)
    return partial(training_report, card)


KINDS = [stored_diagnoses, lot, endurance_run, lives, comparison, training, good_bearings]


def written(make_report, path):
    export_report(replace(make_report(HEAD), particulars=Particulars("17"), notes="4"), path, Control())
    return path


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("kind", KINDS)
def test_no_english_is_left_in_a_report_in_another_language(kind, pseudo, tmp_path):  # noqa: F811
    make_report = kind(tmp_path)
    with speaking(pseudo):
        path = written(make_report, tmp_path / "report.html")
    assert english_in(Page(path).text, OWN_WORDS) == []
    assert f'<html lang="{pseudo}">' in path.read_text("utf-8") and is_report(path)


def test_nor_in_a_pdf_whose_progress_is_told_in_the_windows_language(pseudo, tmp_path, qapp):  # noqa: F811
    events = []
    control = Control(events.append)
    with speaking(pseudo):
        export_report(diagnosis_report([diagnosed()] * 2, HEAD), tmp_path / "a.pdf", control)
    text = " ".join(pdf_pages(tmp_path / "a.pdf")).replace(
        "BSF", "BSF "
    )  # it runs into the next cursor's label
    assert english_in(text, OWN_WORDS) == []
    assert events[-1].stage.startswith("Page ")


@pytest.mark.parametrize("kind", KINDS)
def test_a_script_reads_the_same_columns_numbers_and_codes_anywhere(kind, pseudo, tmp_path):  # noqa: F811
    make_report = kind(tmp_path)
    english = rows_of(written(make_report, tmp_path / "english.csv"))
    set_locale(Locale(pseudo, GERMANY))
    other = rows_of(written(make_report, tmp_path / "other.csv"))
    differing = {
        title
        for one, another in zip(english, other, strict=True)
        for title, left, right in zip(english[0], one, another, strict=True)
        if left != right
    }
    assert other[0] == english[0] and differing <= {"reason", "action", "remarks", "Finding", "Why"}
    assert is_report(tmp_path / "other.csv") and is_report(written(make_report, tmp_path / "other.xlsx"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_german_report_has_no_decimal_point(kind, tmp_path):
    make_report = kind(tmp_path)
    set_locale(Locale(region=GERMANY))
    text = Page(written(make_report, tmp_path / "report.html")).text
    numbers = set(re.findall(r"\d+(?:[.,]\d+)+", re.sub(r"BearingLab \S+|\d\d\.\d\d\.\d{4}", "", text)))
    german = re.compile(r"([1-9]\d{0,2}(\.\d{3})+|\d+)(,\d+)?")
    assert numbers and [each for each in numbers if not german.fullmatch(each)] == []
    assert not re.search(r"\d{4}-\d\d-\d\d", text)
    if kind is stored_diagnoses:
        assert "1.797 rpm" in text and "1,797" not in text and "04.03.2026 09:30" in text


def test_chinese_is_set_in_a_chinese_font_and_breaks_without_spaces(tmp_path, qapp):
    if not (family := next(filter(QFontDatabase.hasFamily, CHINESE_FONTS), None)):
        pytest.skip("no Chinese font is installed")
    text = "外圈故障，请检查轴承。" * 40
    export_report(Report("", Letterhead(), [Text(text)]), tmp_path / "a.pdf", Control())
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    lines = [line.strip() for line in page.extract_text().splitlines() if set(line) & set(text)]
    assert "".join(lines) == text and max(map(len, lines)) <= 503 / 8.5
    assert not [line for line in lines if line[0] in "，。"]
    fonts = " ".join(font["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert family.split()[0] in fonts


def test_a_chinese_character_takes_two_places_in_a_workbook(tmp_path):
    table = Table([Column("a"), Column("b")], [["轴" * 12, "x" * 24]], "Widths")
    export_report(Report("", Letterhead(), [table]), tmp_path / "a.xlsx", Control())
    columns = openpyxl.load_workbook(tmp_path / "a.xlsx")["Widths"].column_dimensions
    assert columns["A"].width > 24
