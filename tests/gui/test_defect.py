import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.core.curve import Curve
from engine.core.recording import Setup
from engine.diagnosis.views.cursors import snapped
from engine.presentation.reports.defect import bearing_drawing
from engine.presentation.reports.recording import recording_blocks
from engine.records import history
from engine.simulation.signal import SIMULATED_BEARING, Specimen, simulate
from gui.results.detail import DiagnosisDetail
from tests.gui.mouse import click_at, drag
from tests.gui.test_analyst import BPFO, analyst, show  # noqa: F401
from tests.in_memory import analysed, judged, recorded

SPALL = simulate(Specimen("outer", 4, spall_mm=2.5), 900, 48_000, 2)


def test_dragged_marks_change_the_length_on_record(analyst, show, click, idle):  # noqa: F811
    window = analyst(SPALL, Setup(None, 48_000, 900, "6205", "g"))
    show(window.views, "Defect")
    entry, exit_ = window.defect.passage.marks
    assert "2.5" in window.defect.note.text()
    drag(window.defect.plot, exit_, entry + 14)
    click(window.defect.keep_button)
    idle()
    (kept,) = history.recall([record.id for record in history.search(history.Search(), 1)])
    (fault,) = kept.findings.faults
    assert fault.extent.length.deg == pytest.approx(15.3, abs=0.3) and fault.severity == "severe"
    assert "severe" in window.verdict.text()
    assert "The analyst placed" in dict(recording_blocks(kept, "")[0].facts)["Defect length"]
    click(window.defect.reset_button)
    assert window.defect.passage.marks == (entry, exit_)


def test_the_arrow_keys_move_a_cursor_that_names_its_frequency(analyst, qtbot):  # noqa: F811
    plot = analyst().envelope
    click_at(plot, BPFO + 1)
    found = plot.line_cursor.hz
    assert found == pytest.approx(BPFO, abs=0.4) and f"{found:.2f} Hz" in str(plot.as_pinned().marks[0].label)
    step = np.diff(plot.drawn.lines[0].curve.x[:2])[0]
    qtbot.keyClick(plot, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(plot, Qt.Key.Key_Left)
    assert plot.line_cursor.hz == pytest.approx(found + 9 * step, abs=step / 2)


def test_a_click_on_a_small_line_stays_there_beside_a_tall_one():
    heights = np.ones(400)
    heights[[202, 216]] = 300, 20
    assert [snapped(Curve(np.arange(400) / 2, heights), hz, 8) for hz in (108, 104)] == [108, 101]


def test_the_card_leads_with_numbers_and_folds_the_reasons(qtbot, click):
    qtbot.addWidget(detail := DiagnosisDetail())
    detail.show()
    detail.show_diagnosis(judged(analysed(recorded(SPALL, 900, 48_000))), "")
    card = detail.card
    assert (card.severity.text(), card.length.text()) == ("Advancing", "2.5\xa0mm")
    assert card.level.text().endswith(" g") and not card.reason.isVisible() and not detail.votes.isVisible()
    click(card.fold)
    assert card.reason.isVisible() and "advancing from 4.0°" in card.reason.text()


def test_the_defect_is_drawn_to_scale_on_its_own_ring():
    length = analysed(recorded(SPALL, 900, 48_000)).passages[0].length
    drawn = bearing_drawing(SIMULATED_BEARING, ["outer"], [length])
    arc = next(each for each in drawn if each.colour == "danger")
    points = arc.x + 1j * arc.y
    assert np.degrees(np.ptp(np.angle(points))) == pytest.approx(length.deg)
    assert abs(points[0]) == pytest.approx(
        min(np.hypot(each.x, each.y)[0] for each in drawn if each.colour == 1)
    )
