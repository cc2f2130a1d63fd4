"""The recordings that a verb is given: files and folders, or a manifest."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.options.recording import setup_of, source_of
from engine.command_line.outputs import manifest_inputs
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.recording import Entry, Source
from engine.reading.precedence import with_overrides


def add_files(verb: ArgumentParser) -> None:
    verb.add_argument("files", type=Path, nargs="*", metavar="FILE|FOLDER")
    verb.add_argument(
        "--manifest", type=Path, help=tr("in place of files; options fill what its rows leave blank")
    )


def check_files(arguments: Namespace) -> None:
    if bool(arguments.files) == bool(arguments.manifest):
        raise InputError(
            phrase("It is unclear which recordings are meant."),
            phrase("Give either files and folders, or --manifest."),
        )


def file_inputs(arguments: Namespace) -> Iterator[Path]:
    yield from _named(arguments)
    yield from manifest_inputs(arguments.manifest)


def entries_of(arguments: Namespace, console: Console) -> list[Entry]:
    from engine.presentation.wording.notices import sentences
    from engine.reading.datasets.discovery import PassedOver, find_recordings
    from engine.records.manifest import read_manifest

    if arguments.manifest:
        entries = [
            replace(each, source=_filled(each.source, arguments))
            for each in read_manifest(arguments.manifest)
        ]
    else:
        named, passed_over = _named(arguments), PassedOver()
        for path in sorted(set(arguments.files) - set(named)):
            console.tell(tr("{path} is a BearingLab report, and was left out.", path=path))
        # Each path is searched separately, so that a file given twice gets two results.
        paths = [path for given in named for path in find_recordings([given], console.control, passed_over)]
        for sentence in sentences(passed_over.notices()):
            console.tell(sentence)
        entries = [Entry(source_of(arguments, path)) for path in paths]
    if not entries:
        where = arguments.manifest or arguments.files[0]
        raise InputError(phrase("It holds no recordings."), phrase("Choose another."), where)
    return entries


def _named(arguments: Namespace) -> list[Path]:
    """Return the given paths except BearingLab reports, which `runs/*.csv` would match on a second run."""
    from engine.reading.datasets.own_reports import is_report

    return [path for path in arguments.files if not is_report(path)]


def _filled(row: Source, arguments: Namespace) -> Source:
    source = with_overrides(row, options=setup_of(arguments))
    return replace(source, start_s=row.start_s or arguments.start_s, end_s=row.end_s or arguments.end_s)
