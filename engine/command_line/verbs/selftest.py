"""`bearinglab selftest`."""

from argparse import Namespace

from engine.command_line.console import DONE, UNUSABLE_INPUT, Console
from engine.command_line.options.report import add_report, report_outputs
from engine.command_line.verb import Verb
from engine.core.language.phrases import phrase


def _run(arguments: Namespace, console: Console) -> int:
    from engine.presentation.json_output.reports import selftest_json
    from engine.workflows.selftest.run import selftest

    result = selftest(console.exporter, console.control, console.qt_probes)
    console.export(arguments.report, result.report)
    console.answer(selftest_json(result), result.as_text())
    return DONE if result.passed else UNUSABLE_INPUT


VERB = Verb("selftest", phrase("verify this installation"), add_report, _run, outputs=report_outputs)
