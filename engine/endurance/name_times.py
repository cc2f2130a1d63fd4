"""The date and the time of day in a file's name, or in the names of its folders."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from functools import lru_cache

from engine.endurance.settings import DateOrder

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _NAMED, _GAP = r"((?:19|20)\d\d)", rf"({'|'.join(_MONTHS)})[a-z]*", r"[-._ /]"
_EITHER: tuple[DateOrder, ...] = ("day-first", "month-first")
# Each pattern lists the orders that its three parts can be in. With dots, nobody writes the month first.
_DATES: list[tuple[re.Pattern[str], tuple[DateOrder, ...]]] = [
    (re.compile(rf"(?<!\d){pattern}"), orders)
    for pattern, orders in (
        (rf"(\d\d?)\.(\d\d?)\.{_YEAR}(?!\d)", ("day-first",)),
        (rf"{_YEAR}[-._ /年](\d\d?)[-._ /月](\d\d?)(?!\d)", ("year-first",)),
        (rf"(\d\d?){_GAP}(\d\d?){_GAP}{_YEAR}(?!\d)", _EITHER),
        (rf"{_YEAR}([01]\d)([0-3]\d)(?=\D|$|\d{{4}}(?:\d\d)?(?!\d))", ("year-first",)),
        (rf"(\d\d)(\d\d){_YEAR}(?!\d)", _EITHER),
        (rf"(\d\d?){_GAP}?{_NAMED}{_GAP}?{_YEAR}(?!\d)", ("day-first",)),
        (rf"{_NAMED}{_GAP}?(\d\d?),?{_GAP}{_YEAR}(?!\d)", ("month-first",)),
        (rf"{_YEAR}{_GAP}{_NAMED}{_GAP}(\d\d?)(?!\d)", ("year-first",)),
        (r"(\d\d)[-.](\d\d)[-.](\d\d)(?=[_ t/]\d)", (*_EITHER, "year-first")),
    )
]
_CLOCK = re.compile(
    r"(?:^t?|(?<![^\W_]))(\d\d|\d(?=\D))[-._:h时]?(\d\d)(?:[-._:m分]?(\d\d))?(?!\d| ?rpm|hz)"
    r"(?:[-_ ]?([ap])m(?![a-z]))?"
)
_PLACES = {"year-first": (0, 1, 2), "day-first": (2, 1, 0), "month-first": (2, 0, 1)}


@dataclass(frozen=True)
class NameTime:
    days: dict[DateOrder, date]  # the date under each possible order of its parts
    clock: time | None


def time_in(name: str, folders: tuple[str, ...]) -> NameTime | None:
    return _parsed(name.casefold()) or _parsed("/".join([*folders, name]).casefold())


@lru_cache(maxsize=1 << 16)  # a watched run is put in order again at every new file
def _parsed(text: str) -> NameTime | None:
    # The leftmost match wins, since a speed or a time of day after a date can look like a year.
    matches = [(found, orders) for pattern, orders in _DATES for found in pattern.finditer(text)]
    for found, orders in sorted(matches, key=lambda each: (len(each[1]) > 2, each[0].start())):
        if days := {order: day for order in orders if (day := _day(found.groups(), order))}:
            return NameTime(days, _clock(text[found.end() :]))
    return None


def _day(parts: tuple[str, ...], order: DateOrder) -> date | None:
    numbers = [_MONTHS.index(part) + 1 if part in _MONTHS else int(part) for part in parts]
    year, month, day = (numbers[place] for place in _PLACES[order])
    with suppress(ValueError):
        return date(year + 2000 * (year < 100), month, day) if not 100 <= year <= 1970 else None
    return None


def _clock(text: str) -> time | None:
    if not (found := _CLOCK.search(text)):
        return None
    hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    with suppress(ValueError):
        return time(hour, int(found[2]), int(found[3] or 0))
    return None
