"""Where a table's numbers start, and what the rows above them say. Works on the first rows, as text."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from engine.errors import InputError
from engine.readers import limits, typed
from engine.readers.contents import Facts
from engine.readers.facts import facts_from, is_key, statements_in
from engine.readers.names import unit_in, words
from engine.units import find_unit

Row = list[str]

CLOCK = r"(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,:]\d+)?)"
_STAMP = re.compile(
    rf"(?:[\w/.-]{{6,12}},?[ T_]+|\d{{4}}-\d\d-\d\dT)?{CLOCK} ?(?:[AaPp][Mm]|Z|UTC|[+-]\d\d:?\d\d)?"
)
# What instruments and spreadsheets write in place of a number.
MISSING = re.compile(
    r"[+-]?(nan|inf|infinity|na|n/a|null|none|ovl|over|overload|err|error|1\.#.*)|#\S+|[-?*]+", re.I
)
_NAMES_ROW = {"legend", "name", "names", "channel", "channels", "channelname", "title", "label", "signal"}


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    is_clock: bool
    facts: Facts


@dataclass(frozen=True)
class Layout:
    first_row: int  # from 0
    decimal: str
    columns: list[Column]  # those that hold numbers or clock times
    width: int  # up to the last column that has a name or a value


def kind_of(cell: str) -> str:
    """n for a number, c for a clock time, t for other text and a space for nothing."""
    cell = typed.plain(cell)
    if not cell:
        return " "
    if typed.number(cell, ".") is not None or typed.number(cell, ",") is not None:
        return "n"
    return "c" if _STAMP.fullmatch(cell) else "t"


def usual_shape(shapes: list[str]) -> str:
    """The kinds of cell in a typical row of samples, or nothing if no row holds a number."""
    weights: Counter[str] = Counter()
    for place, shape in enumerate(shapes):
        # Samples follow the header, so later rows count for more.
        weights[shape] += (place + 1) * shape.count("n")
    return max(weights, key=weights.__getitem__) if weights.total() else ""


def shape_of(row: Row) -> str:
    return "".join(map(kind_of, row)).rstrip()


def find_layout(rows: list[Row]) -> Layout | None:
    limits.check_channels(max((sum(map(bool, row)) for row in rows[-5:]), default=0))
    shapes = [shape_of(row) for row in rows]
    usual = usual_shape(shapes)
    if not usual:
        return None
    first = _first_row(rows, shapes, usual)
    body = [row for row, shape in zip(rows[first:], shapes[first:], strict=True) if shape]
    # A column that ends early is missing from the usual row, but not from the first.
    kinds = usual + shapes[first][len(usual) :]
    kinds = "".join(a if a != " " else b for a, b in zip(kinds, shapes[first].ljust(len(kinds)), strict=True))
    above = [[typed.plain(cell) for cell in row] for row in rows[:first] if any(map(str.strip, row))]
    names, facts = _header(above, kinds)
    _check_is_signal(body, kinds, names)
    columns = [
        Column(index, names[index] or f"Column {index + 1}", kind == "c", facts[index])
        for index, kind in enumerate(kinds)
        if kind in "nc" or (kind == "t" and _is_broken_signal(body, index))
    ]
    named = max((index + 1 for index, name in enumerate(names) if name), default=0)
    return Layout(first, _decimal_mark(body), columns, max(len(kinds), named))


def _check_is_signal(body: list[Row], kinds: str, names: Row) -> None:
    for index in (index for index, kind in enumerate(kinds) if kind == "t"):
        texts = {row[index] for row in body if index < len(row) and kind_of(row[index]) == "t"}
        if len(texts) > max(3, len(body) / 2) and (len(body) < 30 or "file" in words(names[index])):
            raise InputError(
                "The file is a list, such as a manifest, not a table of samples.", "Choose a recording."
            )


def _is_broken_signal(body: list[Row], index: int) -> bool:
    """A column of NaN must be reported. Leaving it out would leave its neighbour to be taken instead."""
    cells = [row[index].strip() for row in body[:50] if index < len(row)]
    return any(kind_of(cell) == "n" or cell.lower() == "nan" for cell in cells)


def _first_row(rows: list[Row], shapes: list[str], usual: str) -> int:
    wanted = [index for index, kind in enumerate(usual) if kind in "nc"]

    def is_samples(number: int) -> bool:
        shape, row = shapes[number].ljust(len(usual)), rows[number]
        if all(shape[index] == usual[index] for index in wanted):
            return shape[0] != "t" or usual[0] == "t"
        # A row with a bad cell belongs to the signal too, and is reported.
        good = [
            shape[i] == usual[i] or (shape[i] == "t" and bool(MISSING.fullmatch(row[i].strip())))
            for i in wanted
        ]
        leads = good[0] or shape[wanted[0]] == " " or not is_key(row[wanted[0]])
        if (
            len(row) < len(usual)
            or not leads
            or not any(kind_of(c) in "nc" or c.strip().lower() == "nan" for c in row)
        ):
            return False
        return shape[wanted[0]] != "t" or good[0]

    complete = next(
        n for n, shape in enumerate(shapes) if shape.startswith(usual[: wanted[-1] + 1]) or shape == usual
    )
    first = complete
    for number in range(complete - 1, -1, -1):
        if is_samples(number):
            first = number
        elif shapes[number]:
            break
    return first + _numbers_the_columns(rows[first : first + 6])


def _numbers_the_columns(rows: list[Row]) -> bool:
    """A header of 0, 1, 2... as pandas writes for columns with no names."""
    cells = [cell.strip() for cell in rows[0] if cell.strip()]
    if len(rows[0]) < 2 or not any(cells == [str(n + base) for n in range(len(cells))] for base in (0, 1)):
        return False
    leading = [typed.readings(row[0]) for row in rows if row]
    return not (all(leading) and all(min(a) < min(b) for a, b in pairwise(leading)))


def _decimal_mark(body: list[Row]) -> str:
    cells = [cell for row in body for cell in row]
    only = {mark: sum(typed.number(cell, mark) is not None for cell in cells) for mark in ".,"}
    if only["."] != only[","]:
        return max(only, key=only.__getitem__)
    if unclear := next((cell for cell in cells if "," in cell and len(typed.readings(cell)) > 1), None):
        raise InputError(
            f"The comma in numbers such as {unclear.strip()} may mark decimals or thousands.",
            "Save the file with decimal points and no thousands separator.",
        )
    return "."


def _header(above: list[Row], kinds: str) -> tuple[Row, list[Facts]]:
    """Each column's name, and what is stated about it."""
    width = len(kinds)
    names: Row = []
    own = [Facts()] * width
    general: list[tuple[str, str]] = []
    for row in reversed(above):
        while row and not row[-1]:
            row.pop()
        if not row:
            continue
        row[0] = row[0].lstrip("#% ")
        # A row's caption stands over the time column, or pushes the row one cell to the right.
        captioned = "".join(words(row[0])) in _NAMES_ROW or is_key(row[0])
        cells = (row[1:] if captioned and len(row) == width + 1 else row) + [""] * width
        if is_key(row[0]) and len(row) >= max(width, 3) and len(set(map(kind_of, row[1:]))) == 1:
            own = [facts.over(facts_from([(row[0], cell)])) for facts, cell in zip(own, cells, strict=False)]
        elif not names and _is_units_row(row, kinds):
            own = [facts.over(Facts(unit=cell)) for facts, cell in zip(own, cells, strict=False)]
        elif not names and _is_names_row(cells, kinds):
            names = cells
        else:
            general += statements_in("\t".join(row))
    names = names or [""] * width
    shared = facts_from(general)
    # A unit stated for the whole file is that of its signals, so it must not hide a column's own.
    return names, [
        facts.over(replace(shared, unit=None) if unit_in(name) else shared)
        for name, facts in zip(names, own, strict=False)
    ]


def _is_units_row(row: Row, kinds: str) -> bool:
    filled = [cell for cell in row if cell.strip("-[]() ")]
    known = sum(find_unit(cell) is not None for cell in filled)
    if len(filled) == 1 and len(kinds) == 1:
        return known == 1
    return known > len(filled) / 2 or (
        known > 0 and all(cell[0] in "[(" or ":" in cell or find_unit(cell) for cell in filled)
    )


def _is_names_row(cells: Row, kinds: str) -> bool:
    filled = [cells[index] for index, kind in enumerate(kinds) if kind in "nc" and cells[index]]
    if len(filled) < max(min(2, kinds.count("n")), kinds.count("n") - 1) and not (filled and not cells[0]):
        return False
    if sum(kind_of(cell) != "t" for cell in filled) >= len(filled) / 2 or {
        cell.upper() for cell in filled[1:]
    } in ({"ON"}, {"ON", "OFF"}):
        return False
    return facts_from(statements_in("\t".join(cells))) == Facts()
