"""Stores each item as a log of changes to its fields, so that merging two histories is a union of their logs.

The last change to a field counts, and the values that it replaced can still be read and searched. The tables
`items` and `links` are derived from the logs. Call the functions that write inside a transaction.
"""

import hashlib
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from sqlite3 import Connection
from typing import TypeVar, cast

from msgspec import json

from engine.records.encoding import from_json, to_json
from engine.records.lab.items import KINDS, Item, Job, Specimen, folded, new_id
from engine.records.migration import Plain

Kind = TypeVar("Kind", bound=Item)

AMONG = "IN (SELECT value FROM json_each(?))"  # not shown
_NAME_FIELDS = ("name", "customer", "order", "serial", "bearing", "description", "supplier", "number")


def packed(values: Iterable[object]) -> str:
    """Return the values as the one parameter of `AMONG`."""
    return to_json(list(values)).decode()


def select(database: Connection, kind: type[Kind], where: str, values: Sequence[object] = ()) -> list[Kind]:
    """Return the matching items of a class and its subclasses, oldest first."""
    kinds = packed(name for name, each in KINDS.items() if issubclass(each, kind))
    query = f"SELECT kind, body FROM items WHERE +kind {AMONG} AND ({where}) ORDER BY +at"  # not shown
    return [
        cast(Kind, from_json(body, KINDS[name])) for name, body in database.execute(query, [kinds, *values])
    ]


def every(database: Connection, kind: type[Kind]) -> list[Kind]:
    return select(database, kind, "kind = ?", [kind.__name__])


def find(database: Connection, kind: type[Kind], id: str) -> Kind | None:
    return next(iter(select(database, kind, "id = ?", [id])), None)


def with_ids(database: Connection, kind: type[Kind], ids: Iterable[str]) -> list[Kind]:
    return select(database, kind, f"id {AMONG}", [packed(ids)])


def named(database: Connection, kind: type[Kind], key: str) -> list[Kind]:
    return select(database, kind, "key = ?", [folded(key)]) if key.strip() else []


def owned(database: Connection, kind: type[Kind], owners: Iterable[str]) -> list[Kind]:
    return select(database, kind, f"owner {AMONG}", [packed(filter(None, owners))])


def linking(database: Connection, kind: type[Kind], targets: Iterable[str]) -> list[Kind]:
    return select(database, kind, f"id IN (SELECT item FROM links WHERE target {AMONG})", [packed(targets)])


def save(database: Connection, item: Kind) -> Kind:
    """Log the fields that differ from the stored item's, and return the item with its id."""
    item = replace(item, id=item.id or _unused_id(database, item))
    log = _log(database, item.id)
    old = _latest_values(log)
    new = json.decode(to_json(item)).items()
    if changed := {name: value for name, value in new if (old[name] != value if name in old else value)}:
        # A change is dated after the earlier ones, even if those came from a computer whose clock ran fast.
        at = max(time.time(), log[-1][0] + 0.001) if log else item.at.timestamp()
        fields = json.encode(changed)
        uid = hashlib.sha256(f"{item.id} {at}".encode() + fields).hexdigest()[:32]
        database.execute(
            "INSERT INTO changes VALUES (?, ?, ?, ?, ?)", [uid, item.id, type(item).__name__, at, fields]
        )
        rebuild(database, item.id)
    return item


def rebuild(database: Connection, id: str) -> None:
    """Bring an item's row and links up to date with its log. Raise ValueError if the log makes no item."""
    (kind,) = database.execute("SELECT min(kind) FROM changes WHERE item = ?", [id]).fetchone()
    if kind not in KINDS:
        raise ValueError(f"there is no kind of item called {kind}")
    log = _log(database, id)
    item = from_json(body := json.encode(_latest_values(log) | {"id": id}), KINDS[kind])
    words = searchable([*item.words(), *(value for _, value in _replaced(log))])
    database.execute(
        "INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?)",
        [id, kind, item.owner, item.at.timestamp(), folded(item.key()), words, body],
    )
    database.execute("DELETE FROM links WHERE item = ?", [id])
    database.executemany("INSERT INTO links VALUES (?, ?)", [(id, to) for to in set(item.links()) - {""}])
    if isinstance(item, Specimen):
        database.execute("UPDATE diagnoses SET specimen = ? WHERE owner = ?", [item.serial, id])


def remove(database: Connection, ids: Iterable[str]) -> None:
    among = [packed(ids)]
    for table, column in (("changes", "item"), ("links", "item"), ("items", "id")):
        database.execute(f"DELETE FROM {table} WHERE {column} {AMONG}", among)


def earlier_values(database: Connection, id: str) -> list[tuple[str, str]]:
    """Return the field and text of each name or number that an edit, here or elsewhere, has replaced."""
    return _replaced(_log(database, id))


def specimen_in(database: Connection, job: str, serial: str, lot: str = "") -> Specimen | None:
    """Return the specimen with this serial number in the job. Outside a job, each lot has its own."""
    namesakes = named(database, Specimen, serial)
    return next((each for each in namesakes if each.owner == job and (job or each.lot == lot)), None)


def searchable(texts: Iterable[str]) -> str:
    return "\n".join(dict.fromkeys(filter(None, map(folded, texts))))


def _log(database: Connection, id: str) -> list[tuple[float, Plain]]:
    rows = database.execute("SELECT at, fields FROM changes WHERE item = ? ORDER BY at, uid", [id])
    return [(at, json.decode(fields, type=dict)) for at, fields in rows]


def _latest_values(log: list[tuple[float, Plain]]) -> Plain:
    return {name: value for _, fields in log for name, value in fields.items()}


def _replaced(log: list[tuple[float, Plain]]) -> list[tuple[str, str]]:
    now = _latest_values(log)
    pairs = ((name, str(fields[name])) for _, fields in log for name in _NAME_FIELDS if fields.get(name))
    return list(dict.fromkeys(pair for pair in pairs if folded(pair[1]) != folded(str(now[pair[0]]))))


def _unused_id(database: Connection, item: Item) -> str:
    """Return an unused id. A job or specimen that two computers enter alike gets the same one on both."""
    match item:
        case Job():
            seed = [item.name, item.customer, item.order]
        case Specimen():
            seed = [item.owner or item.lot, item.serial]
        case _:
            return new_id()
    ids = (hashlib.sha256(to_json([*map(folded, seed), n])).hexdigest()[:32] for n in count())
    return next(id for id in ids if not find(database, Item, id))
