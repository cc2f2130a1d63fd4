"""The timeline of a specimen or a job: its diagnoses, gradings, notes, teardowns, runs and reports."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from sqlite3 import Connection

from engine.inspection.grading.lot import Grade, graded
from engine.records import history
from engine.records.history_file import opened
from engine.records.lab import moved, store
from engine.records.lab.items import Decision, Grading, Item, Job, LotHeader, Note, Run, Specimen

MOST_DIAGNOSES = 1000  # the newest of one timeline


@dataclass(frozen=True)
class Graded:
    """A specimen's grade in one lot."""

    at: datetime
    header: LotHeader
    grade: Grade


@dataclass(frozen=True)
class ListedLot:
    header: LotHeader
    decision: Decision | None


Event = history.Record | Graded | ListedLot | Item


@dataclass(frozen=True)
class Timeline:
    job: Job | None
    specimen: Specimen | None  # None for the timeline of a whole job
    earlier: list[tuple[str, str]]  # the fields and values that edits have replaced
    events: list[Event]  # newest first
    serials: dict[str, str]  # of a job's specimens, by id

    def serial_of(self, event: Event) -> str:
        """Return which of a job's specimens the event belongs to. A specimen's own timeline needs none."""
        if self.specimen or isinstance(event, ListedLot):
            return ""
        return event.grade.name if isinstance(event, Graded) else self.serials.get(event.owner, "")

    @property
    def subject(self) -> Item:
        subject = self.specimen or self.job
        assert subject
        return subject

    @property
    def records(self) -> list[history.Record]:
        return [each for each in self.events if isinstance(each, history.Record)]


def time_of(event: Event) -> datetime:
    if isinstance(event, history.Record):
        return event.diagnosed_at
    return (event.header if isinstance(event, ListedLot) else event).at.astimezone()


def jobs_of(owners: Iterable[str]) -> dict[str, Job]:
    """Return the job of each specimen or job in `owners` that has one."""
    with opened(to_read=True) as database:
        return {owner: job for owner in owners if (job := job_and_specimen(database, owner)[0])}


def job_and_specimen(database: Connection, owner: str) -> tuple[Job | None, Specimen | None]:
    specimen = store.find(database, Specimen, owner)
    return store.find(database, Job, specimen.owner if specimen else owner), specimen


def timeline(id: str) -> Timeline | None:
    """Return the timeline of a specimen, or of a job with all its specimens. None means it was deleted."""
    with opened(to_read=True) as database:
        job, specimen = job_and_specimen(database, id)
        if not (job or specimen):
            return None
        serials = {each.id: each.serial for each in store.owned(database, Specimen, [id])}
        owners = [id, *serials]
        newest = database.execute(
            f"SELECT id, uid, sha256 FROM diagnoses WHERE id IN (SELECT id FROM diagnoses "
            f"WHERE owner {store.AMONG} ORDER BY at DESC LIMIT {MOST_DIAGNOSES})",
            [store.packed(owners)],
        ).fetchall()
        events: list[Event] = [*history.records_with_ids(database, (row[0] for row in newest))]
        linked = store.linking(database, Item, [*owners, *(link for row in newest for link in row[1:])])
        items = {each.id: each for each in (*store.owned(database, Item, owners), *linked)}.values()
        events += [each for each in items if isinstance(each, Note)]
        events += [
            replace(each, folder=moved.run_folder(database, each)) for each in items if isinstance(each, Run)
        ]
        events += _grades(database, [each for each in items if isinstance(each, Grading)])
        events.sort(key=time_of, reverse=True)
        return Timeline(job, specimen, store.earlier_values(database, id), events, serials)


def _grades(database: Connection, gradings: list[Grading]) -> list[Graded]:
    by_lot: dict[str, list[Grading]] = {}
    for each in gradings:
        by_lot.setdefault(each.owner, []).append(each)
    return [
        Graded(by_lot[header.id][-1].at, header, grade)
        for header in store.with_ids(database, LotHeader, by_lot)
        for grade in graded([each.measured for each in by_lot[header.id]], header.limits).grades
    ]
