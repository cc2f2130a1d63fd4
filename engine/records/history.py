"""Every diagnosis, in one SQLite file that several copies of the program can share.

Each call opens its own connection, so any thread may make it.
"""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from engine.core.chart import PinnedView
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.diagnosis.result import Diagnosis, Findings, Outcome, SignOff
from engine.diagnosis.sign_off import check_sign_off, standing
from engine.learning.card import ModelCard
from engine.records.encoding import from_json, to_json
from engine.records.history_file import history_path, opened, transaction

MOST_PINS = 12  # of one diagnosis
_HOLDS_WORD = "instr(folded(specimen || ' ' || file), ?) OR (length(?) >= 8 AND instr(sha256, ?) = 1)"
_HAS_OUTCOME = (
    "verdict = ? OR (verdict = 'inconclusive' AND json_extract(CAST(finding AS TEXT), '$.finding') = ?)"
)


@dataclass(frozen=True)
class Record:
    """A diagnosis in brief: enough for a table row."""

    id: int | None  # None where the history could not keep it
    diagnosed_at: datetime
    path: Path
    specimen: str
    findings: Findings

    @property
    def standing(self) -> Findings:
        return standing(self.findings)


@dataclass(frozen=True)
class Search:
    text: str = ""  # every word must occur in the specimen, the path or the file's hash, in any letter case
    verdict: Outcome | None = None  # the verdict after any sign-off
    since: datetime | None = None
    before: datetime | None = None


def keep(diagnoses: Sequence[Diagnosis], specimens: Sequence[str]) -> list[int]:
    """Store all the diagnoses or none, and return their ids."""
    with opened() as database, transaction(database):
        return [_insert(database, *pair) for pair in zip(diagnoses, specimens, strict=True)]


def search(wanted: Search, limit: int) -> list[Record]:
    """Return the newest `limit` matching records, newest first."""
    if not history_path().exists():
        return []
    tests: list[tuple[str, object]] = [(_HOLDS_WORD, word) for word in wanted.text.casefold().split()[:20]]
    if wanted.verdict:
        tests.append((_HAS_OUTCOME, wanted.verdict))
    if wanted.since:
        tests.append(("at >= ?", wanted.since.timestamp()))
    if wanted.before:
        tests.append(("at < ?", wanted.before.timestamp()))
    where = " AND ".join(f"({test})" for test, _ in tests) or "1"
    values = [value for test, value in tests for _ in range(test.count("?"))]
    with opened(to_read=True) as database:
        database.create_function("folded", 1, str.casefold, deterministic=True)  # SQLite folds only ASCII
        rows = database.execute(
            f"SELECT id, at, file, specimen, finding FROM diagnoses WHERE {where} ORDER BY at DESC LIMIT ?",
            [*values, limit],
        )
        return [
            Record(
                id, datetime.fromtimestamp(at).astimezone(), Path(file), specimen, from_json(text, Findings)
            )
            for id, at, file, specimen, text in rows
        ]


def signed_findings(ids: Sequence[int]) -> dict[int, Findings]:
    """Return the findings, by id, of those diagnoses in `ids` that have been signed off."""
    with opened(to_read=True) as database:
        rows = database.execute(
            "SELECT id, finding FROM diagnoses WHERE id IN (SELECT value FROM json_each(?))",
            [to_json(ids).decode()],
        )
        return {id: findings for id, text in rows if (findings := from_json(text, Findings)).sign_offs}


def recall(ids: Sequence[int]) -> Generator[Diagnosis, None, None]:
    """Yield the diagnoses as they were made. Their recordings and models need not exist any more."""
    with opened(to_read=True) as database:
        for id in ids:
            yield _recalled(database, id)


def sign_off(id: int, signed: SignOff) -> Diagnosis:
    """Add a sign-off to a diagnosis. The program's verdict and earlier sign-offs stay unchanged."""
    check_sign_off(signed)

    def added(old: Diagnosis) -> Diagnosis:
        return replace(old, findings=replace(old.findings, sign_offs=(*old.findings.sign_offs, signed)))

    return _amend(id, added)


def pin(id: int, view: PinnedView) -> Diagnosis:
    def added(old: Diagnosis) -> Diagnosis:
        if len(old.pins) >= MOST_PINS:
            raise InputError(
                phrase("A report holds at most {most} pinned views.", most=MOST_PINS),
                phrase("Remove one first."),
            )
        return replace(old, pins=(*old.pins, view))

    return _amend(id, added)


def unpin(id: int, view: PinnedView) -> Diagnosis:
    """Remove a pinned view, matched by content since another window may have changed the list meanwhile."""
    gone = to_json(view)
    return _amend(id, lambda old: replace(old, pins=tuple(pin for pin in old.pins if to_json(pin) != gone)))


def set_specimen(ids: Sequence[int], specimen: str) -> None:
    with opened() as database, transaction(database):
        database.executemany("UPDATE diagnoses SET specimen = ? WHERE id = ?", [(specimen, id) for id in ids])


def delete(ids: Sequence[int]) -> None:
    with opened() as database, transaction(database):
        database.executemany("DELETE FROM diagnoses WHERE id = ?", [(id,) for id in ids])


def _recalled(database: sqlite3.Connection, id: int) -> Diagnosis:
    row = database.execute(
        "SELECT body, card FROM diagnoses JOIN details USING (id) "
        "LEFT JOIN models ON key = model WHERE id = ?",
        [id],
    ).fetchone()
    if row is None:
        raise InputError(
            phrase("This diagnosis was deleted from the history."), phrase("Diagnose the file again.")
        )
    return replace(from_json(zlib.decompress(row[0]), Diagnosis), model=row[1] and _card(row[1]))


def _amend(id: int, change: Callable[[Diagnosis], Diagnosis]) -> Diagnosis:
    with opened() as database, transaction(database):
        changed = change(_recalled(database, id))
        database.execute(
            "UPDATE diagnoses SET verdict = ?, finding = ? WHERE id = ?",
            [standing(changed.findings).verdict, to_json(changed.findings), id],
        )
        database.execute("UPDATE details SET body = ? WHERE id = ?", [_body(changed), id])
    return changed


def _body(diagnosis: Diagnosis) -> bytes:
    source = replace(diagnosis.source, path=diagnosis.source.path.absolute())
    # Curves hold few repeats, and searching for them would make compression three times slower.
    packer = zlib.compressobj(1, strategy=zlib.Z_HUFFMAN_ONLY)
    return packer.compress(to_json(replace(diagnosis, source=source, model=None))) + packer.flush()


@lru_cache(maxsize=8)
def _card(text: bytes) -> ModelCard:
    return from_json(text, ModelCard)


def _insert(database: sqlite3.Connection, diagnosis: Diagnosis, specimen: str) -> int:
    key = None
    if diagnosis.model:
        card = to_json(diagnosis.model)
        key = hashlib.sha256(card).hexdigest()
        database.execute("INSERT OR IGNORE INTO models VALUES (?, ?)", [key, card])
    id = database.execute(
        "INSERT INTO diagnoses VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        [
            diagnosis.diagnosed_at.timestamp(),
            str(diagnosis.source.path.absolute()),
            diagnosis.measurement.sha256 if diagnosis.measurement else None,
            specimen,
            standing(diagnosis.findings).verdict,
            to_json(diagnosis.findings),
            key,
        ],
    ).lastrowid
    database.execute("INSERT INTO details VALUES (?, ?)", [id, _body(diagnosis)])
    assert id is not None
    return id
