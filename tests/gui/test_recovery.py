import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from engine.core.recording import BenchProfile, Setup
from engine.records import session
from engine.records.manifest import read_manifest, write_manifest
from engine.records.model_file import save_model
from engine.records.model_list import load_model_list
from gui import main_window
from gui.models.dialog import ModelsDialog

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_dataset_is_on_disk_without_closing_and_comes_back(open_window, rig, qtbot):
    first, bench = open_window(), BenchProfile("Rig A", Setup(rpm=900))
    first.workspace.set_bench(bench)
    first.workspace.set_entries(rig.fresh, "add")
    qtbot.waitUntil(lambda: bool(session.load_session(1).entries))
    first.recovery.release()  # all that a crash leaves
    restored = open_window().workspace
    assert (restored.entries, restored.bench) == (tuple(rig.fresh), bench)
    assert not restored.undo_stack.isClean()


def test_a_manifest_edited_elsewhere_outranks_its_unedited_copy(open_window, rig, tmp_path, idle):
    first = open_window()
    first.workspace.open_manifest(rig.fresh, tmp_path / "set.csv")
    first.close()
    write_manifest([replace(entry, label="new") for entry in rig.fresh], tmp_path / "set.csv")
    second = open_window()
    idle()
    assert [entry.label for entry in second.workspace.entries] == ["new"] * 4
    assert second.windowTitle() == "set.csv – BearingLab"


def test_two_copies_do_not_write_over_each_others_work(open_window, rig):
    copies = open_window(), open_window()
    for copy, entry in zip(copies, rig.fresh, strict=False):
        copy.workspace.set_entries([entry], "add")
        copy.close()
    assert [open_window().workspace.entries for _ in copies] == [(rig.fresh[0],), (rig.fresh[1],)]


def test_an_unsaved_model_survives_closing_and_can_be_saved_later(
    open_window, model, tmp_path, idle, choose, click
):
    first = open_window()
    first.workspace.use_model(model)
    first.close()
    second = open_window()
    idle()
    assert (second.workspace.model.card.identity, second.workspace.model_path) == (model.card.identity, None)
    dialog = ModelsDialog(second.workspace, second)
    dialog.show()
    idle()
    choose(tmp_path / "Rig A.blmodel")
    click(dialog.save_button)
    idle()
    assert load_model_list().paths == (tmp_path / "Rig A.blmodel",)
    assert dialog.table.item(0, 0).text() == "Rig A (in use)"
    assert "unseen specimens" in dialog.table.item(0, 3).text()
    second.close()
    third = open_window()
    idle()
    assert third.workspace.model_path == tmp_path / "Rig A.blmodel"


def test_the_model_list_exports_a_training_report_and_explains_a_lost_file(
    window, model, tmp_path, idle, export_to
):
    for name in ("lost", "kept"):
        save_model(model, tmp_path / f"{name}.blmodel")
        window.workspace.use_model(model, tmp_path / f"{name}.blmodel")
    (tmp_path / "lost.blmodel").unlink()
    window.recovery.flush()
    dialog = ModelsDialog(window.workspace, window)
    dialog.show()
    idle()
    export_to(tmp_path / "training.html", dialog.report_button)
    assert model.card.identity in (tmp_path / "training.html").read_text(encoding="utf-8")
    dialog.table.selectRow(1)
    assert "lost.blmodel" in dialog.about.toPlainText() and not dialog.use_button.isEnabled()


def test_a_newer_session_is_refused_and_left_alone(open_window, rig):
    stored = session.session_folder(1) / "session.json"
    stored.parent.mkdir(parents=True)
    stored.write_text('{"version": 99}')
    window = open_window()
    assert "newer" in window.message.text()
    window.workspace.set_entries(rig.fresh, "add")
    window.close()
    assert stored.read_text() == '{"version": 99}'


def test_closing_warns_when_the_work_cannot_be_kept(window, rig, monkeypatch):
    warnings = []
    monkeypatch.setattr(main_window, "confirm", lambda parent, text, verb: warnings.append(text))
    (session.session_folder(1) / "session.json").mkdir()
    window.workspace.set_entries(rig.fresh, "add")
    assert not window.close()
    assert "cannot be kept" in warnings[0]


def test_a_session_and_a_model_list_of_version_1_open(home):
    session.session_folder(1).mkdir(parents=True)
    shutil.copy(FIXTURES / "session-1.json", session.session_folder(1) / "session.json")
    shutil.copy(FIXTURES / "models-1.json", home / "models.json")
    stored = session.load_session(1)
    (entry,) = stored.entries
    assert (entry.label, entry.source.setup.rpm, entry.notes) == ("outer", 1650, {"load": "2 kN"})
    assert (stored.edited, stored.bench.name, stored.manifest.name) == (True, "Simulated rig", "set.csv")
    assert load_model_list().current == load_model_list().paths[0] == Path("/lab/simulated.blmodel")


def test_a_second_windows_unsaved_work_returns_at_the_next_start(open_window, rig, model, idle):
    first, second = open_window(), open_window()
    second.workspace.set_entries(rig.fresh, "add")
    second.workspace.use_model(model)
    second.close()
    first.workspace.use_model(None)
    first.close()
    restored = open_window().workspace
    idle()
    assert restored.entries == tuple(rig.fresh) and restored.model.card == model.card


def test_when_two_windows_left_work_the_other_is_offered_and_neither_lost(
    open_window, rig, model, idle, click
):
    models = [replace(model, card=replace(model.card, identity=name)) for name in ("one", "two")]
    for copy, entry, own in zip((open_window(), open_window()), rig.fresh, models, strict=False):
        copy.workspace.set_entries([entry], "add")
        copy.workspace.use_model(own)
        copy.close()
    window = open_window()
    for turn in (0, 1, 0):
        idle()
        workspace = window.workspace
        assert (workspace.entries, workspace.model.card) == ((rig.fresh[turn],), models[turn].card)
        assert not workspace.undo_stack.isClean() and "1 recording and a model" in window.left_over.text()
        click(window.left_over.open_button)


@pytest.mark.parametrize("restart", [False, True])
def test_saving_asks_before_undoing_edits_made_elsewhere(open_window, rig, tmp_path, idle, click, restart):
    def save(answer):
        def reply():
            if box := QApplication.activeModalWidget():
                asked.append(box.text())
                click(next(each for each in box.buttons() if each.text() == answer))

        asked, timer = [], QTimer(interval=20)
        timer.timeout.connect(reply)
        timer.start()
        click(window.tabs["dataset"].save_button)
        idle()
        timer.stop()
        return asked

    write_manifest(rig.fresh, path := tmp_path / "set.csv")
    window = open_window()
    window.open_paths([path])
    idle()
    window.workspace.set_entries(rig.fresh[:3], "remove")
    assert not save("Cancel") and len(read_manifest(path)) == 3
    window.workspace.set_entries(rig.fresh[:2], "remove")
    write_manifest(rig.fresh[:1], path)
    if restart:
        window.close()
        window = open_window()
        idle()
    assert "changed by another program" in save("Cancel")[0] and len(read_manifest(path)) == 1
    assert save("Save anyway") and len(read_manifest(path)) == 2
