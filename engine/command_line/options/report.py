"""The `--report` option."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from engine.command_line.outputs import Output, report_output
from engine.core.errors import InputError
from engine.presentation.reports.formats import check_format


def add_report(verb: ArgumentParser) -> None:
    verb.add_argument("--report", type=_report_path, metavar="OUT.pdf|.html|.csv|.xlsx")


def report_outputs(arguments: Namespace) -> list[Output]:
    return [report_output(arguments.report)] if arguments.report else []


def _report_path(text: str) -> Path:
    try:
        check_format(Path(text))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from error
    return Path(text)
