"""The names, units and settings in the rows above a table's samples."""

import re
from collections.abc import Mapping
from itertools import pairwise

from engine.core.units import find_unit
from engine.reading import spellings
from engine.reading.channels.channel import Metadata
from engine.reading.channels.metadata import Statement, is_key, metadata_from, statements_in
from engine.reading.channels.names import is_mere_letter, words
from engine.reading.tables.cells import TextRow, kind_of

_NAMES_ROW = {
    "legend",
    "name",
    "names",
    "channel",
    "channels",
    "channelname",
    "title",
    "label",
    "signal",
    "tracename",
}
_NO_UNIT = {"sequence", "sample", "samples", "points"}


def read_header(
    above: list[TextRow], kinds: str, beside: Mapping[int, list[Statement]]
) -> tuple[TextRow, list[Metadata]]:
    """Return each column's name and metadata. `beside` holds the side notes, by the column of their keys."""
    width = len(kinds)
    names: TextRow = []
    own = [Metadata()] * width
    general = _take_overhang(above, width)
    for row in reversed(above):
        while row and not row[-1]:
            row.pop()
        if not row:
            continue
        # Some oscilloscopes put the channel before each of its settings.
        row = [row[0].lstrip("#% "), *(re.sub(r"^CH\d:", "", cell) for cell in row[1:])]
        # A row's caption either sits above the time column, or pushes the row one cell to the right.
        captioned = "".join(words(row[0])) in _NAMES_ROW or is_key(row[0])
        cells = (row[1:] if captioned and len(row) == width + 1 else row) + [""] * width
        if width > 2 and row[0].endswith(":") and sum(map(bool, row)) == 2:
            general += statements_in("\t".join(row))
        elif is_key(row[0]) and len(row) >= max(width, 3) and len(set(map(kind_of, row[1:])) - {" "}) == 1:
            own = [
                metadata.over(metadata_from([(row[0], cell)]))
                for metadata, cell in zip(own, cells, strict=False)
            ]
        elif not names and _is_units_row(row):
            own = [metadata.over(Metadata(unit=cell)) for metadata, cell in zip(own, cells, strict=False)]
        elif not names and _is_names_row(cells, kinds):
            names = cells
        else:
            general += statements_in("\t".join(row))
    names = (names + [""] * width)[: max(width, len(names))]
    shared = {key: metadata_from(general + notes).for_all() for key, notes in (beside or {0: []}).items()}
    for index in range(width):
        # Side notes apply to the columns on their right, up to the next side notes.
        key = max((key for key in shared if key < index), default=min(shared))
        own[index] = own[index].over(shared[key])
        titles = [value for what, value in general if words(what) == ["signal"]]
        titles += [value for what, value in beside.get(key, []) if words(what) == ["source"]]
        if len(titles) == 1 and not names[index] and _is_lone_signal(kinds, index):
            names[index] = titles[0]
    return names, own


def _is_lone_signal(kinds: str, index: int) -> bool:
    """Tell whether the column ends a run of at most three, as in index, time and one signal."""
    run = re.search(r"[nc]*$", kinds[: index + 1])
    return bool(run and 0 < len(run[0]) <= 3 and kinds[index + 1 : index + 2] != "n")


def _take_overhang(above: list[TextRow], width: int) -> list[Statement]:
    """Remove and return settings right of the headings: 'Increment' above its value, or 'tInc = 1e-6'."""
    found: list[Statement] = []
    for keys, values in pairwise(above):
        pairs = [pair for pair in zip(keys[width:], values[width:], strict=False) if all(pair)]
        if any(is_key(key) and kind_of(value) == "n" for key, value in pairs):
            found += pairs
            del keys[width:], values[width:]
    for row in above[-2:]:
        if any("=" in cell for cell in row[width:]) and not any("=" in cell for cell in row[:width]):
            found += [pair for cell in row[width:] for pair in statements_in(cell)]
            del row[width:]
    return found


def _is_units_row(row: TextRow) -> bool:
    filled = [cell for cell in row if cell.strip("-[]() ") and cell.lower() not in _NO_UNIT]
    known = sum(find_unit(cell) is not None for cell in filled)
    if all(is_mere_letter(cell) or not find_unit(cell) for cell in filled):
        return False
    return known > len(filled) / 2 or (
        all(cell[0] in "[(" or ":" in cell or find_unit(cell) for cell in filled)
    )


def _is_names_row(cells: TextRow, kinds: str) -> bool:
    filled = [cells[index] for index, kind in enumerate(kinds) if kind in "nc" and cells[index]]
    if len(filled) < max(min(2, kinds.count("n")), kinds.count("n") - 1) and not (filled and not cells[0]):
        return False
    if sum(kind_of(cell) != "t" for cell in filled) >= len(filled) / 2 or {
        cell.upper() for cell in filled[1:]
    } in ({"ON"}, {"ON", "OFF"}):
        return False
    if " " not in filled[-1] and spellings.moment(f"{filled[-1]} 0:00"):  # the date, above each channel
        return False
    if len(filled) == 1 and re.search(r"[:=]\s*\d", filled[0]):
        return False
    return metadata_from(statements_in("\t".join(cells))) == Metadata()
