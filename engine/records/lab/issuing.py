"""What the record knows for a new report, and the keeping of reports as they were issued."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from sqlite3 import Connection

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.records import history
from engine.records.history_file import opened, writing
from engine.records.lab import store
from engine.records.lab.attachments import Photo, attach, keep_photos, load_photos
from engine.records.lab.items import IssuedReport, Job, Note, Specimen, Teardown
from engine.records.lab.timeline import job_and_specimen


@dataclass(frozen=True)
class Subject:
    """What a report is about: diagnoses by their ids, or else a specimen, job or lot by its id."""

    ids: Sequence[int] = ()
    owner: str = ""


@dataclass(frozen=True)
class Draft:
    """The fields that a report starts with."""

    particulars: dict[str, str] = field(default_factory=dict)
    notes: str = ""
    photos: tuple[Photo, ...] = ()
    earlier: IssuedReport | None = None  # the report that this one would revise


def draft_for(subject: Subject) -> Draft:
    """Return the job's and specimen's fields and photos, or what was typed for the last such report."""
    if not (subject.ids or subject.owner):
        return Draft()
    with opened(to_read=True) as database:
        owners, uids = _owners(database, subject), history.uids_of(database, subject.ids)
        owner = _common_owner(database, owners)
        job, specimen = job_and_specimen(database, owner)
        earlier = next(reversed(_issued_on(database, owner, uids)), None)
        notes = [each for each in store.owned(database, Note, owners) if type(each) is Note]
        edited_at = _last_edit(database, [owner, job.id if job else ""], subject.ids)
    particulars = {"customer": job.customer, "order": job.order} if job else {}
    particulars |= {"serial": specimen.serial, "specimen": specimen.description} if specimen else {}
    notes += [teardown for _, teardown in teardowns_for(subject)]
    added = (photo for each in notes if not earlier or each.at > earlier.at for photo in each.photos)
    if not earlier:
        return Draft(particulars, photos=load_photos(added))
    # What was typed for the last report is kept, unless the record has been corrected or refiled since.
    on_record = {name: text for name, text in particulars.items() if text}
    is_stale = edited_at > earlier.at.timestamp()
    fields = earlier.particulars | on_record if is_stale else on_record | earlier.particulars
    return Draft(fields, earlier.text, load_photos([*earlier.photos, *added]), earlier)


def teardowns_for(subject: Subject) -> list[tuple[str, Teardown]]:
    """Return the last teardown of each bearing in the report, with its serial number."""
    if not (subject.ids or subject.owner):
        return []
    with opened(to_read=True) as database:
        owners = _owners(database, subject) | {subject.owner}
        owners |= {each.id for each in store.owned(database, Specimen, [subject.owner])}
        serials = {each.id: each.serial for each in store.with_ids(database, Specimen, owners)}
        linked = store.linking(database, Teardown, history.uids_of(database, subject.ids))
        found = sorted([*store.owned(database, Teardown, serials), *linked], key=lambda each: each.at)
    last = {each.owner if each.owner in serials else each.diagnoses: each for each in found}
    return [(serials.get(each.owner, ""), each) for each in last.values()]


def covered_by(report: IssuedReport) -> list[history.Record]:
    """Return the diagnoses of an issued report, oldest first."""
    with opened(to_read=True) as database:
        records = history.records_with_ids(database, history.uids_by_id(database, report.diagnoses))
    if not records:
        raise InputError(
            phrase("The history holds no diagnosis of this report."),
            phrase("Save a copy, or export it again where it was made."),
        )
    return records[::-1]


def revision_for(subject: Subject, number: str, content: str) -> int:
    """Return the revision of a new report. It rises only if the content differs from the last one's."""
    with opened(to_read=True) as database:
        if number.strip():
            issued = store.named(database, IssuedReport, number)
        else:
            owner = _common_owner(database, _owners(database, subject))
            uids = history.uids_of(database, subject.ids)
            issued = [each for each in _issued_on(database, owner, uids) if not each.key()]
    last = max(reversed(issued), key=lambda each: each.revision, default=None)
    return last.revision + (last.content != content) if last else 1


def keep_issued(report: IssuedReport, photos: Sequence[Photo], subject: Subject, path: Path) -> None:
    """Keep a copy of the report that was written to `path`, and file it with its subject."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(
            phrase("It cannot be read ({why}).", why=error.strerror), phrase("Check its permissions."), path
        ) from error
    report = replace(report, file=attach(content, path.suffix), name=path.name, photos=keep_photos(photos))
    with writing() as database:
        owner = _common_owner(database, _owners(database, subject))
        store.save(database, replace(report, owner=owner, diagnoses=history.uids_of(database, subject.ids)))


def _last_edit(database: Connection, items: Sequence[str], ids: Sequence[int]) -> float:
    (edited_at,) = database.execute(
        f"SELECT max((SELECT ifnull(max(at), 0) FROM changes WHERE item {store.AMONG}), "
        f"(SELECT ifnull(max(filed_at), 0) FROM diagnoses WHERE id {store.AMONG}))",
        [store.packed(items), store.packed(ids)],
    ).fetchone()
    return edited_at


def _owners(database: Connection, subject: Subject) -> set[str]:
    query = f"SELECT DISTINCT owner FROM diagnoses WHERE id {store.AMONG}"
    return {owner for (owner,) in database.execute(query, [store.packed(subject.ids)])} or {subject.owner}


def _common_owner(database: Connection, owners: set[str]) -> str:
    """Return the one specimen, job or lot that holds all of `owners`, or "" if none does."""
    if len(owners) > 1:
        specimens = store.with_ids(database, Specimen, owners)
        owners = (owners - {each.id for each in specimens}) | {each.owner for each in specimens}
    return next(iter(owners)) if len(owners) == 1 else ""


def _issued_on(database: Connection, owner: str, uids: Sequence[str]) -> list[IssuedReport]:
    """Return the reports that a new one on these diagnoses would revise, oldest first."""
    if not uids:
        return [each for each in store.owned(database, IssuedReport, [owner]) if not each.diagnoses]
    is_specimen = bool(owner) and not store.find(database, Job, owner)
    return [
        each
        for each in store.linking(database, IssuedReport, uids)
        if set(each.diagnoses) == set(uids) or (is_specimen and each.owner == owner)
    ]
