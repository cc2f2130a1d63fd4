"""One search over the whole record. Every word must occur, as part of any field and in any letter case.

Rows are tested newest first until there are enough, which is quick for common words. A rare word would have
every row tested, so the few rows that it can match are listed beforehand.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from engine.core.bearings.places import CONDITION_NAMES
from engine.diagnosis.result import Outcome
from engine.diagnosis.teardown import DAMAGE_MODES
from engine.records.lab import store
from engine.records.lab.items import IssuedReport, Job, LotHeader, Specimen, folded

_MOST_WORDS, _LONGEST_WORD = 20, 500
_RARE, _FEW = 4000, 1000  # rows; a few diagnoses are fetched by id instead of being scanned for
_FINGERPRINT = re.compile("[0-9a-f]{8,64}")

# When a row `it` matches a word, apart from holding it. {0} tests that the nearest table's `words` hold it.
_JOB = "EXISTS (SELECT 1 FROM items WHERE id = {job} AND ({{0}}))"
_ENTRIES = "EXISTS (SELECT 1 FROM items WHERE owner = {owner} AND +kind != 'Specimen' AND ({{0}}))"
_OWNERS = (
    "it.owner != '' AND EXISTS (SELECT 1 FROM items own WHERE id = it.owner "
    f"AND ({{0}} OR {_JOB.format(job='own.owner')}))"
)  # not shown
_RELATED = {
    "Diagnosis": (
        f"{_OWNERS} OR it.owner != '' AND {_ENTRIES.format(owner='it.owner')} OR EXISTS (SELECT 1 FROM links "
        "CROSS JOIN items ON id = item WHERE target = (SELECT uid FROM diagnoses WHERE id = it.id) AND ({0}))"
    ),
    Specimen.__name__: (
        f"{_JOB.format(job='it.owner')} OR {_ENTRIES.format(owner='it.id')} "
        "OR EXISTS (SELECT 1 FROM diagnoses WHERE owner = it.id AND ({0}))"
    ),
    Job.__name__: _ENTRIES.format(owner="it.id"),
    LotHeader.__name__: _ENTRIES.format(owner="it.id"),
    IssuedReport.__name__: _OWNERS,
}  # not shown


@dataclass(frozen=True)
class Search:
    text: str = ""
    verdict: Outcome | None = None  # the verdict after any sign-off; it narrows only the diagnoses
    since: datetime | None = None
    before: datetime | None = None


class Matcher:
    """A search of an open history. Words reach the database only as parameters."""

    def __init__(self, database: Connection, wanted: Search) -> None:
        self.database, self._verdict = database, wanted.verdict
        self._values: dict[str, object] = {}
        bounds = (("at >= {}", wanted.since), ("at < {}", wanted.before))
        self._dates = [test.format(self._bound(when.timestamp())) for test, when in bounds if when]
        words = [*dict.fromkeys(folded(wanted.text.replace("\0", " ")).split())][:_MOST_WORDS]
        # The longest word is the likeliest to be rare.
        self._words = [self._tests(word[:_LONGEST_WORD]) for word in sorted(words, key=len, reverse=True)]
        self._candidates = next(filter(None, (self._narrowed(*each) for each in self._words)), None)

    def diagnoses(self, limit: int) -> list[int]:
        """Return the ids of the newest diagnoses that match, by their fields or what they are filed with."""
        tests = [self._candidates[0]] if self._candidates else []
        tests += [f"{self._bound(self._verdict)} IN (verdict, outcome)"] if self._verdict else []  # not shown
        related = _RELATED["Diagnosis"]  # not shown
        tests += [f"{holds} OR {has_hash} OR {related.format(holds)}" for holds, has_hash in self._words]
        return self._newest("diagnoses", tests, limit, by_id=self._has_few_diagnoses())

    def _has_few_diagnoses(self) -> bool:
        if not self._candidates:
            return False
        query = f"SELECT 1 FROM diagnoses NOT INDEXED WHERE {self._candidates[0]} LIMIT 1 OFFSET {_FEW}"
        return not self.database.execute(query, self._values).fetchone()

    def items(self, kind: type[store.Kind], limit: int) -> list[store.Kind]:
        """Return the newest jobs, specimens, lots or reports that match, newest first."""
        tests = [f"kind = {self._bound(kind.__name__)}", *([self._candidates[1]] if self._candidates else [])]
        tests += [f"{holds} OR {_RELATED[kind.__name__].format(holds)}" for holds, _ in self._words]
        ids = self._newest("items", tests, limit)
        return store.select(self.database, kind, f"id {store.AMONG}", [store.packed(ids)])[::-1]

    def _newest(self, table: str, tests: list[str], limit: int, by_id: bool = False) -> list[Any]:
        where = " AND ".join(f"({test})" for test in (*self._dates, *tests)) or "1"
        index = "NOT INDEXED" if by_id else f"INDEXED BY {table}_words"
        query = f"SELECT id FROM {table} it {index} WHERE {where} ORDER BY at DESC"  # not shown
        return [id for (id,) in self.database.execute(f"{query} LIMIT {limit:d}", self._values)]

    def _bound(self, value: object) -> str:
        self._values[name := f"v{len(self._values)}"] = value
        return f":{name}"

    def _among(self, values: Iterable[object]) -> str:
        return store.AMONG.replace("?", self._bound(store.packed(values)))

    def _tests(self, word: str) -> tuple[str, str]:
        """Return the tests that `words` hold the word, and that a diagnosis's fingerprint begins with it."""
        patterns = ("*" + re.sub(r"[*?[]", r"[\g<0>]", each) + "*" for each in _spellings(word))
        holds = " OR ".join(f"words GLOB {self._bound(each)}" for each in patterns)
        if not _FINGERPRINT.fullmatch(word):
            return holds, "0"
        between = f"{self._bound(word)} AND {self._bound(word + 'g')}"
        return holds, f"id IN (SELECT id FROM diagnoses WHERE sha256 BETWEEN {between})"  # not shown

    def _narrowed(self, holds: str, has_hash: str) -> tuple[str, str] | None:
        """Return quick tests that every matching diagnosis and item passes, or None for a common word."""

        def rare(columns: str, table: str, test: str) -> list[Any] | None:
            query = f"SELECT {columns} FROM {table} INDEXED BY {table}_words WHERE {test} LIMIT {_RARE}"
            rows = self.database.execute(query, self._values).fetchall()
            return rows if len(rows) < _RARE else None

        if (hits := rare("id,kind,owner", "items", holds)) is None:
            return None
        jobs = self._among(id for id, kind, _ in hits if kind == Job.__name__)
        within = self.database.execute(
            f"SELECT id FROM items WHERE owner {jobs} LIMIT {_RARE}", self._values
        ).fetchall()
        if len(within) == _RARE or (own := rare("id,owner", "diagnoses", f"{holds} OR {has_hash}")) is None:
            return None
        items = {id for id, *_ in (*hits, *within)}
        owners = {owner for _, kind, owner in hits if kind != Specimen.__name__} - {""}
        covering = self._among(id for id, *_ in hits)
        covered = f"SELECT id FROM links CROSS JOIN diagnoses ON uid = target WHERE item {covering}"
        filed = f"SELECT id FROM diagnoses WHERE owner {self._among(items | owners)}"
        listed = f"SELECT value FROM json_each({self._bound(store.packed(id for id, _ in own))})"
        diagnoses = f"id IN ({listed} UNION ALL {filed} UNION ALL {covered})"
        holders = self._among(items | owners | {owner for _, owner in own})
        return diagnoses, f"id {holders} OR owner {self._among(items)}"  # not shown


def _spellings(word: str) -> list[str]:
    """Return the word, and the stored code of each place or class of damage that it names."""
    names = ((code, folded(str(name))) for code, name in (CONDITION_NAMES | DAMAGE_MODES).items())
    if word.isascii():
        codes = [code for code, name in names if word in re.split(r"\W+", name)]
    else:  # Chinese has no spaces between its words
        codes = [code for code, name in names if len(word) > 1 and word in name]
    return [word, *(code for code in codes if word not in code)]
