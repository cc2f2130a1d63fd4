"""`bearinglab inspect`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.options.recording import add_setup, add_stretch, bench_of, source_of
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("file", type=Path)
    add_setup(verb)
    add_stretch(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.diagnosis import inspection_json
    from engine.workflows.inspect import inspect

    inspection = inspect(source_of(arguments, arguments.file), bench_of(arguments))
    return console.answer(inspection_json(inspection), inspection.as_text())


VERB = Verb("inspect", phrase("show what is read from a file"), _add_options, _run)
