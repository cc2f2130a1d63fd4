"""Graded lots as the history keeps them: supplier, number, limits, results and decisions."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from sqlite3 import Connection

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import Source
from engine.inspection.grading.lot import Lot, NoiseMeasured, graded
from engine.records.history_file import opened, writing
from engine.records.lab import moved, store
from engine.records.lab.items import Decision, Grading, Item, LotHeader, Specimen, folded, new_id


@dataclass(frozen=True)
class KeptLot:
    header: LotHeader = field(default_factory=lambda: LotHeader(id=new_id()))
    gradings: tuple[Grading, ...] = ()
    decisions: tuple[Decision, ...] = ()  # oldest first

    @cached_property
    def lot(self) -> Lot:
        return graded([each.measured for each in self.gradings], self.header.limits)

    @property
    def decision(self) -> Decision | None:
        """Return the decision in force. The lot cannot be changed while there is one."""
        return self.decisions[-1] if self.decisions and self.decisions[-1].outcome != "reopened" else None

    def check_open(self) -> None:
        if self.decision:
            raise InputError(phrase("This lot has been decided."), phrase("Reopen it, or start a new lot."))

    def with_measured(self, measured: Iterable[tuple[Source, NoiseMeasured]]) -> "KeptLot":
        """Return the lot with more recordings. A new result replaces the old, unless its file is lost."""
        held = {each.source: each for each in self.gradings}
        for source, each in measured:
            source = replace(source, path=source.path.absolute())
            if not (old := held.get(source)):
                held[source] = Grading(id=new_id(), source=source, measured=each)
            elif each.sha256 or not old.measured.sha256:
                held[source] = replace(old, measured=each)
        return replace(self, gradings=tuple(held.values()))


def load_lot(id: str) -> KeptLot | None:
    with opened(to_read=True) as database:
        header = store.find(database, LotHeader, id)
        return lot_under(database, header) if header else None


def lot_numbered(number: str, supplier: str) -> KeptLot | None:
    """Return the latest lot with this number, from this supplier if one is given."""
    with opened(to_read=True) as database:
        headers = store.named(database, LotHeader, number)
        own = [each for each in headers if folded(supplier) in ("", folded(each.supplier))]
        return lot_under(database, own[-1]) if own else None


def lot_under(database: Connection, header: LotHeader) -> KeptLot:
    items = store.owned(database, Item, [header.id])
    gradings = (_as_it_lies(database, each) for each in items if isinstance(each, Grading))
    return KeptLot(header, tuple(gradings), tuple(each for each in items if isinstance(each, Decision)))


def save_lot(kept: KeptLot, before: KeptLot) -> None:
    """Store what has changed since `before`."""
    with writing() as database:
        stored = store.owned(database, Decision, [kept.header.id])
        if {each.id for each in kept.decisions} <= {each.id for each in stored}:
            KeptLot(decisions=tuple(stored)).check_open()
        parts = (before.header, *before.gradings, *before.decisions)
        is_stored = before.header.id == kept.header.id and store.find(database, LotHeader, kept.header.id)
        old: dict[str, Item] = {each.id: each for each in parts} if is_stored else {}
        for item in (kept.header, *kept.gradings, *kept.decisions):
            if old.pop(item.id, None) != item:
                owned = item if item is kept.header else replace(item, owner=kept.header.id)
                store.save(database, _with_specimen(database, owned))
        store.remove(database, old)


class LotWriter:
    """Saves a lot that keeps changing. Writes may overlap on several threads, and the latest state wins."""

    def __init__(self, saved: KeptLot) -> None:
        self.saved = self.latest = saved
        self._lock = threading.Lock()

    def write(self) -> None:
        with self._lock:
            if (latest := self.latest) is not self.saved:
                save_lot(latest, self.saved)
                self.saved = latest

    def write_decided(self, kept: KeptLot) -> KeptLot:
        """Save the lot with a new decision. If that fails, no later write saves the decision unasked."""
        with self._lock:
            save_lot(kept, self.saved)
            self.saved = self.latest = kept
        return kept


def decided(kept: KeptLot, decision: Decision) -> KeptLot:
    """Return the lot with the decision, once that has all that it needs."""
    if not decision.author.strip():
        raise InputError(phrase("A decision needs a name."), phrase("Type yours."))
    passed = kept.lot.counts["pass"] == len(kept.lot.grades)
    if not decision.text.strip() and decision.outcome != ("accepted" if passed else "rejected"):
        raise InputError(
            phrase("This decision does not follow from the grades alone."), phrase("Give the reason.")
        )
    return replace(
        kept, decisions=(*kept.decisions, replace(decision, id=new_id(), bearings=len(kept.lot.grades)))
    )


def _with_specimen(database: Connection, item: Item) -> Item:
    if (
        not isinstance(item, Grading)
        or item.specimen
        or not (serial := " ".join(item.measured.specimen.split()))
    ):
        return item
    specimen = store.specimen_in(database, "", serial) or store.save(database, Specimen(serial=serial))
    return replace(item, specimen=specimen.id)


def _as_it_lies(database: Connection, grading: Grading) -> Grading:
    path = moved.located(database, grading.measured.sha256, grading.source.path)
    return replace(grading, source=replace(grading.source, path=path))
