"""The window: six tabs around one workspace.

A tab is `gui.tabs.NAME.tab.NameTab(workspace)`. It may define:

- `menu_actions() -> dict[str, list[QAction]]`, keyed by "file", "edit" or "tools". The tab is brought to the
  front when one of them is chosen.
- `unfinished_work() -> str`: what closing now would interrupt, such as "Tuning is still running.", or "".

A tab's splitters that have an object name keep their sizes from one run to the next.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from engine.core.control import Control
from engine.core.language.counts import counted
from engine.core.language.phrases import paragraph, phrase, tr
from engine.records.manifest import is_manifest
from gui import menus
from gui.left_over import LeftOverBar
from gui.library.choice import BenchChoice
from gui.preferences import preferences
from gui.recovery import Recovery
from gui.tabbed_window import TabbedWindow
from gui.tabs.dataset.tab import DatasetTab
from gui.tabs.diagnosis.tab import DiagnosisTab
from gui.tabs.history.tab import HistoryTab
from gui.tabs.record.tab import RecordTab
from gui.tabs.trend.alarm_bar import AlarmBar
from gui.tabs.trend.tab import TrendTab
from gui.tabs.tuning.tab import TuningTab
from gui.tasks import Task
from gui.widgets.controls import ElidedLabel, confirm, tooltip
from gui.widgets.file_drop import FileDrop
from gui.widgets.layouts import column, fit_screen, panel, set_corner
from gui.widgets.message import MessageBar
from gui.workspace import Workspace

_TABS = {
    "dataset": (DatasetTab, phrase("Dataset"), phrase("Load recordings of known bearings, and label them.")),
    "tuning": (
        TuningTab,
        phrase("Tuning"),
        phrase("Train a model on the dataset, and see how well it does."),
    ),
    "diagnosis": (
        DiagnosisTab,
        phrase("Diagnosis"),
        phrase("Get a verdict on new recordings, and export a report."),
    ),
    "trend": (TrendTab, phrase("Trend"), phrase("Follow an endurance run, and see when damage began.")),
    "history": (
        HistoryTab,
        phrase("History"),
        phrase("Find any job, specimen, lot, diagnosis or issued report."),
    ),
    "record": (
        RecordTab,
        phrase("Record and grade"),
        phrase("Record from a sensor, and grade a lot's noise."),
    ),
}
_STEPS = 3  # this many leading tabs are numbered as steps


class MainWindow(TabbedWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = Workspace(self)
        self.recovery = Recovery(self.workspace)
        self.message, self.model_message = MessageBar(), MessageBar()
        self.left_over = LeftOverBar()
        self.pages = QTabWidget()
        self.pages.setObjectName("pages")
        self.pages.tabBar().setObjectName("steps")
        self.tabs: dict[str, QWidget] = {}
        for step, (name, (kind, title, tip)) in enumerate(_TABS.items(), 1):
            self.tabs[name] = tab = kind(self.workspace)
            tab.setAccessibleName(str(title))
            at = self.pages.addTab(tab, f"{step}  {title}" if step <= _STEPS else str(title))
            self.pages.setTabToolTip(at, tooltip(tip))
        self.alarm_bar = AlarmBar(cast(TrendTab, self.tabs["trend"]).runs)
        self.bench_choice = BenchChoice(self.workspace)
        set_corner(self.pages, self.bench_choice)
        self._state = ElidedLabel(role="muted")
        self._sorter = Task(self, self._hand_over, self.message.show_error)
        self._lay_out()
        menus.fill_menu_bar(self)
        self._connect()
        self._restore_layout()
        self._show_state()

    def _lay_out(self) -> None:
        bars = (self.alarm_bar, self.message, self.model_message, self.left_over)
        self.setCentralWidget(panel(column(*bars, (self.pages, 1), spacing=0)))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 0, 8, 0)
        self.statusBar().addPermanentWidget(self._state)

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.tab_requested.connect(self.show_tab)
        workspace.diagnosis_requested.connect(lambda _: self.show_tab("diagnosis"))
        workspace.dataset_requested.connect(lambda _: self.show_tab("dataset"))
        workspace.trend_requested.connect(lambda _: self.show_tab("trend"))
        workspace.run_requested.connect(lambda _: self.show_tab("trend"))
        self.alarm_bar.show_requested.connect(self._show_alarm)
        workspace.status_requested.connect(lambda text: self.statusBar().showMessage(text, 8000))
        workspace.model_loader.failed.connect(self.model_message.show_error)
        workspace.model_changed.connect(self.model_message.clear)
        for changed in (workspace.entries_changed, workspace.manifest_path_changed, workspace.model_changed):
            changed.connect(self._show_state)
        workspace.undo_stack.cleanChanged.connect(self._show_state)
        self.recovery.problem.connect(self.message.show_warning)
        self.recovery.left_over.connect(self.left_over.offer)
        self.left_over.wanted.connect(self.recovery.take_over)
        FileDrop(self).dropped.connect(self.open_paths)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Load a model, open a manifest as the dataset, and diagnose any other path."""
        models = [path for path in paths if path.suffix.lower() == ".blmodel"]
        if models:
            self.workspace.load_model(models[-1])
            self.show_tab("diagnosis")
        others = [path.absolute() for path in paths if path not in models]

        def sort(control: Control) -> tuple[list[Path], list[Path]]:
            manifests = [path for path in others if path.is_file() and is_manifest(path)]
            return manifests, [path for path in others if path not in manifests]

        if others:
            self._sorter.start(sort)

    def _hand_over(self, sorted_paths: tuple[list[Path], list[Path]]) -> None:
        manifests, recordings = sorted_paths
        if manifests:
            self.workspace.dataset_requested.emit(manifests)
        if recordings:
            self.workspace.diagnosis_requested.emit(recordings)

    def _show_alarm(self) -> None:
        self.show_tab("trend")
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.activateWindow()

    def _show_state(self) -> None:
        workspace = self.workspace
        manifest, count = workspace.manifest_path, len(workspace.entries)
        title = manifest.name if manifest else ""
        if title and not workspace.undo_stack.isClean():
            title = tr("{name} (edited)", name=title)
        self.setWindowTitle(f"{title} – BearingLab" if title else "BearingLab")
        dataset = (
            tr("Dataset: {recordings}", recordings=counted(count, "recording")) if count else tr("No dataset")
        )
        name = workspace.model_path.stem if workspace.model_path else tr("not saved yet")
        model = tr("Model: {name}", name=name) if workspace.model else tr("No model")
        self._state.setText(f"{dataset}   ·   {model}")

    def _splitters(self) -> dict[str, QSplitter]:
        return {
            f"layout/{name}/{splitter.objectName()}": splitter
            for name, tab in self.tabs.items()
            for splitter in tab.findChildren(QSplitter)
            if splitter.objectName()
        }

    def _restore_layout(self) -> None:
        stored = preferences()
        geometry = stored.value("layout/geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            fit_screen(self, 1440, 900)
        for key, splitter in self._splitters().items():
            if isinstance(state := stored.value(key), QByteArray):
                splitter.restoreState(state)
        if (name := str(stored.value("layout/tab"))) in self.tabs:
            self.show_tab(name)

    def _save_layout(self) -> None:
        stored = preferences()
        stored.setValue("layout/geometry", self.saveGeometry())
        stored.setValue("layout/tab", list(self.tabs)[self.pages.currentIndex()])
        for key, splitter in self._splitters().items():
            if splitter.testAttribute(Qt.WidgetAttribute.WA_Resized) and all(splitter.sizes()):
                stored.setValue(key, splitter.saveState())

    def closeEvent(self, event: QCloseEvent) -> None:
        warnings = [tab.unfinished_work() for tab in self.tabs.values() if hasattr(tab, "unfinished_work")]
        workspace = self.workspace
        unsaved = not workspace.undo_stack.isClean() or (workspace.model and not workspace.model_path)
        if (problem := self.recovery.flush()) and unsaved:
            warnings.append(paragraph([tr("Unsaved work cannot be kept for the next start."), problem]))
        if any(warnings) and not confirm(self, "\n".join(filter(None, warnings)), tr("Close anyway")):
            event.ignore()
            return
        self.recovery.flush()  # a job may have ended while the question was open
        self.recovery.release()
        self._save_layout()
        for task in self.findChildren(Task):
            task.cancel()
        event.accept()
