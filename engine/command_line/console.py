"""Where a verb's results, progress and reports go."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.command_line.outputs import check_replaceable, report_output
from engine.core.control import Control, Progress
from engine.workflows.selftest.probe import Probe

if TYPE_CHECKING:
    from engine.presentation.reports.content import Exporter, Letterhead, Report

DONE, UNUSABLE_INPUT, INTERRUPTED = 0, 1, 130


class Console:
    def __init__(
        self, as_json: bool, overwrite: bool, exporter: "Exporter", qt_probes: Sequence[Probe] = ()
    ) -> None:
        self.as_json, self.exporter, self.qt_probes = as_json, exporter, qt_probes
        self.control = Control(self._show_progress)
        self._overwrite = overwrite
        self._last_progress = time.monotonic()

    def answer(self, values: dict[str, Any], text: str) -> int:
        if self.as_json or text:
            print(json.dumps(values) if self.as_json else text, flush=True)
        return DONE

    def tell(self, *message: object) -> None:
        print(*message, file=sys.stderr, flush=True)

    def export(self, path: Path | None, report: "Callable[[Letterhead], Report]") -> None:
        if path:
            from engine.records.letterhead import load_letterhead

            # Check again, since a test bench may have written a file of that name in the meantime.
            check_replaceable(report_output(path), self._overwrite)
            self.exporter(report(load_letterhead()), path, self.control)

    def _show_progress(self, event: object) -> None:
        """Print a progress event, at most one line a second."""
        if isinstance(event, Progress) and time.monotonic() - self._last_progress >= 1:
            self._last_progress = time.monotonic()
            self.tell(f"{event.fraction:4.0%} {event.stage}")
