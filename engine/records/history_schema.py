"""The history's tables, and the columns that are worked out from a diagnosis."""

import hashlib
import zlib
from dataclasses import replace
from sqlite3 import Connection

from engine.diagnosis.result import Diagnosis
from engine.diagnosis.sign_off import standing
from engine.records.encoding import from_json, to_json
from engine.records.lab.store import searchable

_LARGEST_BODY = 256 << 20  # bytes; twelve pinned maps take a twentieth of this

# The curves have a table of their own, so that a search reads none of them.
FIRST_TABLES = (
    "CREATE TABLE models (key TEXT PRIMARY KEY, card BLOB NOT NULL)",
    """CREATE TABLE diagnoses (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, file TEXT NOT NULL, sha256 TEXT,
        specimen TEXT NOT NULL, verdict TEXT NOT NULL, finding BLOB NOT NULL,
        model TEXT REFERENCES models)""",
    """CREATE TABLE details (
        id INTEGER PRIMARY KEY REFERENCES diagnoses ON DELETE CASCADE, body BLOB NOT NULL)""",
    "CREATE INDEX diagnoses_at ON diagnoses (at)",
)  # not shown

RECORD_VERSION = 4  # the format that added the tables below
# `id` numbers a diagnosis on this computer, and `uid` names it on every computer. `owner` is the id of its
# specimen or job. `part` tells the channels and stretches of one file apart. A search reads only the indexes
# that end in `words`.
RECORD_TABLES = (
    "ALTER TABLE diagnoses ADD uid TEXT",
    "ALTER TABLE diagnoses ADD owner TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE diagnoses ADD filed_at REAL NOT NULL DEFAULT 0",
    "ALTER TABLE diagnoses ADD signed_at REAL NOT NULL DEFAULT 0",
    "ALTER TABLE diagnoses ADD part TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE diagnoses ADD outcome TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE diagnoses ADD words TEXT NOT NULL DEFAULT ''",
    "DROP INDEX IF EXISTS diagnoses_at",
    "CREATE INDEX diagnoses_words ON diagnoses (at, verdict, outcome, owner, words)",
    "CREATE UNIQUE INDEX diagnoses_uid ON diagnoses (uid)",
    "CREATE INDEX diagnoses_owner ON diagnoses (owner, at)",
    "CREATE INDEX diagnoses_signed ON diagnoses (sha256, part, signed_at)",
    "CREATE INDEX diagnoses_filed ON diagnoses (sha256, part, filed_at)",
    """CREATE TABLE changes (
        uid TEXT PRIMARY KEY, item TEXT NOT NULL, kind TEXT NOT NULL, at REAL NOT NULL,
        fields BLOB NOT NULL)""",
    "CREATE INDEX changes_item ON changes (item)",
    """CREATE TABLE items (
        id TEXT PRIMARY KEY, kind TEXT NOT NULL, owner TEXT NOT NULL, at REAL NOT NULL, key TEXT NOT NULL,
        words TEXT NOT NULL, body BLOB NOT NULL)""",
    "CREATE INDEX items_words ON items (kind, at, id, owner, words)",
    "CREATE INDEX items_owner ON items (owner, kind, id)",
    "CREATE INDEX items_key ON items (key)",
    "CREATE TABLE links (item TEXT, target TEXT, PRIMARY KEY (item, target)) WITHOUT ROWID",
    "CREATE INDEX links_target ON links (target)",
    "CREATE TABLE moved (sha256 TEXT, file TEXT, found TEXT NOT NULL, PRIMARY KEY (sha256, file))",
)  # not shown


def part_of(diagnosis: Diagnosis) -> str:
    source, measured = diagnosis.source, diagnosis.measurement
    channels = sorted(measured.channels or [measured.channel]) if measured else []
    return to_json([channels, float(source.start_s or 0), source.end_s and float(source.end_s)]).decode()


def identifying_columns(diagnosis: Diagnosis) -> dict[str, object]:
    sha256 = diagnosis.measurement.sha256 if diagnosis.measurement else None
    return {"at": diagnosis.diagnosed_at.timestamp(), "file": str(diagnosis.source.path), "sha256": sha256}


def describing_columns(diagnosis: Diagnosis, words: str = "") -> dict[str, object]:
    """Return the columns that follow from the diagnosis. The row's earlier `words` stay searchable."""
    findings, measured, bench = diagnosis.findings, diagnosis.measurement, diagnosis.bench
    stands = standing(findings)
    texts = [*words.split("\n"), str(diagnosis.source.path), findings.label or ""]
    texts += [measured.bearing.name if measured and measured.bearing else "", bench.name if bench else ""]
    texts += [fault.location for fault in stands.faults] + [pin.caption for pin in diagnosis.pins]
    texts += [text for each in findings.sign_offs for text in (each.analyst, each.reason, each.action)]
    return {
        "verdict": stands.verdict,
        "outcome": stands.outcome,
        "finding": to_json(findings),
        "signed_at": findings.sign_offs[-1].at.timestamp() if findings.sign_offs else 0,
        "part": part_of(diagnosis),
        "words": searchable(texts),
    }


def insert_card(database: Connection, card: bytes) -> str:
    """Store a model's card unless it is there already, and return its key."""
    key = hashlib.sha256(card).hexdigest()
    database.execute("INSERT OR IGNORE INTO models VALUES (?, ?)", [key, card])
    return key


def insert_row(database: Connection, columns: dict[str, object], body: bytes) -> int:
    names, places = ", ".join(columns), ", ".join("?" * len(columns))
    id = database.execute(f"INSERT INTO diagnoses ({names}) VALUES ({places})", [*columns.values()]).lastrowid
    database.execute("INSERT INTO details VALUES (?, ?)", [id, body])
    assert id is not None
    return id


def update_row(database: Connection, id: int, columns: dict[str, object]) -> None:
    settings = ", ".join(f"{name} = ?" for name in columns)
    database.execute(f"UPDATE diagnoses SET {settings} WHERE id = ?", [*columns.values(), id])


def rewrite(database: Connection, id: int, diagnosis: Diagnosis) -> None:
    (words,) = database.execute("SELECT words FROM diagnoses WHERE id = ?", [id]).fetchone()
    update_row(database, id, describing_columns(diagnosis, words))
    database.execute("UPDATE details SET body = ? WHERE id = ?", [body_of(diagnosis), id])


def body_of(diagnosis: Diagnosis) -> bytes:
    # Curves hold few repeats, and searching for them would make compression three times slower.
    packer = zlib.compressobj(1, strategy=zlib.Z_HUFFMAN_ONLY)
    return packer.compress(to_json(replace(diagnosis, model=None))) + packer.flush()


def unpacked(body: bytes) -> bytes:
    """Return a body's JSON. It is cut off at the size limit, so an oversized body fails to decode."""
    return zlib.decompressobj().decompress(body, _LARGEST_BODY)


def diagnosis_in(body: bytes) -> Diagnosis:
    """Return the stored diagnosis, without its model's card."""
    return from_json(unpacked(body), Diagnosis)
