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
    """`diagnoses` is read on the worker thread only, so it may fetch each one when asked."""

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
    """The dialog offers each choice of rows, and begins with the first."""
    return run_export(ExportDialog(parent, [each.scope() for each in choices]))
