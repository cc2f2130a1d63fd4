"""`bearinglab train`."""

import time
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
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase, tr
from engine.learning.settings import Method


def _add_options(verb: ArgumentParser) -> None:
    add_tuning(verb)
    verb.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    verb.add_argument(
        "--method", default="auto", help=tr("auto, or OPTIMIZER[-vmd]-CLASSIFIER such as igwo-svm")
    )
    verb.add_argument("--parent", type=Path, metavar="MODEL", help=tr("the model that it is to replace"))
    verb.add_argument("--approver", default="", metavar="NAME", help=tr("who approves the model"))


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.training import succession_json, training_json
    from engine.presentation.reports.plain import plain_text
    from engine.presentation.reports.summaries import training_text
    from engine.presentation.reports.training import training_report
    from engine.presentation.reports.verdicts import succession_blocks
    from engine.records.manifest import read_manifest
    from engine.records.model_file import load_model, save_model
    from engine.workflows.evaluate import approved, succeeding
    from engine.workflows.train import train

    started, parent = time.perf_counter(), arguments.parent and load_model(arguments.parent)
    entries, bench = read_manifest(arguments.manifest), bench_of(arguments)
    model = approved(train(entries, settings_of(arguments), console.control, bench), arguments.approver)
    changes, lines = {}, []
    if parent:
        model, succession = succeeding(model, parent, entries, bench, console.control)
        changes, lines = succession_json(succession), ["", plain_text(succession_blocks(succession)), ""]
    save_model(model, arguments.output)
    seconds = time.perf_counter() - started
    console.export(arguments.report, lambda letterhead: training_report(model.card, letterhead))
    lines = [training_text(model.card, seconds), *lines, tr("Saved {path}", path=arguments.output)]
    return console.answer(training_json(model.card, seconds) | changes, "\n".join(lines))


def _check(arguments: Namespace) -> None:
    settings = settings_of(arguments)
    settings.check()
    check_used(settings, [Method.named(settings.method)])


VERB = Verb(
    "train",
    phrase("tune a model on a manifest's recordings"),
    _add_options,
    _run,
    _check,
    tuning_outputs,
    tuning_inputs,
)
