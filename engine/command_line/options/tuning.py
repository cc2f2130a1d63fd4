"""The options that `train` and `compare` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from engine.command_line.options.recording import add_profile
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.options.values import named_pair
from engine.command_line.outputs import Output, manifest_inputs, model_output
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.learning.settings import VMD_OBJECTIVES, Method, TrainSettings


def add_tuning(verb: ArgumentParser) -> None:
    verb.add_argument("manifest", type=Path)
    verb.add_argument("--seed", type=int, default=0, metavar="N")
    verb.add_argument("--window", type=int, metavar="N", help=tr("samples in a window"))
    verb.add_argument("--windows", type=int, metavar="N", help=tr("windows per class"))
    add_budget(verb)
    verb.add_argument("--objective", choices=VMD_OBJECTIVES, help=tr("what the VMD search minimises"))
    verb.add_argument(
        "--set",
        type=named_pair,
        action="append",
        default=[],
        metavar="NAME=VALUE|NAME=LOW:HIGH",
        help=tr("fix or bound K, alpha, C, gamma, c or g"),
    )
    add_profile(verb)
    add_report(verb)


def add_budget(verb: ArgumentParser) -> None:
    verb.add_argument("--population", type=int, metavar="N")
    verb.add_argument("--iterations", type=int, metavar="N")


def settings_of(arguments: Namespace) -> TrainSettings:
    names = ("seed", "window", "windows", "population", "iterations", "objective")
    chosen = {name: getattr(arguments, name) for name in names}
    return TrainSettings(getattr(arguments, "method", "auto"), bounds=dict(arguments.set), **chosen)


def check_used(settings: TrainSettings, methods: list[Method]) -> None:
    used = {name for method in methods for name in method.parameters}
    if unused := set(settings.bounds) - used:
        raise InputError(
            phrase("{names:list} would have no effect.", names=sorted(unused)),
            phrase("Set {names:list}.", names=sorted(used)),
        )


def tuning_inputs(arguments: Namespace) -> Iterator[Path]:
    return manifest_inputs(arguments.manifest)


def tuning_outputs(arguments: Namespace) -> list[Output]:
    return ([model_output(arguments.output)] if arguments.output else []) + report_outputs(arguments)
