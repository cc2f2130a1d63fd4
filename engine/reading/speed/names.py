"""Speeds in file names. A number marked as rpm is always taken, and a bare number only on request."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from engine.reading.spellings import SPEEDS_RPM

_SAID = re.compile(
    r"(?<![\d.,])(\d{1,2}[.,]\d{3}|\d+(?:[.,]\d\d?)?)"
    r"(?:|[ _-](?!rpm[ _-]?[1-9]\d\d))(?:rpm(?!\d{3})|r_?min|转)|rpm[ _-]?(\d+)",
    re.I,
)
_BARE_RPM = range(200, 10_001)  # above it, a number is more likely the sample rate
_YEARS = range(1990, 2051)


def proposed_speeds(paths: Sequence[Path]) -> dict[Path, float]:
    """Propose speeds from "1500rpm" in a file or folder name, or else one likely number, as in IR2_600."""
    numbers = {path: _bare_numbers(path) for path in paths}
    seen = Counter(number for own in numbers.values() for number in own)
    speeds = {}
    for path, own in numbers.items():
        # A speed is a round number or recurs in other names, whereas a record number does neither.
        likely = {n for n in own if n % 50 == 0 or (n not in _YEARS and (n % 60 == 0 or seen[n] > 1))}
        if any(n + 1 in seen or n - 1 in seen for n in likely):
            likely = set()  # consecutive numbers are record numbers
        if len(found := _spelt_out(path) or likely) == 1:
            speeds[path] = float(found.pop())
    return speeds


def speed_in_name(path: Path, bare: bool) -> float | None:
    """Return the one speed that the name gives. With `bare`, a number with no unit counts too."""
    numbers = _bare_numbers(path) if bare else set()
    found = _spelt_out(path) or (numbers if len(numbers) == 1 else {n for n in numbers if n % 10 == 0})
    return float(found.pop()) if len(found) == 1 else None


def _spelt_out(path: Path) -> set[float]:
    return _said(path.stem) or _said(path.parent.name)


def _said(name: str) -> set[float]:
    # A point or comma before three digits marks thousands: no name gives an rpm to three decimals.
    spelt = (re.sub(r"[.,](?=\d{3})", "", before or after) for before, after in _SAID.findall(name))
    numbers = {float(each.replace(",", ".")) for each in spelt}
    return {number for number in numbers if SPEEDS_RPM[0] <= number <= SPEEDS_RPM[1]}


def _bare_numbers(path: Path) -> set[int]:
    pieces = re.split(r"[\s_\-.]+", path.stem)
    if all(piece.isdecimal() for piece in pieces):
        return set()  # a record's number, or a time stamp
    return {int(piece) for piece in pieces if re.fullmatch(r"[1-9][0-9]*", piece) and int(piece) in _BARE_RPM}
