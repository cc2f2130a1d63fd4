"""Numbers and dates as people type them."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime

# These ranges are plausible on a test bench. They also tell 12,000 from 12.000.
RATES_HZ = (100.0, 5e6)
SPEEDS_RPM = (10.0, 500_000.0)
SENSITIVITIES = (0.01, 20_000.0)

_POINT = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_COMMA = r"[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?|,\d+)(?:[eE][+-]?\d+)?"
_PATTERNS = {".": re.compile(_POINT, re.ASCII), ",": re.compile(_COMMA, re.ASCII)}
_AS_PYTHON = {".": str.maketrans("", "", " ',"), ",": str.maketrans(",", ".", " '.")}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def plain(text: str) -> str:
    """Strip the text, make full-width and no-break characters plain, and remove zero-width ones."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
        text = text.replace("\u200b", "").replace("\ufeff", "")
    return text.strip()


def number(text: str, decimal: str) -> float | None:
    """Parse `text` with `decimal` as its decimal mark. Return None if it is not a number."""
    text = plain(text).removeprefix("'")
    if len(text) > 64 or not _PATTERNS[decimal].fullmatch(text):
        return None
    return float(text.translate(_AS_PYTHON[decimal]))


def readings(text: str) -> set[float]:
    """Return every value that `text` can mean. For example, "1,234" has two."""
    return {value for mark in ".," if (value := number(text, mark)) is not None}


def plausible(text: str, span: tuple[float, float], factor: float = 1.0) -> list[float]:
    """Return each possible value of `text`, times `factor`, that lies within `span`."""
    scaled = (float(f"{value * factor:.12g}") for value in readings(text))
    return sorted(value for value in scaled if span[0] <= value <= span[1])


def split_unit(text: str) -> tuple[str, str]:
    """Split a number from its unit: '25.6 kHz' gives ('25.6', 'kHz')."""
    found = re.fullmatch(r"([+-]?[\d.,]+(?:[ ']\d{3}(?!\d)[\d.,]*)*(?:[eE][+-]?\d+)?)\s*(.*)", plain(text))
    return (found[1].rstrip(",."), found[2]) if found else ("", text)


def moment(text: str) -> datetime | None:
    """Parse a date and time of day, with no time zone. Return None if day and month could be swapped."""
    clock = re.search(r"(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?", text, re.I)
    day = _day(text)
    if not clock or not day:
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[5].lower() == "pm") if clock[5] else int(clock[1])
    with suppress(ValueError):
        return datetime(*day, hour, int(clock[2]), int(clock[3] or 0), int(f"{clock[4] or ''}000000"[:6]))
    return None


def _day(text: str) -> tuple[int, int, int] | None:
    if found := re.search(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)", text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := re.search(rf"(\d\d?)[- ]({'|'.join(_MONTHS)})[a-z]*[- ](\d{{4}}|\d\d)", text.lower()):
        year = int(found[3])
        century = 0 if year > 99 else 2000 if year < 70 else 1900
        return century + year, _MONTHS.index(found[2]) + 1, int(found[1])
    if found := re.search(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if found[2] == "." or first > 12 or first == second:
            return year, second, first
        if second > 12:
            return year, first, second
    return None
