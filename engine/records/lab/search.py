"""One search over the whole record. Every word must occur, as part of any field and in any letter case.

Rows are tested newest first until there are enough. A row also matches by the rows that are related to it,
and looking those up is slow. So where few rows hold a word, they are listed once beforehand.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from engine.core.bearings.places import CONDITION_NAMES
from engine.diagnosis.result import Outcome
from engine.diagnosis.teardown import DAMAGE_MODES
from engine.records.lab import store
from engine.records.lab.items import KINDS, IssuedReport, Job, LotHeader, Specimen, folded

_MOST_WORDS, _LONGEST_WORD = 20, 500
_RARE = 4000  # a word is listed only if fewer rows hold it
_FEW = 1000  # fewer rows than this are quicker to fetch by id than to scan for
_FINGERPRINT = re.compile("[0-9a-f]{8,64}")
_OWNER_KINDS = tuple(kind.__name__ for kind in (Job, Specimen, LotHeader))
_ENTRY_KINDS = tuple(name for name in KINDS if name not in _OWNER_KINDS)


@dataclass(frozen=True)
class Search:
    text: str = ""
    verdict: Outcome | None = None  # the verdict after any sign-off; it narrows only the diagnoses
    since: datetime | None = None
    before: datetime | None = None


@dataclass(frozen=True)
class _Listed:
    """The rows that hold a word, as queries that give their ids and their owners."""

    ids: str
    owners: str
    count: int


@dataclass
class _Word:
    """The SQL tests of one word. Each test uses a list if there is one, and else looks up the row `it`."""

    holds: str  # tests the `words` of the nearest table
    in_diagnosis: str  # also tests whether a diagnosis's fingerprint begins with the word
    owners: _Listed | None = None  # jobs, specimens and lots; a specimen also holds its job's words
    entries: _Listed | None = None
    diagnoses: _Listed | None = None  # listed only if the other two are

    def diagnosis_test(self) -> str:
        if self.owners and self.entries and self.diagnoses:
            queries = (
                self.diagnoses.ids,
                f"SELECT id FROM diagnoses WHERE owner IN ({self.owners.ids})",
                f"SELECT id FROM diagnoses WHERE owner IN ({self.entries.owners} WHERE value != '')",
                _covered(self.entries),
            )
            return f"id IN ({' UNION ALL '.join(queries)})"
        return " OR ".join(
            [self.in_diagnosis, self._owner("it.owner"), self._entry("it.owner"), self._link()]
        )

    def item_test(self, kind: type[store.Kind]) -> str:
        if kind is IssuedReport:
            return f"{self.holds} OR {self._owner('it.owner')}"
        own = self._owner("it.id") if self.owners else f"{self.holds} OR {self._owner('it.owner')}"
        test = f"{own} OR {self._entry('it.id')}"
        return f"{test} OR {self._diagnosis('it.id')}" if kind is Specimen else test

    def _owner(self, id: str) -> str:
        """Test whether the job, specimen or lot with this id holds the word."""
        if self.owners:
            return f"{id} IN ({self.owners.ids})"
        job = f"SELECT 1 FROM items WHERE id = own.owner AND ({self.holds})"
        return f"EXISTS (SELECT 1 FROM items AS own WHERE id = {id} AND ({self.holds} OR EXISTS ({job})))"

    def _entry(self, owner: str) -> str:
        """Test whether a note, report, run, grading or decision of this owner holds the word."""
        if self.entries:
            return f"{owner} != '' AND {owner} IN ({self.entries.owners})"
        entries = f"SELECT 1 FROM items WHERE owner = {owner} AND +kind != 'Specimen' AND ({self.holds})"
        return f"{owner} != '' AND EXISTS ({entries})"

    def _diagnosis(self, owner: str) -> str:
        """Test whether a diagnosis of this owner holds the word."""
        if self.diagnoses:
            return f"{owner} IN ({self.diagnoses.owners})"
        return f"EXISTS (SELECT 1 FROM diagnoses WHERE owner = {owner} AND ({self.in_diagnosis}))"

    def _link(self) -> str:
        """Test whether a report or teardown that covers the diagnosis `it` holds the word."""
        if self.entries and self.entries.count < _FEW:  # each of them may cover many diagnoses
            return f"it.id IN ({_covered(self.entries)})"
        return (
            "EXISTS (SELECT 1 FROM links CROSS JOIN items ON id = item "
            f"WHERE target = (SELECT uid FROM diagnoses WHERE id = it.id) AND ({self.holds}))"
        )


def _covered(entries: _Listed) -> str:
    return f"SELECT id FROM links CROSS JOIN diagnoses ON uid = target WHERE item IN ({entries.ids})"


class Matcher:
    """A search of an open history. Words reach the database only as parameters."""

    def __init__(self, database: Connection, wanted: Search) -> None:
        self.database, self._verdict = database, wanted.verdict
        self._values: dict[str, object] = {}
        bounds = (("at >= {}", wanted.since), ("at < {}", wanted.before))
        self._dates = [test.format(self._bound(when.timestamp())) for test, when in bounds if when]
        texts = [*dict.fromkeys(folded(wanted.text.replace("\0", " ")).split())][:_MOST_WORDS]
        # The longest word is the likeliest to be rare.
        self._words = [self._word(text[:_LONGEST_WORD]) for text in sorted(texts, key=len, reverse=True)]
        for word in self._words:
            self._list_rows(word)
            if word.diagnoses:  # it leaves so few rows that the other words can be looked up
                break
        # The quick tests come first, so that most rows never reach the slow ones.
        self._words.sort(key=lambda word: (not word.diagnoses, not word.entries, not word.owners))

    def diagnoses(self, limit: int) -> list[int]:
        """Return the ids of the newest diagnoses that match, by their fields or what they are filed with."""
        tests = [word.diagnosis_test() for word in self._words]
        is_rare = any(word.diagnoses and word.diagnoses.count < _FEW for word in self._words)
        by_id = is_rare and self._matches_few(tests[0])
        if self._verdict:
            tests.append(f"{self._bound(self._verdict)} IN (verdict, outcome)")  # not shown
        return self._newest("diagnoses", tests, limit, by_id)

    def items(self, kind: type[store.Kind], limit: int) -> list[store.Kind]:
        """Return the newest jobs, specimens, lots or reports that match, newest first."""
        tests = [f"kind = {self._bound(kind.__name__)}", *(word.item_test(kind) for word in self._words)]
        return store.with_ids(self.database, kind, self._newest("items", tests, limit))[::-1]

    def _matches_few(self, test: str) -> bool:
        query = f"SELECT 1 FROM diagnoses NOT INDEXED WHERE {test} LIMIT 1 OFFSET {_FEW}"
        return not self.database.execute(query, self._values).fetchone()

    def _newest(self, table: str, tests: list[str], limit: int, by_id: bool = False) -> list[Any]:
        where = " AND ".join(f"({test})" for test in (*self._dates, *tests)) or "1"
        index = "NOT INDEXED" if by_id else f"INDEXED BY {table}_words"
        query = f"SELECT id FROM {table} it {index} WHERE {where} ORDER BY at DESC"
        return [id for (id,) in self.database.execute(f"{query} LIMIT {limit:d}", self._values)]

    def _bound(self, value: object) -> str:
        """Return the name of a new parameter that has this value."""
        self._values[name := f"v{len(self._values)}"] = value
        return f":{name}"

    def _each(self, json_array: str) -> str:
        return f"SELECT value FROM json_each({self._bound(json_array)})"

    def _word(self, text: str) -> _Word:
        patterns = ("*" + re.sub(r"[*?[]", r"[\g<0>]", each) + "*" for each in _spellings(text))
        holds = " OR ".join(f"words GLOB {self._bound(each)}" for each in patterns)
        if not _FINGERPRINT.fullmatch(text):
            return _Word(holds, holds)
        between = f"{self._bound(text)} AND {self._bound(text + 'g')}"
        return _Word(holds, f"{holds} OR id IN (SELECT id FROM diagnoses WHERE sha256 BETWEEN {between})")

    def _list_rows(self, word: _Word) -> None:
        jobs = f"SELECT id FROM items WHERE kind = 'Job' AND ({word.holds})"
        word.owners = self._listed("items", f"kind IN {_OWNER_KINDS} AND ({word.holds} OR owner IN ({jobs}))")
        word.entries = self._listed("items", f"kind IN {_ENTRY_KINDS} AND ({word.holds})")
        if word.owners and word.entries:
            word.diagnoses = self._listed("diagnoses", word.in_diagnosis)

    def _listed(self, table: str, test: str) -> _Listed | None:
        """Return the rows that pass the test, or None if there are too many."""
        rows = f"SELECT id, owner FROM {table} INDEXED BY {table}_words WHERE {test}"  # not shown
        query = f"SELECT count(*), json_group_array(id), json_group_array(owner) FROM ({rows} LIMIT {_RARE})"
        count, ids, owners = self.database.execute(query, self._values).fetchone()
        return _Listed(self._each(ids), self._each(owners), count) if count < _RARE else None


def _spellings(word: str) -> list[str]:
    """Return the word, and the stored code of each place or class of damage that it names."""
    names = ((code, folded(str(name))) for code, name in (CONDITION_NAMES | DAMAGE_MODES).items())
    if word.isascii():
        codes = [code for code, name in names if word in re.split(r"\W+", name)]
    else:  # Chinese has no spaces between its words
        codes = [code for code, name in names if len(word) > 1 and word in name]
    return [word, *(code for code in codes if word not in code)]
