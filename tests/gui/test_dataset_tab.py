"""The Dataset tab and its import dialog, driven by clicks and keys."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from engine.core.recording import BenchProfile, Setup
from engine.reading.load import load
from engine.records.manifest import read_manifest
from engine.records.profiles import find_profile
from gui.importing.dialog import ImportDialog
from gui.tabs.dataset.tab import DatasetTab
from gui.widgets.tables import selected_rows

WAIT = {"timeout": 30_000}


@pytest.fixture
def bench_folder(tmp_path):
    """Two classes of two files, with two channels, and no rate or unit."""
    for number, name in enumerate(("healthy/a", "healthy/b", "outer/c", "outer/d")):
        path = tmp_path / "bench" / f"{name}.npz"
        path.parent.mkdir(parents=True, exist_ok=True)
        drive, fan = np.random.default_rng(number).normal(size=(2, 4000))
        np.savez(path, **{f"X{number}_DE_time": drive, f"X{number}_FE_time": fan})
    return tmp_path / "bench"


@pytest.fixture
def tab(qtbot, workspace):
    made = DatasetTab(workspace)
    qtbot.addWidget(made)
    made.resize(1366, 700)
    made.show()
    return made


@pytest.fixture
def filled(qtbot, tab, drop, bench_folder):
    rows = [
        f"{path.relative_to(bench_folder)},{path.parent.name},DE,2000"
        for path in sorted(bench_folder.glob("*/*"))
    ]
    (bench_folder / "set.csv").write_text("\n".join(["file,label,channel,sample_rate_hz", *rows]))
    drop(tab, bench_folder / "set.csv")
    qtbot.waitUntil(lambda: len(tab.table.rows.readings) == 4 and tab.preview.picture is not None, **WAIT)
    return tab


def opened_dialog(qtbot, tab):
    qtbot.waitUntil(lambda: bool((found := tab.findChild(ImportDialog)) and found.sources()), **WAIT)
    return tab.findChild(ImportDialog)


def click_cell(qtbot, table, row, column, keys=Qt.KeyboardModifier.NoModifier):
    centre = table.visualRect(table.model().index(row, column)).center()
    qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, keys, centre)


def type_into(qtbot, tab, rows, field, text):
    table = tab.table
    click_cell(qtbot, table, rows[0], table.fields.index(field))
    click_cell(qtbot, table, rows[-1], table.fields.index(field), Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(table, Qt.Key.Key_F2)
    editor = table.indexWidget(table.currentIndex())
    assert isinstance(editor, QComboBox | QLineEdit)
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: table.state() != table.State.EditingState)


def test_a_folder_is_imported_with_its_questions_answered_once(
    qtbot, tab, workspace, click, choose, bench_folder
):
    (bench_folder / "outer" / "broken.mat").write_bytes(b"")
    choose(bench_folder)
    click(tab.first_folder_button)
    dialog = opened_dialog(qtbot, tab)
    assert dialog.form.asked() == ["channel", "sample_rate_hz", "unit", "rpm", "bearing", "turning_ring"]
    assert not dialog.ok_button.isEnabled()

    click_cell(qtbot, dialog.channels, 1, 1)
    qtbot.keyClicks(dialog.form.unit, "V")
    qtbot.keyClicks(dialog.form.sensitivity, "100")
    qtbot.keyClicks(dialog.form.rate, "25.6 kHz")
    qtbot.waitUntil(dialog.ok_button.isEnabled)
    qtbot.keyClicks(dialog.form.profile_name, "Rig 2")
    qtbot.keyClicks(dialog.form.rpm, "1500")  # and OK at once: the last keys must count
    click(dialog.ok_button)
    qtbot.waitUntil(lambda: tab.overview.classes.rowCount() == 2)

    assert [(entry.label, entry.location) for entry in workspace.entries] == [("healthy",) * 2] * 2 + [
        ("outer",) * 2
    ] * 2
    last = load(workspace.entries[-1].source)
    [signal] = last.signals
    assert (signal.name, signal.sample_rate_hz, signal.unit, last.rpm) == ("X3_FE_time", 25_600, "g", 1500)
    assert (
        workspace.bench
        == find_profile("Rig 2")
        == BenchProfile("Rig 2", Setup("FE_time", 25_600, 1500, None, "V", 100))
    )
    assert "broken.mat: The file is empty" in tab.message.text()


def test_only_open_questions_are_asked_and_a_profile_answers_them(qtbot, tmp_path):
    np.savez(tmp_path / "a.npz", x=np.random.default_rng(0).normal(size=999), fs=8000, unit="g")
    bench = BenchProfile("Rig", Setup(sample_rate_hz=1000, rpm=600, bearing="6205"))
    dialog = ImportDialog([tmp_path / "a.npz"], bench)
    qtbot.addWidget(dialog)
    qtbot.waitUntil(dialog.ok_button.isEnabled, **WAIT)
    assert dialog.form.asked() == ["rpm", "bearing", "turning_ring"] and dialog.bench() == bench
    assert dialog.sources()[0].setup == Setup(rpm=600, bearing="6205")


@pytest.fixture
def tacho_folder(tmp_path):
    """Two accelerometers, and eight pulses in each revolution at 1500 rpm."""
    (folder := tmp_path / "hub").mkdir()
    for number, name in enumerate(("healthy", "outer")):
        top, side = np.random.default_rng(number).normal(size=(2, 8000))
        np.savez(folder / name, top=top, side=side, key=5.0 * (np.arange(8000) % 40 < 8), fs=8000, unit="g")
    return folder


def shown_fields(table):
    return {field for column, field in enumerate(table.fields) if not table.isColumnHidden(column)}


def test_all_channels_a_tacho_and_the_turning_ring_are_answered(
    qtbot, tab, workspace, click, drop, tacho_folder
):
    drop(tab, tacho_folder)
    dialog = opened_dialog(qtbot, tab)
    form = dialog.form
    assert form.asked() == ["channel", "rpm", "tacho", "pulses_per_rev", "bearing", "turning_ring"]
    for field, keys in ((form.channel, "All"), (form.tacho, "key"), (form.pulses, "8"), (form.ring, "outer")):
        qtbot.keyClicks(field, keys)
    qtbot.waitUntil(dialog.ok_button.isEnabled)
    click(dialog.ok_button)
    qtbot.waitUntil(lambda: len(tab.table.rows.readings) == 2)

    source = workspace.entries[0].source
    assert source.setup == Setup("all", tacho="key", pulses_per_rev=8, turning_ring="outer")
    assert (len(load(source).signals), round(load(source).rpm)) == (2, 1500)
    assert {"tacho", "pulses_per_rev", "turning_ring"} <= shown_fields(tab.table)
    assert tab.table.rows.index(0, tab.table.fields.index("channel")).data() == "All channels"


def test_occasional_columns_appear_once_they_are_used(qtbot, filled, workspace):
    assert not {"tacho", "pulses_per_rev", "turning_ring"} & shown_fields(filled.table)
    next(each for each in filled.edit_menu.actions() if each.text() == "Turning ring").trigger()
    editor = filled.table.indexWidget(filled.table.currentIndex())
    qtbot.keyClicks(editor, "Outer")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: workspace.entries[0].source.setup.turning_ring == "outer")
    type_into(qtbot, filled, (0,), "channel", "All channels")
    assert workspace.entries[0].source.setup.channel == "all"
    assert {"tacho", "turning_ring"} & shown_fields(filled.table) == {"turning_ring"}


def test_a_typed_bearing_must_be_known(qtbot, filled, workspace, tmp_path):
    type_into(qtbot, filled, (0,), "bearing", "<b>62")
    assert workspace.undo_stack.isClean() and "<b>62" in filled.message.text()
    np.savez(tmp_path / "a.npz", x=np.random.default_rng(0).normal(size=999), fs=8000)
    dialog = ImportDialog([tmp_path / "a.npz"])
    qtbot.addWidget(dialog)
    qtbot.waitUntil(dialog.ok_button.isEnabled, **WAIT)
    qtbot.keyClicks(dialog.form.bearing.lineEdit(), "63")
    qtbot.waitUntil(lambda: not dialog.ok_button.isEnabled())
    qtbot.keyClicks(dialog.form.bearing.lineEdit(), "08-2RS")
    qtbot.waitUntil(dialog.ok_button.isEnabled)
    assert dialog.sources()[0].setup.bearing == "6308-2RS"


def test_speeds_in_file_names_are_used_only_once_confirmed(qtbot, tmp_path):
    folder = tmp_path / "rig"
    folder.mkdir()
    (folder / "photo.jpg").write_bytes(b"x")
    for name, stated in (("IR2_600", {}), ("OR2_900", {}), ("OR3_900", {"rpm": 880})):
        np.savez(folder / name, x=np.random.default_rng(0).normal(size=999), fs=8000, **stated)
    dialog = ImportDialog([folder], labels=True)
    qtbot.addWidget(dialog)
    dialog.show()
    qtbot.waitUntil(dialog.ok_button.isEnabled, **WAIT)
    assert "1 file of another kind (photo.jpg)" in dialog.message.text()
    assert dialog.speeds_box.text().endswith("2 files: 600, 900 rpm")
    for expected in ([None] * 3, [600, 900, None], [None] * 3):
        qtbot.waitUntil(lambda rpm=expected: [each.setup.rpm for each in dialog.sources()] == rpm)
        qtbot.mouseClick(dialog.speeds_box, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))


def test_a_profile_remembers_to_take_speeds_from_names(qtbot, tmp_path):
    np.savez(file := tmp_path / "IR2_600.npz", x=np.random.default_rng(0).normal(size=999), fs=8000)
    first = ImportDialog([file], labels=True)
    qtbot.addWidget(first)
    first.show()
    qtbot.waitUntil(first.ok_button.isEnabled, **WAIT)
    qtbot.mouseClick(first.speeds_box, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    qtbot.keyClicks(first.form.profile_name, "Rig")
    later = ImportDialog([file], first.bench(), labels=True)
    qtbot.addWidget(later)
    qtbot.waitUntil(lambda: [each.setup.rpm for each in later.sources()] == [600], **WAIT)


def test_cancelling_the_reading_adds_nothing(qtbot, click, bench_folder):
    dialog = ImportDialog([bench_folder])
    qtbot.addWidget(dialog)
    dialog.show()
    with qtbot.waitSignal(dialog.rejected):
        click(dialog.progress.cancel_button)
    assert dialog.sources() == []


def test_one_edit_changes_every_selected_row_and_can_be_undone(qtbot, filled, workspace):
    before = workspace.entries
    type_into(qtbot, filled, (1, 3), "rpm", "1797,5")
    type_into(qtbot, filled, (2,), "label", "HEALTHY ")
    assert [entry.source.setup.rpm for entry in workspace.entries] == [None, 1797.5, 1797.5, 1797.5]
    assert (workspace.entries[2].label, workspace.entries[2].location) == ("healthy", "healthy")
    workspace.undo_stack.undo()
    workspace.undo_stack.undo()
    assert workspace.entries == before


def test_an_untouched_editor_or_a_bad_value_changes_nothing(qtbot, filled, workspace):
    type_into(qtbot, filled, (0, 3), "label", "")
    type_into(qtbot, filled, (0,), "sample_rate_hz", "fast")
    assert workspace.undo_stack.isClean() and "not a positive number" in filled.message.text()


def test_a_stretch_and_a_removal_are_saved(qtbot, filled, workspace, click):
    qtbot.mouseClick(filled.preview.stretch_box, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(filled.preview.region.isVisible)
    filled.preview.region.setRegion((0.5, 1.5))
    click_cell(qtbot, filled.table, 3, 0)
    click(filled.remove_button)
    click(filled.save_button)
    qtbot.waitUntil(workspace.undo_stack.isClean)
    saved = read_manifest(workspace.manifest_path)
    assert saved == list(workspace.entries) and len(saved) == 3
    assert load(saved[0].source).seconds == 1


def test_a_finding_selects_its_rows(qtbot, filled):
    type_into(qtbot, filled, (2, 3), "sample_rate_hz", "48000")
    checks = filled.overview.checks
    qtbot.waitUntil(lambda: "differ in sample rate" in checks.item(0).text())
    qtbot.mouseClick(
        checks.viewport(), Qt.MouseButton.LeftButton, pos=checks.visualItemRect(checks.item(0)).center()
    )
    assert selected_rows(filled.table) == {0, 1}


def test_moved_files_are_found_again(qtbot, filled, workspace, click, choose, bench_folder):
    moved = bench_folder.rename(bench_folder.with_name("archive"))
    filled.menu_actions()["edit"][1].trigger()
    qtbot.waitUntil(filled.find_button.isVisible)
    choose(moved)
    click(filled.find_button)
    qtbot.waitUntil(filled.find_button.isHidden)
    assert all(entry.source.path.is_relative_to(moved) for entry in workspace.entries)


def test_a_bad_manifest_leaves_the_dataset_open(qtbot, filled, workspace, drop, tmp_path):
    (tmp_path / "bad.csv").write_text("file,rpm\na.csv,<b>\n")
    drop(filled, tmp_path / "bad.csv")
    qtbot.waitUntil(lambda: "Row 2: The speed “<b>”" in filled.message.text())
    assert len(workspace.entries) == 4


def test_the_simulated_rig_opens_ready_for_tuning(qtbot, tab, workspace, click):
    click(tab.rig_button)
    qtbot.waitUntil(lambda: 0 < len(workspace.entries) == len(tab.table.rows.readings), **WAIT)
    assert "simulated" in tab.message.text()
    qtbot.waitUntil(lambda: tab.overview.checks.item(0).text().startswith("Every file can be read"), **WAIT)
    tab.files.clear()
    assert not workspace.entries and not tab.message.isVisible()


def test_a_location_picked_from_the_list_applies_to_the_whole_class(qtbot, filled, workspace):
    next(each for each in filled.edit_menu.actions() if each.text() == "Location").trigger()
    box = filled.table.indexWidget(filled.table.currentIndex())
    for _ in range(box.count()):
        qtbot.keyClick(box, Qt.Key.Key_Down)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: not workspace.undo_stack.isClean())
    assert [entry.location for entry in workspace.entries] == ["combined", "combined", "outer", "outer"]


def test_unsaved_edits_are_replaced_only_on_request(tab, workspace, rig, idle, monkeypatch):
    workspace.set_entries(rig.fresh, "add")
    for agreed, expected in ((False, rig.fresh), (True, rig.training)):
        monkeypatch.setattr("gui.tabs.dataset.files.confirm", lambda *_, answer=agreed: answer)
        workspace.dataset_requested.emit([rig.manifest])
        idle()
        assert len(workspace.entries) == len(expected)


def test_a_contradicted_label_is_found_in_the_checks_the_coverage_and_the_map(
    qtbot, tab, workspace, rig, idle
):
    entries = list(rig.training)
    at = max(at for at, entry in enumerate(entries) if entry.location == "outer")
    entries[at] = replace(entries[at], label="healthy", location="healthy")
    workspace.set_entries(entries, "add")
    view = tab.overview
    qtbot.waitUntil(lambda: bool(view.map.series), **WAIT)
    assert "shows the fault lines of the outer race" in view.checks.item(0).text()
    view.views.setCurrentWidget(view.coverage)
    click_cell(qtbot, view.coverage, 1, 0)
    assert set(selected_rows(tab.table)) == {n for n, each in enumerate(entries) if each.label == "healthy"}
    view.views.setCurrentWidget(view.map)
    idle()
    stray = view.map.item.vb.mapViewToScene(QPointF(view.map.series[1].x[-1], view.map.series[1].y[-1]))
    qtbot.mouseClick(
        view.map.view.viewport(), Qt.MouseButton.LeftButton, pos=view.map.view.mapFromScene(stray)
    )
    assert list(selected_rows(tab.table)) == [at]


@pytest.mark.parametrize("typed", ["m/s2", "M/S^2"])
def test_a_unit_is_shown_with_its_square_and_stored_without(qtbot, filled, workspace, typed):
    type_into(qtbot, filled, (0,), "unit", typed)
    assert workspace.entries[0].source.setup.unit == "m/s2"
    assert filled.table.rows.index(0, filled.table.fields.index("unit")).data() == "m/s²"
