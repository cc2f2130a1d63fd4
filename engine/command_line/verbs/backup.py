"""`bearinglab backup`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.outputs import Output
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase, tr


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.zip")
    verb.add_argument("--recordings", action="store_true", help=tr("add the recordings themselves"))
    verb.add_argument("--job", metavar="NAME", help=tr("only this job, to hand it over"))


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.record import counts_json
    from engine.presentation.wording.record import packed_text
    from engine.records.backup.pack import back_up
    from engine.records.lab.filing import job_called

    job = "" if arguments.job is None else job_called(arguments.job)
    packed = back_up(arguments.output, console.control, arguments.recordings, job)
    answer = {
        "file": str(arguments.output),
        "counts": counts_json(packed.counts),
        "missing": [*map(str, packed.missing)],
    }
    return console.answer(answer, packed_text(packed, arguments.output))


def _outputs(arguments: Namespace) -> list[Output]:
    from engine.records.backup.archive import holds_same

    kind = phrase("a backup of this job") if arguments.job else phrase("a whole backup of BearingLab")
    return [Output(arguments.output, kind, lambda path: holds_same(path, arguments.job or ""))]


VERB = Verb(
    "backup",
    phrase("save the lab's record, models and settings in one file"),
    _add_options,
    _run,
    outputs=_outputs,
)
