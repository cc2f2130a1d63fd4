"""The Trend tab: choose the folder of an endurance run, see its trend, and watch for new files."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QCheckBox, QStackedWidget, QVBoxLayout, QWidget

from engine.core.control import Control
from engine.core.language.counts import counted
from engine.core.language.phrases import paragraph, phrase, plural, together, tr
from engine.core.notice import notice
from engine.core.recording import Setup
from engine.endurance.result import Row, Trend
from engine.endurance.settings import DATE_ORDERS, DateOrder
from engine.presentation.reports.content import Letterhead, Report
from engine.presentation.trend.names import age_text
from engine.presentation.trend.summary import summary_of
from engine.presentation.wording.notices import say
from gui import file_dialogs
from gui.analyst.opener import AnalystOpener
from gui.importing.dialog import ImportDialog
from gui.preferences import preferences
from gui.results.result import Result
from gui.tabs.trend.follower import RunFollower
from gui.tabs.trend.options import OptionsDialog
from gui.tabs.trend.view import TrendView
from gui.widgets.controls import ElidedLabel, action, button, confirm, label, open_dialog, row, tooltip
from gui.widgets.empty_state import EmptyState
from gui.widgets.file_drop import FileDrop
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel
from gui.workspace import Workspace

if TYPE_CHECKING:
    from gui.tabs.trend.life.dialog import LifeDialog

_INVITATION = (
    phrase("Follow an endurance run"),
    phrase(
        "Choose or drop the folder that the bench writes into. You get each quantity against time, warning "
        "and alarm levels learned from the run, and when and where damage began."
    ),
)


class TrendTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.life: LifeDialog | None = None
        self.message = MessageBar()
        self.follower = RunFollower(workspace, self.message, self)
        self._opener = AnalystOpener(workspace, self)
        self.choose_button = button(tr("Choose folder…"), self._choose_folder)
        self.folder_label = ElidedLabel(role="muted")
        self.status = label(role="muted")
        self.watch_box = QCheckBox(tr("Watch for new files"))
        self.watch_box.setToolTip(
            tooltip(
                tr(
                    "Diagnoses each finished file once and keeps it in the history. "
                    "It goes on after a restart."
                )
            )
        )
        self.setup_button = button(
            tr("Setup…"), self.follower.ask, tr("Channel, sample rate, unit, speed and bearing.")
        )
        self.options_button = button(
            tr("Options…"), self._ask_options, tr("Stop level, alarm command and channel names.")
        )
        self.life_button = button(
            tr("Life test…"), self._open_life, tr("Weibull fit, L10 and L50 of several bearings.")
        )
        self.export_button = button(tr("Export report…"), self._export)
        self.reopen_button = button(tr("Reopen the last run"), self._reopen)
        self.empty = EmptyState(
            *_INVITATION, button(tr("Choose folder…"), self._choose_folder, primary=True), self.reopen_button
        )
        self.date_buttons = {
            order: button(title, partial(self._take_dates, order)) for order, title in DATE_ORDERS.items()
        }
        self.date_question = EmptyState(
            tr("How are the dates written?"), say(notice("dates_in_doubt")), *self.date_buttons.values()
        )
        self.view = TrendView()
        self._lay_out()
        self._connect()
        self._show_state()
        if preferences().value("trend/watching") == "yes":
            QTimer.singleShot(0, self, lambda: self._reopen(watching=True))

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
        if self.follower.watcher.running:
            work.append(tr("A folder is being watched. Watching goes on at the next start."))
        if self.life and self.life.unsaved:
            work.append(tr("The life test's table is not saved."))
        return paragraph(work)

    def open_folder(self, folder: Path, watching: bool = False) -> None:
        watched = self.follower.folder if self.follower.watching else None
        if watched == folder.resolve():
            watching = True
        elif watched:
            warning = tr(
                "{name} is being watched. Opening another run stops that, and its alarms.", name=watched.name
            )
            if not confirm(self, warning, tr("Stop watching")):
                return
        self.view.trend = None
        self.follower.open(folder, watching)

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.date_question)
        self._pages.addWidget(self.view)
        bar = row(
            self.choose_button,
            self.folder_label,
            self.status,
            self.watch_box,
            self.setup_button,
            self.options_button,
            self.life_button,
            self.export_button,
        )
        bar.setStretch(1, 1)
        bar.setSpacing(10)
        bar.setContentsMargins(0, 0, 0, 0)
        self._bar = QWidget()
        self._bar.setLayout(bar)
        layout = QVBoxLayout(self)
        for widget in (
            self._bar,
            self.message,
            ProgressPanel(self.follower.measurer),
            ProgressPanel(self._opener),
        ):
            layout.addWidget(widget)
        layout.addWidget(self._pages, 1)

    def _connect(self) -> None:
        FileDrop(self).dropped.connect(
            lambda paths: self.open_folder(paths[0] if paths[0].is_dir() else paths[0].parent)
        )
        follower = self.follower
        self.watch_box.clicked.connect(follower.set_watching)
        follower.asked.connect(self._ask_about)
        follower.judged.connect(self._show_trend)
        follower.changed.connect(self._show_state)
        self.view.opened.connect(lambda found: self.workspace.diagnosis_requested.emit([found.point.source]))
        self.view.analysed.connect(self._analyse)
        self._opener.failed.connect(self.message.show_error)
        self.view.settings_changed.connect(follower.set_settings)
        self.view.all_channels_requested.connect(
            lambda: follower.answer(replace(follower.choices.answers, channel=None))
        )
        self.view.refused.connect(self.message.show_error)

    def _analyse(self, chosen: Row) -> None:
        """Diagnose the file, then open the analyst's window, whose sign-off and pins need a diagnosis."""
        source, bench, model = chosen.point.source, self.follower.bench, self.workspace.model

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
        if self.follower.folder and confirm(self, warning, tr("Start a new run")):
            self.view.trend = None
            self.follower.start_anew()

    def _reopen(self, watching: bool = False) -> None:
        self.open_folder(Path(str(preferences().value("trend/folder"))), watching)

    def _ask_about(self, paths: list[Path]) -> None:
        bench = self.follower.bench
        dialog = ImportDialog(paths, bench if bench.setup != Setup() else None, self)
        dialog.setWindowTitle(tr("Setup of the run, from its first files"))
        dialog.accepted.connect(lambda: self.follower.answer(dialog.answers()))
        open_dialog(dialog)

    def _take_dates(self, order: DateOrder) -> None:
        self.follower.set_settings(replace(self.follower.choices.settings, dates=order))

    def _open_life(self) -> None:
        from gui.tabs.trend.life.dialog import LifeDialog

        self.life = self.life or LifeDialog(lambda: self.view.trend, self)
        self.life.show()
        self.life.raise_()

    def _ask_options(self) -> None:
        dialog = OptionsDialog(
            self.follower.choices.settings, self.view.trend.channels if self.view.trend else (), self
        )
        dialog.chosen.connect(self.follower.set_settings)
        open_dialog(dialog)

    def _show_trend(self, trend: Trend) -> None:
        before = self.view.trend
        self.view.show_trend(trend, one_channel_chosen=bool(self.follower.choices.answers.channel))
        if trend.skipped and trend.skipped != (before and before.skipped):
            path, why = next(reversed(trend.skipped.items()))
            left_out = plural("{count:,} file left out.", "{count:,} files left out.", len(trend.skipped))
            self.message.show_warning(together(left_out, tr("{name}: {value}", name=path.name, value=why)))
        elif trend.passed_over and trend.passed_over != (before and before.passed_over):
            self.message.show_info(say(*trend.passed_over))
        leading = trend.leading
        if (
            self.follower.watcher.running
            and leading
            and (trend.unacknowledged or leading.state in ("silent", "unreadable"))
        ):
            self.workspace.status_requested.emit(
                tr("{name}: {value}", name=trend.folder.name, value=summary_of(leading).headline)
            )
            QApplication.alert(self)
        self._show_state()

    def _show_state(self) -> None:
        folder = self.follower.folder
        self.view.settings = self.follower.choices.settings
        self.watch_box.setChecked(self.follower.watching)
        ready = bool(self.view.trend and self.view.trend.channels)
        readings = self.view.trend.readings if self.view.trend else ()
        self._pages.setCurrentWidget(self.view if ready else self.date_question if readings else self.empty)
        for order, each in self.date_buttons.items():
            each.setVisible(order in readings)
        self._bar.setVisible(folder is not None)
        self.watch_box.setVisible(not (folder and folder.is_file()))
        self.folder_label.setText(str(folder or ""))
        self.export_button.setEnabled(ready)
        self.reopen_button.setVisible(folder is None and preferences().contains("trend/folder"))
        leading = self.view.trend and self.view.trend.leading
        if self.follower.watcher.running and (backlog := self.follower.backlog):
            self.status.setText(tr("{files} to diagnose", files=counted(backlog, "file")))
        else:
            self.status.setText(age_text(leading.rows[-1]) if leading else "")
        if self.follower.watcher.running:
            self.empty.set_text(
                tr("Waiting for recordings"), tr("Each file is taken once the bench has finished it.")
            )
        elif self.follower.measurer.running:
            self.empty.set_text(tr("Measuring the run"), tr("The trend shows once every file has been read."))
        else:
            self.empty.set_text(*_INVITATION)

    def _export(self) -> None:
        from gui.export.dialog import export

        if not (trend := self.view.trend):
            return

        def make(letterhead: Letterhead) -> Report:
            from engine.presentation.reports.trend import trend_report

            return trend_report(trend, letterhead)

        export(self, tr("Trend {folder}", folder=trend.folder.name), make)
