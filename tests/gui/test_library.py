from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from engine.core.recording import BenchProfile, Setup, Wiring
from engine.inspection.grading.limits import Limits
from engine.records.catalogue import find_bearing, is_users_own
from engine.records.limits import list_limits, save_limits
from engine.records.manifest import write_manifest
from engine.records.profiles import list_profiles, save_profile
from gui.library import dialog as library_module

BENCH = BenchProfile(
    "<b>Rig",
    Setup("DE_time", 12_000, 1730, "6205", "V", 100, "key", 60, "outer"),
    "352C33",
    Wiring("Unplugged card", 48_000, (1, 3), 2, 5),
    True,
)


@pytest.fixture
def asked(monkeypatch):
    texts = []
    monkeypatch.setattr(library_module, "confirm", lambda _, text, verb: not texts.append(text))
    return texts


@pytest.fixture
def library(window, click):
    save_profile(BENCH)
    save_limits(Limits("Lot", 900, {"low": 600}, 6, full_bands=True), overwrite=False)
    window.workspace.set_bench(BENCH)
    click(window.bench_choice.manage_button)
    return window.findChild(library_module.LibraryDialog)


@pytest.fixture
def editor(click):
    def opened_by(button):
        click(button)
        return next(filter(QDialog.isVisible, button.parent().findChildren(QDialog)))

    return opened_by


def retype(qtbot, field, text):
    qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(field, text)


def test_a_bench_is_copied_whole_edited_and_deleted(window, library, editor, qtbot, click, asked):
    page, workspace = library.benches, window.workspace
    click(editor(page.copy_button).save_button)
    copy = replace(BENCH, name="<b>Rig (2)")
    assert list_profiles() == [BENCH, copy] and workspace.bench == BENCH

    page.table.selectRow(0)
    dialog = editor(page.edit_button)
    retype(qtbot, dialog.name, "<B>rig  (2)")
    click(dialog.save_button)
    assert "There is a bench called" in dialog.message.text()
    for field, text in ((dialog.name, "Spindle"), (dialog.form.rpm, "900"), (dialog.form.channel, "2")):
        retype(qtbot, field, text)
    click(dialog.save_button)
    edited = replace(BENCH, name="Spindle", setup=replace(BENCH.setup, rpm=900, channel="2"))
    assert list_profiles() == [copy, edited] and window.bench_choice.box.currentText() == "Spindle"
    assert (
        window.tabs["diagnosis"].bar.settings().bench == window.tabs["record"].recorder.form.bench() == edited
    )

    click(page.delete_button)
    assert list_profiles() == [copy] and workspace.bench is None and "Spindle" in asked[0]
    dialog = editor(page.new_button)
    click(dialog.save_button)
    assert "needs a name" in dialog.message.text()
    qtbot.keyClicks(dialog.name, "Bare")
    click(dialog.save_button)
    assert list_profiles() == [copy, BenchProfile("Bare", Setup())]


def test_a_built_in_bearing_is_changed_only_as_a_copy(library, editor, qtbot, click, asked):
    library.pages.setCurrentWidget(page := library.bearings)
    page.fill("6205")
    assert not page.edit_button.isEnabled() and not page.delete_button.isEnabled()
    dialog = editor(page.copy_button)
    retype(qtbot, dialog.name, "Ours")
    click(dialog.save_button)
    assert find_bearing("Ours").bpfo == pytest.approx(find_bearing("6205").bpfo, 1e-3)
    dialog = editor(page.edit_button)
    dialog.geometry_fields[0].setValue(8)
    click(dialog.save_button)
    assert (find_bearing("Ours").geometry.elements, find_bearing("6205").geometry.elements) == (8, 9)
    save_profile(BenchProfile("Pump rig", Setup(bearing="ours")))
    click(page.delete_button)
    assert not is_users_own("Ours") and "Pump rig" in asked[0]


def test_limits_are_copied_renamed_and_deleted(library, editor, qtbot, click, asked):
    library.pages.setCurrentWidget(page := library.limits)
    (first,) = list_limits()
    click(editor(page.copy_button).save_button)
    dialog = editor(page.edit_button)
    retype(qtbot, dialog.name, "Z2")
    click(dialog.save_button)
    assert list_limits() == [first, replace(first, name="Z2")]
    click(page.delete_button)
    assert list_limits() == [first]


def test_the_bench_is_not_carried_into_another_dataset(window, rig, tmp_path, idle):
    write_manifest(rig.fresh, manifest := tmp_path / "set.csv")
    window.workspace.set_bench(bench := BenchProfile("Rig A", Setup(rpm=900)))
    for expected in (bench, None):
        window.open_paths([manifest])
        idle()
        assert window.bench_choice.box.bench() == expected
    assert "Rig A" in window.tabs["dataset"].message.text()


def test_a_benchs_fields_are_reached_from_top_to_bottom_and_its_unit_has_its_square(
    qtbot, library, editor, click
):
    dialog = editor(library.benches.edit_button)
    form, reached = dialog.form, [dialog.name]
    while reached[-1] is not dialog.speeds_box:
        reached.append(reached[-1].nextInFocusChain())
    fields = [
        form.channel,
        form.rate,
        form.unit,
        form.sensitivity,
        form.rpm,
        form.tacho,
        form.bearing,
        form.sensor,
    ]
    assert [each for each in reached if each in fields] == fields
    form.unit.setCurrentText("m/s²")
    click(dialog.save_button)
    assert list_profiles()[0].setup.unit == "m/s2" and library.benches.table.item(0, 5).text() == "m/s²"
