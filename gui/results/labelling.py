"""Adds diagnosed recordings to the dataset, labelled with what their teardown found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.counts import counted
from engine.core.language.phrases import paragraph, phrase, tr
from engine.core.recording import ALL_CHANNELS, Entry, Setup, Source
from engine.reading.datasets.classes import class_places
from engine.records import history
from engine.records.lab.items import Teardown, folded
from engine.records.lab.track_record import torn_down
from gui.results.result import Result, check_unchanged
from gui.tasks import Task
from gui.workspace import Workspace


@dataclass(frozen=True)
class _Candidate:
    source: Source  # includes its bench's settings, so that it reads the same under any bench
    specimen: str
    teardown: Teardown
    listed_as: frozenset[Source]  # the dataset's sources that refer to this same signal


def known_classes(workspace: Workspace) -> dict[str, Condition | None]:
    """Return the labels of the model in use and of the dataset, with the place of each."""
    classes = workspace.model.card.classes if workspace.model else ()
    listed = class_places([each for each in workspace.entries if each.label])
    return {each.label: each.location for each in classes} | listed


def label_for(teardown: Teardown, known: dict[str, Condition | None]) -> str:
    """Return the teardown's own label, or else the one class for its place, or else the place's name."""
    if teardown.label:
        return next((name for name in known if folded(name) == folded(teardown.label)), teardown.label)
    same_place = [name for name, place in known.items() if place == teardown.condition]
    return same_place[0] if len(same_place) == 1 else CONDITION_NAMES[teardown.condition].text


class Labeller(Task):
    succeeded = Signal(str)

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent, self._add)
        self._workspace = workspace

    def add(self, ids: Sequence[int] | None = None) -> None:
        """Label these diagnoses' recordings by their teardowns, or every recording that has a teardown."""
        self.start(partial(_candidates, ids, self._workspace.entries))

    def _add(self, found: tuple[list[_Candidate], list[InputError]]) -> None:
        """Add the recordings to the dataset. One that is already there is relabelled instead."""
        (candidates, problems), entries = found, list(self._workspace.entries)
        known = known_classes(self._workspace)
        for each in candidates:
            rows = [number for number, entry in enumerate(entries) if entry.source in each.listed_as]
            if not rows:
                entries.append(Entry(each.source))
            for number in rows or [len(entries) - 1]:
                entries[number] = replace(
                    entries[number],
                    label=label_for(each.teardown, known),
                    location=each.teardown.condition,
                    specimen=each.specimen or entries[number].specimen,
                )
        recordings = counted(len(candidates), "recording")
        self._workspace.set_entries(entries, tr("label {recordings}", recordings=recordings))
        done = tr(
            "{recordings} labelled in the dataset. Tune again to teach the model.", recordings=recordings
        )
        if problems:
            cause = tr(
                "Left out of the dataset: {recordings}.", recordings=counted(len(problems), "recording")
            )
            self.failed.emit(InputError(paragraph([done, cause]) if candidates else cause, str(problems[0])))
        else:
            self.succeeded.emit(done)


def _candidates(
    ids: Sequence[int] | None, entries: Sequence[Entry], control: Control
) -> tuple[list[_Candidate], list[InputError]]:
    found, problems, pairs = {}, [], torn_down(ids)
    for number, (record, teardown) in enumerate(pairs):
        control.progress(phrase("Reading {name}", name=record.path.name), number / len(pairs))
        try:
            candidate = _candidate(record, teardown, entries, control.redirected(None))
        except InputError as error:
            problems.append(error.detached())
            continue
        source = candidate.source  # the history may hold several diagnoses of one signal
        found[source.path, source.setup.channel, source.start_s, source.end_s] = candidate
    return list(found.values()), problems


def _candidate(
    record: history.Record, teardown: Teardown, entries: Sequence[Entry], control: Control
) -> _Candidate:
    from engine.reading.channels.choice import matching
    from engine.reading.load import open_file, recording_from

    diagnosis = Result(record).diagnosis()
    source, bench, measured = diagnosis.source, diagnosis.bench, diagnosis.measurement
    if measured is None:
        raise InputError(
            phrase("It could not be read, so it cannot be labelled."), phrase("Leave it out."), source.path
        )
    file = open_file(source.path, control)
    check_unchanged(diagnosis, file.sha256)
    recording = recording_from(file, source, bench)
    names = {signal.name for signal in recording.signals}
    listed_as = frozenset(
        listed
        for listed in (entry.source for entry in entries)
        if (listed.path, listed.start_s, listed.end_s) == (source.path, source.start_s, source.end_s)
        and (
            listed.setup.channel in (None, ALL_CHANNELS)
            or any(each.name in names for each in matching(file.channels, listed.setup.channel or ""))
        )
    )
    setup = replace(recording.setup, rpm=measured.rpm)
    return _Candidate(replace(source, setup=setup, overruled=Setup()), record.specimen, teardown, listed_as)
