"""Files diagnoses, notes, teardowns and runs under jobs and specimens."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.diagnosis.result import Diagnosis, SignOff
from engine.reading.datasets.discovery import find_recordings
from engine.records import history
from engine.records.digest import digest_of
from engine.records.history_file import opened, writing
from engine.records.history_schema import update_row
from engine.records.lab import store
from engine.records.lab.attachments import Photo, keep_photos
from engine.records.lab.deleting import has_diagnoses, remove_if_empty
from engine.records.lab.items import LONGEST_FIELD, Grading, Item, Job, Note, Run, Specimen, Teardown, folded
from engine.records.trend import load_choices


class SerialTaken(InputError):
    """An edit would give a specimen the serial number of another in its job."""


def tidy(text: str) -> str:
    """Return a typed name or number with single spaces, or raise InputError if it is too long."""
    if len(text := " ".join(text.split())) > LONGEST_FIELD:
        raise InputError(
            phrase("The text is too long."),
            phrase("Keep names and numbers to {most} letters.", most=LONGEST_FIELD),
        )
    return text


def nameless_error(item: Job | Specimen) -> InputError:
    cause = (
        phrase("A job needs a name.")
        if isinstance(item, Job)
        else phrase("A specimen needs a serial number.")
    )
    return InputError(cause, phrase("Type one."))


def file_under(job: Job, specimen: Specimen | None, ids: Sequence[int] = (), merge: bool = False) -> str:
    """Save a job and a specimen in it, and file the diagnoses there. Return the specimen's id, or the job's.

    Either may be blank. One with no id is looked up by name, and its blank fields keep what is stored. With
    no `specimen`, each diagnosis keeps its serial number. With `merge`, a stored specimen that is given the
    serial number of another becomes one with it. Without, that raises SerialTaken and nothing is saved.
    """
    with writing() as database:
        owner = _saved_job(database, job)
        if specimen:
            specimen = _saved_specimen(database, replace(specimen, owner=owner), merge)
        _file(database, ids, owner, specimen)
    return (specimen and specimen.id) or owner


def job_called(name: str) -> str:
    """Return the id of the latest job with this name."""
    with opened(to_read=True) as database:
        if jobs := store.named(database, Job, name):
            return jobs[-1].id
    raise InputError(
        phrase("There is no job called “{name}”.", name=name), phrase("Search the history for it.")
    )


def job_holding(serial: str) -> str:
    """Return the id of the job that has this serial number, or "" if none does."""
    with opened(to_read=True) as database:
        owners = {each.owner for each in store.named(database, Specimen, serial)}
        if len(owners) > 1:
            jobs = store.with_ids(database, Job, owners)
            raise InputError(
                phrase("Several specimens have the serial number “{serial}”.", serial=serial),
                phrase("Name its job, such as {names:list 5}.", names=[each.name for each in jobs]),
            )
    return next(iter(owners), "")


def add_note(note: Note, photos: Sequence[Photo]) -> None:
    if not (note.text.strip() or photos):
        raise InputError(phrase("The note is empty."), phrase("Write something, or add a photo."))
    note = replace(note, photos=keep_photos(photos))
    with writing() as database:
        store.save(database, note)


def record_teardown(
    teardown: Teardown, photos: Sequence[Photo], ids: Sequence[int], signed: SignOff, serial: str = ""
) -> list[Diagnosis]:
    """Sign off the diagnoses, and keep the teardown with the specimen of each. Return them as signed.

    Diagnoses with no specimen are filed under `serial` first. With no diagnoses, `teardown.owner` gets it.
    """
    teardown, serial = replace(teardown, photos=keep_photos(photos)), tidy(serial)
    with writing() as database:
        amended = [history.add_sign_off(database, id, signed) for id in ids]
        by_owner: dict[str, list[int]] = {} if ids else {teardown.owner: []}
        for record in history.records_with_ids(database, ids):
            assert record.id
            owner = record.owner
            if serial and not record.specimen:
                specimen = _saved_specimen(database, Specimen(owner=owner, serial=serial))
                _file(database, [record.id], owner, specimen)
                owner = specimen.id
            by_owner.setdefault(owner, []).append(record.id)
        for owner, own in by_owner.items():
            store.save(database, replace(teardown, owner=owner, diagnoses=history.uids_of(database, own)))
    return amended


def specimen_of_lot(database: Connection, grading: Grading) -> str:
    """Return the id of a graded recording's specimen, which is created if its lot has none of that name.

    A diagnosis of the same recording that has only been given the serial number moves to that specimen.
    """
    if not (serial := " ".join(grading.measured.specimen.split())):
        return ""
    in_lot = (each for each in store.named(database, Specimen, serial) if each.lot == grading.owner)
    specimen = next(in_lot, None) or store.save(database, Specimen(serial=serial, lot=grading.owner))
    if unfiled := store.specimen_in(database, "", serial):
        query = "SELECT id FROM diagnoses WHERE sha256 = ? AND +owner = ?"
        ids = [id for (id,) in database.execute(query, [grading.measured.sha256, unfiled.id])]
        _file(database, ids, specimen.owner, specimen)
    return specimen.id


def link_run(specimen: str, folder: Path, control: Control) -> None:
    folder = folder.absolute()
    recordings = find_recordings([folder], control) if folder.is_dir() else []
    if not (recordings and (sha256 := digest_of(recordings[0]))):
        raise InputError(phrase("It holds no recordings."), phrase("Choose another."), folder)
    first, choices = recordings[0].relative_to(folder).as_posix(), load_choices(folder)
    run = Run(
        owner=specimen,
        folder=folder,
        first=first,
        sha256=sha256,
        answers=choices.answers if choices else None,
    )
    with writing() as database:
        if all(
            (each.folder, each.sha256) != (folder, sha256) for each in store.owned(database, Run, [specimen])
        ):
            store.save(database, run)


def _saved_job(database: Connection, job: Job) -> str:
    customer, order = tidy(job.customer), tidy(job.order)
    job = replace(job, name=tidy(job.name) or order or customer, customer=customer, order=order)
    namesakes = store.named(database, Job, job.name)
    if job.id and not job.name:
        raise nameless_error(job)
    if job.id and namesakes and all(each.id != job.id for each in namesakes):
        raise InputError(
            phrase("There is a job called “{name}” already.", name=job.name), phrase("Choose another name.")
        )
    if not job.id and namesakes:
        # A restore may have brought another customer's job of the same name.
        same = [each for each in namesakes if folded(each.customer) == folded(customer)] or namesakes
        job = replace(same[-1], customer=customer or same[-1].customer, order=order or same[-1].order)
    return store.save(database, job).id if job.name else ""


def _saved_specimen(database: Connection, specimen: Specimen, merge: bool = False) -> Specimen:
    serial, bearing, description = map(tidy, (specimen.serial, specimen.bearing, specimen.description))
    specimen = replace(specimen, serial=serial, bearing=bearing, description=description)
    if not serial:
        if specimen.id or description:
            raise nameless_error(specimen)
        return specimen
    twin = store.specimen_in(database, specimen.owner, serial, specimen.lot)
    if twin and twin.id != specimen.id:
        if specimen.id and not merge:
            raise SerialTaken(
                phrase("Another specimen has the serial number “{serial}” already.", serial=twin.serial),
                phrase("Type another serial number."),
            )
        if specimen.id:
            _absorb(database, specimen.id, twin)
        specimen = replace(twin, bearing=bearing or twin.bearing, description=description or twin.description)
    return store.save(database, specimen)


def _file(database: Connection, ids: Sequence[int], job: str, specimen: Specimen | None) -> None:
    moves: dict[str, Specimen] = {}  # where the diagnoses went, by their former owner
    for record in history.records_with_ids(database, ids):
        assert record.id
        old = store.find(database, Specimen, record.owner) or Specimen()
        new = specimen or _saved_specimen(database, Specimen(owner=job, serial=record.specimen, lot=old.lot))
        columns: dict[str, object] = {"owner": new.id or job, "specimen": new.serial, "filed_at": time.time()}
        update_row(database, record.id, columns)
        moves[record.owner] = new
    for old in store.with_ids(database, Specimen, moves):
        new = moves[old.id]
        if old.owner or folded(old.serial) != folded(new.serial) or has_diagnoses(database, old):
            remove_if_empty(database, old)
        else:  # a specimen in no job follows its diagnoses to the namesake that took them all
            _absorb(database, old.id, new)
            (new,) = store.with_ids(database, Specimen, [new.id])  # an earlier merge may have filled it in
            bearing, description = new.bearing or old.bearing, new.description or old.description
            store.save(
                database, replace(new, bearing=bearing, description=description, lot=new.lot or old.lot)
            )


def _absorb(database: Connection, old: str, into: Specimen) -> None:
    """Move all that is filed under the specimen `old` to another, and remove it."""
    for item in store.owned(database, Item, [old]):
        store.save(database, replace(item, owner=into.id))
    for grading in store.linking(database, Grading, [old]):
        store.save(database, replace(grading, specimen=into.id))
    database.execute(
        "UPDATE diagnoses SET owner = ?, specimen = ?, filed_at = ? WHERE owner = ?",
        [into.id, into.serial, time.time(), old],
    )
    store.remove(database, [old])
