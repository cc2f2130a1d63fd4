"""Exporting the report on one diagnosis or many."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.diagnosis.result import Diagnosis
from engine.presentation.reports.before_after import in_order
from engine.presentation.reports.content import Report
from engine.records.lab.issuing import Subject, teardowns_for
from engine.records.letterhead import Letterhead
from gui.export.dialog import ExportDialog, Scope, run_export
from gui.results.result import Diagnoses, Result


@dataclass(frozen=True, eq=False)
class Rows:
    """The diagnoses to report. `diagnoses` is read only on the worker thread, so it may load them lazily."""

    title: str
    diagnoses: Diagnoses
    specimens: Sequence[str]
    compared: bool = False  # whether they are a measurement before and one after, in that order
    owner: str = ""  # the specimen or job whose teardowns belong in the report

    def scope(self) -> Scope:
        count, name = len(self.diagnoses), "Batch diagnosis"  # not shown
        if count < 2 or self.diagnoses.of_one_specimen:
            name = " ".join(["Diagnosis", *self.specimens[:1]]).strip()  # not shown
        return Scope(self.title, name, self._report, count if count > 1 else 0, self._subject)

    @property
    def _subject(self) -> Subject:
        return Subject(self.diagnoses.ids, self.owner)

    def _report(self, letterhead: Letterhead, control: Control) -> Report:
        from engine.presentation.reports.diagnosis import diagnosis_report

        teardowns = teardowns_for(self._subject)
        return diagnosis_report(
            self.diagnoses, letterhead, self.specimens, "", control, teardowns, self._pair()
        )

    def _pair(self) -> Sequence[Diagnosis]:
        """Return the measurements to compare. Two recordings of one specimen are always compared."""
        if len(self.diagnoses) != 2:
            return ()
        pair = list(self.diagnoses)
        if self.compared:
            return pair
        files = {each.measurement.sha256 for each in pair if each.measurement}
        return in_order(pair) if len(files) == 2 and self.diagnoses.of_one_specimen else ()


def export_diagnoses(parent: QWidget, *choices: Rows) -> Path | None:
    """Run the export dialog, offering each of `choices` with the first selected. Return the path written."""
    return run_export(ExportDialog(parent, [each.scope() for each in choices]))


def rows_of(title: str, results: Sequence[Result], owner: str = "", compared: bool = False) -> Rows:
    return Rows(title, Diagnoses(results), [each.record.specimen for each in results], compared, owner)


def selection_title(selected: Sequence[Result]) -> str:
    if len(selected) == 1:
        return tr("Only {file}", file=selected[0].record.path.name)
    return tr("Only the {count:,} selected", count=len(selected))
