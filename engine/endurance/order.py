"""The order of a run's files, and their times."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine.endurance.name_times import NameTime, time_in
from engine.endurance.settings import DateOrder

_LONGEST_PAUSE_DAYS = 360  # a date order that implies a longer pause is rejected, if another does not


@dataclass(frozen=True)
class FileOrder:
    times: dict[Path, datetime | None]  # first to last; all or none have a time
    strays: list[Path] = field(default_factory=list)  # files that have no place in the order
    readings: tuple[DateOrder, ...] = ()  # possible date orders, if they sort the files differently


def in_order(
    folder: Path, stated: dict[Path, datetime | None], unread: list[Path], dates: DateOrder | None
) -> FileOrder:
    """Put the files in order. `stated` holds each readable file's time; only those set the naming pattern."""
    if not (voters := set(stated or unread)):
        return FileOrder({})
    shapes = {path: re.sub(r"\d+", "0", path.stem.casefold()) for path in [*stated, *unread]}
    usual = Counter(shapes[path] for path in stated or unread).most_common(1)[0][0]
    regular = {path for path, shape in shapes.items() if shape == usual}
    paths, depth = _by_name(list(shapes), regular), len(folder.parts)
    named = {path: found for path in paths if (found := time_in(path.name, path.parts[depth:-1]))}
    days, readings = _days(named, dates)
    clocked = {path: datetime.combine(days[path], at) for path in days if (at := named[path].clock)}
    # Some plain file counters look like a time of day, so all regular names must have one.
    if any(path not in clocked for path in regular & days.keys()):
        clocked = {}
    if _tell_apart(clocked, voters):
        paths.sort(key=lambda path: clocked.get(path, datetime.min))
    elif 2 * len(days.keys() & voters) > len(voters):
        paths.sort(key=lambda path: days.get(path, date.min))
        clocked, regular = {}, set(days)
    else:
        # A name with no number in it has no place among numbered ones.
        numbered = "0" in usual and 2 * len(regular & voters) > len(voters)
        regular |= {path for path in voters if "0" in shapes[path] or not numbered}
        clocked, readings = {}, ()

    times: dict[Path, datetime | None]
    own = {path: time for path in paths if (time := stated.get(path))}
    if _tell_apart(own, voters):
        placed = [path for path in paths if path in clocked or path in own or shapes[path] == usual]
        times, readings = _filled(placed, _without_slips(own)), ()
    elif clocked:
        times = _filled([path for path in paths if path in clocked], clocked)
    else:
        times = dict.fromkeys(path for path in paths if path in regular)
    return FileOrder(times, [path for path in paths if path not in times], readings)


def _by_name(paths: list[Path], regular: set[Path]) -> list[Path]:
    from engine.reading.datasets.discovery import (
        natural_key,  # loads every reader, which would delay the window
    )

    # If the numbering runs through all folders, a file's folder must not affect its place in the run.
    if len({path.name for path in regular}) == len(regular) > len(paths) / 2:
        return sorted(paths, key=lambda path: natural_key(Path(path.name)))
    return sorted(paths, key=natural_key)


def _days(
    named: dict[Path, NameTime], wanted: DateOrder | None
) -> tuple[dict[Path, date], tuple[DateOrder, ...]]:
    """Return each file's date, and the possible date orders if they sort the files differently.

    All names in a run share one date order, so a single day 31 settles it for every file.
    """
    fits = Counter(order for each in named.values() for order in each.days)
    if not fits:
        return {}, ()
    readings = {
        order: {path: each.days.get(order) or next(iter(each.days.values())) for path, each in named.items()}
        for order, count in fits.items()
        if count == max(fits.values())
    }
    if wanted in readings:
        return readings[wanted], ()
    pauses = {
        order: max(((b - a).days for a, b in pairwise(sorted(set(days.values())))), default=0)
        for order, days in readings.items()
    }
    ranked = sorted(readings, key=pauses.__getitem__)
    likely = [order for order in ranked if pauses[order] <= _LONGEST_PAUSE_DAYS] or ranked
    orders = {tuple(sorted(named, key=readings[order].__getitem__)) for order in likely}
    return readings[likely[0]], tuple(likely) if len(orders) > 1 else ()


def _tell_apart(times: dict[Path, datetime], voters: set[Path]) -> bool:
    """Return whether the times can order the files. An unset clock gives every file the same time."""
    known = [time for path, time in times.items() if path in voters]
    return 2 * len(known) > len(voters) and (len(set(known)) > 1 or len(known) == 1)


def _without_slips(times: dict[Path, datetime]) -> dict[Path, datetime]:
    """Drop the time of a single file that is far out of the names' order, since its clock was wrong."""
    paths, seconds = list(times), np.array([time.timestamp() for time in times.values()])
    falls = np.flatnonzero(np.diff(seconds) < 0)
    if len(falls) == 1 and len(paths) > 4:
        for at in (falls[0] + 1, falls[0]):
            rest = np.delete(seconds, at)
            # If the time lies within the run's span, the name is more likely to be the wrong one.
            far = abs(seconds[at] - np.median(rest)) > 2 * np.ptp(rest)
            if far and (np.diff(rest) >= 0).all():
                return {path: time for path, time in times.items() if path != paths[at]}
    return times


def _filled(paths: list[Path], known: dict[Path, datetime]) -> dict[Path, datetime | None]:
    """Return the files in order of time. A file with no time takes that of its neighbour by name."""
    times, time = {}, next(known[path] for path in paths if path in known)
    for path in paths:
        times[path] = time = known.get(path, time)
    return {path: times[path] for path in sorted(paths, key=lambda path: times[path].timestamp())}
