"""The columns of a table of recordings, and what typing in each does to the entries."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.core.bearings.places import CONDITION_NAMES
from engine.core.errors import OpenQuestion
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, Text, paragraph, phrase, phrase_as, tr
from engine.core.recording import ALL_CHANNELS, Entry
from engine.core.units import SIGNAL_UNITS
from engine.presentation.wording.notices import sentences
from engine.reading.datasets.conditions import condition_named
from engine.reading.datasets.labels import unify_spellings
from engine.reading.datasets.scan import Reading
from engine.reading.setup_text import field_text, parse_field, parse_location
from engine.records.catalogue import find_bearing

# Each field has a column title and a tooltip.
COLUMNS: dict[str, tuple[Text, Phrase]] = {
    "file": (phrase("File"), phrase("Hover over a name to see its folder and notes.")),
    "label": (
        phrase("Label"),
        phrase("The class that the model should learn, such as Healthy or Outer race."),
    ),
    "location": (
        phrase("Location"),
        phrase("Where the class is damaged. With it, a verdict can name the place."),
    ),
    "specimen": (
        phrase("Specimen"),
        phrase("The physical bearing. One bearing is never used for both training and testing."),
    ),
    "channel": (
        phrase("Channel"),
        phrase("The vibration channel: its name, a part of its name, its column number, or all."),
    ),
    "sample_rate_hz": (phrase("Rate (Hz)"), phrase("Samples per second, as set on the data acquisition.")),
    "rpm": (
        phrase("Speed (rpm)"),
        phrase("Shaft speed. Needed to look for the bearing's fault frequencies."),
    ),
    "tacho": (
        phrase("Tacho"),
        phrase("The channel of tacho or encoder pulses. The speed is then taken from it."),
    ),
    "pulses_per_rev": (
        phrase("Pulses/rev"),
        phrase("How many pulses the tacho or encoder gives in one revolution."),
    ),
    "bearing": (
        phrase("Bearing"),
        phrase("A designation such as 6205-2RS, a size such as 25x52, or a name from the catalogue."),
    ),
    "turning_ring": (
        phrase("Turning ring"),
        phrase("Which ring turns: usually the inner one, but in a wheel hub the outer."),
    ),
    "unit": (
        phrase("Unit"),
        phrase("What the numbers in the file are in. Accelerations are converted to g."),
    ),
    "sensitivity_mv_per_g": (
        "mV/g",
        phrase("The sensor's sensitivity, from its calibration sheet. Turns volts into g."),
    ),
    "start_s": (phrase("From (s)"), phrase("Leaves out everything before this time, such as the run-up.")),
    "end_s": (phrase("To (s)"), phrase("Leaves out everything after this time.")),
    "status": (phrase("Status"), phrase("The length of the signal, or why it cannot be used yet.")),
}
RING_NAMES = {"inner": phrase_as("ring", "inner"), "outer": phrase_as("ring", "outer")}
READ_ONLY = ("file", "status")
_OF_SOURCE = ("start_s", "end_s")
_OF_ENTRY = ("label", "location", "specimen")
_VALUE_NAMES: dict[str, Mapping[Any, Text]] = {
    "unit": {unit: unit.replace("s2", "s²") for unit in SIGNAL_UNITS},
    "location": CONDITION_NAMES,
    "turning_ring": RING_NAMES,
    "channel": {ALL_CHANNELS: phrase("All channels")},
}


def value_name(field: str, value: str) -> str:
    return str(_VALUE_NAMES.get(field, {}).get(value, value))


def _named_value(field: str, text: str) -> str:
    """Return the value that a cell's picked or typed text names. This is the inverse of `value_name`."""
    names = _VALUE_NAMES.get(field, {})
    return next((value for value in names if str(names[value]).casefold() == text.strip().casefold()), text)


def own_value(entry: Entry, field: str) -> Any:
    """Return the value set on the entry itself, ignoring its file and the bench."""
    if field in READ_ONLY:
        return entry.source.path.name if field == "file" else None
    holder = entry if field in _OF_ENTRY else entry.source if field in _OF_SOURCE else entry.source.setup
    return getattr(holder, field)


def own_text(entry: Entry, field: str) -> str:
    return value_name(field, field_text(own_value(entry, field)))


def shown_value(entry: Entry, field: str, reading: Reading | None) -> Any:
    if field == "status":
        return status_of(reading)
    value = own_value(entry, field)
    value = getattr(reading.setup, field, None) if value is None and reading else value
    return value_name(field, value) if isinstance(value, str) else value


def status_of(reading: Reading | None) -> str:
    if reading is None:
        return ""
    if isinstance(reading.problem, OpenQuestion):
        asked = {"channel": tr("Which channel?"), "unit": tr("Which unit?")}
        return asked.get(reading.problem.question, tr("Which sample rate?"))
    if reading.problem:
        return str(reading.problem.cause)
    length = f"{number(reading.seconds or 0, '.3g')} s"
    return paragraph([f"{length}.", *sentences(reading.remarks)]) if reading.remarks else length


def edited(entries: Sequence[Entry], rows: Collection[int], field: str, text: str) -> list[Entry]:
    """Return the entries with `text` typed into `field` of `rows`. Raise InputError if it is invalid."""
    if field == "location":
        # A location belongs to the whole class.
        labels = {entries[row].label for row in rows} - {""}
        rows = {*rows, *(row for row, entry in enumerate(entries) if entry.label in labels)}
    changes = _changes(entries, rows, field, _named_value(field, text))
    result = list(entries)
    for row in rows:
        entry, source = entries[row], entries[row].source
        if field in _OF_ENTRY:
            result[row] = replace(entry, **changes)
        elif field in _OF_SOURCE:
            result[row] = replace(entry, source=replace(source, **changes))
        else:
            result[row] = replace(entry, source=replace(source, setup=replace(source.setup, **changes)))
    return result


def _changes(entries: Sequence[Entry], rows: Collection[int], field: str, text: str) -> dict[str, Any]:
    if field == "location":
        return {field: parse_location(text)}
    if field not in _OF_ENTRY:
        value = parse_field(field, text)
        return {field: find_bearing(text.strip()).name if field == "bearing" and value else value}
    others = [entry for row, entry in enumerate(entries) if row not in rows]
    spelled = {getattr(entry, field): entry for entry in others}
    typed = replace(entries[0], label=text, specimen=text)
    text = getattr(unify_spellings([*spelled.values(), typed])[-1], field)
    if field == "specimen":
        return {field: text}
    if text and text in spelled:
        return {field: text, "location": spelled[text].location}
    # Renaming a whole class keeps its location. Moving rows out of a class must not.
    is_whole_class = {entries[row].label for row in rows}.isdisjoint(spelled)
    renames = is_whole_class and len({entries[row].location for row in rows}) == 1
    kept = entries[next(iter(rows))].location if renames and text else None
    return {field: text, "location": condition_named(text) or kept}
