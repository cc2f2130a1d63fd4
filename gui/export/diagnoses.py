"""Exporting the report on one diagnosis or many."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.core.control import Control
from engine.diagnosis.result import Diagnosis
from engine.presentation.reports.content import Report
from engine.records.letterhead import Letterhead
from gui.export.dialog import ExportDialog, Scope, run_export


@dataclass(frozen=True, eq=False)
class Rows:
    """The diagnoses to report. `diagnoses` is read only on the worker thread, so it may load them lazily."""

    title: str
    diagnoses: Sequence[Diagnosis]
    specimens: Sequence[str]

    def scope(self) -> Scope:
        count = len(self.diagnoses)
        name = "Batch diagnosis" if count > 1 else f"Diagnosis {self.specimens[0]}".strip()  # not shown
        return Scope(self.title, name, self._report, count if count > 1 else 0)

    def _report(self, letterhead: Letterhead, control: Control) -> Report:
        from engine.presentation.reports.diagnosis import diagnosis_report

        return diagnosis_report(self.diagnoses, letterhead, self.specimens, control=control)


def export_diagnoses(parent: QWidget, *choices: Rows) -> Path | None:
    """Run the export dialog, offering each of `choices` with the first selected. Return the path written."""
    return run_export(ExportDialog(parent, [each.scope() for each in choices]))
