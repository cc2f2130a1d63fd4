"""The Diagnosis tab's background work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion
from engine.core.folders import data_folder
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.presentation.wording.notices import say, sentences
from engine.reading.datasets.discovery import PassedOver
from engine.reading.precedence import outranking, with_overrides
from gui.importing.jobs import entries_at, no_recordings
from gui.results.result import Result
from gui.tabs.diagnosis.settings_bar import Settings


class SimulatedBearings:
    """A request to diagnose those recordings of the simulated rig that no model is trained on."""


Item = Path | Source | Entry | SimulatedBearings

_FILES_TRIED = 3  # files checked for open questions before a batch; the rest are asked about after it
_NO_BENCH = BenchProfile("", Setup())  # passing None would select the model's bench


@dataclass(frozen=True, eq=False)
class Batch:
    sources: list[Source]
    specimens: list[str]
    settings: Settings
    origins: list[Source]  # each source as first given, before typed values and answers
    open_questions: bool = False
    asked: bool = False
    problems: tuple[str, ...] = ()  # manifests that could not be read, and files that were passed over


class Row(NamedTuple):
    origin: Source
    result: Result


def gather(
    items: Sequence[Item],
    settings: Settings,
    answered: Mapping[Source, Source],
    own: Mapping[Source, Setup],
    control: Control,
) -> Batch:
    """Expand files, folders and manifests into a batch, keeping only each entry's source and specimen.

    `own` holds the values that the user gave single rows, which outrank the toolbar's.
    """
    control.progress(tr("Looking for recordings"), 0)
    specimens: dict[Source, str] = {}
    origins, problems, passed_over = {}, [], PassedOver()
    for item in items:
        try:
            for entry in _entries(item, control, passed_over):
                typed = outranking(typed=own.get(entry.source, Setup()), row=settings.typed)
                source = with_overrides(answered.get(entry.source, entry.source), typed=typed)
                specimens.setdefault(source, entry.specimen)
                origins[source] = entry.source
        except InputError as error:
            if len(items) == 1:
                raise
            problems.append(str(error))
    problems += sentences(passed_over.notices())
    if not specimens:
        raise no_recordings(problems)
    sources = list(specimens)
    unasked = [source for source in sources if origins[source] not in answered]
    unsettled = any(_leaves_open(source, settings, control) for source in unasked[:_FILES_TRIED])
    return Batch(
        sources,
        list(specimens.values()),
        settings,
        list(origins.values()),
        unsettled,
        problems=tuple(problems),
    )


def diagnose(batch: Batch, control: Control) -> Batch:
    """Diagnose a batch, and return the files that left a question open.

    Each Row is emitted, and so is a warning if the history cannot store it.
    """
    from engine.workflows.batch import NotKept, recorded_batch

    worded = control.redirected(
        lambda event: control.emit(say(event.notice) if isinstance(event, NotKept) else event)
    )
    model, bench = batch.settings.model, batch.settings.bench or _NO_BENCH
    waiting = replace(batch, sources=[], specimens=[], origins=[], open_questions=True)
    diagnosed = recorded_batch(batch.sources, model, bench, worded, batch.specimens)
    for (record, diagnosis), origin in zip(diagnosed, batch.origins, strict=True):
        control.emit(Row(origin, Result.of(record, diagnosis)))
        if diagnosis.question:
            waiting.sources.append(diagnosis.source)
            waiting.specimens.append(record.specimen)
            waiting.origins.append(origin)
    return waiting


def _entries(item: Item, control: Control, passed_over: PassedOver) -> list[Entry]:
    control.check()
    if isinstance(item, SimulatedBearings):
        from engine.workflows.simulate import write_simulated_rig

        rig = write_simulated_rig(data_folder() / "simulated rig", control)  # not shown
        return rig.fresh + rig.run_ups
    if isinstance(item, Path):
        return entries_at(item, control, passed_over)
    return [item if isinstance(item, Entry) else Entry(item)]


def _leaves_open(source: Source, settings: Settings, control: Control) -> bool:
    """Return whether the user must answer a question before the file can be diagnosed."""
    from engine.reading.datasets.scan import reading, scan

    given = source.setup
    if given.channel and given.sample_rate_hz and given.bearing:
        return False
    read = reading(scan(source.path, control.redirected(None)), source, settings.bench)
    if read.problem:
        return isinstance(read.problem, OpenQuestion)
    return settings.model is None and not read.setup.bearing
