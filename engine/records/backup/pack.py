"""Writes a backup: everything, or one job to hand over."""

import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from engine import VERSION
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading.datasets.discovery import find_recordings
from engine.records import history, session
from engine.records.atomic import atomic_write
from engine.records.backup.archive import (
    CHUNK,
    CONTENTS,
    HISTORY_FILE,
    SETTINGS,
    Contents,
    PackedFile,
    member_name,
)
from engine.records.backup.merge import DIAGNOSIS, Merger
from engine.records.catalogue import read_bearing
from engine.records.digest import digest_of
from engine.records.encoding import to_json
from engine.records.formats import BACKUP
from engine.records.history_file import opened, record_folder, record_in
from engine.records.lab import attachments, moved, store
from engine.records.lab.items import ATTACHMENT, Grading, Item, Job, Note, Run, Specimen, folded
from engine.records.model_file import read_card
from engine.records.model_list import ModelList, load_model_list


@dataclass(frozen=True)
class Packed:
    """What a backup holds."""

    counts: Counter[str]  # by kind of item, or as "Diagnosis", "model" or "recording"
    missing: list[Path]  # files that are gone or changed, and so left out


def back_up(path: Path, control: Control, recordings: bool = False, job: str = "") -> Packed:
    """Write everything, or only the job with this id, to one file. A cancel or error leaves `path` intact."""
    counts, packer = Counter[str](), _Packer(control)
    with TemporaryDirectory(prefix="bearinglab-", ignore_cleanup_errors=True) as scratch:
        name = _snapshot(Path(scratch), job, control.part(0, 0.2))
        with opened(to_read=True) as live, record_in(Path(scratch)), opened() as database:
            counts.update(dict(database.execute("SELECT kind, count(*) FROM items GROUP BY kind")))
            (counts[DIAGNOSIS],) = database.execute("SELECT count(*) FROM diagnoses").fetchone()
            links = [link for (link,) in database.execute("SELECT DISTINCT target FROM links")]
            models = {
                history.card_in(card).identity for (card,) in database.execute("SELECT card FROM models")
            }
            bearings = {folded(each.bearing) for each in store.every(database, Specimen)} if job else set()
            if recordings:
                entries = (entry for each in session.stored_sessions() for entry in each.entries)
                packer.add_recordings(
                    database, live, set() if job else {each.source.path for each in entries}
                )
        packer.files[HISTORY_FILE] = Path(scratch, HISTORY_FILE)
        for link in filter(ATTACHMENT.fullmatch, links):
            packer.add(f"{attachments.FOLDER}/{link}", attachments.attachment_path(link))
        for each in _own_bearings(bearings) if job else _settings():
            packer.add(each.relative_to(record_folder()).as_posix(), each)
        current = packer.add_models(models if job else None)
        contents = Contents(
            BACKUP.version,
            VERSION,
            datetime.now().astimezone(),
            name,
            packer.models,
            current,
            packer.recordings,
        )
        packer.write(path, contents, control.part(0.2, 1))
    counts.update(model=len(packer.models), recording=len(packer.recordings))
    return Packed(counts, packer.missing)


def _snapshot(folder: Path, job: str, control: Control) -> str:
    """Copy the history as it is at one moment, or only the job's part of it. Return the job's name."""
    control.progress(phrase("Copying the history"), 0)
    with opened(to_read=True) as database:
        if not job:
            database.set_progress_handler(control.check, 10_000)  # an exception interrupts the copy
            try:
                database.execute("VACUUM INTO ?", [str(folder / HISTORY_FILE)])
            finally:
                control.check()
            return ""
        database.execute("BEGIN")
        if not (found := store.find(database, Job, job)):
            raise InputError(phrase("This job was deleted."), phrase("Choose another."))
        with record_in(folder), opened() as copy:
            Merger(database, copy).merge(*_parts_of(database, job), control)
        return found.name


def _parts_of(database: Connection, job: str) -> tuple[list[str], list[int]]:
    """Return the ids of a job's items and diagnoses. A report that also covers other jobs is left out."""
    owners = [job, *(each.id for each in store.owned(database, Specimen, [job]))]
    rows = database.execute(
        f"SELECT id, uid, sha256 FROM diagnoses WHERE owner {store.AMONG}", [store.packed(owners)]
    ).fetchall()
    uids = {uid for _, uid, _ in rows}
    notes = [*store.owned(database, Note, owners), *store.linking(database, Note, uids)]
    linked = {link for each in notes for link in each.links()}
    foreign = set(history.uids_by_id(database, linked - uids).values())
    gradings = store.linking(database, Grading, [*owners, *(sha256 for *_, sha256 in rows)])
    items: list[Item] = [
        each for each in notes if each.owner in ("", *owners) and foreign.isdisjoint(each.links())
    ]
    items += [*store.owned(database, Run, owners), *gradings]
    ids = [*owners, *(each.owner for each in gradings), *(each.id for each in items)]
    return list(dict.fromkeys(ids)), [id for id, *_ in rows]


def _settings() -> Iterator[Path]:
    folder = record_folder()
    for pattern in ("*.json", "*/*.json", "sessions/*/*.json", "trends/*/**/*.json"):
        yield from (
            each for each in folder.glob(pattern) if SETTINGS.fullmatch(each.relative_to(folder).as_posix())
        )


def _own_bearings(names: set[str]) -> Iterator[Path]:
    for path in (record_folder() / "bearings").glob("*.json"):
        with suppress(InputError):
            if (bearing := read_bearing(path)) and folded(bearing.name) in names:
                yield path


class _Packer:
    """The files that go into a backup, by their names in it."""

    def __init__(self, control: Control) -> None:
        self._control = control
        self.files: dict[str, Path] = {}
        self.models: list[PackedFile] = []
        self.recordings: list[PackedFile] = []
        self.missing: list[Path] = []

    def add(self, member: str, path: Path) -> None:
        if path.is_file():
            self.files[member] = path
        else:
            self.missing.append(path)

    def add_models(self, identities: set[str] | None) -> str:
        """Add the listed and unsaved models, or only those given. Return the name of the one in use."""
        if identities == set():
            return ""
        listed, current = ModelList(), ""
        try:
            listed = load_model_list()
        except InputError as error:  # a damaged list of models must not stop the backup
            self.missing += filter(None, [error.path])
        unsaved = (path for path in map(session.unsaved_model_path, session.used_slots()) if path.is_file())
        for path in dict.fromkeys([*listed.paths, *unsaved]):
            try:
                identity = read_card(path).identity
            except InputError:
                self.missing += [path] if identities is None else []
                continue
            if (identities is None or identity in identities) and (sha256 := digest_of(path)):
                member = member_name("models", sha256, path.name)
                current = member if path == listed.current and identities is None else current
                if member not in self.files:
                    self.files[member] = path
                    self.models.append(PackedFile(member, sha256))
        return current

    def add_recordings(self, database: Connection, live: Connection, dataset: set[Path]) -> None:
        """Add each recording that is still what was measured, and those of linked runs and the dataset."""
        known: dict[str, list[str]] = {}
        listed = {(sha256, str(path)) for path in dataset if (sha256 := self._fingerprint(path))}
        self.missing += sorted(dataset - {Path(file) for _, file in listed})
        for sha256, file in sorted(moved.recordings_in(database) | listed):
            known.setdefault(sha256, []).append(file)
        for run in store.every(database, Run):
            folder = moved.run_folder(live, run)
            if digest_of(folder / run.first) == run.sha256:
                for path in find_recordings([folder], self._control):
                    sha256, within = self._fingerprint(path), path.relative_to(folder)
                    member = member_name("recordings", run.sha256, folder.name, *within.parts)
                    files = [*dict.fromkeys([*known.pop(sha256, []), str(run.folder / within)])]
                    self._add_recording(member, path, sha256, files)
        for sha256, files in known.items():
            paths = [moved.located(live, sha256, Path(file)) for file in files]
            if same := next((each for each in paths if self._fingerprint(each) == sha256), None):
                self._add_recording(member_name("recordings", sha256, same.name), same, sha256, files)
            else:
                self.missing.append(paths[0])

    def _fingerprint(self, path: Path) -> str:
        self._control.progress(phrase("Reading {name}", name=path.name), 0.2)
        return (path.is_file() and digest_of(path)) or ""

    def _add_recording(self, member: str, path: Path, sha256: str, paths: list[str]) -> None:
        if not sha256:
            self.missing.append(path)
            return
        if self.files.setdefault(member, path) != path:  # two long names were shortened alike
            self.files[member := member_name("recordings", sha256, path.name)] = path
        self.recordings.append(PackedFile(member, sha256, tuple(paths)))

    def write(self, path: Path, contents: Contents, control: Control) -> None:
        total, done = sum(each.stat().st_size for each in self.files.values() if each.exists()) or 1, 0
        with (
            atomic_write(path) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            archive.writestr(CONTENTS, to_json(contents))
            for member, source in self.files.items():
                with source.open("rb") as reader, archive.open(member, "w", force_zip64=True) as writer:
                    while chunk := reader.read(CHUNK):
                        control.progress(phrase("Packing {name}", name=source.name), min(1, done / total))
                        done += writer.write(chunk)
