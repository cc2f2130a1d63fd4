"""`bearinglab history`."""

from argparse import ArgumentParser, Namespace
from typing import get_args

from engine.command_line.console import Console
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.diagnosis.result import Finding, Verdict

_EVERYTHING = 1 << 40


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("words", nargs="*", metavar="WORDS", help=tr("parts of any field; all must occur"))
    verb.add_argument(
        "--verdict", choices=[*get_args(Verdict), *get_args(Finding)], help=tr("after any sign-off")
    )
    verb.add_argument("--limit", type=int, metavar="N", help=tr("only the newest of each kind"))
    verb.add_argument(
        "--track-record", action="store_true", help=tr("how often the verdicts agreed with the teardowns")
    )


def _run(arguments: Namespace, console: Console) -> int:
    from engine.core.language.numbers import moment
    from engine.presentation.json_output import record as as_json
    from engine.presentation.reports.content import Block, Cell, Column, Heading, Table
    from engine.presentation.reports.plain import plain_text
    from engine.presentation.wording.record import decision_text, event_text
    from engine.records import history
    from engine.records.lab import finding, timeline

    if arguments.track_record:
        return _track_record(console)
    wanted = history.Search(" ".join(arguments.words), arguments.verdict)
    limit = arguments.limit or _EVERYTHING
    found = finding.find(wanted, limit, limit, limit, limit)
    records, groups, lots, reports = found.records, found.groups, found.lots, found.reports
    jobs = timeline.jobs_of({each.owner for each in records})
    if console.as_json:
        answer = {
            "recordings": [as_json.record_json(each, jobs.get(each.owner)) for each in records],
            "jobs": [as_json.job_json(job) for job, _ in groups if job],
            "specimens": [as_json.specimen_json(each, job) for job, own in groups for each in own],
            "lots": [as_json.header_json(each.header, each.decision) for each in lots],
            "reports": [*map(as_json.issued_json, reports)],
        }
        return console.answer(answer, "")

    def section(title: str, columns: list[str], rows: list[list[Cell]]) -> list[Block]:
        return [Heading(title), Table([*map(Column, columns)], rows)] if rows else []

    names = {owner: job.name for owner, job in jobs.items()}
    blocks = [
        *section(
            tr("Diagnoses"),
            [tr("Date"), tr("Job"), tr("Specimen"), tr("Verdict")],
            [
                [
                    moment(each.diagnosed_at),
                    names.get(each.owner, ""),
                    each.specimen,
                    event_text(each).summary,
                ]
                for each in records
            ],
        ),
        *section(
            tr("Jobs"),
            [tr("Job"), tr("Customer"), tr("Order number"), tr("Specimens")],
            [[job.name, job.customer, job.order, len(own)] for job, own in groups if job],
        ),
        *section(
            tr("Lots"),
            [tr("Lot number"), tr("Supplier"), tr("Decision")],
            [[each.header.number, each.header.supplier, decision_text(each.decision)] for each in lots],
        ),
        *section(
            tr("Reports"),
            [tr("Date"), tr("Report")],
            [[moment(timeline.time_of(each)), event_text(each).summary] for each in reports],
        ),
    ]
    return console.answer({}, plain_text(blocks) or tr("Nothing matches"))


def _track_record(console: Console) -> int:
    from engine.presentation.json_output.record import track_record_json
    from engine.presentation.reports.plain import plain_text
    from engine.presentation.reports.teardown import track_record_blocks
    from engine.records.lab.track_record import model_names, track_records

    records = track_records()
    text = plain_text(track_record_blocks(records, model_names())) if records else tr("No teardowns yet")
    return console.answer({"track_record": [*map(track_record_json, records)]}, text)


def _check(arguments: Namespace) -> None:
    if arguments.limit is not None and not 0 < arguments.limit < _EVERYTHING:
        raise InputError(
            phrase("The limit is {value}.", value=arguments.limit), phrase("Give a number above zero.")
        )


VERB = Verb("history", phrase("search the lab's record"), _add_options, _run, _check)
