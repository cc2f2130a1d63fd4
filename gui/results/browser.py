"""The table of results, the detail of the selected one, and the commands that act on a selection."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import (
    QComboBox,
    QInputDialog,
    QLineEdit,
    QMenu,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from engine.core.control import Control
from engine.core.language.counts import counted
from engine.core.language.phrases import tr
from engine.diagnosis.result import Diagnosis, Findings
from engine.presentation.wording.findings import VERDICT_NAMES
from engine.records import history
from gui import theme
from gui.analyst.opener import AnalystOpener
from gui.export.diagnoses import Rows, export_diagnoses
from gui.icons import icon
from gui.results.detail import DiagnosisDetail
from gui.results.labelling import Candidate, LabelDialog, candidates_for_dataset
from gui.results.result import Diagnoses, Result
from gui.results.sign_off import SignOffDialog
from gui.results.table import RecordColumn, ResultsTable
from gui.tasks import Task
from gui.widgets.controls import action, button, open_dialog, row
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
        self._reader, self._labeller, self._renamer = Task(self), Task(self), Task(self)
        self._opener, self._refresher = AnalystOpener(workspace, self), Task(self)
        for task in (self._reader, self._labeller, self._renamer, self._opener, self._refresher):
            task.failed.connect(self.failed)
        self._reader.done.connect(self._show_detail)
        self._reader.failed.connect(lambda _: self._show_detail(None))
        self._labeller.done.connect(self._ask_label)
        self._renamer.done.connect(self._renamed)
        self._refresher.done.connect(self._take_sign_offs)
        workspace.history_changed.connect(self._look_for_sign_offs)
        self.table.doubleClicked.connect(self._analyse)
        self._add_actions()
        left, self._right = QWidget(), QWidget()
        self.left = QVBoxLayout(left)  # a tab puts its filters above the table
        self.left.setContentsMargins(0, 0, 0, 0)
        self.left.addWidget(self.table, 1)
        self.left.addWidget(ProgressPanel(self._labeller))
        self.left.addLayout(row(*self._buttons, None))
        QVBoxLayout(self._right).setContentsMargins(0, 0, 0, 0)
        self.addWidget(left)
        self.addWidget(self._right)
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
            layout = self._right.layout()
            assert layout
            layout.addWidget(self._detail)
        return self._detail

    def _add_actions(self) -> None:
        self.analyse_button = button(
            tr("Analyse…"),
            self._analyse,
            tr("Look for yourself: every spectrum in full, in a window of its own."),
        )
        self.sign_button = button(tr("Sign off…"), self._sign_off, tr("Confirm or overrule this verdict."))
        self.label_button = button(
            tr("True label…"),
            self._label_selected,
            tr("Give the selected recordings the label that inspection showed, and add them to the dataset."),
        )
        self.more_button = QPushButton(tr("More") + "  ")  # room for the menu's arrow
        self.more_button.setMenu(QMenu(self.more_button))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._buttons = (self.analyse_button, self.sign_button, self.label_button, self.more_button)
        self.table.addAction(action(self, tr("Analyse…"), self._analyse))
        self.table.addAction(action(self, tr("Sign off…"), self._sign_off))
        self.table.addAction(action(self, tr("Export report…"), partial(self.export, selected_first=True)))
        self.table.addAction(action(self, tr("Give the true label…"), self._label_selected))
        self.add_action(action(self, tr("Name the specimen…"), self._name_specimen))
        self.add_action(action(self, tr("Show the recording's folder"), self._show_folder))

    def add_action(self, more: QAction) -> None:
        """Add a command for the selected rows to the More menu and the table's context menu."""
        self.more_button.menu().addAction(more)
        self.table.addAction(more)

    def export(self, selected_first: bool = False) -> None:
        """Export a report through a dialog that offers either all visible rows or the selected ones."""
        shown, selected = self.table.shown, self.table.selected()
        choices = [(tr("All {count:,} recordings shown", count=len(shown)), shown)]
        if 0 < len(selected) < len(shown):
            title = (
                tr("Only {file}", file=selected[0].record.path.name)
                if len(selected) == 1
                else tr("Only the {count:,} selected", count=len(selected))
            )
            choices.insert(0 if selected_first else 1, (title, selected))
        rows = [
            Rows(title, Diagnoses(some), [each.record.specimen for each in some]) for title, some in choices
        ]
        if shown and (path := export_diagnoses(self, *rows)):
            self.succeeded.emit(tr("The report was saved as {path}.", path=path))

    def _follow_selection(self) -> None:
        current = self.table.current()
        for each in self._buttons:
            each.setEnabled(current is not None)
        for command in self.table.actions():
            command.setEnabled(current is not None)
        if current is None:
            self._reader.cancel()
            self._show_detail(None)
        elif current is not self._in_detail:
            self._reader.start(partial(_read, current))
        self._in_detail = current

    def _show_detail(self, diagnosis: Diagnosis | None) -> None:
        if diagnosis and self._in_detail:
            self.detail.show_diagnosis(diagnosis, self._in_detail.record.specimen)
        if self._detail:
            self._detail.setVisible(diagnosis is not None)

    def _analyse(self) -> None:
        if current := self.table.current():
            self._opener.open(lambda control: current)

    def _sign_off(self) -> None:
        if current := self.table.current():
            dialog = SignOffDialog(current, self)
            dialog.signed.connect(lambda _: self._workspace.history_changed.emit())
            open_dialog(dialog)

    def _look_for_sign_offs(self) -> None:
        """Reload the sign-offs, since another tab or the analyst's window may have signed one of the rows."""
        if ids := [each.record.id for each in self.table.results if each.record.id]:
            self._refresher.start(lambda control: history.signed_findings(ids))

    def _take_sign_offs(self, signed: dict[int, Findings]) -> None:
        stale = [
            each
            for each in self.table.results
            if signed.get(each.record.id or 0, each.record.findings) != each.record.findings
        ]
        for each in stale:
            each.record = replace(each.record, findings=signed[each.kept_id()])
        if stale:
            self._in_detail = None
            self.table.set_results(self.table.results)
            self.signed.emit()

    def _label_selected(self) -> None:
        self._labeller.start(partial(candidates_for_dataset, self.table.selected(), self._workspace.entries))

    def _ask_label(self, candidates: list[Candidate]) -> None:
        dialog = LabelDialog(self._workspace, candidates, self)
        recordings = counted(len(candidates), "recording")
        done = tr(
            "{recordings} labelled in the dataset. Tune again to teach the model.", recordings=recordings
        )
        dialog.accepted.connect(partial(self.succeeded.emit, done))
        open_dialog(dialog)

    def _name_specimen(self) -> None:
        selected = self.table.selected()
        question = tr("The physical bearing, for reports and for searching the history:")
        name, accepted = QInputDialog.getText(
            self, tr("Name the specimen"), question, QLineEdit.EchoMode.Normal, selected[0].record.specimen
        )
        if accepted:
            self._renamer.start(partial(_rename, selected, name.strip()))

    def _renamed(self, renamed: tuple[list[Result], str]) -> None:
        results, name = renamed
        for each in results:
            each.record = replace(each.record, specimen=name)
        self._in_detail = None
        self.table.set_results(self.table.results)
        self._workspace.history_changed.emit()

    def _show_folder(self) -> None:
        if current := self.table.current():
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(current.record.path.absolute().parent)))


def _read(result: Result, control: Control) -> Diagnosis:
    return result.diagnosis()


def _rename(results: list[Result], name: str, control: Control) -> tuple[list[Result], str]:
    if ids := [each.record.id for each in results if each.record.id]:
        history.set_specimen(ids, name)
    return results, name
