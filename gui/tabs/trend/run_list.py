"""The list of open runs, each with its state."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget

from engine.core.language.counts import counted
from engine.core.language.phrases import clauses, tr
from gui import theme
from gui.icons import tone_icon
from gui.tabs.trend.follower import RunFollower
from gui.tabs.trend.runs import Runs
from gui.widgets.controls import tooltip


class _Item(NamedTuple):
    text: str
    tone: str
    folder: Path


class RunList(QListWidget):
    def __init__(self, runs: Runs) -> None:
        super().__init__()
        self._runs = runs
        self._shown: list[_Item] = []
        self.setAccessibleName(tr("Runs"))
        self.setWordWrap(True)
        self.setIconSize(QSize(20, 20))
        self.setStyleSheet("QListView::item { padding: 5px 2px; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 29))
        self.currentRowChanged.connect(lambda at: runs.select(runs.all[at]))
        runs.changed.connect(self._fill)
        theme.notifier.changed.connect(self._restyle)

    def _fill(self) -> None:
        """Show each run's state. Only the items that have changed are touched, since this is called often."""
        runs = self._runs
        items = [_item(run, runs.name_of(run)) for run in runs.all]
        with QSignalBlocker(self):
            if len(items) != len(self._shown):
                self.clear()
                self.addItems([""] * len(items))
            for at, item in enumerate(items):
                if len(items) != len(self._shown) or item != self._shown[at]:
                    self.item(at).setText(item.text)
                    self.item(at).setIcon(tone_icon(item.tone))
                    self.item(at).setToolTip(tooltip(f"{item.folder}\n{item.text}"))
            self._shown = items
            self.setCurrentRow(runs.all.index(runs.current) if runs.current else -1)

    def _restyle(self) -> None:
        self._shown = []
        self._fill()


def _item(run: RunFollower, name: str) -> _Item:
    tone, state = _state(run)
    return _Item(f"{name}\n{state}\n{_activity(run)}", tone, run.folder)


def _state(run: RunFollower) -> tuple[str, str]:
    """Return the tone and the words of the run's state. Damage and trouble are both named."""
    headlines, tone = [each.headline for each in run.alerts], "warning" if run.alerts else "muted"
    if run.summary and (run.summary.tone == "danger" or not run.alerts):
        headlines, tone = [run.summary.headline, *headlines], run.summary.tone
    waiting = tr("Waiting for recordings") if run.watching else tr("No trend yet")
    return tone, "\n".join(dict.fromkeys(headlines)) or waiting


def _activity(run: RunFollower) -> str:
    if run.watched_elsewhere:
        return tr("Watched by another window")
    if not run.watching:
        doing = tr("Not watched")
    elif not run.error:
        doing = tr("Watching")
    elif run.retry.isActive() or run.watcher.running:
        doing = tr("Trying again")
    else:
        doing = tr("Needs its setup")
    return clauses(doing, counted(run.file_count, "file") if run.file_count else None)
