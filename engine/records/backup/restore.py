"""Merges a backup into the data folder.

Every step only adds, and is atomic. Files come before the rows that refer to them. So a restore that is
stopped at any point leaves all that was there, and repeating it finishes the work.
"""

import hashlib
import shutil
import sqlite3
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import Phrase, phrase
from engine.inspection.acquisition.naming import free_path
from engine.records import model_list
from engine.records.atomic import atomic_write, write_error
from engine.records.backup.archive import (
    CHUNK,
    HISTORY_FILE,
    SETTINGS,
    Contents,
    PackedFile,
    check_room,
    opened_backup,
)
from engine.records.backup.merge import Merger
from engine.records.backup.settings import restore_setting, runs_ahead
from engine.records.digest import digest_of
from engine.records.formats import HISTORY
from engine.records.history_file import has_all_tables, opened, record_folder, record_in, writing
from engine.records.history_upgrade import stored_version
from engine.records.lab import attachments, moved
from engine.records.lab.items import ATTACHMENT
from engine.records.lab.relinking import carry_choices


@dataclass
class Restored:
    # What was added, by kind of item or as "Diagnosis", "model", "recording" or "setting"; and "updated".
    counts: Counter[str] = field(default_factory=Counter)
    remarks: list[Phrase] = field(default_factory=list)
    model: Path | None = None  # the model that is now in use, if none was before


def restore(path: Path, control: Control) -> Restored:
    with opened_backup(path) as (archive, contents), _staging() as staging:
        restorer = _Restorer(archive, contents, staging)
        restorer.unpack_history(path, control.part(0, 0.2))
        restorer.add_files(control.part(0.2, 0.5))
        restorer.add_settings(control.part(0.5, 0.55))
        restorer.merge_history(control.part(0.55, 1))
    carry_choices()
    return restorer.done


@contextmanager
def _staging() -> Iterator[Path]:
    """Yield an empty folder within the data folder. It clears what a killed restore left there."""
    folder = record_folder() / "restoring"
    lock = FileLock(folder.with_suffix(".lock"), 0, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise InputError(phrase("Another restore is running."), phrase("Wait for it to end.")) from error
    except OSError as error:
        raise write_error(folder, error) from error
    try:
        shutil.rmtree(folder)
        folder.mkdir()
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def _place_of(file: PackedFile) -> Path:
    """Return where a file is unpacked. One that was restored before, and changed since, is not replaced."""
    place = record_folder().absolute() / file.member
    if place.exists() and digest_of(place) != file.sha256:
        return free_path(place.parent, place.stem, place.suffix)
    return place


class _Restorer:
    def __init__(self, archive: zipfile.ZipFile, contents: Contents, staging: Path) -> None:
        self._archive, self._contents, self._staging = archive, contents, staging
        self._places: dict[Path, Path] = {}  # where each of the backup's recordings is on this computer
        self.done = Restored()

    def unpack_history(self, path: Path, control: Control) -> None:
        """Unpack the history and check it, before anything is changed."""
        check_room(2 * self._archive.getinfo(HISTORY_FILE).file_size, self._staging)
        self._unpack(HISTORY_FILE, self._staging / HISTORY_FILE, control, 0)
        try:
            with closing(sqlite3.connect(self._staging / HISTORY_FILE)) as database:
                HISTORY.refuse_newer(stored_version(database), path)
                # Views and triggers would run the archive's own SQL.
                active = "type IN ('view', 'trigger') OR sql LIKE '%virtual%'"
                if database.execute(f"SELECT 1 FROM sqlite_master WHERE {active}").fetchone():
                    raise ValueError("its history holds more than tables")
                if (check := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise ValueError(check)
        except sqlite3.DatabaseError as error:
            raise ValueError(error) from error
        with record_in(self._staging), opened() as upgraded:
            complete = has_all_tables(upgraded)
        if not complete:
            raise ValueError("its history lacks tables")

    def add_files(self, control: Control) -> None:
        """Unpack the attachments, models and recordings that this computer lacks."""
        home, contents = record_folder().absolute(), self._contents
        listed = set(map(digest_of, model_list.load_model_list().paths)) if contents.models else set()
        models = {each: _place_of(each) for each in contents.models if each.sha256 not in listed}
        recordings = {each: _place_of(each) for each in self._absent_recordings(control)}
        kept = {
            PackedFile(name, Path(name).stem): home / name
            for name in self._archive.namelist()
            if name.startswith(f"{attachments.FOLDER}/") and ATTACHMENT.fullmatch(name.partition("/")[2])
        }
        wanted = {
            each: place
            for each, place in (kept | models | recordings).items()
            if digest_of(place) != each.sha256
        }
        check_room(sum(self._archive.getinfo(each.member).file_size for each in wanted), home)
        for done, (each, place) in enumerate(wanted.items()):
            self._unpack(each.member, place, control, done / len(wanted), each.sha256)
        with writing() as database:
            for each, place in recordings.items():
                moved.note_found(database, [(each.sha256, str(Path(path))) for path in each.paths], place)
            known = ((each.sha256, Path(path)) for each in contents.recordings for path in each.paths)
            self._places = {path: moved.located(database, sha256, path) for sha256, path in known}
        self.done.counts.update(model=len(models), recording=len(recordings.keys() & wanted))
        if models:
            current = next(
                (place for each, place in models.items() if each.member == contents.current_model), None
            )
            self.done.model = model_list.add_models([*models.values()], current)

    def _absent_recordings(self, control: Control) -> list[PackedFile]:
        """Return the recordings to unpack. A run that lacks any of its files is unpacked whole."""
        folders: dict[str, list[PackedFile]] = {}
        for each in self._contents.recordings:
            folders.setdefault(each.member.split("/")[1], []).append(each)
        with opened() as database:

            def is_here(each: PackedFile) -> bool:
                control.progress(phrase("Looking for recordings"), 0)
                places = {moved.located(database, each.sha256, Path(path)) for path in each.paths}
                return all(place.is_file() and digest_of(place) == each.sha256 for place in places)

            return [each for files in folders.values() if not all(map(is_here, files)) for each in files]

    def add_settings(self, control: Control) -> None:
        members = list(filter(SETTINGS.fullmatch, self._archive.namelist()))
        ahead = runs_ahead(members)
        for done, member in enumerate(members):
            control.progress(phrase("Restoring the settings"), done / len(members))
            (staged := self._staging / "setting.json").write_bytes(self._archive.read(member))
            try:
                added, remarks = restore_setting(member, staged, self._places, member.startswith(ahead))
            except (InputError, ValueError) as error:
                why = error.explanation if isinstance(error, InputError) else str(error)
                added, remarks = False, [phrase("{file} was left out: {why}", file=member, why=why)]
            self.done.counts["setting"] += added
            self.done.remarks += remarks

    def merge_history(self, control: Control) -> None:
        with record_in(self._staging), opened() as source:
            items = [id for (id,) in source.execute("SELECT DISTINCT item FROM changes")]
            diagnoses = [id for (id,) in source.execute("SELECT id FROM diagnoses ORDER BY id")]
            with record_in(self._staging.parent), opened() as target:
                (merger := Merger(source, target)).merge(items, diagnoses, control)
        if damaged := merger.counts.pop("damaged", 0):
            merger.remarks.append(phrase("Damaged entries were left out: {count:,}.", count=damaged))
        self.done.counts += merger.counts
        self.done.remarks += merger.remarks

    def _unpack(self, member: str, target: Path, control: Control, done: float, sha256: str = "") -> None:
        digest = hashlib.sha256()
        with self._archive.open(member) as reader, atomic_write(target) as writer:
            while chunk := reader.read(CHUNK):
                control.progress(phrase("Unpacking {name}", name=target.name), done)
                digest.update(chunk)
                writer.write(chunk)
            if sha256 not in ("", digest.hexdigest()):
                raise ValueError(f"{member} does not match its fingerprint")
