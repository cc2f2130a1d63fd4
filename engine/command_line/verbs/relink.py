"""`bearinglab relink`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("folder", type=Path, metavar="FOLDER")


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.wording.record import relinked_text
    from engine.records.lab.relinking import relink

    found, missing = relink(arguments.folder, console.control)
    return console.answer({"found": found, "missing": missing}, relinked_text(found, missing))


VERB = Verb("relink", phrase("find the record's moved recordings by their fingerprint"), _add_options, _run)
