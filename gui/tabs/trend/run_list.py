"""The list of open runs, each with its state."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.core.language.counts import counted
from engine.core.language.phrases import clauses, tr
from engine.records.trend import WatchedElsewhere
from gui import theme
from gui.icons import icon
from gui.tabs.trend.follower import RunFollower
from gui.tabs.trend.runs import Runs
from gui.tabs.trend.table import TONE_ICONS
from gui.widgets.controls import tooltip


class RunList(QListWidget):
    def __init__(self, runs: Runs) -> None:
        super().__init__()
        self._runs = runs
        self._shown: list[tuple[str, str, str]] = []
        self.setAccessibleName(tr("Runs"))
        self.setWordWrap(True)
        self.setIconSize(QSize(20, 20))
        self.setStyleSheet("QListView::item { padding: 5px 2px; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 29))
        self.currentRowChanged.connect(lambda at: runs.select(runs.all[at]))
        runs.changed.connect(self._fill)
        theme.notifier.changed.connect(self._fill)

    def _fill(self) -> None:
        runs, rows = self._runs, []
        for run in runs.all:
            tone, state = _state(run)
            colour = theme.colour(tone).name()  # part of the row, so that a change of theme redraws it
            rows.append((f"{runs.name_of(run)}\n{state}\n{_activity(run)}", tone, f"{run.folder}{colour}"))
        with QSignalBlocker(self):
            while self.count() > len(rows):
                self.takeItem(0)
            for at, (row, run) in enumerate(zip(rows, runs.all, strict=True)):
                if at == self.count():
                    self.addItem(QListWidgetItem())
                if len(rows) != len(self._shown) or row != self._shown[at]:
                    (text, tone, _), item = row, self.item(at)
                    item.setText(text)
                    item.setIcon(icon(TONE_ICONS[tone], tone))
                    item.setToolTip(tooltip(f"{run.folder}\n{text}"))
            self._shown = rows
            self.setCurrentRow(runs.all.index(runs.current) if runs.current else -1)


def _state(run: RunFollower) -> tuple[str, str]:
    """Return the tone and the words of the run's state. Damage and trouble are both named."""
    headlines, tone = [each.headline for each in run.alerts], "warning" if run.alerts else "muted"
    if run.summary and (run.summary.tone == "danger" or not run.alerts):
        headlines, tone = [run.summary.headline, *headlines], run.summary.tone
    waiting = tr("Waiting for recordings") if run.watching else tr("No trend yet")
    return tone, "\n".join(dict.fromkeys(headlines)) or waiting


def _activity(run: RunFollower) -> str:
    if isinstance(run.error, WatchedElsewhere):
        return tr("Watched by another window")
    files = max((each.rows[-1].number for each in run.trend.channels), default=0) if run.trend else 0
    doing = tr("Watching")
    if run.error:
        doing = tr("Trying again") if run.retry.isActive() or run.watcher.running else tr("Needs its setup")
    return clauses(
        doing if run.watching else tr("Not watched"),
        counted(files, "file") if files else None,
    )
