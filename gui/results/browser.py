"""The table of results, the detail of the selected one, and the commands that act on a selection."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QComboBox, QMenu, QSplitter

from engine.core.language.phrases import phrase_as, tr
from engine.diagnosis.result import Diagnosis
from engine.presentation.wording.findings import VERDICT_NAMES
from engine.records import history
from gui import theme
from gui.export.diagnoses import export_diagnoses, rows_of, selection_title
from gui.icons import icon
from gui.results.commands import Commands
from gui.results.detail import DiagnosisDetail
from gui.results.result import Result
from gui.results.table import RecordColumn, ResultsTable
from gui.tasks import Task
from gui.widgets.controls import action, button, menu_button
from gui.widgets.layouts import column, panel, row
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace


class VerdictBox(QComboBox):
    """A verdict filter, in which each item's data is a verdict, or None for all verdicts."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Verdict"))
        self.addItem(tr("All verdicts"), None)
        for verdict, name in VERDICT_NAMES.items():
            self.addItem(str(name), verdict)
        self._colour_icons()
        theme.notifier.changed.connect(self._colour_icons)

    def _colour_icons(self) -> None:
        for number, verdict in enumerate(VERDICT_NAMES, 1):
            self.setItemIcon(number, icon(verdict, verdict))


class ResultsBrowser(QSplitter):
    failed = Signal(object)  # an InputError
    succeeded = Signal(str)
    signed = Signal()

    def __init__(
        self, workspace: Workspace, columns: Sequence[RecordColumn], order: Qt.SortOrder, share: float
    ) -> None:
        """Build the browser. `share` is the fraction of the width that the table takes."""
        super().__init__(childrenCollapsible=False)
        self.setObjectName("table and detail")  # not shown
        self._workspace = workspace
        self._in_detail: Result | None = None
        self.table = ResultsTable(columns, order)
        self.table.selection_changed.connect(self._follow_selection)
        self._detail: DiagnosisDetail | None = None
        self._reader = Task(self, self._show_detail, self.failed)
        self._reader.failed.connect(lambda _: self._show_detail(None))
        self._refresher = Task(self, self._take_changes, self.failed)
        self.commands = Commands(workspace, self)
        self.commands.failed.connect(self.failed)
        self.commands.succeeded.connect(self.succeeded)
        workspace.history_changed.connect(self._look_for_changes)
        self.table.doubleClicked.connect(self._analyse)
        self._add_actions()
        # A tab puts its filters above the table.
        self.left = column((self.table, 1), ProgressPanel(self.commands.labeller), row(*self._buttons, None))
        self._right = column()
        self.addWidget(panel(self.left))
        self.addWidget(panel(self._right))
        self.setSizes([round(10_000 * share), round(10_000 * (1 - share))])
        self._follow_selection()

    @property
    def detail(self) -> DiagnosisDetail:
        return self.prepare()

    def prepare(self) -> DiagnosisDetail:
        """Build the detail view once and return it. Tabs call this when shown, as plots slow start-up."""
        if self._detail is None:
            self._detail = DiagnosisDetail()
            self._detail.hide()
            self._right.addWidget(self._detail)
        return self._detail

    def _add_actions(self) -> None:
        self.analyse_button = button(
            tr("Analyse…"),
            self._analyse,
            tr("Look for yourself: every spectrum in full, in a window of its own."),
        )
        self.compare_button = button(
            tr("Compare…"), self._compare, tr("Before and after: both spectra, and what changed.")
        )
        self.sign_button = button(
            tr("Sign off…"), self._sign_off, tr("Confirm or overrule the verdict, or record the teardown.")
        )
        self.file_button = button(
            phrase_as("verb", "File…"),
            self._file,
            tr("File the selected diagnoses under a job and a specimen."),
        )
        self.more_button = menu_button(tr("More"), QMenu(self), "")
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._buttons = (
            self.analyse_button,
            self.compare_button,
            self.sign_button,
            self.file_button,
            self.more_button,
        )
        self.table.addAction(action(self, tr("Analyse…"), self._analyse))
        self.table.addAction(action(self, tr("Sign off…"), self._sign_off))
        self.table.addAction(action(self, tr("File under a job and specimen…"), self._file))
        self.table.addAction(action(self, tr("Export report…"), partial(self.export, selected_first=True)))
        self._compare_action = action(self, tr("Compare two, before and after…"), self._compare)
        self.add_action(action(self, tr("Record the teardown…"), partial(self._sign_off, opened=True)))
        self.add_action(self._compare_action)
        self.add_action(action(self, tr("Show the recording's folder"), self._show_folder))

    def add_action(self, more: QAction) -> None:
        """Add a command for the selected rows to the More menu and the table's context menu."""
        self.more_button.menu().addAction(more)
        self.table.addAction(more)

    def export(self, selected_first: bool = False) -> None:
        """Export a report through a dialog that offers either all visible rows or the selected ones."""
        shown, selected = self.table.shown, self.table.selected()
        choices = [rows_of(tr("All {count:,} recordings shown", count=len(shown)), shown)]
        if 0 < len(selected) < len(shown):
            choices.insert(0 if selected_first else 1, rows_of(selection_title(selected), selected))
        if shown and (path := export_diagnoses(self, *choices)):
            self.succeeded.emit(tr("The report was saved as {path}.", path=path))
            self._workspace.history_changed.emit()

    def _follow_selection(self) -> None:
        current = self.table.current()
        for each in self._buttons:
            each.setEnabled(current is not None)
        for command in self.table.actions():
            command.setEnabled(current is not None)
        is_pair = len(self.table.selected()) == 2
        self._compare_action.setEnabled(is_pair)
        self.analyse_button.setVisible(not is_pair)
        self.compare_button.setVisible(is_pair)
        if current is None:
            self._reader.cancel()
            self._show_detail(None)
        elif current is not self._in_detail:
            self._reader.start(lambda control: current.diagnosis())
        self._in_detail = current

    def _show_detail(self, diagnosis: Diagnosis | None) -> None:
        if diagnosis and self._in_detail:
            self.detail.show_diagnosis(diagnosis, self._in_detail.record.specimen)
        if self._detail:
            self._detail.setVisible(diagnosis is not None)

    def _analyse(self) -> None:
        if current := self.table.current():
            self.commands.analyse(current)

    def _sign_off(self, opened: bool = False) -> None:
        self.commands.sign_off(self.table.selected(), opened=opened)

    def _file(self) -> None:
        self.commands.file(self.table.selected())

    def _compare(self) -> None:
        self.commands.compare(self.table.selected())

    def _look_for_changes(self) -> None:
        """Reload the rows, since another tab or the analyst's window may have signed or filed one of them."""
        if ids := [each.record.id for each in self.table.results if each.record.id]:
            self._refresher.start(lambda control: history.records(ids))

    def _take_changes(self, records: dict[int | None, history.Record]) -> None:
        changed = False
        for each in self.table.results:
            now = records.get(each.record.id, each.record)
            now = replace(each.record, findings=now.findings, specimen=now.specimen, owner=now.owner)
            changed, each.record = changed or now != each.record, now
        if changed:
            self._in_detail = None
            self.table.set_results(self.table.results)
            self.signed.emit()

    def _show_folder(self) -> None:
        if current := self.table.current():
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(current.record.path.absolute().parent)))
