"""`bearinglab diagnose`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.command_line.console import DONE, UNUSABLE_INPUT, Console
from engine.command_line.options.files import add_files, check_files, entries_of, file_inputs
from engine.command_line.options.recording import add_setup, add_stretch, bench_of, model_of
from engine.command_line.options.report import add_report, issue_report, report_outputs, typed_name
from engine.command_line.options.values import band
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr

if TYPE_CHECKING:
    from engine.diagnosis.result import Diagnosis
    from engine.records.history import Record


def _add_options(verb: ArgumentParser) -> None:
    add_files(verb)
    verb.add_argument("--model", type=Path, help=tr("without one, give --bearing"))
    verb.add_argument("--band", type=band, metavar="LOW:HIGH", help=tr("demodulate this band, in Hz"))
    verb.add_argument("--job", type=typed_name, metavar="NAME", help=tr("file the results under this job"))
    verb.add_argument("--customer", type=typed_name, metavar="NAME", help=tr("the job's customer"))
    verb.add_argument("--order", type=typed_name, metavar="NUMBER", help=tr("the job's order number"))
    verb.add_argument(
        "--specimen", type=typed_name, metavar="SERIAL", help=tr("file the results under this specimen")
    )
    add_setup(verb)
    add_stretch(verb)
    add_report(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.diagnosis import diagnosis_json
    from engine.presentation.json_output.record import filing_json
    from engine.presentation.reports.analyst import sign_off_facts
    from engine.presentation.reports.content import named
    from engine.presentation.reports.summaries import diagnosis_text
    from engine.presentation.wording.findings import action_text, reason_text, signed_verdict_text
    from engine.records.lab.timeline import jobs_of
    from engine.workflows.batch import recorded_batch

    entries, model, bench = entries_of(arguments, console), model_of(arguments), bench_of(arguments)
    specimens = [arguments.specimen or entry.specimen for entry in entries]
    sources, job = [entry.source for entry in entries], _job(arguments)
    kept, summaries, status = [], [], DONE
    for record, diagnosis in recorded_batch(
        sources, model, bench, console.control, specimens, arguments.band, job
    ):
        findings, jobs = diagnosis.findings, jobs_of([record.owner]) if record.owner else {}
        summaries.append(diagnosis_json(diagnosis) | filing_json(record, jobs.get(record.owner)))
        if arguments.report:
            kept.append((record, diagnosis))
        if findings.verdict == "error":
            status = UNUSABLE_INPUT
            console.tell(reason_text(findings), action_text(findings))
        if (arguments.job or arguments.specimen) and not record.id:  # its remarks say why it was not filed
            status = UNUSABLE_INPUT
        if not console.as_json:
            signed = [(tr("Signed off"), signed_verdict_text(each)) for each in findings.sign_offs[-1:]]
            facts = (named(*fact) for fact in (*signed, *sign_off_facts(findings)[:1]))
            console.answer({}, "\n  ".join([diagnosis_text(diagnosis), *facts]))
    try:
        if arguments.report:
            _report(kept, arguments, console)
    except InputError as error:  # the verdicts are still worth having
        status = UNUSABLE_INPUT
        console.tell(error)
    console.answer({"recordings": summaries}, "")
    return status


def _job(arguments: Namespace) -> str:
    """Return the id of the job to file under. A serial number alone leads to the job that has it."""
    from engine.records.lab import filing
    from engine.records.lab.items import Job

    if arguments.job:
        return filing.file_under(
            Job(name=arguments.job, customer=arguments.customer or "", order=arguments.order or ""), None
        )
    return filing.job_holding(arguments.specimen) if arguments.specimen else ""


def _report(kept: "Sequence[tuple[Record, Diagnosis]]", arguments: Namespace, console: Console) -> None:
    from engine.presentation.reports.diagnosis import diagnosis_report
    from engine.records.lab.issuing import Subject, teardowns_for

    subject = Subject([record.id for record, _ in kept if record.id])
    make = partial(
        diagnosis_report,
        [diagnosis for _, diagnosis in kept],
        specimens=[record.specimen for record, _ in kept],
        teardowns=teardowns_for(subject),
    )
    issue_report(console, arguments.report, make, subject if arguments.job or arguments.specimen else None)


def _check(arguments: Namespace) -> None:
    check_files(arguments)
    if (arguments.customer or arguments.order) and not arguments.job:
        raise InputError(phrase("A customer and an order number belong to a job."), phrase("Give --job."))


def _inputs(arguments: Namespace) -> Iterator[Path]:
    yield from file_inputs(arguments)
    yield from filter(None, [arguments.model])


VERB = Verb(
    "diagnose",
    phrase("give a verdict on recordings"),
    _add_options,
    _run,
    _check,
    report_outputs,
    _inputs,
)
