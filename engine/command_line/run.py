"""Parses the command line and runs its verb. A usage error exits with status 2 before any work is done."""

import atexit
import gc
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine import VERSION
from engine.command_line.console import INTERRUPTED, UNUSABLE_INPUT, Console
from engine.command_line.outputs import check_outputs
from engine.command_line.parser import HelpFormatter, translate_argparse
from engine.command_line.verbs import (
    backup,
    compare,
    demo,
    diagnose,
    download,
    evaluate,
    grade,
    history,
    inspect,
    life,
    record,
    relink,
    reproduce,
    restore,
    selftest,
    train,
    trend,
)
from engine.core.errors import Cancelled, InputError
from engine.core.language.choice import Locale, languages, set_locale
from engine.core.language.phrases import tr
from engine.workflows.selftest.probe import Probe

if TYPE_CHECKING:
    from engine.presentation.reports.content import Exporter

_MODULES = (
    demo,
    record,
    inspect,
    train,
    evaluate,
    diagnose,
    grade,
    compare,
    reproduce,
    trend,
    life,
    history,
    backup,
    restore,
    relink,
    download,
    selftest,
)
VERBS = {module.VERB.name: module.VERB for module in _MODULES}


def run(
    words: Sequence[str],
    open_window: Callable[[list[Path]], int],
    exporter: "Exporter",
    users_locale: Locale,
    qt_probes: Sequence[Probe] = (),
) -> int:
    translate_argparse()
    set_locale(users_locale)
    # Read --language first, since the help and the errors about other arguments use that language.
    asked, words = _language_option().parse_known_args(words)
    set_locale(replace(users_locale, language=asked.language or users_locale.language))
    console = Console(False, False, exporter)
    try:
        if all(map(_names_a_file, words)) and not (words and words[0] in VERBS):
            return open_window([Path(word) for word in words])
        arguments = _parse(words)
        console = Console(arguments.json, arguments.overwrite, exporter, qt_probes)
        _spare_the_collector()
        return VERBS[arguments.verb].run(arguments, console)
    except InputError as error:
        console.tell(error)
        console.answer({"error": str(error)}, "")
        return UNUSABLE_INPUT
    except (KeyboardInterrupt, Cancelled):
        console.control.cancel()  # the interrupt does not reach the worker threads
        return INTERRUPTED


def _spare_the_collector() -> None:
    """Limit garbage collection, which would spend most of a second on library objects at import and exit."""
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)


def _language_option() -> ArgumentParser:
    parser = ArgumentParser(prog="bearinglab", add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=languages(), help=tr("of messages, the window and reports"))
    return parser


def _names_a_file(word: str) -> bool:
    """Return whether a word has a suffix or exists as a path. Any other is more likely a misspelt verb."""
    return not word.startswith("-") and bool(Path(word).suffix or Path(word).exists())


def _parse(words: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="bearinglab",
        usage="bearinglab [FILE ...]\n       bearinglab VERB ...",
        description=tr(
            "Diagnoses rolling bearings from vibration recordings. With no verb it opens the window."
        ),
        formatter_class=HelpFormatter,
        parents=[_language_option()],
    )
    parser.add_argument(
        "--version", action="version", version=f"BearingLab {VERSION}", help=tr("show the version and exit")
    )
    parser.set_defaults(overwrite=False)
    parsers = parser.add_subparsers(dest="verb", metavar="VERB", required=True, prog="bearinglab")
    for verb in VERBS.values():
        own = parsers.add_parser(
            verb.name,
            help=str(verb.summary),
            description=str(verb.summary),
            formatter_class=HelpFormatter,
            allow_abbrev=False,
            parents=[_language_option()],
        )
        verb.add_options(own)
        if verb.outputs:
            own.add_argument(
                "--overwrite", action="store_true", help=tr("replace a file that is not an earlier output")
            )
        own.add_argument("--json", action="store_true", help=tr("print one JSON object"))
    arguments = parser.parse_args(words)
    verb = VERBS[arguments.verb]
    try:
        verb.check(arguments)
        if verb.outputs:
            check_outputs(verb.outputs(arguments), verb.inputs(arguments), arguments.overwrite)
    except InputError as error:
        parsers.choices[verb.name].error(str(error))
    return arguments
