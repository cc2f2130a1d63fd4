"""Runs the real window for the benchmarks, in a scratch data folder."""

import os
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer

from gui import app, tasks


@contextmanager
def running_window():
    """Yields the window, warmed up, and a scratch folder."""
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["BEARINGLAB_HOME"] = scratch
        app.application()
        window = app.MainWindow()
        window.resize(1366, 730)
        app.start(window, [])
        settle()
        try:
            yield window, Path(scratch)
        finally:
            tasks.stop_all()
            window.recovery.release()


class Watch:
    """Runs the event loop until `finished()`, noting each gap between turns and the process's memory."""

    def __init__(self, finished):
        self.gaps, self.memory, self.work = [], [], [time.thread_time()]
        loop, process = QEventLoop(), psutil.Process()
        started = last = time.perf_counter()
        self.processor_seconds = -time.process_time()

        def turn():
            nonlocal last
            now = time.perf_counter()
            self.gaps.append(now - last)
            last = now
            self.work.append(time.thread_time())
            if len(self.gaps) % 20 == 1:
                self.memory.append(process.memory_info().rss)
            if finished():
                loop.quit()

        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(turn)
        timer.start()
        loop.exec()
        timer.stop()
        self.processor_seconds += time.process_time()
        self.seconds = time.perf_counter() - started

    @property
    def stalls(self):
        long = sum(gap >= 0.1 for gap in self.gaps)
        own = 1000 * np.diff(self.work).max()  # unlike the stall, little changed by other programs
        return f"longest stall {1000 * max(self.gaps):.0f} ms ({long} of 100 or more; own work {own:.0f} ms)"


def pause(seconds):
    until = time.perf_counter() + seconds
    Watch(lambda: time.perf_counter() > until)


def settle():
    pause(0.3)
    while tasks.busy():
        pause(0.3)
