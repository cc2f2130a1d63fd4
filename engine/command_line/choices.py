"""From parsed options to what the workflows take."""

from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.control import Control
from engine.errors import InputError
from engine.recording import BenchProfile, Entry, Setup, Source
from engine.settings import ComparePlan, Method, TrainSettings

if TYPE_CHECKING:
    from engine.trend.levels import TrendSettings


def check(arguments: Namespace) -> None:
    """Raises InputError for options that cannot go together or lie out of range."""
    match arguments.verb:
        case "train":
            settings = settings_of(arguments)
            settings.check()
            _check_used(settings, [Method.named(settings.method)])
        case "compare":
            settings, plan = settings_of(arguments), plan_of(arguments)
            settings.check()
            plan.check()
            methods = [Method.named(name) for name in plan.methods]
            _check_used(settings, methods)
            if arguments.keep and not (arguments.output and Method.named(arguments.keep) in methods):
                raise InputError("--keep names the method to save.", "Give one of those compared, and -o.")
        case "reproduce":
            TrainSettings(population=arguments.population, iterations=arguments.iterations).check()
            ComparePlan(seeds=arguments.seeds).check()
        case "diagnose" if bool(arguments.files) == bool(arguments.manifest):
            raise InputError(
                "It is unclear what to diagnose.", "Give either files and folders, or --manifest."
            )
        case "trend":
            trend_settings_of(arguments).check()
    _check_outputs(arguments)


def _check_used(settings: TrainSettings, methods: list[Method]) -> None:
    used = {name for method in methods for name in method.parameters}
    if unused := set(settings.bounds) - used:
        raise InputError(
            f"{', '.join(sorted(unused))} would have no effect.", f"Set {', '.join(sorted(used))}."
        )


def _check_outputs(arguments: Namespace) -> None:
    given = [getattr(arguments, name, None) for name in ("manifest", "model", "cwru", "seu", "rig")]
    inputs = {path.resolve() for path in (*given, *getattr(arguments, "files", ())) if path}
    for output in (getattr(arguments, name, None) for name in ("output", "report")):
        if output and output.resolve() in inputs:
            raise InputError("It is an input, and would be overwritten.", "Choose another name.", output)


def setup_of(arguments: Namespace) -> Setup:
    return Setup(*(getattr(arguments, field.name) for field in fields(Setup)))


def source_of(arguments: Namespace, path: Path) -> Source:
    return Source(path, setup_of(arguments), arguments.start_s, arguments.end_s)


def bench_of(arguments: Namespace) -> BenchProfile | None:
    from engine.storage.profiles import find_profile

    return find_profile(arguments.profile) if arguments.profile else None


def entries_of(arguments: Namespace, control: Control) -> list[Entry]:
    from engine.readers.discovery import find_recordings
    from engine.storage.manifest import read_manifest

    if arguments.manifest:
        entries = [
            replace(each, source=_filled(each.source, arguments))
            for each in read_manifest(arguments.manifest)
        ]
    else:
        # Each by itself, so that a file given twice is answered twice.
        paths = [path for given in arguments.files for path in find_recordings([given], control)]
        entries = [Entry(source_of(arguments, path)) for path in paths]
    if not entries:
        where = arguments.manifest or arguments.files[0]
        raise InputError("It holds no recordings.", "Choose another.", where)
    return entries


def _filled(row: Source, arguments: Namespace) -> Source:
    stated = {name: value for name, value in vars(row.setup).items() if value is not None}
    setup = replace(setup_of(arguments), **stated)
    return Source(row.path, setup, row.start_s or arguments.start_s, row.end_s or arguments.end_s)


def settings_of(arguments: Namespace) -> TrainSettings:
    names = ("seed", "window", "windows", "population", "iterations", "objective")
    chosen = {name: getattr(arguments, name) for name in names}
    return TrainSettings(getattr(arguments, "method", "auto"), bounds=dict(arguments.set), **chosen)


def plan_of(arguments: Namespace) -> ComparePlan:
    methods = tuple(name for word in arguments.methods or () for name in word.split(",") if name)
    return ComparePlan(methods or ComparePlan().methods, arguments.seeds, arguments.cross_validate)


def trend_settings_of(arguments: Namespace) -> "TrendSettings":
    from engine.trend.levels import Levels, TrendSettings

    typed = {name: Levels(*levels) for name, levels in arguments.level}
    return TrendSettings(arguments.baseline and tuple(arguments.baseline), {"": typed})
