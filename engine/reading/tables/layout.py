"""Where a table's numbers start, and which columns hold them. Works on the first rows, as text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits, spellings
from engine.reading.channels.channel import Metadata
from engine.reading.channels.metadata import is_key, metadata_from, statements_in
from engine.reading.channels.names import is_mere_letter, words
from engine.reading.tables.cells import MISSING, TextRow, kind_of, shape_of, unit_after, usual_shape
from engine.reading.tables.header import read_header
from engine.reading.tables.side_notes import take_side_notes


@dataclass(frozen=True)
class SourceColumn:
    index: int
    name: str
    is_clock: bool
    metadata: Metadata
    suffix: str = ""  # the unit, where each cell repeats it
    is_label: bool = False  # a column of text, which may name each row's sensor


@dataclass(frozen=True)
class Layout:
    first_row: int  # from 0
    decimal: str
    columns: list[SourceColumn]  # those that hold numbers or clock times, then the labels
    width: int  # up to the last column that has a name or a value
    header: list[TextRow]


def find_layout(rows: list[TextRow]) -> Layout | None:
    limits.check_channels(max((sum(map(bool, row)) for row in rows[-5:]), default=0))
    shapes = [shape_of(row) for row in rows]
    usual = usual_shape(shapes)
    if not usual:
        return None
    rows, beside = take_side_notes(rows, usual)
    shapes = [shape_of(row) for row in rows] if beside else shapes
    first = _first_row(rows, shapes, usual)
    body = [row for row, shape in zip(rows[first:], shapes[first:], strict=True) if shape]
    # A column that ends early is missing from the usual row, but not from the first.
    kinds = usual + shapes[first][len(usual) :]
    kinds = "".join(a if a != " " else b for a, b in zip(kinds, shapes[first].ljust(len(kinds)), strict=True))
    above = [[cell.strip() for cell in row] for row in rows[:first] if any(map(str.strip, row))]
    names, metadata = read_header([list(row) for row in above], kinds, beside)
    _check_is_signal(body, kinds, names)
    columns = sorted(_columns(body, kinds, names, metadata), key=lambda column: column.is_label)
    if all(column.is_label for column in columns):
        return None
    named = max((index + 1 for index, name in enumerate(names) if name), default=0)
    width = max(len(kinds), named, *(key + 2 for key in beside))
    return Layout(first, _decimal_mark(body), columns, width, above)


def numbered(index: int) -> str:
    """Return the name that selects a column by its position, whatever its heading."""
    return f"Column {index + 1}"  # not shown


def _check_is_signal(body: list[TextRow], kinds: str, names: TextRow) -> None:
    for index in (index for index, kind in enumerate(kinds) if kind == "t"):
        texts = {row[index] for row in body if index < len(row) and kind_of(row[index]) == "t"}
        if len(texts) > max(3, len(body) / 2) and (len(body) < 30 or "file" in words(names[index])):
            raise InputError(
                phrase("The file is a list, such as a manifest, not a table of samples."),
                phrase("Choose a recording."),
            )


def _columns(
    body: list[TextRow], kinds: str, names: TextRow, metadata: list[Metadata]
) -> Iterator[SourceColumn]:
    for index, kind in enumerate(kinds):
        column = SourceColumn(index, names[index] or numbered(index), kind == "c", metadata[index])
        cells = [row[index].strip() for row in body[:50] if index < len(row)]
        if kind == "t" and (unit := _unit_in_cells(cells)):
            yield replace(column, metadata=replace(column.metadata, unit=unit), suffix=unit)
        elif kind != " " and _are_labels(cells):
            yield replace(column, is_label=True)
        # A column of NaN is kept and reported. Otherwise its neighbour would be chosen in its place.
        elif kind in "nc" or any(kind_of(cell) == "n" or cell.lower() == "nan" for cell in cells):
            yield column


def _are_labels(cells: TextRow) -> bool:
    """Tell whether the cells are repeating labels, perhaps among whole numbers, as in 1A, 1B, 2."""
    texts = [cell for cell in cells if kind_of(cell) == "t" and not MISSING.fullmatch(cell)]
    is_measured = any(kind_of(cell) in "nc" and not cell.isdecimal() for cell in cells)
    return len(texts) > len(cells) / 4 and len(set(cells)) <= 0.7 * len(cells) and not is_measured


def _unit_in_cells(cells: TextRow) -> str:
    units = Counter(unit for unit in map(unit_after, cells) if unit and not is_mere_letter(unit))
    return next((unit for unit, count in units.items() if count > len(cells) / 2), "")


def _first_row(rows: list[TextRow], shapes: list[str], usual: str) -> int:
    wanted = [index for index, kind in enumerate(usual) if kind in "nc"]
    first = complete = next(n for n, shape in enumerate(shapes) if shape.startswith(usual[: wanted[-1] + 1]))
    for number in range(complete - 1, -1, -1):
        cells = [rows[number][index].strip() for index in wanted if index < len(rows[number])]
        if _is_captioned(shapes[number], usual):
            break
        if len(cells) == len(wanted) and _is_damaged_sample(cells, any(shapes[:number])):
            first = number
        elif shapes[number]:
            break
    return first + _numbers_the_columns(rows[first : first + 6])


def _is_captioned(shape: str, usual: str) -> bool:
    """Tell whether a row has a caption over an empty column, or a caption and a time over numbers."""
    pairs = list(zip(shape, usual, strict=False))
    return pairs[:1] == [("t", " ")] or (shape[:1] == "t" and ("c", "n") in pairs)


def _is_damaged_sample(cells: TextRow, has_header_above: bool) -> bool:
    """Tell whether a row is a damaged sample, which must be reported rather than taken for the header."""
    leading, *others = cells
    if not any(cells) or metadata_from(statements_in("\t".join(cells))) != Metadata():
        return False
    if all(kind_of(cell) != "t" or MISSING.fullmatch(cell) for cell in cells):
        return any(cell.strip("-*?") for cell in cells)
    if kind_of(leading) in "nc":
        return len(cells) == 2 or any(kind_of(cell) == "n" for cell in others)
    # Settings, as in "Gain, 10, 10", are round numbers, whereas samples have several decimals.
    measured = [bool(re.search(r"\d[.,]\d{3}", cell)) for cell in cells]
    return has_header_above and (measured[0] or all(measured[1:] or [False])) and not is_key(leading)


def _numbers_the_columns(rows: list[TextRow]) -> bool:
    """Tell whether the first row is a header of 0, 1, 2..., as pandas writes for unnamed columns."""
    cells = [cell.strip() for cell in rows[0] if cell.strip()]
    if len(rows[0]) < 2 or not any(cells == [str(n + base) for n in range(len(cells))] for base in (0, 1)):
        return False
    leading = [spellings.readings(row[0]) for row in rows if row]
    return not (all(leading) and all(min(a) < min(b) for a, b in pairwise(leading)))


def _decimal_mark(body: list[TextRow]) -> str:
    cells = [cell for row in body for cell in row]
    only = {mark: sum(spellings.number(cell, mark) is not None for cell in cells) for mark in ".,"}
    if only["."] != only[","]:
        return max(only, key=only.__getitem__)
    if unclear := next((cell for cell in cells if "," in cell and len(spellings.readings(cell)) > 1), None):
        raise InputError(
            phrase(
                "The comma in numbers such as {text} may mark decimals or thousands.", text=unclear.strip()
            ),
            phrase("Save the file with decimal points and no thousands separator."),
        )
    return "."
