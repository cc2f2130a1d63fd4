"""`bearinglab compare`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.options.recording import bench_of
from engine.command_line.options.tuning import (
    add_tuning,
    check_used,
    settings_of,
    tuning_inputs,
    tuning_outputs,
)
from engine.command_line.options.values import count
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.learning.settings import ComparePlan, Method


def _add_options(verb: ArgumentParser) -> None:
    add_tuning(verb)
    usual = ComparePlan()
    verb.add_argument(
        "--methods",
        "--method",
        nargs="+",
        action="extend",
        help=tr("default: {methods}", methods=" ".join(usual.methods)),
    )
    verb.add_argument("--seeds", type=count, default=usual.seeds, metavar="N", help=tr("runs of each method"))
    verb.add_argument(
        "--cross-validate", action="store_true", help=tr("test on all five folds for each seed")
    )
    verb.add_argument(
        "-o", "--output", type=Path, metavar="MODEL", help=tr("save the best method as a model")
    )
    verb.add_argument("--keep", metavar="METHOD", help=tr("save this method instead"))


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.training import comparison_json
    from engine.presentation.reports.comparison import comparison_report, conclusion, protocol, summary_table
    from engine.presentation.reports.content import Text
    from engine.presentation.reports.plain import plain_text
    from engine.records.manifest import read_manifest
    from engine.records.model_file import save_model
    from engine.workflows.compare import compare

    entries = read_manifest(arguments.manifest)
    contest = compare(
        entries, settings_of(arguments), _plan_of(arguments), console.control, bench_of(arguments)
    )
    comparison = contest.comparison
    if arguments.output:
        save_model(
            contest.model(arguments.keep or comparison.leader.method, console.control), arguments.output
        )
    console.export(arguments.report, lambda letterhead: comparison_report(comparison, letterhead))
    text = plain_text([summary_table(comparison), Text(conclusion(comparison)), Text(protocol(comparison))])
    return console.answer(comparison_json(comparison), text)


def _plan_of(arguments: Namespace) -> ComparePlan:
    methods = tuple(name for word in arguments.methods or () for name in word.split(",") if name)
    return ComparePlan(methods or ComparePlan().methods, arguments.seeds, arguments.cross_validate)


def _check(arguments: Namespace) -> None:
    settings, plan = settings_of(arguments), _plan_of(arguments)
    settings.check()
    plan.check()
    methods = [Method.named(name) for name in plan.methods]
    check_used(settings, methods)
    if arguments.keep and not (arguments.output and Method.named(arguments.keep) in methods):
        raise InputError(
            phrase("--keep names the method to save."), phrase("Give one of those compared, and -o.")
        )


VERB = Verb(
    "compare",
    phrase("run several methods on the same splits"),
    _add_options,
    _run,
    _check,
    tuning_outputs,
    tuning_inputs,
)
