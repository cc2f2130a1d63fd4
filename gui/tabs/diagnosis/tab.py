"""The Diagnosis tab: drop recordings, and get a verdict on each."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.core.language.counts import counted
from engine.core.language.numbers import number
from engine.core.language.phrases import phrase, tr
from engine.core.recording import Setup
from engine.presentation.wording.findings import VERDICT_NAMES, found_text
from engine.records.history import Record
from gui import file_dialogs
from gui.results.browser import ResultsBrowser, VerdictBox
from gui.results.result import Result
from gui.results.table import CONFIDENCE, FILE, FINDING, LEVEL, VERDICT, RecordColumn
from gui.tabs.diagnosis.jobs import Item, SimulatedBearings
from gui.tabs.diagnosis.row_setup import RowSetup, setup_text
from gui.tabs.diagnosis.runner import Runner
from gui.tabs.diagnosis.settings_bar import SettingsBar
from gui.widgets.controls import ElidedLabel, action, button
from gui.widgets.empty_state import EmptyState
from gui.widgets.file_drop import FileDrop
from gui.widgets.layouts import column, row, stack
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

_WITH_MODEL = phrase(
    "Files, folders or a manifest. Each recording gets a verdict, its confidence and the reason, "
    "and is kept in the history."
)
_WITHOUT_MODEL = phrase(
    "No model is needed: given the bearing, damage is located from its fault frequencies. "
    "A model from the Tuning tab adds your own classes."
)
_OUTDATED = phrase("These results were made with earlier settings. Click Diagnose again to use the new ones.")


class DiagnosisTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._picked = False  # whether the user has chosen a row; until then the worst is shown
        self.bar = SettingsBar(workspace)
        self.runner = Runner(workspace, self.bar, self)
        self.files_button = button(tr("Files…"), self._choose_files, tr("Diagnose recordings or a manifest."))
        self.folder_button = button(
            tr("Folder…"), self._choose_folder, tr("Diagnose every recording in a folder.")
        )
        self.again_button = button(
            tr("Diagnose again"), self._again, tr("The same files, with the settings on the left.")
        )
        self.export_button = button(
            tr("Export report…"), self._export, tr("On every row, or the selected ones."), primary=True
        )
        self._export_action = action(self, tr("&Export diagnosis report…"), self._export, "Ctrl+E")
        self.message = MessageBar()
        self.progress = ProgressPanel(self.runner.task)
        self.filter_text = QLineEdit(placeholderText=tr("Filter by name or finding"), clearButtonEnabled=True)
        self.verdict_box = VerdictBox()
        self.row_setup = RowSetup()
        given = RecordColumn(phrase("Set to"), lambda record: setup_text(self.runner.own_setup(record)))
        self.browser = ResultsBrowser(
            workspace, (VERDICT, FILE, FINDING, CONFIDENCE, LEVEL, given), Qt.SortOrder.AscendingOrder, 0.42
        )
        self.table = self.browser.table
        self.summary = ElidedLabel(role="muted")
        self.simulated_button = button(
            tr("Try simulated recordings"),
            lambda: self.diagnose([SimulatedBearings()]),
            tr("New bearings from the simulated rig, which no model has been trained on."),
        )
        self.empty = EmptyState(
            "",
            "",
            button(tr("Choose files…"), self._choose_files, primary=True),
            button(tr("Choose a folder…"), self._choose_folder),
            self.simulated_button,
        )
        self._lay_out()
        self._connect()
        self._show_state()

    def _lay_out(self) -> None:
        self.browser.left.insertLayout(0, row(self.filter_text, self.verdict_box))
        self.browser.left.insertWidget(2, self.summary)
        self.browser.left.insertWidget(3, self.row_setup)
        self._stack = stack(self.empty, self.browser)
        bar = row(
            self.bar, None, self.files_button, self.folder_button, self.again_button, self.export_button
        )
        self.setLayout(column(bar, self.message, self.progress, (self._stack, 1)))
        for pair in pairwise((self.export_button, self.filter_text, self.verdict_box, self.table)):
            self.setTabOrder(*pair)

    def _connect(self) -> None:
        runner, workspace = self.runner, self._workspace
        FileDrop(self).dropped.connect(self.diagnose)
        workspace.diagnosis_requested.connect(self.diagnose)
        runner.began.connect(self._begin)
        runner.produced.connect(self._add)
        runner.replaced.connect(self._replace)
        runner.warned.connect(self.message.show_warning)
        runner.failed.connect(self.message.show_error)
        runner.ended.connect(self._end)
        runner.task.cancelled.connect(self._say_cancelled)
        self.browser.failed.connect(self.message.show_error)
        self.browser.succeeded.connect(self.message.show_success)
        self.browser.signed.connect(self._show_state)
        self.table.pressed.connect(self._note_pick)
        self.table.selection_changed.connect(self._show_row_setup)
        self.row_setup.applied.connect(self._set_rows)
        self.row_setup.refused.connect(self.message.show_error)
        self.filter_text.textChanged.connect(self._filter)
        self.verdict_box.currentIndexChanged.connect(self._filter)
        self.bar.changed.connect(self._note_settings)
        for changed in (runner.task.started, workspace.model_changed, workspace.model_loader.ended):
            changed.connect(self._show_state)

    def menu_actions(self) -> dict[str, list[QAction]]:
        return {
            "file": [
                action(self, tr("&Diagnose files…"), self._choose_files, "Ctrl+D"),
                action(self, tr("Diagnose a folder…"), self._choose_folder, "Ctrl+Shift+D"),
                self._export_action,
            ]
        }

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self.browser.prepare)

    def unfinished_work(self) -> str:
        return tr("Recordings are still being diagnosed.") if self.runner.task.running else ""

    def diagnose(self, items: Sequence[Item]) -> None:
        if items:
            self.message.clear()
            self.runner.add(items)
            self._show_state()

    def _choose_files(self) -> None:
        self.diagnose(file_dialogs.open_files(self, tr("Diagnose recordings"), "recordings"))

    def _choose_folder(self) -> None:
        if folder := file_dialogs.open_folder(self, tr("Diagnose a folder"), "recordings"):
            self.diagnose([folder])

    def _again(self) -> None:
        self.message.clear()
        self.runner.again()
        self._show_state()

    def _export(self) -> None:
        self.browser.export()

    def _begin(self) -> None:
        self._picked = False
        self.table.set_results([])
        self.filter_text.clear()  # a filter left from the last batch could hide a fault
        self.verdict_box.setCurrentIndex(0)

    def _add(self, results: list[Result]) -> None:
        self.table.add_results(results)
        self._show_state()

    def _replace(self, newer: dict[Result, Result]) -> None:
        current = self.table.current()
        self.table.set_results([newer.get(each, each) for each in self.table.results])
        if current in newer and newer[current] in self.table.shown:
            self.table.selectRow(self.table.shown.index(newer[current]))
        self._show_state()

    def _show_row_setup(self) -> None:
        setups = {self.runner.own_setup(each.record) for each in self.table.selected()}
        self.row_setup.show_setup(setups.pop() if len(setups) == 1 else Setup())

    def _set_rows(self, setup: Setup) -> None:
        self._picked = True
        self.message.clear()
        self.runner.set_rows(self.table.selected(), setup)

    def _end(self) -> None:
        if not self._picked and len(self.table.selected()) == 1:
            self.table.selectRow(0)
        self._show_state()
        self._workspace.history_changed.emit()

    def _say_cancelled(self) -> None:
        if not self.runner.fresh:
            self.message.show_info(
                tr("Cancelled after {recordings}.", recordings=counted(len(self.table.results), "recording"))
            )

    def _note_pick(self) -> None:
        self._picked = True

    def _note_settings(self) -> None:
        if (self.table.results or self.runner.task.running) and not self.message.text():
            self.message.show_info(_OUTDATED)

    def _filter(self) -> None:
        words, verdict = self.filter_text.text().casefold().split(), self.verdict_box.currentData()

        def accepts(record: Record) -> bool:
            text = f"{record.path.name} {record.specimen} {found_text(record.standing)}".casefold()
            return verdict in (None, record.standing.verdict, record.standing.outcome) and all(
                word in text for word in words
            )

        self.table.set_filter(accepts)
        self._show_state()

    def _show_state(self) -> None:
        results, shown, busy = self.table.results, len(self.table.shown), self.runner.busy
        counts = Counter(each.record.standing.outcome for each in results)
        tally = [
            f"{name} {number(counts[verdict], ',')}"
            for verdict, name in VERDICT_NAMES.items()
            if counts[verdict]
        ]
        total = (
            counted(len(results), "recording")
            if shown == len(results)
            else tr("{shown:,} of {count:,} shown", shown=shown, count=len(results))
        )
        self.summary.setText("  ·  ".join([total, *tally]))
        self.again_button.setEnabled(bool(self.runner.items) and not busy)
        self.row_setup.setEnabled(shown > 0 and not busy)
        self.export_button.setEnabled(shown > 0 and not busy)
        self._export_action.setEnabled(self.export_button.isEnabled())
        has_model = self._workspace.model or self._workspace.model_loader.running
        title = tr("Working on it…") if busy else tr("Drop recordings here")
        self.empty.set_text(title, _WITH_MODEL if has_model else _WITHOUT_MODEL)
        self._stack.setCurrentWidget(self.browser if results else self.empty)
