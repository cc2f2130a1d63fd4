"""Seconds from launch to the window's first paint, beside an empty window that imports pyqtgraph."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

EXIT_WHEN_PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
class Painted(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
painted, show = Painted(), Window.show
Window.show = lambda window: (window.installEventFilter(painted), show(window))
"""
PROGRAM = f"from gui.main_window import MainWindow as Window{EXIT_WHEN_PAINTED}import main; main.main()"
EMPTY = f"""
from pyqtgraph import QtWidgets, mkQApp
class Window(QtWidgets.QWidget): pass{EXIT_WHEN_PAINTED}
app = mkQApp(); window = Window(); window.show(); app.exec()
"""


def launch(script):
    """Seconds on the clock, and on the processor."""
    started, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60)
    return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])


def report(name, script, launches):
    seconds, busy = map(statistics.median, zip(*(launch(script) for _ in range(launches)), strict=True))
    print(f"{name}: {seconds:.2f} s ({busy:.2f} s of processor time)")


def main():
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(BEARINGLAB_HOME=scratch, PYTHONPYCACHEPREFIX=scratch, NUMBA_CACHE_DIR=scratch)
        report("First launch, with no cached bytecode or kernels (target 5 s)", PROGRAM, 1)
        report("Later launches, median of 5 (target 2 s)", PROGRAM, 5)
        report("An empty window that imports pyqtgraph, median of 5", EMPTY, 5)


if __name__ == "__main__":
    main()
