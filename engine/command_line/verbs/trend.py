"""`bearinglab trend`."""

import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.command_line.console import DONE, Console
from engine.command_line.options.levels import add_levels, check_unit, levels_of
from engine.command_line.options.recording import add_setup, bench_of, model_of, setup_of
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.options.timing import add_timing
from engine.command_line.verb import Verb
from engine.core.errors import Cancelled, InputError
from engine.core.language.phrases import phrase, tr

if TYPE_CHECKING:
    from engine.endurance.settings import TrendSettings


def _add_options(verb: ArgumentParser) -> None:
    verb.add_argument("folder", type=Path, help=tr("or one file that holds many measurements"))
    verb.add_argument("--watch", action="store_true", help=tr("follow the folder until interrupted"))
    verb.add_argument("--model", type=Path, help=tr("to diagnose each file with while watching"))
    verb.add_argument(
        "--baseline", type=int, nargs=2, metavar=("FIRST", "LAST"), help=tr("files, counted from 1")
    )
    add_levels(verb)
    verb.add_argument(
        "--acknowledge",
        type=int,
        action="append",
        default=[],
        metavar="FILE",
        help=tr("the alarms up to this file, counted from 1"),
    )
    verb.add_argument("--on-alarm", metavar="COMMAND", help=tr("a program to run at an alarm while watching"))
    verb.add_argument("--test-alarm", action="store_true", help=tr("run that program once, with event=test"))
    verb.add_argument("--new-run", action="store_true", help=tr("forget the files that have left the folder"))
    verb.add_argument("--name", type=_naming, action="append", default=[], metavar="CHANNEL=NAME")
    add_timing(verb)
    add_setup(verb)
    add_report(verb)


def _naming(text: str) -> tuple[str, str]:
    channel, _, name = text.partition("=")
    if not (channel.strip() and name.strip()):
        raise ArgumentTypeError(tr("'{text}' is not CHANNEL=NAME", text=text))
    return channel.strip(), name.strip()


def _run(arguments: Namespace, console: Console) -> int:
    from engine.endurance.command import try_command
    from engine.presentation.json_output.trend import trend_json
    from engine.presentation.reports.trend import trend_report
    from engine.presentation.trend.text import trend_text, update_text
    from engine.records.trend import forget_removed
    from engine.workflows.trend import trend
    from engine.workflows.watch import watch

    folder, settings = arguments.folder, _settings_of(arguments)
    setup, bench = setup_of(arguments), bench_of(arguments)
    if arguments.test_alarm:
        try_command(settings.command)
        return console.answer({"tested": list(settings.command)}, tr("The alarm command ran."))
    if arguments.new_run:
        forget_removed(folder)
    if not arguments.watch:
        result = trend(folder, setup, bench, console.control, settings)
        check_unit(arguments, result)
        console.export(arguments.report, partial(trend_report, result))
        return console.answer(trend_json(result), trend_text(result))
    # A signal is the normal way to end a watch, so the current file is finished and the exit status is 0.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: console.control.cancel())
    with suppress(Cancelled):
        for update in watch(folder, setup, bench, model_of(arguments), console.control, lambda: settings):
            check_unit(arguments, update.trend)
            values = trend_json(update.trend, update.fresh) | {"trouble": update.trouble or None}
            console.answer(
                values, update_text(update.trend, update.fresh, update.run.backlog, update.trouble)
            )
            try:
                console.export(
                    None if update.run.backlog else arguments.report, partial(trend_report, update.trend)
                )
            except InputError as error:  # a report that is open in a viewer must not end the watch
                console.tell(error)
    return DONE


def _settings_of(arguments: Namespace) -> "TrendSettings":
    from engine.endurance.command import parse_command
    from engine.endurance.settings import TrendSettings

    typed, stop_rms = levels_of(arguments)
    return TrendSettings(
        baseline=arguments.baseline and tuple(arguments.baseline),
        typed={"": typed},
        acknowledged=tuple(arguments.acknowledge),
        stop_rms=stop_rms,
        stop_length_mm=arguments.stop_length,
        names=dict(arguments.name),
        dates=arguments.dates,
        interval_s=arguments.interval,
        command=parse_command(arguments.on_alarm or ""),
    )


def _check(arguments: Namespace) -> None:
    _settings_of(arguments).check()
    if arguments.on_alarm and not (arguments.watch or arguments.test_alarm):
        raise InputError(phrase("--on-alarm runs only while watching."), phrase("Add --watch."))


def _inputs(arguments: Namespace) -> Iterator[Path]:
    return filter(None, [arguments.folder, arguments.model])


VERB = Verb(
    "trend",
    phrase("follow an endurance run and find the onset of damage"),
    _add_options,
    _run,
    _check,
    report_outputs,
    _inputs,
)
