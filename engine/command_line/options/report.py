"""The `--report` option, and the filing of what a verb makes."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.command_line.console import Console
from engine.command_line.outputs import Output, report_output
from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.presentation.reports.formats import check_format

if TYPE_CHECKING:
    from engine.presentation.reports.content import Letterhead, Report
    from engine.records.lab.issuing import Subject


def add_report(verb: ArgumentParser) -> None:
    verb.add_argument("--report", type=_report_path, metavar="OUT.pdf|.html|.csv|.xlsx")


def report_outputs(arguments: Namespace) -> list[Output]:
    return [report_output(arguments.report)] if arguments.report else []


def issue_report(
    console: Console, path: Path | None, make: "Callable[[Letterhead], Report]", subject: "Subject | None"
) -> None:
    """Write the report. One with a subject names its customer and specimen, and is kept as issued."""
    if not (path and subject):
        console.export(path, make)
        return
    from engine.presentation.reports.particulars import Particulars
    from engine.records.lab.issuing import draft_for
    from engine.records.letterhead import load_letterhead
    from engine.workflows.issue import issue

    draft = draft_for(subject)
    particulars = Particulars.of(draft.particulars, draft.photos)
    report = replace(make(load_letterhead()), particulars=particulars, notes=draft.notes)
    if trouble := issue(report, subject, path, lambda final: console.export(path, lambda _: final)):
        raise trouble


def typed_name(text: str) -> str:
    from engine.records.lab.filing import tidy

    try:
        if name := tidy(text):
            return name
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    raise ArgumentTypeError(tr("It is blank."))


def _report_path(text: str) -> Path:
    try:
        check_format(Path(text))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    return Path(text)
