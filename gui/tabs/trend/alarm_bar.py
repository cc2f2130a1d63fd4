"""The bar above every tab that shows an alarm until it is acknowledged, and tells the desktop of it."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from engine.core.language.phrases import tr
from gui import theme
from gui.icons import program_icon
from gui.tabs.trend.alerts import Alert
from gui.tabs.trend.follower import RunFollower
from gui.tabs.trend.runs import Runs
from gui.widgets.controls import ElidedLabel, IconView, button, tooltip
from gui.widgets.layouts import fill, row

_NOTIFICATION_MS = 3_600_000  # a hint, which the desktop may shorten


class AlarmBar(QWidget):
    show_requested = Signal()  # the run has been selected, and the Trend tab should come to the front

    def __init__(self, runs: Runs) -> None:
        super().__init__()
        self._runs, self._tone = runs, "danger"
        self._raised: list[tuple[RunFollower, Alert]] = []  # damage first
        self._notified: dict[Path, int | str] = {}  # the key of each run's latest notification
        self.headline, self.others = ElidedLabel(role="heading"), ElidedLabel(role="heading")
        self.advice = ElidedLabel()
        self.show_button = button(tr("Show"), self._show_run)
        self.acknowledge_button = button(tr("Acknowledge"), self._acknowledge)
        self.acknowledge_button.installEventFilter(self)
        self.tray = QSystemTrayIcon(program_icon(), self)
        self.tray.setToolTip("BearingLab")
        for clicked in (self.tray.messageClicked, self.tray.activated):
            clicked.connect(self._show_run)
        words = (IconView("fault", "on_accent", 22), self.headline, (self.advice, 1), self.others)
        fill(self, row(*words, self.show_button, self.acknowledge_button, spacing=10), (12, 4, 9, 4))
        self._restyle()
        self.hide()
        runs.changed.connect(self._follow)
        theme.notifier.changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.setStyleSheet(f"QLabel {{ color: {theme.colours().on_accent}; }}")

    def _follow(self) -> None:
        watched, name_of = self._runs.watched, self._runs.name_of
        raised = [(run, alert) for run in watched if (alert := run.unacknowledged)]
        raised.sort(key=lambda each: not each[1].is_damage)
        self.tray.setVisible(bool(watched))  # only a visible icon can notify
        self._notify(raised)
        self._raised = raised
        self.setVisible(bool(raised))
        if raised:
            (run, alert), *others = raised
            self._tone = "danger" if alert.is_damage else "warning"
            self.headline.setText(f"{name_of(run)}  ·  {alert.headline}")
            self.advice.setText(alert.advice)
            self.advice.setToolTip(tooltip(alert.advice))
            also = tr("Also: {names:list 3}", names=[name_of(other) for other, _ in others])
            self.others.setText(also if others else "")
            self.update()

    def _notify(self, raised: list[tuple[RunFollower, Alert]]) -> None:
        before, self._notified = self._notified, {run.folder: alert.key for run, alert in raised}
        for run, alert in raised:
            if run.backlog and run.folder in before:  # a run that is catching up notifies only once
                self._notified[run.folder] = before[run.folder]
            elif alert.key != before.get(run.folder):
                kind = QSystemTrayIcon.MessageIcon.Critical
                self.tray.showMessage(self._runs.name_of(run), alert.headline, kind, _NOTIFICATION_MS)
                QApplication.alert(self.window())

    def _show_run(self) -> None:
        if self._raised:
            run, _ = self._raised[0]
            self._runs.select(run)
        self.show_requested.emit()

    def _acknowledge(self) -> None:
        if self._raised:
            run, alert = self._raised[0]
            run.acknowledge(alert)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Drop the second half of a double click, which would acknowledge the next alarm unread."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(self._tone))
