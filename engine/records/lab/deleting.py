"""Deletes items from the record, with what is filed under them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from engine.records.history_file import writing
from engine.records.lab import store
from engine.records.lab.attachments import attachment_path
from engine.records.lab.items import ATTACHMENT, Grading, IssuedReport, Item, Specimen


def delete_items(ids: Sequence[str]) -> None:
    """Delete items with what is filed under them. Diagnoses and issued reports are only unfiled."""
    with writing() as database:
        gone = level = store.with_ids(database, Item, ids)
        while level:
            below = store.owned(database, Item, [each.id for each in level])
            for report in (each for each in below if isinstance(each, IssuedReport)):
                store.save(database, replace(report, owner=""))
            seen = {each.id for each in gone}
            level = [each for each in below if not isinstance(each, IssuedReport) and each.id not in seen]
            gone = [*gone, *level]
        remove_items(database, gone)
        database.execute(
            f"UPDATE diagnoses SET owner = '', specimen = '', filed_at = 0 WHERE owner {store.AMONG}",
            [store.packed(each.id for each in gone)],
        )
        files = {link for each in gone for link in each.links() if ATTACHMENT.fullmatch(link)}
        unused = [name for name in files if not store.linking(database, Item, [name])]
    for name in unused:
        with suppress(OSError):
            attachment_path(name).unlink()


def remove_items(database: Connection, items: Sequence[Item]) -> None:
    """Remove the items, and the specimens that held nothing but gradings among them."""
    store.remove(database, [each.id for each in items])
    graded = [each.specimen for each in items if isinstance(each, Grading)]
    for specimen in store.with_ids(database, Specimen, graded):
        remove_if_empty(database, specimen)


def has_diagnoses(database: Connection, specimen: Specimen) -> bool:
    return bool(database.execute("SELECT 1 FROM diagnoses WHERE owner = ?", [specimen.id]).fetchone())


def remove_if_empty(database: Connection, specimen: Specimen) -> None:
    """Remove a specimen that is in no job, has no description, and holds nothing."""
    ids = [specimen.id]
    holds = has_diagnoses(database, specimen) or store.owned(database, Item, ids)
    if not (specimen.owner or specimen.description or holds or store.linking(database, Item, ids)):
        store.remove(database, ids)
