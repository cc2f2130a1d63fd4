"""`bearinglab grade`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from engine.command_line.console import DONE, UNUSABLE_INPUT, Console
from engine.command_line.options.files import add_files, check_files, entries_of, file_inputs
from engine.command_line.options.recording import add_setup, add_stretch, bench_of, typed_field
from engine.command_line.options.report import add_report, issue_report, report_outputs, typed_name
from engine.command_line.verb import Verb
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.inspection.grading.bands import QUANTITIES
from engine.inspection.grading.limits import Limits

if TYPE_CHECKING:
    from engine.records.lab.lots import KeptLot

_DECISIONS: dict[str, Literal["accepted", "rejected", "reopened"]] = {
    "accept": "accepted",
    "reject": "rejected",
    "reopen": "reopened",
}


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
    verb.add_argument("--lot", type=typed_name, metavar="NUMBER", help=tr("keep the results in this lot"))
    verb.add_argument("--supplier", type=typed_name, metavar="NAME", help=tr("the lot's supplier"))
    verb.add_argument("--decide", choices=_DECISIONS, help=tr("the decision on the lot"))
    verb.add_argument("--by", type=typed_name, metavar="NAME", help=tr("who decides"))
    verb.add_argument("--reason", default="", metavar="TEXT", help=tr("why, if not by the grades alone"))
    add_setup(verb)
    add_stretch(verb)
    add_report(verb)


def _run(arguments: Namespace, console: Console) -> int:
    from engine.inspection.grading.lot import derived
    from engine.presentation.reports.grading import limits_text
    from engine.records.lab.items import Grading
    from engine.records.lab.lots import KeptLot
    from engine.records.limits import find_limits, list_limits, save_limits

    limits = find_limits(arguments.limits) if arguments.limits else _typed(arguments)
    if limits and arguments.save_limits:
        limits = save_limits(limits, arguments.overwrite)
    has_files = bool(arguments.files or arguments.manifest)
    if not (has_files or arguments.lot):
        saved = list_limits()
        return console.answer({"limits": [*map(asdict, saved)]}, "\n".join(map(limits_text, saved)))
    from engine.workflows.grade import measure_all

    stored = _stored_lot(arguments, has_files, changing=has_files or bool(limits))
    entries = entries_of(arguments, console) if has_files else []
    measured = measure_all(entries, bench_of(arguments), console.control)
    if arguments.derive:
        limits = save_limits(derived(arguments.derive, measured, arguments.nominal_rpm), arguments.overwrite)
    pairs = list(zip((entry.source for entry in entries), measured, strict=True))
    kept = replace(stored, header=replace(stored.header, limits=limits or stored.header.limits))
    if arguments.lot:
        kept = _keep(kept.with_measured(pairs), stored, arguments)
    else:  # a file that is given twice gets two results
        kept = KeptLot(kept.header, tuple(Grading(source=source, measured=each) for source, each in pairs))
    return max(
        _answer(kept, arguments, console), DONE if all(each.sha256 for each in measured) else UNUSABLE_INPUT
    )


def _stored_lot(arguments: Namespace, has_files: bool, changing: bool) -> "KeptLot":
    from engine.records.lab.lots import lot_numbered, new_lot

    if arguments.lot and (stored := lot_numbered(arguments.lot, arguments.supplier or "")):
        if changing:
            stored.check_open()
        return stored
    if not has_files:
        raise InputError(
            phrase("There is no lot “{number}”.", number=arguments.lot), phrase("Give its recordings.")
        )
    return new_lot(number=arguments.lot or "", supplier=arguments.supplier or "")


def _keep(kept: "KeptLot", stored: "KeptLot", arguments: Namespace) -> "KeptLot":
    from engine.records.lab.items import Decision
    from engine.records.lab.lots import decided, save_lot

    if arguments.decide:
        kept = decided(
            kept, Decision(outcome=_DECISIONS[arguments.decide], author=arguments.by, text=arguments.reason)
        )
    if kept != stored:
        save_lot(kept, stored)
    return kept


def _answer(kept: "KeptLot", arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.grading import lot_json
    from engine.presentation.json_output.record import header_json
    from engine.presentation.reports.content import Text, named
    from engine.presentation.reports.grading import (
        bearings_table,
        decision_answer,
        grade_text,
        grading_report,
    )
    from engine.presentation.reports.plain import plain_text
    from engine.records.lab.issuing import Subject

    lot, status = kept.lot, DONE
    try:
        subject = Subject(owner=kept.header.id) if arguments.lot else None
        issue_report(console, arguments.report, partial(grading_report, kept), subject)
    except InputError as error:  # the grades are still worth having
        status = UNUSABLE_INPUT
        console.tell(error)
    answer = decision_answer(kept)
    lines = [f"{grade.name}: {text}" for grade in lot.grades if (text := grade_text(grade))]
    lines += [
        *(named(*fact) for fact in answer.facts),
        tr("{subject}: {headline}.", subject=answer.subject, headline=answer.headline),
    ]
    header = header_json(kept.header, kept.decision) if arguments.lot else None
    console.answer(lot_json(lot) | {"lot": header}, plain_text([bearings_table(lot), Text("\n".join(lines))]))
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
    _check_lot(arguments)
    if (
        arguments.files
        or arguments.manifest
        or arguments.derive
        or not (arguments.list or arguments.save_limits or arguments.lot)
    ):
        check_files(arguments)


def _check_lot(arguments: Namespace) -> None:
    if (arguments.supplier or arguments.decide) and not arguments.lot:
        raise InputError(phrase("A supplier and a decision belong to a lot."), phrase("Give --lot."))
    if bool(arguments.decide) != bool(arguments.by) or (arguments.reason and not arguments.decide):
        raise InputError(phrase("A decision needs a name."), phrase("Give both --decide and --by."))


VERB = Verb(
    "grade",
    phrase("grade noise in the bands of ISO 15242"),
    _add_options,
    _run,
    _check,
    report_outputs,
    file_inputs,
)
