"""`bearinglab grade`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial

from engine.command_line.console import DONE, UNUSABLE_INPUT, Console
from engine.command_line.options.files import add_files, check_files, entries_of, file_inputs
from engine.command_line.options.recording import add_setup, add_stretch, bench_of, typed_field
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.limits import Limits


def _add_options(verb: ArgumentParser) -> None:
    add_files(verb)
    verb.add_argument("--limits", metavar="NAME", help=tr("saved limits"))
    for name in QUANTITIES:
        unit = "FACTOR" if name == "crest" else "UM/S"
        verb.add_argument(f"--{name}", type=float, metavar=unit, help=tr("a limit, in place of saved ones"))
    verb.add_argument(
        "--nominal-rpm",
        type=partial(typed_field, "rpm"),
        metavar="RPM",
        help=tr("the speed at which the limits hold"),
    )
    verb.add_argument("--save-limits", metavar="NAME", help=tr("keep the limits that are given"))
    verb.add_argument(
        "--derive", metavar="NAME", help=tr("derive limits from these good bearings, and keep them")
    )
    verb.add_argument("--list", action="store_true", help=tr("list the saved limits"))
    add_setup(verb)
    add_stretch(verb)
    add_report(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.inspection.grading.lot import derived, graded
    from engine.presentation.json_output.grading import lot_json
    from engine.presentation.reports.content import Text
    from engine.presentation.reports.grading import (
        bearings_table,
        grade_text,
        grading_report,
        limits_text,
        lot_answer,
    )
    from engine.presentation.reports.plain import plain_text
    from engine.records.limits import find_limits, list_limits, save_limits

    limits = find_limits(arguments.limits) if arguments.limits else _typed(arguments)
    if limits and arguments.save_limits:
        limits = save_limits(limits, arguments.overwrite)
    if not (arguments.files or arguments.manifest):
        saved = list_limits()
        return console.answer({"limits": [*map(asdict, saved)]}, "\n".join(map(limits_text, saved)))
    from engine.workflows.grade import measure_all

    measured = measure_all(entries_of(arguments, console), bench_of(arguments), console.control)
    if arguments.derive:
        limits = save_limits(derived(arguments.derive, measured, arguments.nominal_rpm), arguments.overwrite)
    lot = graded(measured, limits)
    status = DONE if all(each.sha256 for each in measured) else UNUSABLE_INPUT
    try:
        console.export(arguments.report, partial(grading_report, lot))
    except InputError as error:  # the grades are still worth having
        status = UNUSABLE_INPUT
        console.tell(error)
    answer = lot_answer(lot)
    lines = [f"{grade.name}: {text}" for grade in lot.grades if (text := grade_text(grade))]
    lines += [
        *(f"{name}: {value}" for name, value in answer.facts),
        tr("{subject}: {headline}.", subject=answer.subject, headline=answer.headline),
    ]
    console.answer(lot_json(lot), plain_text([bearings_table(lot), Text("\n".join(lines))]))
    return status


def _typed(arguments: Namespace) -> Limits | None:
    most = {name: value for name in QUANTITIES if (value := getattr(arguments, name)) is not None}
    return Limits(arguments.save_limits or "", arguments.nominal_rpm or 0, most) if most else None


def _check(arguments: Namespace) -> None:
    typed = _typed(arguments)
    if sum(map(bool, (typed, arguments.limits, arguments.derive))) > 1:
        raise InputError(
            phrase("Limits are given in two ways."), phrase("Use one of --limits, --derive or numbers.")
        )
    if not (typed or arguments.derive) and (arguments.save_limits or arguments.nominal_rpm):
        raise InputError(
            phrase("No limit is given."), phrase("Give --low, --medium, --high, --peak or --crest.")
        )
    if arguments.derive and arguments.save_limits:
        raise InputError(
            phrase("Derived limits are kept under the name after --derive."),
            phrase("Leave out --save-limits."),
        )
    if typed and not arguments.nominal_rpm:
        raise InputError(phrase("Limits hold at one speed."), phrase("Give --nominal-rpm."))
    if typed:
        typed.check()
    if arguments.files or arguments.manifest or not (arguments.list or arguments.save_limits):
        check_files(arguments)


VERB = Verb(
    "grade",
    phrase("grade noise in the bands of ISO 15242"),
    _add_options,
    _run,
    _check,
    report_outputs,
    file_inputs,
)
