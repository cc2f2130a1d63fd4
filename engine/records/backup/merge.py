"""Copies what one history holds into another. Nothing is removed, and a second merge changes nothing."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from sqlite3 import Connection
from typing import NamedTuple, TypeVar

from engine.core.control import Control
from engine.core.language.phrases import Phrase, phrase
from engine.diagnosis.damage.grading import with_passage
from engine.diagnosis.damage.length import Passage
from engine.diagnosis.result import Diagnosis
from engine.records import history
from engine.records import history_schema as schema
from engine.records.encoding import to_json
from engine.records.history_file import transaction
from engine.records.lab import store

Value = TypeVar("Value")

DIAGNOSIS = Diagnosis.__name__
_AT_ONCE = 1000  # rows in a transaction, so that a watch can write in between
_CHANGES = "SELECT uid, item, kind, at + 0.0, CAST(fields AS BLOB) FROM changes WHERE item = ?"  # not shown
# A backup may come from anywhere, so its values are cast to the types that they should have.
_DIAGNOSIS = (
    "SELECT CAST(ifnull(uid, '') AS TEXT), CAST(ifnull(words, '') AS TEXT), card, ifnull(body, x''), "
    "CAST(ifnull(owner, '') AS TEXT), CAST(ifnull(specimen, '') AS TEXT), CAST(ifnull(filed_at, 0) AS REAL) "
    "FROM diagnoses LEFT JOIN details USING (id) LEFT JOIN models ON key = model WHERE id = ?"
)  # not shown
_DAMAGE = (ValueError, TypeError, OverflowError, zlib.error)
_OTHER_MARKS = phrase(
    "The defect in {file} is marked differently in the backup, as {theirs}. Your own marks stay, at {ours}."
)


class _Filing(NamedTuple):
    """The columns that say where a diagnosis is filed."""

    owner: str
    specimen: str
    filed_at: float


@dataclass
class Merger:
    source: Connection
    target: Connection
    # This counts what was added, by kind of item or as "Diagnosis", and what was "updated" or "damaged".
    counts: Counter[str] = field(default_factory=Counter)
    remarks: list[Phrase] = field(default_factory=list)

    def merge(self, items: Iterable[str], diagnoses: Iterable[int], control: Control) -> None:
        """Merge the source's items and diagnoses that have these ids."""
        self.target.execute("PRAGMA cache_size = -65536")  # kB; the indexes are written all over
        steps = [partial(self._merge_item, id) for id in items]
        steps += [partial(self._merge_diagnosis, id) for id in diagnoses]
        for done in range(0, len(steps), _AT_ONCE):
            control.progress(phrase("Merging the record"), done / len(steps))
            with transaction(self.target):
                for step in steps[done : done + _AT_ONCE]:
                    try:
                        step()
                    except _DAMAGE:  # one bad row must not keep the others out
                        self.counts["damaged"] += 1

    def _merge_item(self, id: str) -> None:
        own = {uid for uid, *_ in self.target.execute(_CHANGES, [id])}
        if not (new := [row for row in self.source.execute(_CHANGES, [id]) if row[0] not in own]):
            return
        self.target.execute("SAVEPOINT item")
        try:
            self.target.executemany("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, ?)", new)
            store.rebuild(self.target, id)
        except _DAMAGE:
            self.target.execute("ROLLBACK TO item")
            raise
        finally:
            self.target.execute("RELEASE item")
        self.counts["updated" if own else new[0][2]] += 1

    def _merge_diagnosis(self, id: int) -> None:
        uid, words, card, body, *theirs = self.source.execute(_DIAGNOSIS, [id]).fetchone()
        row = self.target.execute(
            "SELECT id, ifnull(body, x''), owner, specimen, filed_at FROM diagnoses "
            "LEFT JOIN details USING (id) WHERE uid = ?",
            [uid],
        ).fetchone()
        if not row:
            self._add(uid, words, card, body, _Filing(*theirs))
            return
        own_id, own_body, *ours = row
        amended = own_body != body and self._join(own_id, own_body, schema.diagnosis_in(body))
        if self._refile(own_id, _Filing(*ours), _Filing(*theirs)) or amended:
            self.counts["updated"] += 1

    def _add(self, uid: str, words: str, card: bytes | None, body: bytes, filing: _Filing) -> None:
        diagnosis = schema.diagnosis_in(body)
        columns = schema.identifying_columns(diagnosis) | schema.describing_columns(diagnosis, words)
        if card:
            history.card_in(card)  # raises for a damaged one
            columns["model"] = schema.insert_card(self.target, card)
        schema.insert_row(self.target, columns | self._columns(filing) | {"uid": uid}, body)
        self.counts[DIAGNOSIS] += 1

    def _join(self, id: int, body: bytes, theirs: Diagnosis) -> bool:
        """Add their sign-offs, pinned views and defect marks to ours, and return whether any was new."""
        try:
            ours = schema.diagnosis_in(body)
        except (ValueError, zlib.error):  # our copy is damaged, so theirs replaces it
            schema.rewrite(self.target, id, theirs)
            return True
        sign_offs = _union(ours.findings.sign_offs, theirs.findings.sign_offs)
        pins, passages = _union(ours.pins, theirs.pins), self._new_marks(ours, theirs)
        known = len(_union(ours.findings.sign_offs)), len(_union(ours.pins))
        if (len(sign_offs), len(pins)) == known and not passages:
            return False
        joined = history.with_sign_offs(ours, sorted(sign_offs, key=lambda each: each.at.timestamp()))
        for passage in passages:
            joined = with_passage(passage, joined)
        schema.rewrite(self.target, id, replace(joined, pins=pins))
        return True

    def _new_marks(self, ours: Diagnosis, theirs: Diagnosis) -> list[Passage]:
        """Return the passages that only they have marked. Marks have no date, so a conflict is reported."""
        marked = {each.raceway.race: each for each in ours.passages if each.by_analyst}
        new = []
        for passage in (each for each in theirs.passages if each.by_analyst):
            if not (own := marked.get(passage.raceway.race)):
                new.append(passage)
            elif own.marks != passage.marks:
                file = ours.source.path.name
                self.remarks.append(_OTHER_MARKS.given(file=file, theirs=_size(passage), ours=_size(own)))
        return new

    def _refile(self, id: int, ours: _Filing, theirs: _Filing) -> bool:
        """Keep the later filing, and return whether it is theirs. The other serial number stays findable."""
        if ours.owner == theirs.owner:
            return False
        later = theirs.filed_at > ours.filed_at
        (words,) = self.target.execute("SELECT words FROM diagnoses WHERE id = ?", [id]).fetchone()
        words = store.searchable([*words.split("\n"), (ours if later else theirs).specimen])
        schema.update_row(self.target, id, (self._columns(theirs) if later else {}) | {"words": words})
        return later

    def _columns(self, filing: _Filing) -> dict[str, object]:
        """Return the filing with the serial number in the target, where the specimen may be renamed."""
        query = "SELECT json_extract(CAST(body AS TEXT), '$.serial') FROM items WHERE id = ?"
        (serial,) = self.target.execute(query, [filing.owner]).fetchone() or [None]
        return filing._asdict() | {"specimen": serial or filing.specimen}


def _union(*groups: Iterable[Value]) -> tuple[Value, ...]:
    return tuple({to_json(each): each for group in groups for each in group}.values())


def _size(passage: Passage) -> Phrase:
    if not (length := passage.length) or not length.deg:
        raise ValueError("a marked passage has no length")
    return phrase("{mm:.1f} mm", mm=length.mm) if length.mm else phrase("{degrees:.1f}°", degrees=length.deg)
