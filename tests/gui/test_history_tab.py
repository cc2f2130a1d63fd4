import pytest
from pypdf import PdfReader

from engine.core.control import Control
from engine.records import history
from gui.lab.filing import FileDiagnosesDialog
from gui.tabs.history import tab as history_tab
from tests.lab_record import diagnose_batch


@pytest.fixture
def tab(window, rig, model, idle):
    specimens = [entry.specimen for entry in rig.fresh]
    list(diagnose_batch([entry.source for entry in rig.fresh], model, None, Control(), specimens))
    window.show_tab("history")
    idle()
    return window.tabs["history"]


def specimens(tab):
    return sorted(each.record.specimen for each in tab.browser.table.shown)


def choose_more(tab, start):
    next(each for each in tab.browser.more_button.menu().actions() if each.text().startswith(start)).trigger()


def test_search_by_specimen_and_export_the_report_again(tab, model, qtbot, export_to, tmp_path):
    assert len(specimens(tab)) == 4
    qtbot.keyClicks(tab.filters.text, "Simulated-OUTER")
    qtbot.waitUntil(lambda: specimens(tab) == ["simulated-outer-5"])
    export_to(tmp_path / "again.pdf", tab.export_button)
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "again.pdf").pages)
    assert "simulated-outer-5" in text and model.card.identity in text


def test_search_by_verdict_and_date(tab, qtbot):
    qtbot.keyClicks(tab.filters.verdict_box, "Healthy")
    qtbot.keyClicks(tab.filters.period_box, "Between")
    qtbot.waitUntil(lambda: specimens(tab) == ["simulated-healthy-5"])
    tab.filters.until.setDate(tab.filters.until.date().addDays(-2))
    qtbot.waitUntil(tab.empty.isVisible)
    assert tab.empty.title.text() == "Nothing matches"


def test_a_specimen_can_be_named_and_a_diagnosis_deleted(tab, qtbot, click, idle, monkeypatch):
    monkeypatch.setattr(history_tab, "confirm", lambda *_: True)
    click(tab.browser.file_button)
    idle()
    dialog = tab.findChild(FileDiagnosesDialog)
    dialog.fields["serial"].selectAll()
    qtbot.keyClicks(dialog.fields["serial"], " SN 0042 ")
    click(dialog.save_button)
    idle()
    assert len(history.search(history.Search("sn 0042"), 10)) == 1
    choose_more(tab, "Delete")
    qtbot.waitUntil(lambda: len(specimens(tab)) == 3)
    assert "SN 0042" not in specimens(tab)


def test_a_list_that_is_cut_short_says_so_and_can_be_lengthened(tab, qtbot, click, idle, monkeypatch):
    monkeypatch.setattr(history_tab, "FIRST_LISTED", (3, 9, 9, 9))
    qtbot.keyClicks(tab.filters.text, "simulated")
    idle()
    assert len(specimens(tab)) == 3 and tab.count.text().startswith("The newest 3")
    click(tab.more_button)
    idle()
    assert len(specimens(tab)) == 4 and not tab.count.text() and not tab.more_button.isVisible()
