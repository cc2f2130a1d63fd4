import shutil
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QStyle, QStyleOptionButton

from engine.core.control import Control
from engine.core.recording import BenchProfile
from engine.presentation.reports.content import Heading, Letterhead
from engine.records import history
from engine.records.lab import items
from engine.records.lab.filing import file_under
from engine.records.lab.timeline import timeline
from engine.records.limits import save_limits
from engine.simulation.signal import Specimen, simulate
from gui.export.diagnoses import rows_of
from gui.lab import filing as filing_dialogs
from gui.lab.before_after import BeforeAfterDialog
from gui.results.result import Result
from gui.tabs.history import events, timeline_view
from tests.lab_record import LIMITS, SETUP, diagnose, fill, recording
from tests.reports.samples import pdf_pages

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def dialog_of(click, idle):
    """`dialog_of(button)` clicks it, and returns the dialog that opens."""

    def opened(button):
        click(button)
        idle()
        (dialog,) = [each for each in button.window().findChildren(QDialog) if each.isVisible()]
        return dialog

    return opened


@pytest.fixture
def tick(qtbot):
    def click_the_box(box):
        box.initStyleOption(option := QStyleOptionButton())
        square = box.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, box)
        qtbot.mouseClick(box, LEFT, pos=square.center())

    return click_the_box


@pytest.fixture
def turn_to(qtbot, idle):
    """`turn_to(window, title)` clicks the History tab and one of its pages, and returns the tab."""

    def turn(window, title):
        tab = window.tabs["history"]
        for bar, start in ((window.pages.tabBar(), "History"), (tab.page_bar, title)):
            at = next(at for at in range(bar.count()) if bar.tabText(at).startswith(start))
            qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(at).center())
            idle()
        return tab

    return turn


@pytest.fixture
def from_menu(qtbot, click, idle):
    """`from_menu(button, text)` clicks a button and then an item of its menu, and returns any dialog."""

    def pick(button, start):
        menu = button.menu()
        item = next(each for each in menu.actions() if each.text().startswith(start))
        menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
        qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(item).center())
        idle()
        return QApplication.activeModalWidget()

    return pick


def click_row(qtbot, table, row, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(table.model().index(row, 0)).center())


def column(table, at):
    return [table.model().index(row, at).data() for row in range(table.model().rowCount())]


def text_of(path):
    return " ".join(" ".join(pdf_pages(path)).split())


def test_a_returned_bearing_from_its_recording_to_another_computer(
    open_window,
    qtbot,
    click,
    tick,
    drop,
    idle,
    choose,
    dialog_of,
    turn_to,
    from_menu,
    export_to,
    tmp_path,
    monkeypatch,
):
    path = recording(files := tmp_path / "files", "simulated return")
    photo = QImage(800, 600, QImage.Format.Format_RGB32)
    photo.fill(0x996633)
    photo.save(str(files / "Spall.jpg"))
    window = open_window()
    window.workspace.set_bench(BenchProfile("", SETUP))
    window.show_tab("diagnosis")
    drop(window.tabs["diagnosis"], path)
    idle()
    browser = window.tabs["diagnosis"].browser

    filing = dialog_of(browser.file_button)
    typed = {"name": "RMA 17", "customer": "Customer <b>1", "order": "PO-553", "serial": "SN-0042"}
    for name, text in typed.items():
        qtbot.keyClicks(filing.fields[name], text)
    assert filing.fields["bearing"].text() == "6205"
    click(filing.save_button)
    idle()
    assert "SN-0042" in browser.detail.card.subject.text()

    sign_off = dialog_of(browser.sign_button)
    qtbot.keyClicks(sign_off.reason, "BPFO with five harmonics")
    qtbot.keyClicks(sign_off.name, "Analyst 1")
    click(sign_off.save_button)
    idle()

    tab = turn_to(window, "Jobs")
    view = tab.specimens.view
    assert view.title.text() == "SN-0042" and "Customer <b>1" in view.facts.text()
    teardown = dialog_of(view.teardown_button)
    assert teardown.grid.ticked() == () and teardown.name.text() == "Analyst 1"
    tick(teardown.places["outer"])
    mode, length, width = teardown.grid.details["outer"]
    qtbot.keyClicks(mode, "Fatigue, sub")
    qtbot.keyClicks(length, "2,5 mm")
    qtbot.keyClicks(width, "-1")
    choose(files / "Spall.jpg")
    click(teardown.photos.add_button)
    idle()
    click(teardown.save_button)
    assert "No damage measures" in teardown.message.text()
    width.setText("1")
    click(teardown.save_button)
    idle()
    assert column(view.browser.table, 2)[0] == "Outer race, Fatigue, subsurface initiated, 2.5 × 1 mm"
    (entry,) = window.workspace.entries
    assert (entry.source.path, entry.location, entry.specimen) == (path, "outer", "SN-0042")

    QTimer.singleShot(
        0, lambda: qtbot.keyClicks(QApplication.activeModalWidget().customer.fields["number"], "R-31")
    )
    export_to(issued := tmp_path / "issued.pdf", tab.export_button)
    idle()
    told = ("R-31", *typed.values(), "Analyst 1", "subsurface initiated", "2.5 × 1 mm", "Spall")
    assert [each for each in told if each not in text_of(issued)] == ["RMA 17"]
    assert "The program, with no model\n1\n1\n1" in turn_to(window, "Track").track_record.view.toPlainText()

    backup = from_menu(tab.backup_button, "Back up")
    tick(backup.recordings_box)
    choose(tmp_path / "backup.zip")
    click(backup.save_button)
    idle()
    assert "1 diagnosis, 1 job, 1 specimen, 1 teardown, 1 report, 1 recording" in backup.message.text()
    click(backup.close_button)
    assert window.close()

    shutil.rmtree(files)
    monkeypatch.setenv("BEARINGLAB_HOME", str(tmp_path / "empty"))
    window = open_window()
    tab = turn_to(window, "Diagnoses")
    assert tab.empty.isVisible()
    choose(tmp_path / "backup.zip")
    restoring = from_menu(tab.backup_button, "Restore")
    assert restoring.message.text().startswith("Added 1 diagnosis")
    click(restoring.close_button)
    qtbot.keyClicks(tab.filters.text, "sn-0042")
    idle()
    (result,) = tab.browser.table.shown
    assert result.record.path.is_file() and len(result.record.findings.sign_offs) == 2
    view = turn_to(window, "Jobs").specimens.view
    assert column(view.browser.table, 1) == ["Report", "Teardown", "Diagnosis"]
    choose(tmp_path / "copy.pdf")
    click(view.browser.preview.copy_button)
    idle()
    assert (tmp_path / "copy.pdf").read_bytes() == issued.read_bytes()
    export_to(tmp_path / "again.pdf", tab.export_button)
    idle()
    assert all(each in text_of(tmp_path / "again.pdf") for each in ("R-31", "Customer <b>1", "Spall"))
    assert "revision" not in text_of(tmp_path / "again.pdf")


def test_two_measurements_are_compared_on_screen_and_in_the_report(
    window, qtbot, idle, dialog_of, turn_to, export_to, click, tmp_path
):
    for condition in ("healthy", "outer"):
        diagnose(recording(tmp_path, f"simulated {condition}", condition), "SN 1")
    view = turn_to(window, "Jobs").specimens.view
    assert not view.compare_button.isEnabled()
    click_row(qtbot, view.browser.table, 1, Qt.KeyboardModifier.ControlModifier)
    dialog = dialog_of(view.compare_button)
    assert isinstance(dialog, BeforeAfterDialog) and [len(each.series) for each in dialog.plots] == [2, 2]

    def change():
        lines = dialog.changes.toPlainText().splitlines()
        return float(lines[lines.index("RMS") + 3].removesuffix(" dB"))

    assert (rise := change()) > 0 and "Appeared" in dialog.changes.toPlainText()
    export_to(tmp_path / "compared.pdf", dialog.export_button)
    assert all(each in text_of(tmp_path / "compared.pdf") for each in ("Before and after", f"+{rise} dB"))
    click(dialog.swap_button)
    assert change() == -rise and "Gone" in dialog.changes.toPlainText()


@pytest.mark.parametrize(("jobs", "compared"), [("JJ", True), ("JK", False)])
def test_a_report_compares_two_recordings_only_if_they_are_of_one_specimen(tmp_path, jobs, compared):
    ids = [diagnose(recording(tmp_path, f"simulated {seed}", seed=seed)).id for seed in range(2)]
    for id, job in zip(ids, jobs, strict=True):
        file_under(items.Job(name=job), items.Specimen(serial="001"), [id])
    scope = rows_of("", [Result(each) for each in history.records(ids).values()]).scope()
    assert (Heading("Before and after") in scope.make_report(Letterhead(), Control()).opening()) == compared


def test_a_job_is_entered_noted_linked_to_a_run_and_sent(
    window, qtbot, click, choose, idle, dialog_of, turn_to, from_menu, tmp_path
):
    tab = turn_to(window, "Jobs")
    page, view = tab.specimens, tab.specimens.view
    job = dialog_of(tab.job_button)
    click(job.save_button)
    assert "needs a name" in job.message.text()
    qtbot.keyClicks(job.fields["name"], "Endurance 4")
    click(job.save_button)
    idle()
    specimen = dialog_of(page.specimen_button)
    qtbot.keyClicks(specimen.fields["serial"], "E-1")
    click(specimen.save_button)
    idle()
    note = dialog_of(view.note_button)
    qtbot.keyClicks(note.text, "<i>Regreased")
    click(note.save_button)
    idle()
    assert "<i>Regreased" in view.browser.preview.blocks.toPlainText()
    choose(recording(tmp_path / "run 4", "simulated 1").parent)
    from_menu(view.more_button, "Link")
    assert column(view.browser.table, 2) == ["run 4", "<i>Regreased"] and "Endurance 4" in view.facts.text()
    sending = dialog_of(view.send_button)
    choose(tmp_path / "job.zip")
    click(sending.save_button)
    idle()
    assert "1 job, 1 specimen, 1 note, 1 run, 1 recording" in sending.message.text()


def test_a_specimen_is_edited_and_merged_with_another_only_once_that_is_confirmed(
    window, qtbot, click, idle, dialog_of, turn_to, monkeypatch
):
    ids = [file_under(items.Job(name="J"), items.Specimen(serial=serial)) for serial in ("A-1", "A-2")]
    page = turn_to(window, "Jobs").specimens
    answers, asked = [False, True], []
    monkeypatch.setattr(filing_dialogs, "confirm", lambda _, text, verb: asked.append(text) or answers.pop(0))
    dialog = dialog_of(page.view.edit_button)
    assert dialog.focusWidget() is dialog.fields["name"]
    dialog.fields["serial"].selectAll()
    qtbot.keyClicks(dialog.fields["serial"], "a-2")
    click(dialog.save_button)
    idle()
    assert "“A-2”" in asked[0] and "Type another" in dialog.message.text() and timeline(ids[0])
    click(dialog.save_button)
    idle()
    assert not timeline(ids[0]) and page.chosen == ids[1] and page.view.title.text() == "A-2"


def test_a_job_that_is_typed_over_an_old_one_is_dated_now(window, click, idle, dialog_of, turn_to):
    file_under(items.Job(name="Old", at=datetime(2020, 1, 1, tzinfo=UTC)), None)
    page = turn_to(window, "Jobs").specimens
    dialog = dialog_of(page.specimen_button)
    for name, text in (("name", "New"), ("serial", "1")):
        dialog.fields[name].setText(text)
    click(dialog.save_button)
    idle()
    assert page.view.timeline.job.name == "New" and page.view.timeline.job.at.year > 2020


def test_a_job_is_renamed_and_deleted(window, qtbot, idle, dialog_of, turn_to, from_menu, monkeypatch):
    file_under(items.Job(name="J"), None)
    tab = turn_to(window, "Jobs")
    tree, view = tab.specimens.tree, tab.specimens.view
    dialog = dialog_of(view.edit_button)
    qtbot.keyClicks(dialog.focusWidget(), "RMA 2026-0412 gearbox")
    qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    idle()
    assert view.title.text() == "RMA 2026-0412 gearbox" and tree.columnWidth(0) >= tree.sizeHintForColumn(0)
    monkeypatch.setattr(timeline_view, "confirm", lambda *_: True)
    from_menu(view.more_button, "Delete")
    assert tab.empty.isVisible()


def test_lots_issued_reports_and_the_track_record_are_exported_and_moved_files_found(
    window, choose, click, idle, turn_to, from_menu, tmp_path
):
    fill(tmp_path / "old")
    (tmp_path / "old").rename(tmp_path / "new")
    tab = turn_to(window, "Diagnoses")
    choose(tmp_path / "new")
    finding = from_menu(tab.backup_button, "Find")
    assert finding.message.text() == "Found again: 2. Still missing: 2. Search another folder for those."
    click(finding.close_button)
    from_menu(tab.browser.more_button, "Show the specimen")
    assert tab.specimens.view.isVisible() and tab.specimens.view.title.text() == "SN-0042"
    tab.filters.clear()

    def export_when_ready():  # these pages open the dialog only once they have read the record
        if (dialog := QApplication.activeModalWidget()) and dialog.export_button.isEnabled():
            dialog.export_button.click()

    QTimer(tab, interval=50, timeout=export_when_ready).start()
    for page, told in (("Reports", "R-2026-031"), ("Lots", "Lot rejected"), ("Track", "with no model")):
        turn_to(window, page)
        choose(tmp_path / f"{page}.pdf")
        click(tab.export_button)
        idle()
        assert told in text_of(tmp_path / f"{page}.pdf") and "saved" in tab.message.text()


def test_words_that_match_only_a_lot_lead_to_it_and_it_can_be_deleted(
    window, qtbot, click, idle, turn_to, tmp_path, monkeypatch
):
    fill(tmp_path)
    tab = turn_to(window, "Diagnoses")
    qtbot.keyClicks(tab.filters.text, "l-77")
    idle()
    assert tab.lots.isVisible() and column(tab.lots.table, 3) == ["Lot rejected"]
    assert "Inspector 1" in tab.lots.preview.blocks.toPlainText()
    monkeypatch.setattr(events, "confirm", lambda *_: True)
    click(tab.lots.delete_button)
    idle()
    assert tab.empty.isVisible()


def test_a_lot_outlasts_a_restart_and_ends_in_a_decision(
    open_window, qtbot, click, drop, idle, dialog_of, export_to, tmp_path
):
    def grading_page():
        window = open_window()
        window.show_tab("record")
        window.tabs["record"].pages.setCurrentWidget(page := window.tabs["record"].grading)
        idle()
        return page

    rows = ["file,sample_rate_hz,rpm,unit,specimen"]
    for seed, gain in enumerate((1, 1, 100)):
        np.save(tmp_path / f"{seed}.npy", gain * simulate(Specimen("healthy"), 1800, 25_600, 1, seed=seed))
        rows.append(f"{seed}.npy,25600,1800,g,B{seed}")
    (tmp_path / "lot.csv").write_text("\n".join(rows))
    save_limits(replace(LIMITS, most={"low": 3000.0}), False)
    page = grading_page()
    qtbot.keyClicks(page.limits_box, "Incoming")
    drop(page, tmp_path / "lot.csv")
    idle()
    for field, text in ((page.card.number, "L-5"), (page.card.supplier, "Supplier 2")):
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)
    idle()
    assert page.window().close()
    save_limits(replace(LIMITS, most={"low": 1e9}), True)
    page = grading_page()
    assert (page.card.number.text(), page.lot.counts) == ("L-5", {"pass": 2, "fail": 1})
    assert page.limits_box.currentText() == "Incoming (as graded)" and page.plot.bars

    decision = dialog_of(page.decide_button)
    qtbot.keyClicks(decision.outcome_box, "Reject")
    click(decision.save_button)
    assert "needs a name" in decision.message.text()
    qtbot.keyClicks(decision.name, "Inspector 1")
    click(decision.save_button)
    idle()
    assert page.card.headline.text() == "Lot rejected" and not page.remove_button.isEnabled()
    export_to(tmp_path / "lot.pdf", page.export_button)
    text = text_of(tmp_path / "lot.pdf")
    places = [text.index(each) for each in ("Supplier 2", "Lot rejected", "Inspector 1", "B0", "Histograms")]
    assert places == sorted(places)
    drop(page, tmp_path / "lot.csv")
    idle()
    assert page.card.number.text() == "" and "a new one was begun" in page.message.text()
    qtbot.keyClicks(page.lot_box, "L-5")
    idle()
    assert page.card.headline.text() == "Lot rejected"
