"""The progress panel of a Task: its stage, a bar, the time left and a Cancel button."""

import time

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from engine.core.control import Progress
from engine.core.language.phrases import tr
from gui.tasks import Task
from gui.widgets.controls import ElidedLabel, button, label
from gui.widgets.layouts import column, fill, row

_STEPS = 1000


class ProgressPanel(QWidget):
    """A panel that appears while its task runs. The caller need not connect any signals."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.stage = ElidedLabel()
        self.time_left = label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.cancel_button = button(tr("Cancel"), task.cancel)
        self._first: tuple[float, float] | None = None  # when progress began, and from what fraction
        state = column(row((self.stage, 1), self.time_left), self.bar, spacing=3)
        fill(self, row((state, 1), self.cancel_button, spacing=12))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        task.started.connect(self._begin)
        task.progressed.connect(self._advance)
        task.ended.connect(self.hide)
        self.hide()

    def _begin(self) -> None:
        self._first = None
        self.stage.setText(tr("Starting…"))
        self.time_left.clear()
        self.bar.setRange(0, 0)
        self.show()

    def _advance(self, progress: Progress) -> None:
        self.stage.setText(progress.stage)
        if progress.fraction <= 0:
            return
        self.bar.setRange(0, _STEPS)
        self.bar.setValue(round(progress.fraction * _STEPS))
        # Timing starts at the first step, since the time spent loading libraries says nothing of the pace.
        self._first = self._first or (time.monotonic(), progress.fraction)
        seconds, gained = time.monotonic() - self._first[0], progress.fraction - self._first[1]
        if seconds > 1.5 and gained > 0.01:
            self.time_left.setText(time_left_text(seconds / gained * (1 - progress.fraction)))


def time_left_text(seconds: float) -> str:
    if seconds < 5:
        return tr("a few seconds left")
    if seconds < 57.5:
        return tr("about {seconds} s left", seconds=5 * round(seconds / 5))
    if seconds < 5400:
        return tr("about {minutes} min left", minutes=round(seconds / 60))
    return tr("about {hours:.1f} h left", hours=seconds / 3600)
