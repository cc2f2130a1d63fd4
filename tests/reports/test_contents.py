import weakref
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.numbers import percent
from engine.learning.card import Score
from engine.presentation.reports.content import Letterhead
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.reports.training import training_report
from engine.presentation.wording.findings import reason_text
from engine.records.letterhead import letterhead_path, load_letterhead, save_letterhead
from gui.export.by_format import export_report
from tests.reports.samples import CARD, diagnosed, named, pdf_pages, unread


@pytest.fixture
def printed(tmp_path, qapp):
    def pages(report):
        export_report(report, tmp_path / "report.pdf", Control())
        return pdf_pages(tmp_path / "report.pdf")

    return pages


def test_page_one_answers_the_question_and_the_rest_gives_the_grounds(printed):
    diagnosis = diagnosed()
    first, *rest = printed(
        diagnosis_report([diagnosis], Letterhead("Lab 4", "Operator 7"), ["A-17"], "At 2 kN")
    )
    answer = ["Specimen A-17", "Fault: inner race", "Confidence 97 %", "Plan to replace the bearing", "Lab 4"]
    recording = ["Operator 7", "Bench 2", "6205", "1,800 rpm", "PCB 352C33", "RMS (g)", "c0ffee12" * 8]
    assert [
        text for text in [*answer, reason_text(diagnosis.findings), *recording] if text not in first
    ] == []
    grounds = ["Envelope spectrum", "2 × BPFI", "162.4", "Waveform", "Spectrum", "Votes", CARD.identity]
    closing = ["97.5 % of 120 windows right, on unseen specimens", "At 2 kN", "Signature"]
    assert [text for text in grounds + closing if text not in " ".join([first, *rest])] == []
    assert all("A-17" in page for page in rest)


def test_a_batch_opens_with_its_summary_worst_first(printed):
    first, *rest = printed(
        diagnosis_report([diagnosed("healthy"), unread(), diagnosed("outer")], Letterhead())
    )
    assert "Fault in 1 of 3 recordings" in first and "Signature" in first
    assert first.index("simulated-outer") < first.index("empty.csv") < first.index("simulated-healthy")
    assert all(any(f"Recording {number} of 3" in page for page in rest) for number in (1, 2, 3))


def test_a_batch_is_called_healthy_only_if_every_recording_is():
    healthy = diagnosed("healthy")
    assert diagnosis_report([healthy, healthy], Letterhead()).blocks[0].headline == "All 2 recordings healthy"
    assert diagnosis_report([healthy, unread()], Letterhead()).blocks[0].tone == "warning"


def test_what_was_not_stated_or_done_is_said(printed):
    measured = replace(diagnosed().measurement, unit=None, rpm=None, bearing=None)
    text = " ".join(
        printed(diagnosis_report([replace(diagnosed(), measurement=measured, evidence=None)], Letterhead()))
    )
    assert "Unit not stated" in text and "RMS (as recorded)" in text and "Speed not stated" in text


def test_a_batch_is_never_all_in_memory(printed):
    alive, most = weakref.WeakValueDictionary(), []

    class Fetched(Sequence):
        def __len__(self):
            return 10

        def __getitem__(self, at):
            alive[len(most)] = diagnosis = named(diagnosed(), f"{range(10)[at]}.csv")
            most.append(len(alive))
            return diagnosis

    assert "Recording 10 of 10" in printed(diagnosis_report(Fetched(), Letterhead()))[-1]
    assert max(most) <= 3


def test_the_training_report_names_its_split_and_leaves_an_untested_class_blank(printed):
    score = Score("time", ("a", "b", "never tested"), ((9, 1, 0), (0, 10, 0), (0, 0, 0)))
    report = training_report(replace(CARD, scores=(score,)), Letterhead())
    text = " ".join(printed(report))
    assert "95.0 % of 20 windows right" in text and score.meaning in text and "Search for the modes" in text
    assert report.sheets[0].rows[0][1:5] == ["a", 10, 1.0, 0.9]
    assert report.sheets[0].rows[2][2:] == [0, None, None, None]


def test_too_many_classes_for_a_matrix_give_a_list_of_mistakes(printed):
    confusion = tuple(tuple(5 * (a == b) + (a == 3 and b == 27) for b in range(30)) for a in range(30))
    score = Score("recordings", tuple(f"class{number}" for number in range(30)), confusion)
    assert "class3 class27 1" in " ".join(
        printed(training_report(replace(CARD, scores=(score,)), Letterhead()))
    )


def test_only_a_perfect_score_is_printed_as_100():
    assert [percent(share, 1)[:-2] for share in (0.99996, 1.0, 0.5)] == ["99.9", "100.0", "50.0"]


def test_the_letterhead_is_kept_and_a_newer_one_refused():
    assert load_letterhead() == Letterhead()
    save_letterhead(Letterhead("轴承实验室", "Zoë", b"\x89PNG", "Letter"))
    assert load_letterhead() == Letterhead("轴承实验室", "Zoë", b"\x89PNG", "Letter")
    letterhead_path().write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer"):
        load_letterhead()


def test_a_stored_letterhead_opens():
    letterhead_path().write_bytes((Path(__file__).parents[1] / "fixtures" / "letterhead-1.json").read_bytes())
    letterhead = load_letterhead()
    assert (letterhead.lab, letterhead.operator, letterhead.paper) == ("轴承 Lab", "Operator 7", "Letter")
    assert letterhead.logo.startswith(b"\x89PNG")
