"""The Trend tab: open endurance runs, see the trend of each, and watch any number of them for new files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.core.control import Control
from engine.core.language.counts import counted
from engine.core.language.phrases import paragraph, tr
from engine.core.recording import Setup
from engine.endurance.result import Row
from engine.presentation.reports.content import Letterhead, Report
from engine.presentation.trend.names import age_text
from gui import file_dialogs
from gui.analyst.opener import AnalystOpener
from gui.export.dialog import export
from gui.importing.dialog import ImportDialog
from gui.preferences import preferences
from gui.results.result import Result
from gui.tabs.trend.follower import RunFollower
from gui.tabs.trend.options import OptionsDialog
from gui.tabs.trend.page import RunPage
from gui.tabs.trend.run_list import RunList
from gui.tabs.trend.runs import Runs
from gui.widgets.controls import ElidedLabel, action, button, confirm, label, open_dialog, tick_box
from gui.widgets.file_drop import FileDrop
from gui.widgets.layouts import column, panel, row
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.tabs.trend.life.dialog import LifeDialog


class TrendTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.life: LifeDialog | None = None
        self.runs = Runs(workspace, self)
        self.run_list = RunList(self.runs)
        self.close_button = button(tr("Close this run"), self._close_run)
        self._opener = AnalystOpener(workspace, self)
        self.choose_button = button(
            tr("Choose folder…"), self._choose_folder, tr("Opens another run. Watched runs stay watched.")
        )
        self.folder_label = ElidedLabel(role="muted")
        self.status = label(role="muted")
        tip = tr("Diagnoses each finished file once and keeps it in the history. It goes on after a restart.")
        self.watch_box = tick_box(tr("Watch for new files"), tip=tip)
        self.setup_button = button(
            tr("Setup…"), lambda: self.follower.ask(), tr("Channel, sample rate, unit, speed and bearing.")
        )
        self.options_button = button(
            tr("Options…"), self._ask_options, tr("Stop level, alarm command and channel names.")
        )
        self.life_button = button(
            tr("Life test…"), self._open_life, tr("Weibull fit, L10 and L50 of several bearings.")
        )
        self.export_button = button(tr("Export report…"), self._export)
        self.reopen_button = button(tr("Reopen the last run"), self._reopen)
        first_button = button(tr("Choose folder…"), self._choose_folder, primary=True)
        self.page = RunPage(self.runs, first_button, self.reopen_button)
        self.view, self.message = self.page.view, self.page.message
        self._lay_out()
        self._connect()
        self._show_state()
        QTimer.singleShot(0, self, self.runs.resume)

    @property
    def follower(self) -> RunFollower:
        return self.runs.shown

    def menu_actions(self) -> dict[str, list[QAction]]:
        return {
            "file": [
                action(self, tr("Open endurance &run…"), self._choose_folder),
                action(self, tr("Open a run held in &one file…"), self._choose_file),
            ],
            "tools": [
                action(self, tr("&Life test…"), self._open_life),
                action(self, tr("Start a &new run in this folder…"), self._start_anew),
            ],
        }

    def unfinished_work(self) -> str:
        work = []
        if names := [self.runs.name_of(each) for each in self.runs.watched]:
            work.append(
                tr(
                    "Being watched: {names:list}. Until the next start, no alarm will show and no alarm "
                    "command will run.",
                    names=names,
                )
            )
        if self.life and self.life.unsaved:
            work.append(tr("The life test's table is not saved."))
        return paragraph(work)

    def open_folder(self, folder: Path, watching: bool = False) -> None:
        self.runs.open(folder, watching)

    def _lay_out(self) -> None:
        state = (self.choose_button, (self.folder_label, 1), self.status, self.watch_box)
        buttons = (self.setup_button, self.options_button, self.life_button, self.export_button)
        self._bar = panel(row(*state, *buttons, spacing=10))
        self._side = panel(column(self.run_list, self.close_button))
        self.page.column.insertWidget(1, ProgressPanel(self._opener))
        self.setLayout(column(self._bar, (row(self._side, (self.page, 1)), 1)))

    def _connect(self) -> None:
        FileDrop(self).dropped.connect(
            lambda paths: self.open_folder(paths[0] if paths[0].is_dir() else paths[0].parent)
        )
        self.runs.opened.connect(lambda run: run.asked.connect(partial(self._ask_about, run)))
        self.workspace.trend_requested.connect(lambda folder: self.open_folder(folder, watching=True))
        self.workspace.run_requested.connect(self.open_folder)
        self.runs.changed.connect(self._show_state)
        self.watch_box.clicked.connect(lambda watching: self.follower.set_watching(watching))
        self.view.opened.connect(lambda found: self.workspace.diagnosis_requested.emit([found.source]))
        self.view.analysed.connect(self._analyse)
        self._opener.failed.connect(self.message.show_error)

    def _close_run(self) -> None:
        run = self.follower
        warning = tr(
            "{name} is being watched. Closing it stops that, and its alarms.", name=self.runs.name_of(run)
        )
        if not run.watching or confirm(self, warning, tr("Stop watching")):
            self.runs.close(run)

    def _analyse(self, chosen: Row) -> None:
        """Diagnose the file, then open the analyst's window, whose sign-off and pins need a diagnosis."""
        source, bench, model = chosen.source, self.follower.bench, self.workspace.model

        def diagnosed(control: Control) -> Result:
            from engine.workflows.batch import recorded_batch

            return Result.of(*next(recorded_batch([source], model, bench, control)))

        self._opener.open(diagnosed)

    def _choose_folder(self) -> None:
        if folder := file_dialogs.open_folder(self, tr("The folder of an endurance run"), "trend"):
            self.open_folder(folder)

    def _choose_file(self) -> None:
        if path := file_dialogs.open_file(self, tr("A file that holds many measurements"), "trend"):
            self.open_folder(path)

    def _start_anew(self) -> None:
        warning = tr("The run forgets the files that have left its folder, with their baseline and alarms.")
        if (run := self.runs.current) and confirm(self, warning, tr("Start a new run")):
            run.start_anew()

    def _reopen(self) -> None:
        self.open_folder(Path(str(preferences().value("trend/folder"))))

    def _ask_about(self, run: RunFollower, paths: list[Path]) -> None:
        dialog = ImportDialog(paths, run.bench if run.bench.setup != Setup() else None, self)
        dialog.setWindowTitle(tr("Setup of {name}, from its first files", name=self.runs.name_of(run)))
        dialog.accepted.connect(lambda: run.answer(dialog.answers()))
        dialog.accepted.connect(self.workspace.library_changed)  # it may have saved a bench
        run.destroyed.connect(dialog.reject)
        open_dialog(dialog)

    def _open_life(self) -> None:
        from gui.tabs.trend.life.dialog import LifeDialog

        self.life = self.life or LifeDialog(
            lambda: self.runs.current.trend if self.runs.current else None, self
        )
        self.life.show()
        self.life.raise_()

    def _ask_options(self) -> None:
        dialog = OptionsDialog(
            self.follower.choices.settings, self.view.trend.channels if self.view.trend else (), self
        )
        dialog.saved.connect(self.follower.set_settings)
        open_dialog(dialog)

    def _show_state(self) -> None:
        run = self.runs.current
        trend = run.trend if run else None
        self._bar.setVisible(run is not None)
        self._side.setVisible(bool(self.runs.watched) or len(self.runs.all) > 1)
        self.export_button.setEnabled(bool(trend and trend.channels))
        self.reopen_button.setVisible(run is None and preferences().contains("trend/folder"))
        if run:
            self.watch_box.setChecked(run.watching)
            self.watch_box.setVisible(not run.is_file)
            self.folder_label.setText(str(run.folder))
            age = age_text(trend.leading.rows[-1]) if trend and trend.leading else ""
            behind = tr("{files} to diagnose", files=counted(run.backlog, "file"))
            self.status.setText(behind if run.backlog else age)

    def _export(self) -> None:
        if not (trend := self.view.trend):
            return

        def make(letterhead: Letterhead) -> Report:
            from engine.presentation.reports.trend import trend_report

            return trend_report(trend, letterhead)

        export(self, tr("Trend {folder}", folder=trend.folder.name), make)
