"""Detection of channels that only pick up another bearing's vibration.

Vibration weakens on its way through a rig, but keeps its fault frequency. So a channel only carries
another's vibration if that one changed no later, with the same fault location, and by clearly more.
"""

import math
from dataclasses import replace
from itertools import takewhile
from statistics import median

from engine.endurance.persistence import LASTING_FILES
from engine.endurance.result import ChannelTrend, Row

_CLEARLY_DB = 3
_TOGETHER = 3  # files; onsets so close cannot be told apart
_SCATTER = 0.2  # of a baseline's power; a smaller rise cannot be measured


def with_sources(channels: list[ChannelTrend]) -> list[ChannelTrend]:
    changes = {each: rows for each in channels if (rows := _changed_rows(each))}
    damaged = sorted((each for each in changes if each.source), key=lambda each: changes[each][0].number)
    explained = {
        each: [other for other in damaged if other is not each and _explains(other, each, changes)]
        for each in changes
    }
    sources = [each for each in damaged if not explained[each]] or damaged[:1]
    carried = {
        each: next((other for other in sources if other in explained[each]), sources[0]).title
        for each in changes
        if explained[each] and each not in sources
    }
    return [replace(each, carries=carried.get(each)) for each in channels]


def _changed_rows(channel: ChannelTrend) -> list[Row]:
    if channel.alarm:
        return channel.since_onset
    if channel.location:
        return [row for row in channel.judged if row.point.location]
    return list(takewhile(lambda row: row.state == "warning", reversed(channel.judged)))[::-1]


def _explains(source: ChannelTrend, other: ChannelTrend, changes: dict[ChannelTrend, list[Row]]) -> bool:
    if other.alarm and not source.alarm:
        return False
    if changes[source][0].number > changes[other][0].number + _TOGETHER:
        return False
    if other.location and source.location not in (other.location, "combined"):
        return False
    theirs = {row.number: row for row in changes[source]}
    pairs = [(theirs[row.number], row) for row in changes[other] if row.number in theirs]
    if not pairs:
        return False
    risen = [_more_risen_db(pair, source.unit == other.unit) for pair in pairs]
    if median(risen[-LASTING_FILES:]) < -_CLEARLY_DB:  # `other` has begun to fail too
        return False
    louder = median(risen)
    place = other.location or ""
    clearer = median(one.point.values.get(place, 0) - two.point.values.get(place, 0) for one, two in pairs)
    # Early damage shows in the envelope before it adds to the RMS.
    return louder >= _CLEARLY_DB or (clearer >= _CLEARLY_DB and louder > -_CLEARLY_DB)


def _more_risen_db(pair: tuple[Row, Row], same_unit: bool) -> float:
    """Return how many dB more power the first row has gained over its baseline than the second has."""
    powers = [(row.point.values["rms"] if same_unit else row.growth or 1) ** 2 for row in pair]
    usual = [power / (row.growth or 1) ** 2 for power, row in zip(powers, pair, strict=True)]
    one, other = (max(power - base, _SCATTER * max(usual)) for power, base in zip(powers, usual, strict=True))
    return 10 * math.log10(one / other)
