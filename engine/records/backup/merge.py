"""Copies what one history holds into another. Nothing is removed, and a second merge changes nothing."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from sqlite3 import Connection
from typing import TypeVar

from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.diagnosis.damage.grading import with_passage
from engine.diagnosis.result import Diagnosis
from engine.records import history
from engine.records import history_schema as schema
from engine.records.encoding import to_json
from engine.records.history_file import transaction
from engine.records.lab import store
from engine.records.lab.items import Specimen

Value = TypeVar("Value")

DIAGNOSIS = Diagnosis.__name__
_AT_ONCE = 1000  # rows in a transaction, so that a watch can write in between
_CHANGES = "SELECT uid, item, kind, at + 0.0, CAST(fields AS BLOB) FROM changes WHERE item = ?"  # not shown
_COPIED = {"uid": "TEXT", "specimen": "TEXT", "owner": "TEXT", "filed_at": "REAL"}


def merge(
    source: Connection, target: Connection, items: Sequence[str], diagnoses: Sequence[int], control: Control
) -> Counter[str]:
    """Merge the source's given items and diagnoses.

    Return how many were added, by kind of item or as "Diagnosis", and how many were "updated" or "damaged".
    """
    counts: Counter[str] = Counter()
    target.execute("PRAGMA cache_size = -65536")  # kB; the indexes are written all over
    total = len(items) + len(diagnoses)
    for done, ids in _batches(items):
        control.progress(phrase("Merging the record"), done / total)
        with transaction(target):
            counts.update(_merge_item(source, target, id) for id in ids)
    for done, rows in _batches(diagnoses):
        control.progress(phrase("Merging the record"), (len(items) + done) / total)
        with transaction(target):
            counts.update(_merge_diagnosis(source, target, id) for id in rows)
    del counts[""]
    return counts


def _batches(values: Sequence[Value]) -> Iterator[tuple[int, Sequence[Value]]]:
    return ((start, values[start : start + _AT_ONCE]) for start in range(0, len(values), _AT_ONCE))


def _merge_item(source: Connection, target: Connection, id: str) -> str:
    own = {uid for uid, *_ in target.execute(_CHANGES, [id])}
    if not (new := [row for row in source.execute(_CHANGES, [id]) if row[0] not in own]):
        return ""
    target.execute("SAVEPOINT item")
    try:
        target.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?)", new)
        store.rebuild(target, id)
    except (ValueError, OverflowError):
        target.execute("ROLLBACK TO item")
        return "damaged"
    finally:
        target.execute("RELEASE item")
    return "updated" if own else new[0][2]


def _merge_diagnosis(source: Connection, target: Connection, id: int) -> str:
    typed = ", ".join(f"CAST(ifnull({name}, '') AS {kind})" for name, kind in _COPIED.items())
    *values, words, card, body = source.execute(
        f"SELECT {typed}, words, card, ifnull(body, x'') FROM diagnoses "
        "LEFT JOIN details USING (id) LEFT JOIN models ON key = model WHERE id = ?",
        [id],
    ).fetchone()
    theirs = dict(zip(_COPIED, values, strict=True))
    own = target.execute(
        "SELECT id, owner, specimen, filed_at, words, ifnull(body, x'') FROM diagnoses "
        "LEFT JOIN details USING (id) WHERE uid = ?",
        [theirs["uid"]],
    ).fetchone()
    try:
        if not own:
            _add(target, theirs, words, card, body)
            return DIAGNOSIS
        amended = own[-1] != body and _join(target, own[0], own[-1], schema.diagnosis_in(body))
        return "updated" if _refile(target, own[:4], theirs) or amended else ""
    except (ValueError, TypeError, zlib.error):  # one bad row must not keep the others out
        return "damaged"


def _add(target: Connection, row: dict[str, object], words: str, card: bytes | None, body: bytes) -> None:
    diagnosis = schema.diagnosis_in(body)
    columns = row | schema.identifying_columns(diagnosis) | schema.describing_columns(diagnosis, str(words))
    if card:
        history.card_in(card)  # raises for a damaged one
        columns["model"] = schema.insert_card(target, card)
    columns["specimen"] = _serial(target, row)
    schema.insert_row(target, columns, body)


def _join(target: Connection, id: int, body: bytes, theirs: Diagnosis) -> bool:
    """Add their sign-offs, pinned views and defect marks to ours, and return whether any was new."""
    try:
        ours = schema.diagnosis_in(body)
    except (ValueError, zlib.error):  # our copy is damaged, so theirs replaces it
        schema.rewrite(target, id, theirs)
        return True
    sign_offs = _union(ours.findings.sign_offs, theirs.findings.sign_offs)
    pins = _union(ours.pins, theirs.pins)
    marked = {each.raceway.race for each in ours.passages if each.by_analyst}
    passages = [each for each in theirs.passages if each.by_analyst and each.raceway.race not in marked]
    known = len(_union(ours.findings.sign_offs)), len(_union(ours.pins))
    if (len(sign_offs), len(pins)) == known and not passages:
        return False
    joined = history.with_sign_offs(ours, sorted(sign_offs, key=lambda each: each.at.timestamp()))
    for passage in passages:
        joined = with_passage(passage, joined)
    schema.rewrite(target, id, replace(joined, pins=pins))
    return True


def _union(*groups: Iterable[Value]) -> tuple[Value, ...]:
    return tuple({to_json(each): each for group in groups for each in group}.values())


def _refile(target: Connection, own: tuple[int, str, str, float], theirs: dict[str, object]) -> bool:
    """Keep the later filing, and return whether it is theirs. The other serial number stays searchable."""
    id, owner, serial, filed_at = own
    if owner == theirs["owner"]:
        return False
    later = float(str(theirs["filed_at"])) > filed_at
    (words,) = target.execute("SELECT words FROM diagnoses WHERE id = ?", [id]).fetchone()
    columns: dict[str, object] = {
        "words": store.searchable([*words.split("\n"), serial if later else str(theirs["specimen"])])
    }
    if later:
        columns |= {
            "owner": theirs["owner"],
            "filed_at": theirs["filed_at"],
            "specimen": _serial(target, theirs),
        }
    schema.update_row(target, id, columns)
    return later


def _serial(target: Connection, row: dict[str, object]) -> str:
    """Return the serial number in the target, where the specimen may have been renamed."""
    specimen = store.find(target, Specimen, str(row["owner"]))
    return specimen.serial if specimen else str(row["specimen"])
