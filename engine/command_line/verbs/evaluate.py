"""`bearinglab evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.options.recording import add_profile, bench_of
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("model", type=Path, metavar="MODEL")
    verb.add_argument("manifest", type=Path)
    add_profile(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.training import evaluation_json
    from engine.presentation.reports.summaries import evaluation_text
    from engine.records.manifest import read_manifest
    from engine.records.model_file import load_model
    from engine.workflows.evaluate import evaluate

    model, entries = load_model(arguments.model), read_manifest(arguments.manifest)
    found = evaluate(model, entries, bench_of(arguments), console.control)
    return console.answer(evaluation_json(found), evaluation_text(found))


VERB = Verb("evaluate", phrase("count a model's verdicts on a manifest's recordings"), _add_options, _run)
