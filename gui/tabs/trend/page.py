"""What the Trend tab shows of the current run: its trend, a question, or why there is none yet."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from engine.core.language.phrases import phrase, plural, together, tr
from engine.core.notice import notice
from engine.endurance.settings import DATE_ORDERS, DateOrder, TrendSettings
from engine.presentation.wording.notices import say
from gui.tabs.trend.follower import RunFollower
from gui.tabs.trend.runs import Runs
from gui.tabs.trend.view import TrendView
from gui.widgets.controls import button
from gui.widgets.empty_state import EmptyState
from gui.widgets.layouts import column, fill, stack
from gui.widgets.message import MessageBar
from gui.widgets.progress import ProgressPanel

_INVITATION = (
    phrase("Follow an endurance run"),
    phrase(
        "Choose or drop the folder that the bench writes into. You get each quantity against time, warning "
        "and alarm levels learned from the run, and when and where damage began. Several benches "
        "can be watched at once."
    ),
)


class RunPage(QWidget):
    def __init__(self, runs: Runs, *invitations: QPushButton) -> None:
        super().__init__()
        self._runs = runs
        self._remarked: tuple[RunFollower | None, str] = None, ""
        self.message, self.view = MessageBar(), TrendView()
        self.empty = EmptyState(*_INVITATION, *invitations)
        self.date_buttons = {
            order: button(title, partial(self._take_dates, order)) for order, title in DATE_ORDERS.items()
        }
        self.date_question = EmptyState(
            tr("How are the dates written?"), say(notice("dates_in_doubt")), *self.date_buttons.values()
        )
        self._pages = stack(self.empty, self.date_question, self.view)
        self.column = column(self.message, (self._pages, 1))
        fill(self, self.column)
        runs.opened.connect(self._add_progress)
        runs.changed.connect(self._show_run)
        self.view.settings_changed.connect(self.set_settings)
        self.view.acknowledged.connect(lambda: runs.shown.acknowledge_damage())
        self.view.all_channels_requested.connect(
            lambda: runs.shown.answer(replace(runs.shown.choices.answers, channel=None))
        )
        self.view.refused.connect(self.message.show_error)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_run()

    def set_settings(self, settings: TrendSettings) -> None:
        self.message.clear()
        self._runs.shown.set_settings(settings)

    def _take_dates(self, order: DateOrder) -> None:
        self.set_settings(replace(self._runs.shown.choices.settings, dates=order))

    def _add_progress(self, run: RunFollower) -> None:
        self.column.insertWidget(1, progress := ProgressPanel(run.measurer))
        run.destroyed.connect(progress.deleteLater)

    def _show_run(self) -> None:
        """Show the current run. A hidden page draws nothing, and a trend is drawn only when it is new."""
        if not self.isVisible():
            return
        run = self._runs.current
        trend = run.trend if run else None
        self.view.settings = run.choices.settings if run else TrendSettings()
        if trend is not self.view.trend:
            self.view.show_trend(trend, one_channel_chosen=bool(run and run.choices.answers.channel))
        readings = trend.readings if trend else ()
        if trend and trend.channels:
            self._pages.setCurrentWidget(self.view)
        else:
            self._pages.setCurrentWidget(self.date_question if readings else self.empty)
        for order, each in self.date_buttons.items():
            each.setVisible(order in readings)
        if run and run.watching:
            self.empty.set_text(
                tr("Waiting for recordings"), tr("Each file is taken once the bench has finished it.")
            )
        elif run and run.measurer.running:
            self.empty.set_text(tr("Measuring the run"), tr("The trend shows once every file has been read."))
        else:
            self.empty.set_text(*_INVITATION)
        self._show_remark(run)

    def _show_remark(self, run: RunFollower | None) -> None:
        """Show what is amiss with the run, but only once, so that a dismissed message stays away."""
        show, text, trend = self.message.show_warning, "", run and run.trend
        if run and run.error:
            show, text = self.message.show_error, str(run.error)
        elif run and run.trouble and not (trend and trend.readings):
            text = run.trouble
        elif trend and trend.skipped:
            path, why = next(reversed(trend.skipped.items()))
            left_out = plural("{count:,} file left out.", "{count:,} files left out.", len(trend.skipped))
            text = str(together(left_out, tr("{name}: {value}", name=path.name, value=why)))
        elif trend:
            show, text = self.message.show_info, say(*trend.passed_over)
        if (run, text) != self._remarked:
            self._remarked = run, text
            show(text)
