"""A small simulated lab record, and what a data folder holds, for the tests of filing and backups."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from engine.core.control import Control
from engine.core.recording import Setup, Source
from engine.diagnosis.result import SignOff
from engine.diagnosis.teardown import Damage
from engine.inspection.grading.bands import NoiseReading
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import NoiseMeasured
from engine.presentation.reports.diagnosis import diagnosis_report
from engine.presentation.reports.particulars import Particulars
from engine.presentation.reports.webpage import write_html
from engine.records import history
from engine.records.lab import filing, lots
from engine.records.lab.attachments import Photo
from engine.records.lab.issuing import Subject
from engine.records.lab.items import Decision, Job, Note, Specimen, Teardown
from engine.records.letterhead import Letterhead
from engine.simulation.signal import Specimen as Simulated
from engine.simulation.signal import simulate
from engine.workflows.batch import recorded_batch
from engine.workflows.issue import issue

SETUP = Setup(sample_rate_hz=12_000.0, rpm=1800.0, bearing="6205", unit="g")
PHOTO = Photo(b"simulated photo", 1.5, "Outer ring")
LIMITS = Limits("Incoming", 1800, {"low": 100.0})


def recording(folder, name, condition="outer", seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    np.save(
        path := folder / f"{name}.npy", simulate(Simulated(condition, 2), seconds=1, seed=seed).astype("f4")
    )
    return path


def diagnose_batch(*arguments):
    return (diagnosis for _, diagnosis in recorded_batch(*arguments))


def diagnose(path, serial="", model=None):
    ((record, _),) = recorded_batch([Source(path, SETUP)], model, None, Control(), [serial])
    return record


def signed(name="Analyst 1", places=("outer",), day=1):
    return SignOff(name, datetime(2026, 3, day, tzinfo=UTC), "fault" if places else "healthy", places, "Seen")


def tear_down(id, *places, photos=()):
    damage = tuple(Damage(place, "fatigue_subsurface", 2.5, 1) for place in places)
    filing.record_teardown(Teardown(author="Analyst 1", damage=damage), photos, [id], signed(places=places))


def issue_report(path, ids, notes="", **particulars):
    report = diagnosis_report(list(history.recall(ids)), Letterhead(), notes=notes)
    report = replace(report, particulars=Particulars(**particulars))
    assert issue(report, Subject(ids), path, lambda final: write_html(final, path, Control())) is None
    return path


def noise(folder, serial, low):
    path = folder / f"{serial}.wav"
    readings = (NoiseReading("1", {"low": low}),)
    return Source(path), NoiseMeasured(
        path, serial, readings, rpm_range=(1800, 1800), sha256=serial.ljust(64, "0")
    )


def keep_lot(folder):
    new = lots.new_lot("L-77", "Supplier 9", LIMITS)
    kept = new.with_measured([noise(folder, "B1", 50.0), noise(folder, "B2", 150.0)])
    kept = lots.decided(kept, Decision(outcome="rejected", author="Inspector 1"))
    lots.save_lot(kept, new)
    return kept


def fill(folder):
    """Keep one of everything, and return the diagnosis's id and its specimen's."""
    id = diagnose(recording(folder, "simulated return")).id
    job = Job(name="RMA 17", customer="Customer 洛阳", order="PO-553")
    specimen = filing.file_under(job, Specimen(serial="SN-0042", bearing="6205", description="Idler"), [id])
    filing.add_note(Note(owner=specimen, text="Grease smells burnt", author="Analyst 1"), [])
    tear_down(id, "outer", photos=[PHOTO])
    for number in range(2):
        recording(folder / "run 5", f"simulated {number}", "healthy", number)
    filing.link_run(specimen, folder / "run 5", Control())
    issue_report(folder / "report.html", [id], number="R-2026-031", serial="SN-0042")
    keep_lot(folder)
    return id, specimen


def found(text):
    return sorted(each.path.stem for each in history.search(history.Search(text), 100))


def held(home):
    """Return every row and file of the record, without what differs between two computers."""
    queries = (
        "SELECT uid, at, file, specimen, owner, finding, model FROM diagnoses",
        "SELECT uid, body FROM diagnoses JOIN details USING (id)",
        "SELECT * FROM changes",
        "SELECT * FROM items",
        "SELECT * FROM links",
    )
    with closing(sqlite3.connect(home / "history.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        rows = {row for query in queries for row in database.execute(query)}
    files = (path for path in home.glob("*/**/*") if path.is_file() and path.suffix != ".part")
    return rows | {
        (name, path.read_bytes())
        for path in files
        if not (name := path.relative_to(home).as_posix()).startswith("restoring/")
    }
