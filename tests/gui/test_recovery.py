import shutil
from dataclasses import replace
from pathlib import Path

from engine.recording import BenchProfile, Setup
from engine.storage import session
from engine.storage.manifest import write_manifest
from engine.storage.model_file import save_model
from engine.storage.model_list import load_model_list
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
    stored.write_text('{"version": 2}')
    window = open_window()
    assert "newer" in window.message.text()
    window.workspace.set_entries(rig.fresh, "add")
    window.close()
    assert stored.read_text() == '{"version": 2}'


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
