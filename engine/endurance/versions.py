"""A bench may write one file again and again. Each version of it is a file of the run."""

import math
from bisect import bisect_left
from collections.abc import Container, Sequence
from datetime import datetime
from itertools import accumulate
from pathlib import Path

from engine.endurance.points import Point

Version = list[Point]  # one for each channel; none where it could not be read


def versions_of(points: Sequence[Point]) -> dict[Path, list[Version]]:
    """Return each file's versions, earliest first. A file in two folders, as during a move, counts once."""
    files: dict[Path, dict[str, Version]] = {}
    distinct = {(each.identity, each.channel): each for each in points}.values()
    for point in sorted(distinct, key=lambda each: (each.arrival, each.measurement)):
        files.setdefault(point.source.path, {}).setdefault(point.identity[1], []).append(point)
    return {path: list(versions.values()) for path, versions in files.items()}


def in_sequence(
    files: dict[Path, list[Version]], times: dict[Path, datetime | None], unreadable: Container[Path]
) -> list[tuple[Version, datetime | None]]:
    """Return all versions in order: first versions by `times`, later ones after all earlier arrivals."""
    firsts = [(files.get(path, [[]])[0], time) for path, time in times.items()]
    arrivals = [version[0].arrival if version else math.inf for version, _ in firsts]
    earliest_from = list(accumulate(arrivals[::-1], min))[::-1]
    placed = [((at, 0), first) for at, first in enumerate(firsts)]
    for version in (each for path in times for each in files.get(path, [])[1:]):
        after = max(0, bisect_left(earliest_from, version[0].arrival) - 1)
        time = firsts[after][1]
        placed.append(((after, version[0].arrival), (version, time and (version[0].recorded_at or time))))
    sequence = [each for _, each in sorted(placed, key=lambda each: each[0])]
    return sequence + [([], None) for path in files if path in unreadable]
