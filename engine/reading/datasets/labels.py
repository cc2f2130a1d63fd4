"""Labels and specimens as people type them."""

from collections.abc import Iterable
from dataclasses import replace

from engine.core.recording import Entry
from engine.reading import spellings


def unify_spellings(entries: Iterable[Entry]) -> list[Entry]:
    """Give labels and specimens that differ only in case or spaces their first spelling."""
    labels: dict[str, str] = {}
    specimens: dict[str, str] = {}

    def first(seen: dict[str, str], text: str) -> str:
        tidy = " ".join(text.split())
        return seen.setdefault(spellings.plain(tidy).casefold(), tidy)

    return [
        replace(entry, label=first(labels, entry.label), specimen=first(specimens, entry.specimen))
        for entry in entries
    ]
