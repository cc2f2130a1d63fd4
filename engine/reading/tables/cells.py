"""What kind of thing a cell of a table holds."""

import re
from collections import Counter
from functools import lru_cache

from engine.core.units import find_unit
from engine.reading import spellings

TextRow = list[str]

CLOCK = r"(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,:]\d+)?)"
_DATE = r"(?:[\w/.-]{6,12}|(?:\d\d?\.? [^\W\d]{3,9}\.?|[^\W\d]{3,9}\.? \d\d?),? \d{4})"
_STAMP = re.compile(rf"(?:{_DATE},?[ T_]+|\d{{4}}-\d\d-\d\dT)?{CLOCK} ?(?:[AaPp][Mm]|Z|UTC|[+-]\d\d:?\d\d)?")
# Instruments and spreadsheets write these in place of a number.
MISSING = re.compile(
    r"[+-]?(nan|inf|infinity|na|n/a|null|none|ovl|over|overload|err|error|1\.#.*)|(?-i:#[^\sa-z]+)|[-?*]+",
    re.I,
)


@lru_cache(maxsize=1024)  # the same cells recur as each separator is tried
def kind_of(cell: str) -> str:
    """Return "n" for a number, "c" for a clock time, "t" for other text and " " for an empty cell."""
    cell = spellings.plain(cell)
    if not cell:
        return " "
    if spellings.number(cell, ".") is not None or spellings.number(cell, ",") is not None:
        return "n"
    return "c" if _STAMP.fullmatch(cell) else "t"


def unit_after(cell: str) -> str:
    """Return the unit that follows a number, such as the "g" of "0.25 g", or else ""."""
    digits, unit = spellings.split_unit(cell)
    return unit if digits and find_unit(unit) else ""


def usual_shape(shapes: list[str]) -> str:
    """Return the cell kinds (see `kind_of`) of a typical row of samples, or "" if no row holds a number."""
    weights: Counter[str] = Counter()
    for place, shape in enumerate(shapes):
        # Samples follow the header, so later rows count for more.
        weights[shape] += (place + 1) * shape.count("n")
    return max(weights, key=weights.__getitem__) if weights.total() else ""


def shape_of(row: TextRow) -> str:
    return "".join(map(kind_of, row)).rstrip()
