import threading

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from engine.core.language.choice import Locale, set_locale
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.records.lab.issuing import Draft
from engine.records.letterhead import Letterhead, letterhead_path, load_letterhead
from gui.export import dialog as export_dialog
from gui.export.dialog import ExportDialog, Scope
from tests.pseudo_language import english_in, pseudo  # noqa: F401
from tests.reports.samples import Page, diagnosed, pdf_pages, unread


@pytest.fixture
def opened(qtbot):
    def make(make_report=None):
        def batch(letterhead, control):
            return diagnosis_report([diagnosed(), diagnosed()], letterhead)

        dialog = ExportDialog(None, [Scope("", "Batch", make_report or batch, batch=2)])
        qtbot.addWidget(dialog)
        dialog.show()
        qtbot.waitUntil(dialog.export_button.isEnabled)
        return dialog

    return make


def test_exports_what_was_typed_and_remembers_the_letterhead(opened, qtbot, click, choose, tmp_path):
    logo = QImage(3000, 600, QImage.Format.Format_RGB32)
    logo.fill(0x336699)
    logo.save(str(tmp_path / "logo.jpg"))
    dialog = opened()
    qtbot.keyClicks(dialog.lab, "Lab <b>4")
    qtbot.keyClicks(dialog.notes, "Ran at 2 kN")
    dialog.paper_box.setCurrentText("Letter")
    choose(tmp_path / "logo.jpg")
    click(dialog.logo.choose_button)
    choose(tmp_path / "Run 1.5")
    click(dialog.export_button)
    qtbot.waitUntil(dialog.isHidden, timeout=60_000)
    assert dialog.written == tmp_path / "Run 1.5.pdf"
    first, *details = pdf_pages(dialog.written)
    assert "Lab <b>4" in first and "Ran at 2 kN" in first and details
    assert len(PdfReader(dialog.written).pages[0]["/Resources"]["/XObject"]) == 1
    assert (load_letterhead().paper, opened().lab.text()) == ("Letter", "Lab <b>4")
    assert QImage.fromData(load_letterhead().logo).width() == 1100


def test_the_language_is_the_windows_until_another_is_chosen(opened, qtbot, click, choose, tmp_path, pseudo):  # noqa: F811
    def exported(language):
        dialog = opened(lambda letterhead, control: diagnosis_report([unread(), unread()], letterhead))
        dialog.language_box.setCurrentIndex(dialog.language_box.findData(language))
        choose(tmp_path / "report.html")
        click(dialog.export_button)
        qtbot.waitUntil(dialog.isHidden, timeout=60_000)
        return Page(dialog.written).text

    assert opened().language_box.currentData() == "en"
    assert english_in(exported(pseudo), "The file is empty. Record it again.") == []
    assert opened().language_box.currentData() == pseudo and opened().windowTitle() == "Export report"
    assert "Batch diagnosis report" in exported("en")
    set_locale(Locale(pseudo))
    assert opened().language_box.currentData() == pseudo


def test_the_summary_alone(opened, qtbot, click, choose, tmp_path):
    dialog = opened()
    dialog.details_box.click()
    choose(tmp_path / "summary.pdf")
    click(dialog.export_button)
    qtbot.waitUntil(dialog.isHidden, timeout=60_000)
    assert len(pdf_pages(dialog.written)) == 1


def test_a_failure_keeps_the_dialog_and_the_notes(opened, qtbot, click, choose, tmp_path):
    (tmp_path / "file").touch()
    dialog = opened()
    qtbot.keyClicks(dialog.notes, "Keep me")
    choose(tmp_path / "file")
    click(dialog.logo.choose_button)
    assert "cannot be read as a picture" in dialog.message.text()
    choose(tmp_path / "file" / "report.pdf")
    click(dialog.export_button)
    qtbot.waitUntil(lambda: "Nothing was saved" in dialog.message.text(), timeout=60_000)
    assert dialog.export_button.isEnabled() and dialog.notes.toPlainText() == "Keep me"


def test_cancel_writes_nothing(opened, click, choose, tmp_path):
    stopped = threading.Event()

    def slow(letterhead, control):
        try:
            control.sleep(60)
        finally:
            stopped.set()

    dialog = opened(slow)
    choose(tmp_path / "report.pdf")
    click(dialog.export_button)
    click(dialog.progress.cancel_button)
    assert stopped.wait(10) and dialog.export_button.isEnabled()
    assert not dialog.written and not list(tmp_path.iterdir())


def test_the_window_answers_while_the_record_is_read_and_keeps_what_was_typed(qtbot, monkeypatch):
    typed = threading.Event()

    def slow_draft(subject):
        typed.wait(10)
        return Draft({"number": "R-1", "customer": "Customer 1"})

    monkeypatch.setattr(export_dialog, "draft_for", slow_draft)
    qtbot.addWidget(dialog := ExportDialog(None, [Scope("", "Batch", None)]))
    assert not dialog.export_button.isEnabled()
    qtbot.keyClicks(dialog.customer.fields["number"], "R-2")
    typed.set()
    qtbot.waitUntil(dialog.export_button.isEnabled)
    assert dialog.customer.particulars().texts() == {"number": "R-2", "customer": "Customer 1"}


def test_a_newer_letterhead_is_not_written_over(opened, qtbot, click, choose, tmp_path):
    letterhead_path().write_text('{"version": 99}')
    dialog = opened(lambda letterhead, control: diagnosis_report([diagnosed()], Letterhead()))
    assert "newer" in dialog.message.text()
    qtbot.keyClicks(dialog.lab, "Lab")
    choose(tmp_path / "report.csv")
    click(dialog.export_button)
    qtbot.waitUntil(dialog.isHidden, timeout=60_000)
    assert letterhead_path().read_text() == '{"version": 99}'


def test_a_customers_fields_and_photos(opened, qtbot, click, choose, idle, tmp_path):
    photo = QImage(4000, 3000, QImage.Format.Format_RGB32)
    photo.fill(0x996633)
    photo.save(str(tmp_path / "Outer ring.jpg"))
    (tmp_path / "broken.jpg").write_text("no picture")
    dialog = opened()
    qtbot.keyClicks(dialog.customer.fields["customer"], "Customer <b>1")
    qtbot.keyClicks(dialog.approver, "Approver 1")
    choose(tmp_path / "broken.jpg", tmp_path / "Outer ring.jpg")
    click(dialog.customer.photos.add_button)
    idle()
    assert "broken.jpg" in dialog.message.text()
    choose(tmp_path / "report.pdf")
    click(dialog.export_button)
    qtbot.waitUntil(dialog.isHidden, timeout=60_000)
    text = " ".join(pdf_pages(dialog.written))
    assert all(each in text for each in ("Customer <b>1", "Outer ring", "Approver 1 Approved by"))
    (picture,) = PdfReader(dialog.written).pages[0]["/Resources"]["/XObject"].values()
    assert picture["/Width"] == 1200
    again = opened()
    assert (again.approver.text(), again.customer.fields["customer"].text()) == ("Approver 1", "")
