"""Which rows of a dataset hold the same signal, in whole or in part, and so must not be split apart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from scipy.cluster.hierarchy import DisjointSet

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.language.phrases import tr
from engine.core.recording import Entry
from engine.dsp.landmarks import matches
from engine.reading.datasets.survey import Survey


@dataclass(frozen=True)
class Overlaps:
    """The signal that a dataset's rows share. Rows are identified by their index."""

    repeats: dict[int, int]  # from each whole copy to the first row that holds its signal
    overlaps: list[list[int]]  # groups that share a stretch, without the repeats
    family: dict[int, int]  # one id for all rows that come from one file or share signal
    start_s: dict[int, float]  # on a clock that the whole family shares
    specimen: dict[int, str]  # one name for all the specimens that share signal


@dataclass(frozen=True)
class _Link:
    first: int
    second: int
    lag_s: float  # how much later the second starts
    whole: bool = False


def overlaps_of(entries: Sequence[Entry], surveys: Mapping[int, Survey], control: Control) -> Overlaps:
    links = list(_shared_signal(surveys, control))
    repeats = {
        row: group[0] for group in _groups([each for each in links if each.whole]) for row in group[1:]
    }
    kept = ([row for row in group if row not in repeats] for group in _groups(links))
    specimens = DisjointSet(entry.specimen for entry in entries)
    for group in _groups(links):
        named = [entries[row].specimen for row in group if entries[row].specimen]
        for name in named[1:]:
            specimens.merge(named[0], name)
    return Overlaps(
        repeats,
        [group for group in kept if len(group) > 1],
        *_families([*_same_file(surveys), *links], surveys),
        {row: specimens[entries[row].specimen] for row in surveys},
    )


def _shared_signal(surveys: Mapping[int, Survey], control: Control) -> Iterator[_Link]:
    """Link rows that share signal, sample for sample at any stated rate, or resampled to the slowest rate."""
    firsts: dict[bytes, int] = {}
    for row, survey in surveys.items():
        if (first := firsts.setdefault(survey.steps, row)) != row:
            yield _Link(first, row, 0, whole=True)
    rates = {row: surveys[row].recording.sample_rate_hz for row in firsts.values()}
    slowest = min(rates.values(), default=0)
    views = [(row, rate) for row, own in rates.items() for rate in dict.fromkeys((own, slowest))]
    signals = []
    for done, (row, rate) in enumerate(views):
        control.progress(tr("Looking for copies"), done / len(views))
        signals.append(surveys[row].landmarks_at(rate, control))

    @lru_cache(maxsize=4)
    def samples_of(view: int) -> Array:
        row, rate = views[view]
        return surveys[row].samples_at(rate, control)

    for match in matches(signals, samples_of, control):
        (first, rate), (second, _) = views[match.first], views[match.second]
        if first != second:
            yield _Link(first, second, match.offset / rate, match.whole)


def _same_file(surveys: Mapping[int, Survey]) -> Iterator[_Link]:
    firsts: dict[str, int] = {}
    for row, survey in surveys.items():
        if (first := firsts.setdefault(survey.recording.sha256, row)) != row:
            yield _Link(first, row, _start_s(survey) - _start_s(surveys[first]))


def _start_s(survey: Survey) -> float:
    return survey.source.start_s or 0


def _groups(links: Sequence[_Link]) -> list[list[int]]:
    rows = DisjointSet(row for link in links for row in (link.first, link.second))
    for link in links:
        rows.merge(link.first, link.second)
    return sorted(sorted(group) for group in rows.subsets())


def _families(
    links: Sequence[_Link], surveys: Mapping[int, Survey]
) -> tuple[dict[int, int], dict[int, float]]:
    lags = defaultdict(list)
    for link in links:
        lags[link.first].append((link.second, link.lag_s))
        lags[link.second].append((link.first, -link.lag_s))
    family: dict[int, int] = {}
    start_s: dict[int, float] = {}
    for founder in (row for row in surveys if row not in family):
        members, starts = [founder], {founder: _start_s(surveys[founder])}
        for row in members:  # grows as linked rows are found
            for other, lag in lags[row]:
                if other not in starts:
                    starts[other] = starts[row] + lag
                    members.append(other)
        earliest = min(0, *starts.values())
        family |= dict.fromkeys(members, founder)
        start_s |= {row: start - earliest for row, start in starts.items()}
    return family, start_s
