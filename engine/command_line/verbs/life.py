"""`bearinglab life`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.command_line.console import Console
from engine.command_line.options.recording import add_setup, bench_of, setup_of
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.options.timing import add_timing
from engine.command_line.options.values import count
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument(
        "paths", type=Path, nargs="+", metavar="TABLE|FOLDER", help=tr("lives, or a run for each")
    )
    verb.add_argument("--life-unit", choices=("hours", "million-revolutions", "revolutions"))
    verb.add_argument(
        "--group-size",
        type=count,
        metavar="N",
        help=tr("each life is the first of N in a sudden-death group"),
    )
    verb.add_argument(
        "--capacity", type=float, metavar="C", help=tr("the dynamic load rating, for the ISO 281 life")
    )
    verb.add_argument("--load", type=float, metavar="P", help=tr("the equivalent load, in the same unit"))
    verb.add_argument("--roller", action="store_true", help=tr("rate it as a roller bearing"))
    add_timing(verb)
    add_setup(verb)
    add_report(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.endurance.life.lives import Rating
    from engine.endurance.life.result import life_test
    from engine.endurance.settings import TrendSettings
    from engine.presentation.json_output.trend import life_json
    from engine.presentation.reports.content import Text
    from engine.presentation.reports.life import answer, estimate_table, life_report
    from engine.presentation.reports.plain import plain_text
    from engine.workflows.life import gather_lives

    setup, bench = setup_of(arguments), bench_of(arguments)
    settings = TrendSettings(dates=arguments.dates, interval_s=arguments.interval)
    lives, unit = gather_lives(arguments.paths, arguments.life_unit, setup, bench, settings, console.control)
    if arguments.group_size:
        if any(each.group_size > 1 for each in lives):
            raise InputError(phrase("The table gives its own groups."), phrase("Leave out --group-size."))
        lives = [replace(each, group_size=arguments.group_size) for each in lives]
    rpm = setup.rpm or (bench.setup.rpm if bench else None)
    rating = (
        None if arguments.load is None else Rating(arguments.capacity, arguments.load, arguments.roller, rpm)
    )
    test = life_test(lives, unit, rating)
    console.export(arguments.report, partial(life_report, test))
    said = answer(test)
    lines = [said.headline, *(f"{name}: {value}" for name, value in said.facts)]
    return console.answer(life_json(test), plain_text([estimate_table(test), Text("\n".join(lines))]))


def _check(arguments: Namespace) -> None:
    if (arguments.capacity is None) != (arguments.load is None):
        raise InputError(
            phrase("The rating needs both --capacity and --load."), phrase("Give both, or neither.")
        )


VERB = Verb(
    "life",
    phrase("fit a Weibull distribution to the lives of several bearings"),
    _add_options,
    _run,
    _check,
    report_outputs,
    lambda arguments: arguments.paths,
)
