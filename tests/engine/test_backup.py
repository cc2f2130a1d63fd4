import shutil
import sqlite3
import stat
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from msgspec import json

from engine.core.bearings.raceway import Raceway
from engine.core.control import Control, Progress
from engine.core.curve import Curve
from engine.core.errors import Cancelled, InputError
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.diagnosis.damage.grading import with_passage
from engine.diagnosis.damage.length import Passage
from engine.endurance.settings import TrendSettings
from engine.records import history, session
from engine.records.backup import archive
from engine.records.backup.pack import back_up
from engine.records.backup.restore import restore
from engine.records.catalogue import find_bearing
from engine.records.history import Search
from engine.records.lab import filing, lots, timeline
from engine.records.lab.attachments import read_attachment
from engine.records.lab.finding import find
from engine.records.lab.items import Job, Note, Run, Specimen
from engine.records.letterhead import Letterhead, load_letterhead, save_letterhead
from engine.records.limits import list_limits, save_limits
from engine.records.model_file import read_card
from engine.records.model_list import load_model_list, set_current_model
from engine.records.profiles import list_profiles, save_profile
from engine.records.trend import Choices, load_choices, save_choices
from tests.lab_record import LIMITS, PHOTO, diagnose, fill, found, held, issue_report, recording, signed

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def go_to(tmp_path, monkeypatch):
    """`go_to(name)` moves to another computer's data folder."""

    def move(name):
        monkeypatch.setenv("BEARINGLAB_HOME", str(tmp_path / name))
        return tmp_path / name

    move("first")
    return move


@pytest.fixture
def backup(go_to, tmp_path):
    fill(tmp_path / "files")
    back_up(tmp_path / "backup.zip", Control(), recordings=True)
    return tmp_path / "backup.zip"


def rewritten(path, added=(), without=()):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(new := path.with_name("changed.zip"), "w") as changed:
        for name in set(old.namelist()) - set(without):
            changed.writestr(name, old.read(name))
        for name, content in added:
            changed.writestr(name, content, zipfile.ZIP_DEFLATED)
    return new


def test_everything_reaches_an_empty_computer_and_a_second_restore_adds_nothing(go_to, tmp_path):
    files = tmp_path / "files"
    fill(files)
    set_current_model(Path(shutil.copy(FIXTURES / "model-1-fixed-svm.blmodel", files / "Pump.blmodel")))
    save_profile(bench := BenchProfile("Rig 1", Setup(rpm=900.0)))
    save_limits(LIMITS, False)
    save_letterhead(Letterhead("Lab 1"))
    session.save_session(session.Session((Entry(Source(recording(files, "a", seed=8)), "good"),)), 1)
    save_choices(files / "run 5", Choices(Setup(rpm=900.0), TrendSettings(command=("stop",))))
    report = (files / "report.html").read_bytes()
    packed = back_up(tmp_path / "all.zip", Control(), recordings=True)
    assert sorted(each.name for each in packed.missing) == ["B1.wav", "B2.wav"]
    shutil.rmtree(files)
    home, before = go_to("second"), set(tmp_path.rglob("*"))
    first = restore(tmp_path / "all.zip", Control())
    assert (first.counts["Diagnosis"], first.counts["recording"], len(first.remarks)) == (1, 4, 1)
    assert all(path.is_relative_to(home) for path in set(tmp_path.rglob("*")) - before)
    assert (list_profiles(), list_limits(), load_letterhead().lab) == ([bench], [LIMITS], "Lab 1")
    assert (
        first.model == load_model_list().current
        and first.model.name == "Pump.blmodel"
        and read_card(first.model)
    )
    (entry,) = session.load_session(1).entries
    assert entry.label == "good" and entry.source.path.is_file()
    (record,) = history.search(Search("sn-0042"), 9)
    events = timeline.timeline(record.owner).events
    assert read_attachment(events[0].file) == report and read_attachment(PHOTO.file) == PHOTO.jpeg
    assert record.path.is_relative_to(home) and record.path.name == "simulated return.npy"
    (run,) = [each.folder for each in events if isinstance(each, Run)]
    assert len(list(run.iterdir())) == 2 and load_choices(run) == Choices(Setup(rpm=900.0))
    assert lots.lot_numbered("L-77", "").decision.outcome == "rejected"
    state = held(home)
    assert not restore(tmp_path / "all.zip", Control()).counts.total() and held(home) == state


def test_recordings_that_are_still_in_place_are_not_unpacked(backup, go_to):
    assert not restore(backup, Control()).counts.total()
    home = go_to("second")
    assert restore(backup, Control()).counts["recording"] == 0 and not (home / "recordings").exists()


def test_edits_on_both_sides_all_survive_in_either_order(backup, go_to, tmp_path):
    for side, day in (("first", 2), ("second", 3)):
        go_to(side)
        restore(backup, Control())
        (record,) = history.search(Search("sn-0042"), 9)
        job = timeline.timeline(record.owner).job
        edit = {"order": "PO-999"} if side == "first" else {}
        filing.file_under(replace(job, customer=f"Customer {side}", **edit), None)
        filing.add_note(Note(owner=record.owner, text=f"Noted {side}"), [])
        history.sign_off([record.id], signed(f"Signer {side}", day=day))
        diagnose(recording(tmp_path / "files", side, seed=day))
        save_profile(BenchProfile("Rig", Setup(rpm=100.0 * day)))
        save_letterhead(Letterhead(side))
        back_up(tmp_path / f"{side}.zip", Control())
    for side, other in (("first", "second"), ("second", "first")):
        home = go_to(side)
        remarks = restore(tmp_path / f"{other}.zip", Control()).remarks
        (record,) = history.search(Search("sn-0042"), 9)
        shown = timeline.timeline(record.owner)
        assert (shown.job.customer, shown.job.order) == ("Customer second", "PO-999")
        assert ("customer", "Customer first") in timeline.timeline(shown.job.id).earlier
        assert {"Noted first", "Noted second"} <= {each.text for each in shown.events if type(each) is Note}
        assert [each.analyst for each in record.findings.sign_offs] == [
            "Analyst 1",
            "Signer first",
            "Signer second",
        ]
        assert found("") == ["first", "second", "simulated return"]
        assert sorted(each.setup.rpm for each in list_profiles()) == [200, 300] and len(remarks) == 2
        assert (
            load_letterhead().lab == side
            and other in next(home.glob("set aside/*/letterhead.json")).read_text()
        )
        state = held(home)
        assert not restore(tmp_path / f"{other}.zip", Control()).counts.total() and held(home) == state


def test_marks_on_a_defect_are_restored_and_a_conflict_is_reported(go_to, tmp_path):
    def mark(exit_deg):
        passage = Passage(raceway, Curve(np.arange(2.0), np.zeros(2)), 9, 0.5, (0, exit_deg), by_analyst=True)
        history.amend(1, partial(with_passage, passage))
        return f"{passage.length.mm:.1f} mm"

    def marks():
        return [each.marks for each in next(history.recall([1])).passages]

    raceway = Raceway.of(find_bearing("6205"), "outer")
    diagnose(recording(tmp_path, "simulated"))
    back_up(tmp_path / "unmarked.zip", Control())
    theirs = mark(4)
    back_up(marked := tmp_path / "marked.zip", Control())
    go_to("second")
    restore(tmp_path / "unmarked.zip", Control())
    assert restore(marked, Control()).remarks == [] and marks() == [(0, 4)]
    ours = mark(9)
    (remark,) = restore(marked, Control()).remarks
    assert marks() == [(0, 9)] and all(each in str(remark) for each in ("simulated.npy", theirs, ours))


def test_an_old_backup_undoes_no_later_edit_and_brings_back_what_was_deleted(backup):
    (record,) = history.search(Search(), 9)
    filing.file_under(Job(name="RMA 17"), replace(timeline.timeline(record.owner).specimen, serial="SN-0043"))
    history.delete([record.id])
    restore(backup, Control())
    assert [each.specimen for each in history.search(Search(), 9)] == ["SN-0043"]


def test_two_customers_jobs_of_one_name_stay_apart_and_one_entered_twice_merges(go_to, tmp_path):
    for side in ("first", "second"):
        go_to(side)
        filing.file_under(Job(name="Job 1", customer=side), Specimen(serial="1"))
        filing.file_under(Job(name="Shared"), Specimen(serial="sn 5"))
        back_up(tmp_path / f"{side}.zip", Control())
    restore(tmp_path / "first.zip", Control())
    groups = find(Search(), specimens=9).groups
    assert sorted((job.name, job.customer, len(own)) for job, own in groups) == [
        ("Job 1", "first", 1),
        ("Job 1", "second", 1),
        ("Shared", "", 1),
    ]


def test_copies_of_an_old_history_that_were_upgraded_apart_merge_into_one(go_to, tmp_path):
    for side in ("first", "second"):
        go_to(side).mkdir()
        shutil.copy(FIXTURES / "history-3.sqlite", tmp_path / side / "history.sqlite")
        back_up(tmp_path / f"{side}.zip", Control())
    assert not restore(tmp_path / "first.zip", Control()).counts.total()


def test_a_job_is_sent_without_a_trace_of_any_other(go_to, tmp_path):
    id, _ = fill(files := tmp_path / "files")
    other = diagnose(recording(files, "secret", seed=9)).id
    filing.file_under(
        Job(name="Secret job", customer="Secret customer"), Specimen(serial="secret 1"), [other]
    )
    issue_report(files / "both.html", [id, other], number="secret report")
    save_letterhead(Letterhead("secret lab"))
    back_up(tmp_path / "job.zip", Control(), True, filing.job_called("rma 17"))
    with zipfile.ZipFile(tmp_path / "job.zip") as sent:
        assert not any(b"secret" in name.encode() + sent.read(name).lower() for name in sent.namelist())
    go_to("second")
    counts = restore(tmp_path / "job.zip", Control()).counts
    assert counts == dict.fromkeys(
        ("Job", "Specimen", "Diagnosis", "Note", "Teardown", "Run", "IssuedReport"), 1
    )


def test_no_alarm_command_comes_from_a_backup_and_ones_own_stays(go_to, tmp_path):
    armed = Choices(Setup(rpm=900.0), TrendSettings(command=(sys.executable, "stop.py")))
    save_choices(tmp_path, armed)
    back_up(tmp_path / "backup.zip", Control())
    assert restore(tmp_path / "backup.zip", Control()).remarks == [] and load_choices(tmp_path) == armed
    home = go_to("second")
    (remark,) = restore(tmp_path / "backup.zip", Control()).remarks
    assert "stop.py" in str(remark) and load_choices(tmp_path) == Choices(armed.answers)
    assert not any(b"stop.py" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_restored_model_that_was_saved_over_stays(go_to):
    path = restore(FIXTURES / "backup-1.zip", Control()).model
    own = shutil.copy(FIXTURES / "model-1-fixed-svm.blmodel", path).read_bytes()
    assert [restore(FIXTURES / "backup-1.zip", Control()).counts["model"] for _ in range(2)] == [1, 0]
    assert (
        path.read_bytes() == own and load_model_list().current == path and len(load_model_list().paths) == 2
    )


def test_a_run_that_has_lost_a_file_comes_back_whole(backup, tmp_path):
    (tmp_path / "files" / "run 5" / "simulated 1.npy").unlink()
    assert [restore(backup, Control()).counts["recording"] for _ in range(2)] == [2, 0]
    events = timeline.timeline(filing.job_called("RMA 17")).events
    assert [len(list(each.folder.iterdir())) for each in events if isinstance(each, Run)] == [2]


def test_an_old_tests_files_do_not_join_a_new_test_in_the_same_folder(go_to, tmp_path):
    (ledger := tmp_path / "first" / "trends" / ("a" * 16) / ("b" * 16)).mkdir(parents=True)
    old = shutil.copy(FIXTURES / "trend-file-3.json", ledger / f"{'0' * 16}.json")
    back_up(tmp_path / "backup.zip", Control())
    new = old.rename(ledger / f"{'1' * 16}.json")
    restore(tmp_path / "backup.zip", Control())
    assert list(ledger.iterdir()) == [new] and list((tmp_path / "first" / "set aside").rglob(old.name))


def link():
    member = zipfile.ZipInfo("recordings/link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    "name", ["../outside", "recordings/../../outside", "C:outside", "..\\outside", "absolute", link()]
)
def test_a_name_that_leads_outside_is_refused_before_anything_is_written(backup, go_to, tmp_path, name):
    changed = rewritten(backup, [((tmp_path / "outside").as_posix() if name == "absolute" else name, "text")])
    home = go_to("second")
    with pytest.raises(InputError, match="outside the data folder"):
        restore(changed, Control())
    assert not home.exists() and not (tmp_path / "outside").exists()


def test_files_that_are_no_part_of_a_backup_are_ignored(backup, go_to):
    names = ("window.ini", "Cache/kernel.nbi", "attachments/run.exe", "models.json")
    home = go_to("second")
    restore(rewritten(backup, [(name, "text") for name in names]), Control())
    assert found("sn-0042") and not any((home / name).exists() for name in names)


def test_bad_backups_are_refused_and_change_nothing(backup, go_to, tmp_path, monkeypatch):
    with zipfile.ZipFile(backup) as good:
        contents, database = (
            json.decode(good.read("backup.json")),
            Path(good.extract("history.sqlite", tmp_path)),
        )
    lacking = Path(shutil.copy(database, tmp_path / "partial"))
    for path, change in ((database, "CREATE VIEW more AS SELECT 1"), (lacking, "DROP TABLE details")):
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(change)
    misplaced = contents | {"models": [{"member": "history.sqlite", "sha256": "0" * 64}]}
    cases = [
        ("backup.json", json.encode(contents | {"format": 99}), "newer"),
        ("backup.json", json.encode(misplaced), "damaged"),
        ("history.sqlite", lacking.read_bytes(), "lacks tables"),
        ("history.sqlite", b"no database" * 99, "damaged"),
        ("history.sqlite", database.read_bytes(), "more than tables"),
        (f"attachments/{PHOTO.file}", b"another photo", "fingerprint"),
        ("padding", bytes(60_000_000), "far more"),
    ]
    monkeypatch.setattr(archive, "_ALLOWANCE", 0)
    monkeypatch.setattr(archive, "_LARGEST_RATIO", 50)
    go_to("second")
    for name, content, cause in cases:
        with pytest.raises(InputError, match=cause):
            restore(rewritten(backup, [(name, content)], [name]), Control())
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-100])
    for path in (tmp_path / "cut.zip", tmp_path / "absent.zip", tmp_path):
        with pytest.raises(InputError, match=path.name):
            restore(path, Control())
    assert found("") == []


def test_a_damaged_entry_keeps_no_other_out(backup, go_to, tmp_path):
    with zipfile.ZipFile(backup) as good:
        database = Path(good.extract("history.sqlite", tmp_path))
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE details SET body = x'00'")
        connection.execute("UPDATE changes SET fields = '[' WHERE kind = 'Note'")
    go_to("second")
    restored = restore(
        rewritten(backup, [(database.name, database.read_bytes())], [database.name]), Control()
    )
    assert [*map(str, restored.remarks)] == ["Damaged entries were left out: 2."] and restored.counts[
        "Teardown"
    ] == 1


def test_a_cancelled_backup_leaves_the_earlier_one(backup):
    before = backup.read_bytes()
    control = Control(
        lambda event: isinstance(event, Progress) and "Packing" in event.stage and control.cancel()
    )
    with pytest.raises(Cancelled):
        back_up(backup, control)
    assert backup.read_bytes() == before


def test_a_backup_of_version_1_is_restored(go_to):
    counts = restore(FIXTURES / "backup-1.zip", Control()).counts
    assert (counts["Diagnosis"], counts["recording"], counts["model"], counts["setting"]) == (1, 3, 1, 1)
    assert read_attachment(find(Search("sn-0042"), reports=9).reports[0].file).startswith(b"<!DOCTYPE html>")
