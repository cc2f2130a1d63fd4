import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import speaking
from engine.core.recording import Source
from engine.records import history
from engine.records.digest import digest_of
from engine.records.history import Record, Search
from engine.records.history_file import history_path
from engine.records.lab import deleting, filing, lots, search, timeline
from engine.records.lab.attachments import attachment_path, read_attachment
from engine.records.lab.finding import find
from engine.records.lab.issuing import Subject, draft_for
from engine.records.lab.items import Decision, IssuedReport, Job, Note, Run, Specimen, Teardown
from engine.records.lab.relinking import relink
from engine.records.lab.track_record import track_records
from engine.workflows.batch import recorded_batch
from tests.lab_record import (
    PHOTO,
    SETUP,
    diagnose,
    fill,
    found,
    issue_report,
    keep_lot,
    noise,
    recording,
    signed,
    tear_down,
)

FIXTURES = Path(__file__).parents[1] / "fixtures"


def serials(text=""):
    groups = find(Search(text), specimens=100).groups
    return {job and job.name: sorted(each.serial for each in own) for job, own in groups}


@pytest.mark.parametrize("rare", [0, 1, 2, 1000])
def test_one_search_finds_every_field(tmp_path, monkeypatch, rare):
    """The results are the same whether the rows that hold a word are looked up, partly listed or listed."""
    monkeypatch.setattr(search, "_RARE", rare)
    fill(tmp_path)
    diagnose(recording(tmp_path, "other", "inner", 1), "X9")
    words = (
        "n-004",
        "sn0042",
        "\uff33\uff2e-0042",
        "洛",
        "po-553",
        "rma 17",
        "R-2026-031",
        "BURNT",
        "idler",
        "subsurface",
    )
    for text in (*words, "outer ring", "analyst", "simulated return.npy", "run 5 sn-0042", "burnt 洛阳"):
        assert found(text) == ["simulated return"], text
        assert serials(text) == {"RMA 17": ["SN-0042"]}, text
    with speaking("zh"):
        assert (found("疲劳"), found("内圈")) == (["simulated return"], ["other"])
    assert found("sn-0042 x9") == found("' OR 1 --") == found("sn*42") == found("[a-z]") == found("?") == []
    for text in ("l-77", "supplier 9", "b2 rejected"):
        assert [each.header.number for each in find(Search(text), lots=9).lots] == ["L-77"]
    for text, count in (("2026-031", 1), ("洛阳", 1), ("idler", 1), ("x9", 0)):
        assert len(find(Search(text), reports=9).reports) == count


def test_a_timeline_holds_all_that_happened_newest_first(tmp_path):
    id, specimen = fill(tmp_path)
    sha256 = next(history.recall([id])).measurement.sha256
    source, measured = noise(tmp_path, "", 20.0)
    lots.save_lot(lots.KeptLot().with_measured([(source, replace(measured, sha256=sha256))]), lots.KeptLot())
    shown = timeline.timeline(specimen)
    assert [type(each) for each in shown.events] == [
        timeline.Graded,
        IssuedReport,
        Run,
        Teardown,
        Note,
        Record,
    ]
    assert timeline.timeline(shown.job.id).events == shown.events


def test_a_signed_recording_keeps_its_sign_off_and_specimen_when_diagnosed_again(tmp_path):
    first = diagnose(path := recording(tmp_path, "a"))
    specimen = filing.file_under(Job(name="J"), Specimen(serial="7"), [first.id])
    history.sign_off([first.id], signed(places=("cage",)))
    sources = [Source(Path(shutil.copy(path, tmp_path / "copy.npy")), SETUP), Source(path, SETUP, end_s=0.7)]
    (again, diagnosis), (stretch, _) = recorded_batch(sources, None, None, Control())
    assert (again.standing.location, again.findings.location, again.owner) == ("cage", "outer", specimen)
    assert diagnosis.findings.sign_offs == (signed(places=("cage",)),)
    assert (stretch.findings.sign_offs, stretch.owner) == ((), "")
    own_job, other_job = (filing.file_under(Job(name=name), None) for name in "JK")
    for job, owner in ((own_job, specimen), (other_job, other_job)):
        (id,) = history.keep([diagnosis], [""], job)
        assert history.records([id])[id].owner == owner


def test_a_serial_number_from_a_manifest_never_joins_a_customers_job(tmp_path):
    filing.file_under(Job(name="J"), Specimen(serial="001"))
    diagnose(recording(tmp_path, "a"), "001")
    assert serials() == {"J": ["001"], None: ["001"]}
    assert timeline.timeline(filing.job_called("j")).events == []
    with pytest.raises(InputError, match="Several specimens"):
        filing.job_holding("001")


def test_filing_a_loose_specimen_brings_its_teardown_along(tmp_path):
    record = diagnose(recording(tmp_path, "a"), "sn 7")
    tear_down(record.id, "outer")
    specimen = filing.file_under(Job(customer="Customer 1"), Specimen(serial=" SN  7 "), [record.id])
    assert serials() == {"Customer 1": ["SN 7"]}
    shown = timeline.timeline(specimen)
    assert [type(each) for each in shown.events] == [Teardown, Record] and shown.specimen.bearing == "6205"


def test_a_renamed_specimen_is_found_by_both_names_and_merges_with_a_namesake_only_if_asked(tmp_path):
    one, two = (diagnose(recording(tmp_path, name, seed=seed), name * 3) for seed, name in enumerate("qz"))
    filing.file_under(Job(), replace(timeline.timeline(one.owner).specimen, serial="WWW"))
    assert found("qqq") == found("www") == ["q"] and history.records([one.id])[one.id].specimen == "WWW"
    assert timeline.timeline(one.owner).earlier == [("serial", "qqq")]
    namesake = replace(timeline.timeline(two.owner).specimen, serial="www")
    with pytest.raises(filing.SerialTaken, match="WWW"):
        filing.file_under(Job(), namesake)
    assert serials() == {None: ["WWW", "zzz"]}
    assert filing.file_under(Job(), namesake, merge=True) == one.owner
    assert found("www") == ["q", "z"] and serials() == {None: ["WWW"]}


def test_deleting_a_job_keeps_diagnoses_and_reports_and_removes_its_photos(tmp_path):
    fill(tmp_path)
    deleting.delete_items([filing.job_called("RMA 17")])
    (report,) = find(Search(), reports=9).reports
    assert found("r-2026-031") == ["simulated return"] and found("burnt") == []
    assert read_attachment(report.file) and not attachment_path(PHOTO.file).exists()


def test_reports_are_kept_as_issued_and_revised_only_when_they_change(tmp_path):
    ids = [diagnose(recording(tmp_path, "a")).id]
    fields = {"number": "R-1", "customer": "Customer 1", "photos": (PHOTO,)}
    written = [
        issue_report(tmp_path / "r.html", ids, notes, **fields).read_bytes()
        for notes in ("", "", "Corrected")
    ]
    reports = find(Search("customer 1"), reports=9).reports[::-1]
    assert [each.revision for each in reports] == [1, 1, 2] and found("r-1") == ["a"]
    assert [read_attachment(each.file) for each in reports] == written
    assert [b"R-1, revision 2" in each for each in written] == [False, False, True]
    draft = draft_for(Subject(ids))
    assert (draft.particulars["number"], draft.notes, draft.photos) == ("R-1", "Corrected", (PHOTO,))
    attachment_path(reports[0].file).write_bytes(b"altered")
    with pytest.raises(InputError, match="changed"):
        read_attachment(reports[0].file)


def test_a_refiled_diagnosis_is_not_reported_to_its_former_customer(tmp_path):
    ids = [diagnose(recording(tmp_path, "a")).id]
    filing.file_under(Job(customer="Customer 1"), Specimen(serial="1"), ids)
    issue_report(tmp_path / "r.html", ids, number="R-1", customer="Customer 1, Ltd")
    assert draft_for(Subject(ids)).particulars == {
        "number": "R-1",
        "customer": "Customer 1, Ltd",
        "serial": "1",
    }
    filing.file_under(Job(customer="Customer 2"), Specimen(serial="1"), ids)
    assert draft_for(Subject(ids)).particulars["customer"] == "Customer 2"


def test_a_report_on_two_customers_bearings_names_neither(tmp_path):
    ids = [diagnose(recording(tmp_path, name, seed=seed)).id for seed, name in enumerate("ab")]
    for id in ids:
        filing.file_under(Job(customer=f"Customer {id}"), Specimen(serial="1"), [id])
    assert draft_for(Subject(ids)).particulars == {}
    assert draft_for(Subject(ids[1:])).particulars["customer"] == "Customer 2"


def test_the_track_record_counts_each_recording_once_and_none_that_a_model_learned(tmp_path, rig, model):
    cases = (
        ("outer", ["outer", "cage"]),
        ("outer", ["inner"]),
        ("inner", []),
        ("healthy", ["cage"]),
        ("healthy", []),
    )
    for seed, (condition, truth) in enumerate(cases):
        tear_down(diagnose(path := recording(tmp_path, f"r{seed}", condition, seed), f"S{seed}").id, *truth)
    diagnose(path)
    diagnose(path, model=model)
    ((trained, _),) = recorded_batch([rig.training[0].source], model, None, Control())
    tear_down(trained.id)
    alone, with_model = track_records()
    assert (alone.model, alone.bearings) == (None, 5)
    assert alone.counts == {"right": 2, "wrong_place": 1, "false_alarms": 1, "missed": 1}
    assert (with_model.model.identity, len(with_model.checked), with_model.trained_on) == (
        model.card.identity,
        1,
        1,
    )


def test_a_decided_lot_keeps_its_limits_and_results_until_it_is_reopened(tmp_path):
    keep_lot(tmp_path)
    kept = lots.lot_numbered(" l-77", "supplier 9")
    assert [grade.outcome for grade in kept.lot.grades] == ["pass", "fail"]
    assert (kept.decision.outcome, kept.decision.author, kept.decision.bearings) == (
        "rejected",
        "Inspector 1",
        2,
    )
    with pytest.raises(InputError, match="has been decided"):
        lots.save_lot(kept.with_measured([noise(tmp_path, "B3", 1.0)]), kept)
    with pytest.raises(InputError, match="Give the reason"):
        lots.decided(kept, Decision(outcome="accepted", author="Inspector 2"))
    reopened = lots.decided(kept, Decision(outcome="reopened", author="Inspector 2", text="Measure again"))
    lots.save_lot(reopened, kept)
    lots.save_lot(replace(reopened, gradings=reopened.gradings[:1]), reopened)
    now = lots.load_lot(kept.header.id)
    assert (now.decision, len(now.decisions), len(now.gradings)) == (None, 2, 1)


def test_a_lots_specimens_go_with_their_gradings_unless_they_hold_more(tmp_path):
    new = lots.new_lot("L-1")
    lots.save_lot(kept := new.with_measured([noise(tmp_path, name, 1.0) for name in "ABCDE"]), new)
    lots.save_lot(replace(kept, gradings=kept.gradings[1:]), kept)
    assert serials() == {None: ["B", "C", "D", "E"]}
    _, noted, diagnosed, in_job = (each.specimen for each in lots.load_lot(kept.header.id).gradings)
    filing.add_note(Note(owner=noted, text="Seal is torn"), [])
    filing.file_under(Job(), timeline.timeline(diagnosed).specimen, [diagnose(recording(tmp_path, "d")).id])
    filing.file_under(Job(name="J"), timeline.timeline(in_job).specimen)
    deleting.delete_items([kept.header.id])
    assert serials() == {"J": ["E"], None: ["C", "D"]}


def test_reading_a_history_that_does_not_exist_creates_none():
    assert found("a") == [] and serials() == {} and track_records() == [] and lots.load_lot("a") is None
    assert not history_path().exists()


def test_two_lots_bearings_with_one_serial_number_are_two_specimens(tmp_path):
    paths = [recording(tmp_path, name, seed=seed) for seed, name in enumerate("abc")]

    def grade(kept, path):
        _, measured = noise(tmp_path, "001", 20.0)
        more = kept.with_measured([(Source(path), replace(measured, path=path, sha256=digest_of(path)))])
        lots.save_lot(more, kept)
        return more

    def timelines():
        shown = (timeline.timeline(each.id) for _, own in find(Search(), specimens=9).groups for each in own)
        return sorted(
            (
                [event.header.supplier for event in each.events if isinstance(event, timeline.Graded)],
                sorted(record.path.stem for record in each.records),
            )
            for each in shown
        )

    diagnose(paths[0], "001")  # one bearing is diagnosed before its grading, and the other after
    first = grade(lots.new_lot("1", "Supplier A"), paths[0])
    grade(lots.new_lot("1", "Supplier B"), paths[1])
    second = diagnose(paths[1], "001")
    assert timelines() == [(["Supplier A"], ["a"]), (["Supplier B"], ["b"])]
    filing.file_under(Job(name="J"), None, [second.id])
    grade(first, paths[2])
    assert timelines() == [(["Supplier A"], ["a"]), (["Supplier B"], ["b"])]
    assert serials() == {"J": ["001"], None: ["001"]}


def test_moved_and_renamed_recordings_are_found_by_their_fingerprint(tmp_path):
    id, specimen = fill(tmp_path / "old")
    (tmp_path / "old").rename(new := tmp_path / "new")
    (new / "simulated return.npy").rename(new / "renamed.npy")
    recording(new, "simulated return", seed=5)  # a namesake with other content
    assert relink(new, Control()) == (2, 2)  # the lot's two files never existed
    assert next(history.recall([id])).source.path == new / "renamed.npy"
    assert [each.folder for each in timeline.timeline(specimen).events if isinstance(each, Run)] == [
        new / "run 5"
    ]
    diagnose((new / "renamed.npy").rename(tmp_path / "again.npy"))
    assert found("sn-0042") == ["again", "again"]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_old_historys_names_become_specimens(version):
    shutil.copy(FIXTURES / f"history-{version}.sqlite", history_path())
    with closing(sqlite3.connect(history_path())) as database, database:
        database.execute("UPDATE diagnoses SET specimen = iif(id = 1, 'Ölbad 7', ' ölbad  7')")
        (count,) = database.execute("SELECT count(*) FROM diagnoses").fetchone()
    ((job, (specimen,)),) = find(Search("ÖLBAD"), specimens=9).groups
    records = timeline.timeline(specimen.id).records
    assert job is None and len(list(history.recall([each.id for each in records]))) == count
    assert [path.name for path in history_path().parent.iterdir()] == ["history.sqlite"]


def test_a_history_of_version_4_opens_whole():
    shutil.copy(FIXTURES / "history-4.sqlite", history_path())
    (record,) = history.search(Search("sn-0042 r-2026-031 burnt"), 9)
    shown = timeline.timeline(record.owner)
    assert [type(each) for each in shown.events] == [IssuedReport, Run, Teardown, Note, Record]
    assert (shown.job.customer, shown.events[2].damage[0].length_mm) == ("Customer 洛阳", 2.5)
    assert next(history.recall([record.id])).findings.sign_offs
    assert lots.lot_numbered("L-77", "").lot.counts == {"pass": 1, "fail": 1}
