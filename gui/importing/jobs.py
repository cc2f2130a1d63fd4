"""The import dialog's background work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, together, tr
from engine.core.recording import BenchProfile, Entry, Setup, Source
from engine.presentation.wording.notices import sentences
from engine.reading.datasets.conditions import proposed_location
from engine.reading.datasets.discovery import PassedOver, find_recordings
from engine.reading.datasets.labelling import Origin, likely_origin, proposed_labels
from engine.reading.datasets.labels import unify_spellings
from engine.reading.datasets.scan import Questions, Reading, Scan, answered, questions, reading, scan_files
from engine.reading.formats.kinds import FORMAT_NAMES
from engine.reading.speed.names import proposed_speeds
from engine.records.manifest import is_manifest, read_manifest


@dataclass(frozen=True, eq=False)
class ScannedFiles:
    sources: list[Source]
    scans: dict[Path, Scan]
    questions: Questions
    origin: Origin  # where the proposed labels come from
    speeds: dict[Path, float]  # rpm from the file names, for files that state no speed
    passed_over: list[str]


@dataclass(frozen=True, eq=False)
class Answered:
    sources: list[Source]  # with the answers written in
    readings: dict[Source, Reading]  # keyed by the original source, without the answers


def entries_at(path: Path, control: Control, passed_over: PassedOver) -> list[Entry]:
    """Return a manifest's entries, or else one entry for each recording at the path."""
    if path.is_file() and is_manifest(path):
        return read_manifest(path)
    return [Entry(Source(each)) for each in find_recordings([path.absolute()], control, passed_over)]


def read_batch(files: Sequence[Path | Source], control: Control) -> ScannedFiles:
    control.progress(tr("Looking for recordings"), 0)
    sources: list[Source] = []
    passed_over = PassedOver()
    for file in files:
        if isinstance(file, Source):
            sources.append(file)
        else:
            sources += map(Source, find_recordings([file.absolute()], control, passed_over))
    remarks = sentences(passed_over.notices())
    if not sources:
        raise no_recordings(remarks)
    sources = list(dict.fromkeys(sources))
    paths = list(dict.fromkeys(source.path for source in sources))
    scans = {scan.path: scan for scan in scan_files(paths, control)}
    batch = [(scans[each.path], each) for each in sources]
    named = proposed_speeds(paths)
    speeds = {
        scan.path: named[scan.path]
        for scan, source in batch
        if scan.path in named and "rpm" in questions([(scan, source)]).open
    }
    return ScannedFiles(sources, scans, questions(batch), likely_origin(paths), speeds, remarks)


def no_recordings(remarks: Sequence[str]) -> InputError:
    return InputError(
        together(phrase("No recordings were found."), *remarks),
        phrase("BearingLab reads {formats}.", formats=FORMAT_NAMES),
    )


def with_speeds(entries: Sequence[Entry], speeds: Mapping[Path, float], wanted: bool) -> list[Entry]:
    """Return the entries with the proposed speeds set or removed. A speed that the user typed is kept."""

    def changed(source: Source) -> Source:
        proposed = speeds.get(source.path)
        if source.setup.rpm not in (None, proposed):
            return source
        return replace(source, setup=replace(source.setup, rpm=proposed if wanted else None))

    return [replace(entry, source=changed(entry.source)) for entry in entries]


def labelled(entries: Sequence[Entry], origin: Origin) -> list[Entry]:
    names = proposed_labels([entry.source.path for entry in entries], origin)
    places = {name: proposed_location(name) for name in set(names)}
    pairs = zip(entries, names, strict=True)
    return unify_spellings(replace(entry, label=name, location=places[name]) for entry, name in pairs)


def try_answers(
    sources: Sequence[Source], scans: Mapping[Path, Scan], answers: Setup, control: Control
) -> Answered:
    outcome = Answered([], {})
    for source in sources:
        control.check()
        scan = scans[source.path]
        outcome.sources.append(answered(scan, source, answers))
        outcome.readings[source] = reading(scan, source, BenchProfile("", answers))
    return outcome
