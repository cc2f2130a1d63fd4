"""Opens the history's SQLite file: creates or upgrades it, and explains what goes wrong."""

import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.core.language.phrases import phrase
from engine.records.atomic import write_error
from engine.records.formats import HISTORY
from engine.records.history_schema import FIRST_TABLES, RECORD_TABLES
from engine.records.history_upgrade import stored_version, upgrade

_WAIT_S = 10  # for another copy of the program to finish writing
_READ_ONLY = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)
_EMPTY = Path(":memory:")  # SQLite's name for a new database that is never stored
_COLUMNS = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
_elsewhere: ContextVar[Path | None] = ContextVar("elsewhere", default=None)


def record_folder() -> Path:
    return _elsewhere.get() or data_folder()


def history_path() -> Path:
    return record_folder() / "history.sqlite"


@contextmanager
def record_in(folder: Path) -> Iterator[None]:
    """Let this thread use the history in another folder, such as a backup's or the self-test's."""
    token = _elsewhere.set(folder)
    try:
        yield
    finally:
        _elsewhere.reset(token)


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


@contextmanager
def opened(to_read: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the history. One that is opened only `to_read` need not exist, nor be writable."""
    path = history_path()
    try:
        if not to_read:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(_readable(path) if to_read else _connected(path)) as database:
            yield database
    except OSError as error:
        raise write_error(path, error) from error
    except UnicodeEncodeError as error:
        raise InputError(
            phrase("A file's name is not valid text."), phrase("Rename that file."), path
        ) from error
    except (sqlite3.DatabaseError, ValueError, zlib.error) as error:
        raise _explained(error, path) from error


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """Open the history for changes that are all made, or else none."""
    with opened() as database, transaction(database):
        yield database


def has_all_tables(database: sqlite3.Connection) -> bool:
    with closing(_connected(_EMPTY)) as new:
        return set(new.execute(_COLUMNS)) <= set(database.execute(_COLUMNS))


def _readable(path: Path) -> sqlite3.Connection:
    try:
        return _connected(path if path.exists() else _EMPTY)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (*_READ_ONLY, sqlite3.SQLITE_FULL):
            raise
        return _connected(Path(_private_copy(path, path.stat().st_mtime_ns).name, path.name))


def _connected(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, _WAIT_S, isolation_level=None)
    try:
        _prepare(database, path)
    except BaseException:
        database.close()
        raise
    return database


@lru_cache(maxsize=1)
def _private_copy(path: Path, written_ns: int) -> TemporaryDirectory[str]:
    """Copy a history that cannot be upgraded in place. The copy is removed when the cache drops it."""
    folder = TemporaryDirectory(ignore_cleanup_errors=True)
    for part in path.parent.glob(f"{path.name}*"):  # with its write-ahead log
        shutil.copyfile(part, Path(folder.name, part.name))
    return folder


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    database.execute("PRAGMA foreign_keys = ON")
    version = stored_version(database)
    HISTORY.refuse_newer(version, path)
    if version == 0:
        _use_write_ahead_log(database)
        with transaction(database):
            if stored_version(database) == 0:  # unless another copy of the program just created it
                for statement in (*FIRST_TABLES, *RECORD_TABLES):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {HISTORY.version}")
    elif version < HISTORY.version:
        upgrade(database, path)


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """Turn on WAL, so one program can search while another writes. Retry, as it does not wait for a lock."""
    deadline = time.monotonic() + _WAIT_S
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _explained(error: Exception, path: Path) -> InputError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            cause, remedy = phrase("The disk that holds the history is full."), phrase("Free some space.")
        case sqlite3.SQLITE_IOERR:
            cause = phrase("The disk that holds the history is full or failing.")
            remedy = phrase("Free some space.")
        case code if code in _READ_ONLY:
            cause = phrase("The history or its folder is read-only.")
            remedy = phrase("Ask for permission to write there.")
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            cause, remedy = phrase("Another program keeps the history locked."), phrase("Close that program.")
        case _:
            cause = phrase("The history is damaged ({why}).", why=error)
            remedy = phrase("Restore a backup, or rename the file to begin a new one.")
    return InputError(cause, remedy, path)
