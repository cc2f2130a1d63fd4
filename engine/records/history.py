"""Every diagnosis, in one SQLite file that several copies of the program can share.

Each call opens its own connection, so any thread may make it.
"""

import sqlite3
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from engine.core.chart import PinnedView
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.diagnosis.result import Diagnosis, Findings, SignOff
from engine.diagnosis.sign_off import check_sign_off, standing
from engine.learning.card import ModelCard
from engine.records import history_schema as schema
from engine.records.encoding import from_json, to_json
from engine.records.history_file import opened, writing
from engine.records.lab import moved, store
from engine.records.lab.items import Grading, Specimen, folded, new_id
from engine.records.lab.search import Matcher
from engine.records.lab.search import Search as Search

MOST_PINS = 12  # of one diagnosis


@dataclass(frozen=True)
class Record:
    """A diagnosis in brief: enough for a table row."""

    id: int | None  # None where the history could not keep it
    diagnosed_at: datetime
    path: Path  # where the recording is now, as far as is known
    specimen: str
    findings: Findings
    owner: str = ""  # the id of the specimen or job that it is filed under

    @property
    def standing(self) -> Findings:
        return standing(self.findings)


def keep(diagnoses: Sequence[Diagnosis], specimens: Sequence[str], job: str = "") -> list[int]:
    """Store all the diagnoses or none, under their serial numbers within the job, and return their ids.

    A signal that was diagnosed before keeps its sign-offs, and its specimen unless another is given.
    """
    with writing() as database:
        return [_insert(database, *pair, job) for pair in zip(diagnoses, specimens, strict=True)]


def search(wanted: Search, limit: int) -> list[Record]:
    """Return the newest `limit` matching records, newest first."""
    with opened(to_read=True) as database:
        return records_with_ids(database, Matcher(database, wanted).diagnoses(limit))


def records(ids: Sequence[int]) -> dict[int | None, Record]:
    """Return the present records of those diagnoses in `ids` that still exist."""
    with opened(to_read=True) as database:
        return {each.id: each for each in records_with_ids(database, ids)}


def records_with_ids(database: sqlite3.Connection, ids: Iterable[int]) -> list[Record]:
    """Return the records, newest first."""
    rows = database.execute(
        "SELECT id, at, file, found, specimen, finding, owner FROM diagnoses "
        f"LEFT JOIN moved USING (sha256, file) WHERE id {store.AMONG} ORDER BY +at DESC, id",
        [store.packed(ids)],
    )
    return [
        Record(
            id,
            datetime.fromtimestamp(at).astimezone(),
            moved.current_path(Path(file), found),
            specimen,
            from_json(text, Findings),
            owner,
        )
        for id, at, file, found, specimen, text, owner in rows
    ]


def uids_of(database: sqlite3.Connection, ids: Sequence[int]) -> tuple[str, ...]:
    rows = database.execute(f"SELECT uid FROM diagnoses WHERE id {store.AMONG}", [store.packed(ids)])
    return tuple(uid for (uid,) in rows)


def uids_by_id(database: sqlite3.Connection, uids: Iterable[str]) -> dict[int, str]:
    """Return those of `uids` that name a diagnosis in this history, each under its id."""
    return dict(
        database.execute(f"SELECT id, uid FROM diagnoses WHERE uid {store.AMONG}", [store.packed(uids)])
    )


def recall(ids: Sequence[int]) -> Generator[Diagnosis, None, None]:
    """Yield the diagnoses as they were made. Their recordings and models need not exist any more."""
    with opened(to_read=True) as database:
        for id in ids:
            yield _relocated(database, _stored(database, id))


def sign_off(ids: Sequence[int], signed: SignOff) -> list[Diagnosis]:
    with writing() as database:
        return [add_sign_off(database, id, signed) for id in ids]


def add_sign_off(database: sqlite3.Connection, id: int, signed: SignOff) -> Diagnosis:
    """Add a sign-off to a diagnosis. The program's verdict and earlier sign-offs stay unchanged."""
    check_sign_off(signed)
    return _amend(database, id, lambda old: with_sign_offs(old, (*old.findings.sign_offs, signed)))


def with_sign_offs(diagnosis: Diagnosis, sign_offs: Sequence[SignOff]) -> Diagnosis:
    return replace(diagnosis, findings=replace(diagnosis.findings, sign_offs=tuple(sign_offs)))


def pin(id: int, view: PinnedView) -> Diagnosis:
    def added(old: Diagnosis) -> Diagnosis:
        if len(old.pins) >= MOST_PINS:
            raise InputError(
                phrase("A report holds at most {most} pinned views.", most=MOST_PINS),
                phrase("Remove one first."),
            )
        return replace(old, pins=(*old.pins, view))

    return amend(id, added)


def unpin(id: int, view: PinnedView) -> Diagnosis:
    """Remove a pinned view, matched by content since another window may have changed the list meanwhile."""
    gone = to_json(view)
    return amend(id, lambda old: replace(old, pins=tuple(pin for pin in old.pins if to_json(pin) != gone)))


def amend(id: int, change: Callable[[Diagnosis], Diagnosis]) -> Diagnosis:
    with writing() as database:
        return _amend(database, id, change)


def delete(ids: Sequence[int]) -> None:
    with writing() as database:
        database.executemany("DELETE FROM diagnoses WHERE id = ?", [(id,) for id in ids])


@lru_cache(maxsize=8)
def card_in(text: bytes) -> ModelCard:
    return from_json(text, ModelCard)


def _stored(database: sqlite3.Connection, id: int) -> Diagnosis:
    row = database.execute(
        "SELECT body, card FROM diagnoses JOIN details USING (id) "
        "LEFT JOIN models ON key = model WHERE id = ?",
        [id],
    ).fetchone()
    if row is None:
        raise InputError(
            phrase("This diagnosis was deleted from the history."), phrase("Diagnose the file again.")
        )
    return replace(schema.diagnosis_in(row[0]), model=row[1] and card_in(row[1]))


def _relocated(database: sqlite3.Connection, diagnosis: Diagnosis) -> Diagnosis:
    """Return the diagnosis with the path at which its recording is now."""
    source, measured = diagnosis.source, diagnosis.measurement
    path = moved.located(database, measured.sha256, source.path) if measured else source.path
    return replace(diagnosis, source=replace(source, path=path))


def _amend(database: sqlite3.Connection, id: int, change: Callable[[Diagnosis], Diagnosis]) -> Diagnosis:
    schema.rewrite(database, id, changed := change(_stored(database, id)))
    return _relocated(database, changed)


def _insert(database: sqlite3.Connection, diagnosis: Diagnosis, serial: str, job: str) -> int:
    measured, path = diagnosis.measurement, diagnosis.source.path.absolute()
    if measured:
        moved.note_seen(database, measured.sha256, path)
    if not diagnosis.findings.sign_offs and (signed := _last(database, diagnosis, "finding", "signed_at")):
        diagnosis = with_sign_offs(diagnosis, from_json(signed[0], Findings).sign_offs)
    owner, serial = _filing(database, diagnosis, " ".join(serial.split()), job)
    diagnosis = replace(diagnosis, source=replace(diagnosis.source, path=path))
    columns = schema.identifying_columns(diagnosis) | schema.describing_columns(diagnosis)
    columns |= {
        "uid": new_id(),
        "model": schema.insert_card(database, to_json(diagnosis.model)) if diagnosis.model else None,
        "specimen": serial,
        "owner": owner,
        "filed_at": time.time() if owner else 0,
    }
    return schema.insert_row(database, columns, schema.body_of(diagnosis))


def _filing(database: sqlite3.Connection, diagnosis: Diagnosis, serial: str, job: str) -> tuple[str, str]:
    """Return the owner and serial number of a new diagnosis, creating its specimen if that is new."""
    before = _last(database, diagnosis, "owner, specimen", "filed_at")  # not shown
    if before and folded(serial) in ("", folded(before[1])):
        earlier = store.find(database, Specimen, before[0])
        if not job or (earlier and earlier.owner == job):
            return before
    if not serial:
        return job, ""
    measured = diagnosis.measurement
    graded = _graded_specimen(database, measured.sha256, serial) if measured and not job else None
    specimen = graded or store.specimen_in(database, job, serial) or Specimen(owner=job, serial=serial)
    bearing = measured.bearing if measured else None
    if not specimen.id or (bearing and not specimen.bearing):
        specimen = store.save(database, replace(specimen, bearing=bearing.name if bearing else ""))
    return specimen.id, specimen.serial


def _graded_specimen(database: sqlite3.Connection, sha256: str, serial: str) -> Specimen | None:
    """Return the specimen with this serial number that a lot has graded by this very recording."""
    ids = [each.specimen for each in store.linking(database, Grading, [sha256])]
    specimens = store.with_ids(database, Specimen, ids) if ids else []
    return next((each for each in specimens if folded(each.serial) == folded(serial)), None)


def _last(database: sqlite3.Connection, diagnosis: Diagnosis, columns: str, time_column: str) -> Any:
    """Return the columns of the same signal's diagnosis that was signed or filed last, or None."""
    return database.execute(
        f"SELECT {columns} FROM diagnoses WHERE sha256 = ? AND part = ? AND {time_column} > 0 "
        f"ORDER BY {time_column} DESC LIMIT 1",
        [(diagnosis.measurement and diagnosis.measurement.sha256) or None, schema.part_of(diagnosis)],
    ).fetchone()
