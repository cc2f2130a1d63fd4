"""Passes an old history's rows through its format's steps, in one transaction.

A step gets `{"models": [...], "diagnoses": [...]}`, with one row in all. A model's row has `card`. A
diagnosis's has `specimen`, `verdict`, `finding` and `body`. Their JSON is decoded.
"""

import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

from msgspec import json

from engine.records.formats import HISTORY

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


def _migrate_model(database: sqlite3.Connection, rowid: int, version: int, path: Path) -> None:
    (card,) = database.execute("SELECT card FROM models WHERE rowid = ?", [rowid]).fetchone()
    row = {"card": json.decode(card)}
    HISTORY.migrate({"models": [row], "diagnoses": []}, version, path)
    database.execute("UPDATE models SET card = ? WHERE rowid = ?", [json.encode(row["card"]), rowid])


def _migrate_diagnosis(database: sqlite3.Connection, id: int, version: int, path: Path) -> None:
    specimen, verdict, finding, body = database.execute(
        "SELECT specimen, verdict, finding, ifnull(body, x'') FROM diagnoses "
        "LEFT JOIN details USING (id) WHERE id = ?",
        [id],
    ).fetchone()
    row = {
        "specimen": specimen,
        "verdict": verdict,
        "finding": json.decode(finding),
        "body": json.decode(zlib.decompress(body)),
    }
    HISTORY.migrate({"models": [], "diagnoses": [row]}, version, path)
    database.execute(
        "UPDATE diagnoses SET specimen = ?, verdict = ?, finding = ? WHERE id = ?",
        [row["specimen"], row["verdict"], json.encode(row["finding"]), id],
    )
    database.execute(
        "UPDATE details SET body = ? WHERE id = ?", [zlib.compress(json.encode(row["body"]), 1), id]
    )
