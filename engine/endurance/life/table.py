"""Lives from a table, as it was saved or typed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from engine.core.errors import InputError
from engine.core.formulas import unguarded
from engine.core.language.phrases import phrase
from engine.endurance.life.headings import names_a_unit, unit_in
from engine.endurance.life.lives import Life, LifeUnit
from engine.reading import limits, spellings
from engine.reading.channels.names import without_brackets, words
from engine.reading.datasets.manifest_rows import MOST_BYTES, splittings
from engine.reading.formats.dispatch import naming
from engine.reading.formats.kinds import format_of
from engine.reading.tables.cells import TextRow

_MOST_TITLE_ROWS = 30
_HEADINGS = {
    "failed": "failed failure fail status state result 失效 状态",
    "suspended": "suspended suspension censored",
    "name": "name bearing specimen id no 轴承",
    "group": "group 组",
    "group_size": "groupsize bearingsingroup",
}  # not shown
_LIFE_WORDS = {"life", "lives", "lifetime", "寿命"}
_YES_NO = dict.fromkeys(("yes", "y", "true", "1", "ja", "是"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "nein", "否"), False
)
_ENDINGS = dict.fromkeys(("f", "fail", "failed", "failure", "失效"), True) | dict.fromkeys(
    ("s", "suspended", "suspension", "censored", "survived", "running", "runout", "run-out"), False
)
_COUNTS = {"group", "count", "quantity", "qty", "bearings", "survivors"}
_SUMS = {"total", "sum", "mean", "average", "median"}

Cells = dict[str, str]  # one row, by the names of its columns


def read_lives(path: Path) -> tuple[list[Life], LifeUnit | None]:
    """Return the lives in a table file, and the unit that their heading gives."""
    with naming(path):
        limits.check_bytes(path.stat().st_size, MOST_BYTES)
        reading, start, rows = _find(path)
        header, names = rows[start], [_column(cell) for cell in rows[start]]
        _check(header, names)
        found: dict[int, Cells] = {}
        for number, row in enumerate(rows[start + 1 :], start + 2):
            cells = [unguarded(spellings.plain(cell)) for cell in row]
            if row == header or not any(cells) or (cells[0].startswith("#") and not any(cells[1:])):
                continue
            if cells[0].casefold().rstrip(":") in _SUMS:
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    phrase("Row {row} has more cells than the header.", row=number),
                    phrase("Write decimals with a point."),
                )
            found[number] = {name: cell for name, cell in zip_longest(names, cells, fillvalue="") if name}
        if not found:
            raise InputError(
                phrase("The table lists no lives."), phrase("Give each bearing a row below the header.")
            )
        # Workbooks and comma-separated files always use a decimal point.
        point = format_of(path) == "Excel" or reading == 0  # not shown
        unit, scale = unit_in(header[names.index("life")])
        return [replace(each, life=each.life * scale) for each in lives_from(found, point)], unit


def lives_from(rows: dict[int, Cells], point: bool) -> list[Life]:
    """Return the lives in `rows`, keyed by row number. `point` says that the dot in 1.234 is a decimal mark.

    A group's members that have no life of their own are suspensions at its first failure.
    """
    mark = _decimal_mark([cells["life"] for cells in rows.values()], point)
    lives: dict[int, Life] = {}
    for number, cells in rows.items():
        try:
            if cells["life"] or not cells.get("group") or _failed(cells, blank=False):
                lives[number] = _life(cells, mark)
        except InputError as error:
            raise InputError(
                phrase("Row {row}: {cause}", row=number, cause=error.cause), error.remedy
            ) from error
    groups = {number: cells.get("group", "").casefold() for number, cells in rows.items()}
    for group, listed in Counter(filter(None, groups.values())).items():
        members = [number for number in lives if groups[number] == group]
        if not members:
            raise InputError(
                phrase("No bearing of group “{group}” has a life.", group=group),
                phrase("Give that of its first failure."),
            )
        first = min(members, key=lambda number: (not lives[number].failed, lives[number].life))
        size = max(listed, *(lives[number].group_size for number in members))
        for number in members:
            lives[number] = replace(
                lives[number], group_size=size - len(members) + 1 if number == first else 1
            )
    return list(lives.values())


def _find(path: Path) -> tuple[int, int, list[TextRow]]:
    """Return the index of the splitting that shows the header best, the header's row, and all the rows."""
    best: tuple[int, int, int, list[TextRow]] = (0, 0, 0, [])
    for reading, rows in enumerate(splittings(path, None, False)):
        for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            names = set(map(_column, row)) - {None}
            # On a tie the later row wins, since a title may hold the word "life" too.
            if "life" in names and len(names) >= best[0] and (len(names) > best[0] or reading == best[1]):
                best = len(names), reading, number, rows
    if not best[0]:
        raise InputError(
            phrase("The table has no column headed “life”."),
            phrase("Give each bearing a row, under life and failed."),
        )
    return best[1:]


def _column(heading: str) -> str | None:
    said = words(without_brackets(heading))
    named = (name for name, spelt in _HEADINGS.items() if "".join(said) in spelt.split())
    return next(named, "life" if _LIFE_WORDS & set(said) or (len(said) < 4 and names_a_unit(said)) else None)


def _check(header: TextRow, names: Sequence[str | None]) -> None:
    if twice := next((name for name in names if name not in (None, "name") and names.count(name) > 1), None):
        both = [f"“{cell}”" for cell, name in zip(header, names, strict=True) if name == twice]
        raise InputError(
            phrase("The columns {headings:and} could each be “{name}”.", headings=both, name=twice),
            phrase("Remove or rename one."),
        )
    for cell, name in zip(header, names, strict=True):
        if not name and _COUNTS & set(words(cell)):
            raise InputError(
                phrase("The column “{heading}” seems to count bearings.", heading=cell),
                phrase("Head it “group size” for sudden-death groups, or else give each bearing a row."),
            )
    if not {"failed", "suspended"} & set(names):
        raise InputError(
            phrase("The table has no column headed “failed”."),
            phrase("Add one, with yes, or no for a suspension."),
        )


def _decimal_mark(cells: list[str], point: bool) -> str:
    read = {mark: [spellings.number(cell, mark) for cell in cells] for mark in ".,"}
    unread = {mark: values.count(None) for mark, values in read.items()}
    if unread["."] == unread[","] and read["."] != read[","]:
        cell = next(cell for cell, one, other in zip(cells, *read.values(), strict=True) if one != other)
        if not (point and "." in cell):
            raise InputError(
                phrase("The life “{text}” may have a decimal mark or a thousands separator.", text=cell),
                phrase("Leave out thousands separators, and give one life a fourth decimal, such as 1.2340."),
            )
    return min(unread, key=unread.__getitem__)


def _life(cells: Cells, mark: str) -> Life:
    if (life := spellings.number(cells["life"], mark)) is None:
        raise InputError(
            phrase("The life “{text}” is not a number.", text=cells["life"]),
            phrase("Write it like the others, with no unit."),
        )
    size = spellings.number(cells.get("group_size") or "1", mark)
    if size is None or not size.is_integer():
        raise InputError(
            phrase("The group's size is “{text}”.", text=cells["group_size"]), phrase("Give a whole number.")
        )
    return Life(cells.get("name", ""), life, _failed(cells), int(size))


def _failed(cells: Cells, blank: bool | None = None) -> bool:
    inverse = "failed" not in cells
    text = cells["suspended" if inverse else "failed"]
    word = text.casefold().removesuffix(".0")
    if word in _YES_NO:
        return _YES_NO[word] != inverse
    if (failed := _ENDINGS.get(word, None if word else blank)) is None:
        raise InputError(
            phrase("“{text}” does not say whether the bearing failed.", text=text), phrase("Write yes or no.")
        )
    return failed
