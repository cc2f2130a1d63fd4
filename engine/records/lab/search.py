"""One search over the whole record. Every word must occur, as part of any field and in any letter case."""

import re
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from engine.core.bearings.places import CONDITION_NAMES
from engine.diagnosis.result import Outcome
from engine.diagnosis.teardown import DAMAGE_MODES
from engine.records.lab import store
from engine.records.lab.items import IssuedReport, Specimen, folded

_MOST_WORDS = 20
_FINGERPRINT = re.compile("[0-9a-f]{8,64}")


@dataclass(frozen=True)
class Search:
    text: str = ""
    verdict: Outcome | None = None  # the verdict after any sign-off; it narrows only the diagnoses
    since: datetime | None = None
    before: datetime | None = None


def diagnosis_ids(database: Connection, wanted: Search, limit: int) -> list[int]:
    """Return the newest diagnoses that match by their own fields or by what they are filed with."""
    words, values = _Words.of(wanted)
    tests = _dated(wanted, values)
    if wanted.verdict:
        tests.append(":verdict IN (verdict, outcome)")  # not shown
        values["verdict"] = wanted.verdict
    tests += [
        f"({word.in_words} OR {word.in_folders('owner')} OR id IN ({word.diagnoses}))" for word in words
    ]
    query = f"SELECT id FROM diagnoses INDEXED BY diagnoses_words WHERE {_all(tests)} ORDER BY at DESC"
    return [id for (id,) in database.execute(f"{_hits(words)} {query} LIMIT {limit:d}", values)]


def matching_items(
    database: Connection, kind: type[store.Kind], wanted: Search, limit: int
) -> list[store.Kind]:
    """Return the newest items of a kind that match, newest first.

    A job, specimen or lot also matches by what is filed under it, and a specimen or report by its job.
    """
    words, values = _Words.of(wanted)
    tests = [f"kind = '{kind.__name__}'", *_dated(wanted, values)]
    tests += [f"({word.in_item(kind.__name__)})" for word in words]
    query = f"SELECT id FROM items INDEXED BY items_words WHERE {_all(tests)} ORDER BY at DESC"
    ids = [id for (id,) in database.execute(f"{_hits(words)} {query} LIMIT {limit:d}", values)]
    return store.select(database, kind, f"id {store.AMONG}", [store.packed(ids)])[::-1]


@dataclass(frozen=True)
class _Words:
    """The SQL for one word. The word itself reaches the database only as a parameter."""

    name: str
    spellings: int
    is_fingerprint: bool

    @classmethod
    def of(cls, wanted: Search) -> tuple[list["_Words"], dict[str, object]]:
        words, values = [], dict[str, object]()
        for number, word in enumerate([*dict.fromkeys(folded(wanted.text).split())][:_MOST_WORDS]):
            spellings = _spellings(word)
            values |= {f"w{number}_{at}": each for at, each in enumerate(spellings)}
            words.append(cls(f"w{number}", len(spellings), bool(_FINGERPRINT.fullmatch(word))))
        return words, values

    @property
    def in_words(self) -> str:
        return " OR ".join(f"instr(words, :{self.name}_{at})" for at in range(self.spellings))

    @property
    def diagnoses(self) -> str:
        """Return the query for diagnoses that a matching item covers, or that have the fingerprint."""
        covered = (
            f"SELECT d.id FROM {self.name} hit CROSS JOIN links ON item = hit.id "
            "CROSS JOIN diagnoses d ON uid = target WHERE hit.kind IN ('IssuedReport', 'Teardown')"
        )
        by_hash = f"SELECT id FROM diagnoses WHERE sha256 BETWEEN :{self.name}_0 AND :{self.name}_0 || 'g'"
        return f"{covered} UNION ALL {by_hash}" if self.is_fingerprint else covered

    def in_folders(self, column: str) -> str:
        """Test for a matching item, the owner of a matching entry, or a specimen of a matching job."""
        return (
            f"{column} IN (SELECT id FROM {self.name} WHERE kind IN ('Job', 'Specimen', 'LotHeader') "
            f"UNION ALL SELECT owner FROM {self.name} WHERE kind != 'Specimen' AND owner != '' "
            f"UNION ALL SELECT own.id FROM {self.name} hit CROSS JOIN items own ON own.owner = hit.id "
            "WHERE hit.kind = 'Job')"
        )  # not shown

    def in_item(self, kind: str) -> str:
        of_diagnoses = f"FROM diagnoses INDEXED BY diagnoses_words WHERE {self.in_words}"
        if kind == IssuedReport.__name__:
            return (
                f"{self.in_words} OR owner IN (SELECT id FROM {self.name} UNION ALL SELECT own.id "
                f"FROM {self.name} hit CROSS JOIN items own ON own.owner = hit.id WHERE hit.kind = 'Job')"
            )  # not shown
        if kind == Specimen.__name__:
            return f"{self.in_folders('id')} OR id IN (SELECT owner {of_diagnoses})"
        return self.in_folders("id")


def _hits(words: list[_Words]) -> str:
    tables = [
        f"{word.name} AS MATERIALIZED "
        f"(SELECT id, kind, owner FROM items INDEXED BY items_words WHERE {word.in_words})"
        for word in words
    ]  # not shown
    return f"WITH {', '.join(tables)}" if tables else ""


def _spellings(word: str) -> list[str]:
    """Return the word, and the stored code of each place or class of damage that it names."""
    names = ((code, folded(str(name))) for code, name in (CONDITION_NAMES | DAMAGE_MODES).items())
    if word.isascii():
        codes = [code for code, name in names if word in re.split(r"\W+", name)]
    else:  # Chinese has no spaces between its words
        codes = [code for code, name in names if len(word) > 1 and word in name]
    return [word, *(code for code in codes if word not in code)]


def _dated(wanted: Search, values: dict[str, object]) -> list[str]:
    bounds = {"since": ("at >= :since", wanted.since), "before": ("at < :before", wanted.before)}
    values |= {name: when.timestamp() for name, (_, when) in bounds.items() if when}
    return [test for test, when in bounds.values() if when]


def _all(tests: list[str]) -> str:
    return " AND ".join(tests) or "1"
