"""Many recordings diagnosed on every core, and kept in the history."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise

from engine.control import Control
from engine.diagnosis.result import Diagnosis
from engine.errors import InputError
from engine.language.phrases import phrase, tr
from engine.learning.model import Model
from engine.notice import Notice, notice
from engine.parallel import are_short, parallel_stream, size_of, thread_count
from engine.recording import BenchProfile, Source
from engine.storage import history
from engine.worker_processes import Workers
from engine.workflows.diagnose import diagnose

_FILES_PER_THREAD = 16
_GROUP_BYTES = 64 << 20  # two groups are in hand at once, however many cores there are


@dataclass(frozen=True)
class NotKept:
    """Emitted once in a batch whose diagnoses the history cannot take. They are delivered all the same."""

    notice: Notice


def diagnose_batch(
    sources: Sequence[Source],
    model: Model | None,
    bench: BenchProfile | None,
    control: Control,
    specimens: Sequence[str] | None = None,
    band_hz: tuple[float, float] | None = None,
) -> Iterator[Diagnosis]:
    """In input order, a few in memory at a time. `specimens`, one per source, go to the history only."""
    for _, diagnosis in recorded_batch(sources, model, bench, control, specimens, band_hz):
        yield diagnosis


def recorded_batch(
    sources: Sequence[Source],
    model: Model | None,
    bench: BenchProfile | None,
    control: Control,
    specimens: Sequence[str] | None = None,
    band_hz: tuple[float, float] | None = None,
) -> Iterator[tuple[history.Record, Diagnosis]]:
    """As `diagnose_batch`, each with its record in the history."""
    inner, warned = control if len(sources) == 1 else control.redirected(None), False
    with Workers(partial(_diagnose, model, bench, band_hz), [each.path for each in sources], inner) as work:
        for group, diagnoses in _one_ahead(work, sources, control):
            control.check()
            kept, trouble = recorded(diagnoses, specimens[group] if specimens else [""] * len(diagnoses))
            if trouble and not warned:
                control.emit(NotKept(trouble))
                warned = True
            yield from kept


def recorded(
    diagnoses: Sequence[Diagnosis], specimens: Sequence[str]
) -> tuple[list[tuple[history.Record, Diagnosis]], Notice | None]:
    """Each with its record in the history, and why the history could not take them."""
    ids: Sequence[int | None]
    try:
        ids, trouble = history.keep(diagnoses, specimens), None
    except InputError as error:
        why = phrase("{file}: {cause}", file=error.path, cause=error.explanation)
        ids, trouble = (
            [None] * len(diagnoses),
            notice("not_kept", why=why if error.path else error.explanation),
        )
        diagnoses = [replace(each, remarks=(*each.remarks, trouble)) for each in diagnoses]
    return [
        (history.Record(id, each.diagnosed_at, each.source.path, specimen, each.findings), each)
        for id, specimen, each in zip(ids, specimens, diagnoses, strict=True)
    ], trouble


def _diagnose(
    model: Model | None,
    bench: BenchProfile | None,
    band_hz: tuple[float, float] | None,
    sources: Sequence[Source],
    control: Control,
) -> list[Diagnosis]:
    return [diagnose(source, model, bench, control, band_hz) for source in sources]


def _one_ahead(
    work: Callable[[Sequence[Source]], list[Diagnosis]], sources: Sequence[Source], control: Control
) -> Iterator[tuple[slice, list[Diagnosis]]]:
    """Each group is awaited once the next is queued, so that no core waits for a straggler or the disk."""

    def begun(group: slice) -> tuple[slice, Iterator[list[Diagnosis]]]:
        files = sources[group]
        # A few at a time, since a worker process stands still while it is handed the next.
        few = -(-len(files) // (2 * thread_count()))
        handfuls = [files[first : first + few] for first in range(0, len(files), few)]
        # A long or only file stays on this thread, so that reading it can use the pool.
        shared = len(sources) > 1 and are_short(each.path for each in files)
        return group, parallel_stream(work, handfuls, control) if shared else map(work, handfuls)

    groups = (begun(slice(*ends)) for ends in _groups(sources))
    for (group, coming), _ in pairwise(chain(groups, [(slice(0), iter(()))])):
        stage = tr(
            "Diagnosing {number:,} of {total:,}: {file}",
            number=group.start + 1,
            total=len(sources),
            file=sources[group.start].path.name,
        )
        control.progress(stage, group.start / len(sources))
        yield group, list(chain.from_iterable(coming))


def _groups(sources: Sequence[Source]) -> Iterator[tuple[int, int]]:
    """Runs of files that are diagnosed side by side. The first is short, so that results come at once."""
    start, size, most = 0, 0, thread_count()
    for index, source in enumerate(sources):
        weight = size_of(source.path)
        if index > start and (index - start >= most or size + weight > _GROUP_BYTES):
            yield start, index
            start, size, most = index, 0, _FILES_PER_THREAD * thread_count()
        size += weight
    if sources:
        yield start, len(sources)
