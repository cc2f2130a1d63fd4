"""`bearinglab diagnose`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from engine.command_line.console import DONE, UNUSABLE_INPUT, Console
from engine.command_line.options.files import add_files, check_files, entries_of, file_inputs
from engine.command_line.options.recording import add_setup, add_stretch, bench_of, model_of
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.options.values import band
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr


def _add_options(verb: ArgumentParser) -> None:
    add_files(verb)
    verb.add_argument("--model", type=Path, help=tr("without one, give --bearing"))
    verb.add_argument("--band", type=band, metavar="LOW:HIGH", help=tr("demodulate this band, in Hz"))
    add_setup(verb)
    add_stretch(verb)
    add_report(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.diagnosis import diagnosis_json
    from engine.presentation.reports.diagnosis import diagnosis_report
    from engine.presentation.reports.summaries import diagnosis_text
    from engine.presentation.wording.findings import action_text, reason_text
    from engine.workflows.batch import diagnose_batch

    entries = entries_of(arguments, console)
    model, specimens = model_of(arguments), [entry.specimen for entry in entries]
    kept, summaries, status = [], [], DONE
    for diagnosis in diagnose_batch(
        [entry.source for entry in entries],
        model,
        bench_of(arguments),
        console.control,
        specimens,
        arguments.band,
    ):
        summaries.append(diagnosis_json(diagnosis))
        if arguments.report:
            kept.append(diagnosis)
        if diagnosis.findings.verdict == "error":
            status = UNUSABLE_INPUT
            console.tell(reason_text(diagnosis.findings), action_text(diagnosis.findings))
        if not console.as_json:
            console.answer({}, diagnosis_text(diagnosis))
    try:
        console.export(arguments.report, lambda letterhead: diagnosis_report(kept, letterhead, specimens))
    except InputError as error:  # the verdicts are still worth having
        status = UNUSABLE_INPUT
        console.tell(error)
    console.answer({"recordings": summaries}, "")
    return status


def _inputs(arguments: Namespace) -> Iterator[Path]:
    yield from file_inputs(arguments)
    yield from filter(None, [arguments.model])


VERB = Verb(
    "diagnose",
    phrase("give a verdict on recordings"),
    _add_options,
    _run,
    check_files,
    report_outputs,
    _inputs,
)
