"""`bearinglab restore`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("file", type=Path, metavar="FILE.zip")


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.record import counts_json
    from engine.presentation.wording.record import restored_text
    from engine.records.backup.restore import restore

    restored = restore(arguments.file, console.control)
    answer = {
        "added": counts_json(restored.counts) | {"settings": restored.counts["setting"]},
        "updated": restored.counts["updated"],
        "remarks": [*map(str, restored.remarks)],
    }
    return console.answer(answer, restored_text(restored))


VERB = Verb("restore", phrase("merge a backup or a colleague's job into the record"), _add_options, _run)
