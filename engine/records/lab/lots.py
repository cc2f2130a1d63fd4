"""Graded lots as the history keeps them: supplier, number, limits, results and decisions."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from sqlite3 import Connection

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import Source
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import Lot, NoiseMeasured, graded
from engine.records.history_file import opened, writing
from engine.records.lab import deleting, filing, moved, store
from engine.records.lab.items import Decision, Grading, Item, LotHeader, folded, new_id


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
        return in_force(self.decisions)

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


def new_lot(number: str = "", supplier: str = "", limits: Limits | None = None) -> KeptLot:
    return KeptLot(LotHeader(id=new_id(), number=number, supplier=supplier, limits=limits))


def in_force(decisions: Sequence[Decision]) -> Decision | None:
    """Return the last decision, unless it reopened the lot. A lot cannot be changed while it has one."""
    return decisions[-1] if decisions and decisions[-1].outcome != "reopened" else None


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
    gradings = (_relocated(database, each) for each in items if isinstance(each, Grading))
    return KeptLot(header, tuple(gradings), tuple(each for each in items if isinstance(each, Decision)))


def save_lot(kept: KeptLot, before: KeptLot) -> None:
    """Store what has changed since `before`."""
    with writing() as database:
        header = kept.header
        stored = store.owned(database, Decision, [header.id])
        if {each.id for each in kept.decisions} <= {each.id for each in stored}:  # it brings no new decision
            KeptLot(decisions=tuple(stored)).check_open()
        is_stored = before.header.id == header.id and store.find(database, LotHeader, header.id)
        parts = (before.header, *before.gradings, *before.decisions)
        old: dict[str, Item] = {each.id: each for each in parts} if is_stored else {}
        for item in (header, *kept.gradings, *kept.decisions):
            if old.pop(item.id, None) != item:
                store.save(database, item if item is header else _filed(database, item, header.id))
        deleting.remove_items(database, store.with_ids(database, Item, old))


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
    """Return the lot with the decision. It needs a name, and a reason unless it follows from the grades."""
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


def _filed(database: Connection, item: Item, lot: str) -> Item:
    item = replace(item, owner=lot)
    if isinstance(item, Grading) and not item.specimen:
        return replace(item, specimen=filing.specimen_of_lot(database, item))
    return item


def _relocated(database: Connection, grading: Grading) -> Grading:
    path = moved.located(database, grading.measured.sha256, grading.source.path)
    return replace(grading, source=replace(grading.source, path=path))
