"""What a search finds: diagnoses, jobs with their specimens, lots and issued reports."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.records import history
from engine.records.history_file import opened
from engine.records.lab import store
from engine.records.lab.items import Decision, IssuedReport, Job, LotHeader, Specimen
from engine.records.lab.lots import in_force
from engine.records.lab.search import Matcher, Search
from engine.records.lab.timeline import ListedLot, time_of

Groups = list[tuple[Job | None, list[Specimen]]]
_SPECIMENS_OF_A_JOB = 4  # a list of n jobs adds at most this many times n of their specimens


@dataclass(frozen=True)
class Found:
    """The matches of each kind, newest first."""

    records: list[history.Record]
    groups: Groups  # the specimens in no job come last
    lots: list[ListedLot]
    reports: list[IssuedReport]


def find(
    wanted: Search,
    diagnoses: int = 0,
    specimens: int = 0,
    lots: int = 0,
    reports: int = 0,
    early: Callable[[list[history.Record]], None] = lambda records: None,
) -> Found:
    """Return up to so many of each kind. `early` gets the diagnoses before the rest is searched."""
    with opened(to_read=True) as database:
        matcher = Matcher(database, wanted)
        records = history.records_with_ids(database, matcher.diagnoses(diagnoses))
        early(records)
        return Found(
            records, _groups(matcher, specimens), _lots(matcher, lots), matcher.items(IssuedReport, reports)
        )


def _groups(matcher: Matcher, limit: int) -> Groups:
    database, specimens, jobs = matcher.database, matcher.items(Specimen, limit), matcher.items(Job, limit)
    # A job that matches shows its specimens, even if they are not among the newest.
    more = database.execute(
        "SELECT items.id FROM json_each(?) CROSS JOIN items ON owner = value "
        "WHERE +kind = 'Specimen' LIMIT ?",
        [store.packed(each.id for each in jobs), _SPECIMENS_OF_A_JOB * limit],
    )
    ids = {id for (id,) in more} - {each.id for each in specimens}
    specimens += store.with_ids(database, Specimen, ids)[::-1]
    others = {each.owner for each in specimens} - {each.id for each in jobs}
    jobs += store.with_ids(database, Job, others)
    held: dict[str, list[Specimen]] = {job.id: [] for job in jobs}
    loose: list[Specimen] = []
    for each in specimens:
        held.get(each.owner, loose).append(each)
    jobs.sort(key=time_of, reverse=True)
    groups: Groups = [(job, sorted(held[job.id], key=lambda each: each.at.timestamp())) for job in jobs]
    return [*groups, (None, loose)] if loose else groups


def _lots(matcher: Matcher, limit: int) -> list[ListedLot]:
    return [
        ListedLot(header, in_force(store.owned(matcher.database, Decision, [header.id])))
        for header in matcher.items(LotHeader, limit)
    ]
