"""`bearinglab reproduce`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.options.tuning import add_budget
from engine.command_line.options.values import count
from engine.command_line.outputs import manifest_inputs
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase, tr
from engine.learning.settings import ComparePlan, TrainSettings


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("--cwru", type=Path, metavar="MANIFEST", help=tr("the ten classes; see `download`"))
    verb.add_argument("--seu", type=Path, metavar="MANIFEST", help=tr("the five SEU classes"))
    verb.add_argument(
        "--rig", type=Path, metavar="MANIFEST", help=tr("four classes, for the second paper's rig")
    )
    verb.add_argument("--seeds", type=count, default=3, metavar="N", help=tr("runs of each method"))
    verb.add_argument("--runs", type=count, default=30, metavar="N", help=tr("runs of each test function"))
    add_budget(verb)
    add_report(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.reports import sections_json
    from engine.presentation.reports.content import Report
    from engine.presentation.reports.plain import plain_text
    from engine.records.manifest import read_manifest
    from engine.workflows.papers.reproduce import Reproduction, reproduce

    data = [read_manifest(path) if path else [] for path in (arguments.cwru, arguments.seu, arguments.rig)]
    effort = arguments.seeds, arguments.runs, arguments.population, arguments.iterations
    blocks = reproduce(Reproduction(data[0], data[1], data[2], *effort), console.control)
    console.export(
        arguments.report, lambda letterhead: Report(tr("The papers, reproduced"), letterhead, blocks)
    )
    return console.answer({"sections": sections_json(blocks)}, plain_text(blocks))


def _check(arguments: Namespace) -> None:
    TrainSettings(population=arguments.population, iterations=arguments.iterations).check()
    ComparePlan(seeds=arguments.seeds).check()


def _inputs(arguments: Namespace) -> Iterator[Path]:
    return manifest_inputs(arguments.cwru, arguments.seu, arguments.rig)


VERB = Verb(
    "reproduce",
    phrase("measure the papers' tables again"),
    _add_options,
    _run,
    _check,
    report_outputs,
    _inputs,
)
