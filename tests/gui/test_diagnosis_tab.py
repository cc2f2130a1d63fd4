import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from engine.core.recording import BenchProfile, Setup
from engine.reading.load import load
from engine.records.history_file import history_path
from engine.records.model_file import save_model
from engine.records.profiles import find_profile
from engine.simulation.signal import Specimen, simulate
from gui.importing.dialog import ImportDialog
from gui.results.sign_off import SignOffDialog

BENCH = BenchProfile("Rig A", Setup(None, 12_000, 1650, "6205", "m/s2"))


@pytest.fixture
def tab(window):
    window.show_tab("diagnosis")
    return window.tabs["diagnosis"]


@pytest.fixture
def bare(tmp_path):
    """A folder of files that state nothing but their samples."""
    folder = tmp_path / "bare"
    folder.mkdir()
    for name, condition in (("run 1", "healthy"), ("run 10", "outer"), ("run 9", "inner")):
        np.save(folder / f"{name}.npy", simulate(Specimen(condition, 1.6), 1650, seconds=2))
    return folder


def column(tab, number):
    rows = tab.table.model()
    texts = [rows.index(row, number).data() for row in range(rows.rowCount())]
    return (
        [text.partition("\n")[0] for text in texts] if number == 2 else texts
    )  # the place, less its severity


def asking(tab):
    return [dialog for dialog in tab.findChildren(ImportDialog) if dialog.isVisible()]


def answer(tab, qtbot, click, idle, profile=""):
    (dialog,) = asking(tab)
    qtbot.keyClicks(dialog.form.rate, "12 kHz")
    qtbot.keyClicks(dialog.form.rpm, "1650")
    qtbot.keyClicks(dialog.form.bearing, "6205")
    qtbot.keyClicks(dialog.form.profile_name, profile)
    qtbot.waitUntil(dialog.ok_button.isEnabled)
    click(dialog.ok_button)
    idle()


def test_no_model_asks_once_and_with_the_saved_profile_never_again(tab, bare, qtbot, click, drop, idle):
    (bare / "empty.csv").touch()
    drop(tab, bare)
    idle()
    answer(tab, qtbot, click, idle, profile="Rig B")
    assert column(tab, 0) == ["Fault", "Fault", "Not read", "No fault lines"]
    assert sorted(column(tab, 2)[:2]) == ["Inner race", "Outer race"]
    assert tab.browser.detail.diagnosis.source.path.name == column(tab, 1)[0]
    assert tab.window().bench_choice.box.bench() == find_profile("Rig B")
    drop(tab, bare / "run 10.npy")
    idle()
    assert not asking(tab)
    assert column(tab, 2) == ["Outer race"]


def test_a_question_that_only_a_late_file_raises_is_asked_after_the_rest(
    tab, rig, bare, qtbot, click, drop, idle
):
    drop(tab, rig.manifest.with_name("simulated-new.csv"), bare / "run 10.npy")
    idle()
    assert len(column(tab, 0)) == 5
    answer(tab, qtbot, click, idle)
    assert len(column(tab, 0)) == 5 and "Not read" not in column(tab, 0)


def test_files_dropped_while_the_model_loads_wait_for_it_and_its_bench(tab, window, model, bare, drop, idle):
    path = bare.parent / "a.blmodel"
    save_model(
        replace(model, card=replace(model.card, bench=replace(BENCH, setup=replace(BENCH.setup, unit="g")))),
        path,
    )
    window.open_paths([path])
    drop(tab, bare)
    idle()
    assert not asking(tab)
    assert column(tab, 0) == ["Fault", "Fault", "Healthy"]
    assert tab.browser.detail.diagnosis.opinion
    tab.bar.models_bench.click()
    assert tab.bar.settings().bench is None and window.workspace.bench is None


def test_files_are_not_diagnosed_without_the_model_that_failed_to_load(
    tab, window, rig, tmp_path, drop, idle
):
    (tmp_path / "cut.blmodel").write_bytes(b"PK")
    window.open_paths([tmp_path / "cut.blmodel"])
    drop(tab, rig.manifest)
    idle()
    assert "cut.blmodel" in window.model_message.text() and "not diagnosed" in tab.message.text()
    assert column(tab, 0) == []


def test_typed_speed_and_bearing_apply_on_diagnose_again(tab, bare, qtbot, click, drop, idle):
    tab.window().workspace.set_bench(replace(BENCH, setup=replace(BENCH.setup, bearing="ZA-2115")))
    drop(tab, bare / "run 10.npy")
    idle()
    assert column(tab, 2) != ["Outer race"]
    qtbot.keyClicks(tab.bar.bearing_box, "6205")
    qtbot.keyClicks(tab.bar.speed, "1650x")
    assert "earlier settings" in tab.message.text()
    click(tab.again_button)
    assert "1650x" in tab.message.text()
    qtbot.keyClick(tab.bar.speed, Qt.Key.Key_Backspace)
    click(tab.again_button)
    idle()
    assert column(tab, 2) == ["Outer race"]


def test_a_row_gets_a_speed_and_bearing_of_its_own(tab, window, bare, qtbot, click, drop, idle):
    window.workspace.set_bench(replace(BENCH, setup=replace(BENCH.setup, bearing="ZA-2115")))
    qtbot.keyClicks(tab.bar.speed, "900")
    drop(tab, bare)
    idle()
    tab.table.selectRow(column(tab, 1).index("run 10.npy"))
    others = set(tab.table.results) - {tab.table.current()}
    qtbot.keyClicks(tab.row_setup.speed, "1650")
    qtbot.keyClicks(tab.row_setup.bearing_box, "62o5")
    click(tab.row_setup.apply_button)
    assert "not in the catalogue" in tab.message.text()
    tab.row_setup.bearing_box.setEditText("6205")
    qtbot.keyClick(tab.row_setup.speed, Qt.Key.Key_Return)
    idle()
    assert set(tab.table.results) - {tab.table.current()} == others
    assert tab.browser.detail.diagnosis.findings.location == "outer"
    click(tab.again_button)
    idle()
    speeds = {each.record.path.name: each.diagnosis().source.setup.rpm for each in tab.table.results}
    assert speeds == {"run 1.npy": 900, "run 9.npy": 900, "run 10.npy": 1650}
    given = column(tab, tab.table.model().columnCount() - 1)
    assert sorted(given) == ["", "", "1,650 rpm\n6205"]
    tab.table.selectRow(given.index(""))
    assert not tab.row_setup.speed.text() and not tab.row_setup.bearing_box.name()


def test_the_toolbar_outranks_a_manifests_row_and_says_so(tab, rig, qtbot, drop, idle):
    qtbot.keyClicks(tab.bar.speed, "1660")
    drop(tab, rig.manifest.with_name("simulated-new.csv"))
    idle()
    card = tab.browser.detail.card
    assert tab.browser.detail.diagnosis.measurement.rpm == 1660
    assert "1660 was used, not 1650" in card.remarks.text()


def test_diagnose_again_keeps_the_answers_but_not_what_was_typed(tab, bare, qtbot, click, drop, idle):
    qtbot.keyClicks(tab.bar.speed, "1660")
    drop(tab, bare / "run 10.npy")
    idle()
    (dialog,) = asking(tab)
    qtbot.keyClicks(dialog.form.rate, "12 kHz")
    qtbot.keyClicks(dialog.form.bearing, "6205")
    qtbot.waitUntil(dialog.ok_button.isEnabled)
    click(dialog.ok_button)
    idle()
    tab.bar.speed.clear()
    click(tab.again_button)
    idle()
    assert not asking(tab) and column(tab, 2) == ["Outer race"]
    assert "1,650 rpm, measured from the vibration" in tab.browser.detail.card.subject.text()


def test_a_run_up_shows_its_speed_against_time(tab, tmp_path, drop, idle):
    np.save(tmp_path / "run-up.npy", simulate(Specimen("outer", 1.6), np.linspace(1300, 2000, 50)))
    tab.window().workspace.set_bench(BENCH)
    drop(tab, tmp_path / "run-up.npy")
    idle()
    speed = tab.browser.detail.diagnosis.measurement.speed
    assert column(tab, 2) == ["Outer race"] and tab.browser.detail.speed.isVisible()
    assert np.interp([1, 3], speed.x, speed.y) == pytest.approx([1475, 1825], rel=0.01)


def test_sorting_keeps_the_selection_and_the_export_follows_the_filter(
    tab, bare, drop, idle, qtbot, export_to
):
    tab.window().workspace.set_bench(BENCH)
    drop(tab, bare)
    idle()
    selected = tab.table.current()
    tab.table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    assert column(tab, 1) == ["run 1.npy", "run 9.npy", "run 10.npy"]
    assert tab.table.selected() == [selected]
    qtbot.keyClicks(tab.filter_text, "INNER")
    assert column(tab, 1) == ["run 9.npy"]
    export_to(bare.parent / "out.csv", tab.export_button)
    rows = list(csv.reader((bare.parent / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert len(rows) == 2 and "run 9.npy" in rows[1]


def test_a_teardown_adds_the_same_signal_to_the_dataset_once(tab, window, bare, qtbot, click, drop, idle):
    tab.window().workspace.set_bench(BENCH)
    drop(tab, bare / "run 1.npy")
    idle()
    for name in ("smear", "<b>dry</b>"):
        click(tab.browser.sign_button)
        idle()
        (dialog,) = [each for each in tab.findChildren(SignOffDialog) if each.isVisible()]
        dialog.teardown_box.click()
        dialog.places["cage"].setChecked(True)
        dialog.label_box.setEditText(name)
        dialog.name.setText("Analyst 1")
        click(dialog.save_button)
        idle()
    (entry,) = window.workspace.entries
    assert (entry.label, entry.location) == ("<b>dry</b>", "cage")
    diagnosed = load(tab.browser.detail.diagnosis.source, BENCH)
    assert np.array_equal(load(entry.source).signals[0].samples, diagnosed.signals[0].samples)
    window.workspace.undo_stack.undo()
    assert window.workspace.entries[0].label == "smear"


def test_cancel_keeps_what_was_done_and_nothing_arrives_later(tab, rig, qtbot, click, drop, idle):
    drop(tab, rig.manifest)
    qtbot.waitUntil(lambda: bool(tab.table.results), timeout=60_000)
    click(tab.progress.cancel_button)
    count = len(tab.table.results)
    idle()
    assert 0 < len(tab.table.results) == count < len(rig.training)
    assert tab.export_button.isEnabled()


def test_results_show_and_export_when_the_history_cannot_be_written(tab, bare, drop, idle, export_to):
    history_path().mkdir()
    tab.window().workspace.set_bench(BENCH)
    drop(tab, bare)
    idle()
    assert "Not kept in the history" in tab.message.text()
    assert tab.browser.detail.card.headline.text().startswith("Fault")
    export_to(bare.parent / "out.csv", tab.export_button)
    assert "run 9.npy" in (bare.parent / "out.csv").read_text(encoding="utf-8-sig")


def test_waveform_has_every_sample_only_while_the_file_is_unchanged(tab, bare, drop, idle):
    tab.window().workspace.set_bench(BENCH)
    drop(tab, bare / "run 9.npy")
    idle()
    detail, titles = tab.browser.detail, []
    for _ in range(2):
        for page in (1, 4, 3):
            detail.pages.setCurrentIndex(page)
        idle()
        titles.append(detail.waveform.title.text())
        np.save(bare / "run 9.npy", np.random.default_rng(0).normal(size=24_000))
    assert titles == ["Waveform", "Waveform (stored outline)"]
    assert "BPFI" in detail.frequencies.toPlainText() and "Rig A" in detail.facts.toPlainText()
