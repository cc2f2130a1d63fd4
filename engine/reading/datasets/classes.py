"""The classes that a dataset's labels make."""

from collections.abc import Sequence

from engine.core.bearings.places import Condition
from engine.core.recording import Entry
from engine.reading.datasets.conditions import condition_named
from engine.reading.datasets.labels import unify_spellings


def class_places(entries: Sequence[Entry]) -> dict[str, Condition | None]:
    """Return each label's fault location: the one that is given, or else the one that the label names."""
    places = {entry.label: entry.location for entry in entries if entry.location}
    labels = dict.fromkeys(entry.label for entry in entries)
    return {label: places.get(label) or condition_named(label) for label in labels}


def only_good(entries: Sequence[Entry]) -> bool:
    return list(class_places(unify_spellings(entries)).values()) == ["healthy"]
