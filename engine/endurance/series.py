"""A file that holds a whole run: which measurement and which sensor each of its channels belongs to."""

import re
from collections import defaultdict
from collections.abc import Sequence

_MOST_SENSORS = 16


def measurements_in(names: Sequence[str]) -> dict[str, tuple[str, int]]:
    """Return for each name its sensor, and its place among that sensor's measurements, from 1.

    Numbers in a name count the measurements, unless every measurement has all values of the last number.
    """
    alike: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for name in names:
        alike[re.sub(r"\d+", "0", name)].append((name, re.split(r"(\d+)", name)))
    found = {}
    for group in alike.values():
        parts = [each for _, each in group]
        kept = {at for at in range(1, len(parts[0]), 2) if _names_a_sensor(parts, at)}
        counts: dict[str, int] = defaultdict(int)
        for name, own in sorted(group, key=lambda each: [int(number) for number in each[1][1::2]]):
            sensor = "".join(part for at, part in enumerate(own) if at % 2 == 0 or at in kept)
            sensor = re.sub(r"\(\)| #$", "", sensor).strip(" _-./") or "1"
            counts[sensor] += 1
            found[name] = sensor, counts[sensor]
    return found


def _names_a_sensor(names: list[list[str]], at: int) -> bool:
    values = {name[at] for name in names}
    others = {(*name[:at], *name[at + 1 :]) for name in names}
    is_last = at == len(names[0]) - 2
    return (
        is_last and len(values) <= min(_MOST_SENSORS, len(others)) and len(values) * len(others) == len(names)
    )
