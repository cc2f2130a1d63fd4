"""`bearinglab download`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.outputs import Output
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase, tr


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("folder", type=Path, nargs="?", default=Path("cwru"))


def _run(arguments: Namespace, console: Console) -> int:
    from engine.workflows.public_data import download_cwru

    manifest = download_cwru(arguments.folder, console.control)
    return console.answer(
        {"manifest": str(manifest)}, tr("The ten CWRU classes are listed in {path}", path=manifest)
    )


def _outputs(arguments: Namespace) -> list[Output]:
    from engine.workflows.public_data import cwru_files

    return [
        Output(path, phrase("the published record"), test)
        for path, test in cwru_files(arguments.folder).items()
    ]


VERB = Verb(
    "download", phrase("download the ten CWRU classes, with a manifest"), _add_options, _run, outputs=_outputs
)
