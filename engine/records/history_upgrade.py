"""Passes an old history's rows through its format's steps, in one transaction.

A step gets `{"models": [...], "diagnoses": [...]}`, with one row in all. A model's row has `card`. A
diagnosis's has `specimen`, `verdict`, `finding` and `body`. Their JSON is decoded.
"""

import hashlib
import sqlite3
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import json

from engine.diagnosis.result import Diagnosis
from engine.records.encoding import from_json
from engine.records.formats import HISTORY
from engine.records.history_schema import (
    RECORD_TABLES,
    RECORD_VERSION,
    describing_columns,
    unpacked,
    update_row,
)
from engine.records.lab import store
from engine.records.lab.items import Specimen

_WAIT_MS = 600_000  # for another copy of the program to finish the same upgrade


def stored_version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def upgrade(database: sqlite3.Connection, path: Path) -> None:
    """Upgrade the history. A backup is made beside it, and kept if a damaged row could not be migrated."""
    database.execute(f"PRAGMA busy_timeout = {_WAIT_MS}")
    database.execute("BEGIN IMMEDIATE")
    with database:
        version = stored_version(database)
        HISTORY.refuse_newer(version, path)
        if version == HISTORY.version:  # another copy of the program has just upgraded it
            return
        backup = path.with_name(f"{path.stem}-version-{version}{path.suffix}")
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(backup)) as copy:
            old.backup(copy)
        if version < RECORD_VERSION:
            _add_the_record(database)
        damaged = 0
        for table, migrate in (("models", _migrate_model), ("diagnoses", _migrate_diagnosis)):
            for (row,) in database.execute(f"SELECT rowid FROM {table}").fetchall():
                try:
                    migrate(database, row, version, path)
                except (ValueError, zlib.error):  # one bad row must not make the whole history unusable
                    damaged += 1
        database.execute(f"PRAGMA user_version = {HISTORY.version}")
    if not damaged:
        with suppress(OSError):
            backup.unlink()


def _add_the_record(database: sqlite3.Connection) -> None:
    """Add the record's tables, and a specimen for each name that diagnoses were given.

    The ids follow from the rows, so copies of one history that are upgraded apart still merge into one.
    """
    for statement in RECORD_TABLES:
        database.execute(statement)
    rows = database.execute("SELECT id, at, file, specimen, verdict FROM diagnoses ORDER BY at").fetchall()
    for id, at, file, name, verdict in rows:
        uid = hashlib.sha256(f"{id} {at} {file}".encode()).hexdigest()[:32]
        columns = {"uid": uid, "outcome": verdict, "words": store.searchable([file])}
        if serial := " ".join(name.split()):
            new = Specimen(serial=serial, at=datetime.fromtimestamp(at, UTC))
            specimen = store.specimen_in(database, "", serial) or store.save(database, new)
            columns |= {"owner": specimen.id, "filed_at": at}
        update_row(database, id, columns)


def _migrate_model(database: sqlite3.Connection, rowid: int, version: int, path: Path) -> None:
    (card,) = database.execute("SELECT card FROM models WHERE rowid = ?", [rowid]).fetchone()
    row = {"card": json.decode(card)}
    HISTORY.migrate({"models": [row], "diagnoses": []}, version, path)
    database.execute("UPDATE models SET card = ? WHERE rowid = ?", [json.encode(row["card"]), rowid])


def _migrate_diagnosis(database: sqlite3.Connection, id: int, version: int, path: Path) -> None:
    specimen, verdict, finding, words, body = database.execute(
        "SELECT specimen, verdict, finding, words, ifnull(body, x'') FROM diagnoses "
        "LEFT JOIN details USING (id) WHERE id = ?",
        [id],
    ).fetchone()
    row = {
        "specimen": specimen,
        "verdict": verdict,
        "finding": json.decode(finding),
        "body": json.decode(old := unpacked(body)),
    }
    HISTORY.migrate({"models": [], "diagnoses": [row]}, version, path)
    update_row(database, id, {"specimen": row["specimen"], "finding": json.encode(row["finding"])})
    if (new := json.encode(row["body"])) != old:
        database.execute("UPDATE details SET body = ? WHERE id = ?", [zlib.compress(new, 1), id])
    update_row(database, id, describing_columns(from_json(new, Diagnosis), words))
