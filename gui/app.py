"""The start-up of the graphical program."""

import ctypes
import gc
import os
import signal
import sys
import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from engine import VERSION
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, together, tr
from gui import errors, qt_locale, tasks, theme
from gui.icons import program_icon
from gui.main_window import MainWindow

_WITHOUT_DISPLAY = phrase(
    "Run `bearinglab demo` to try the program without one, or `bearinglab --help` for the rest."
)


def run(files: list[Path]) -> int:
    """Show the window until it is closed. `files` are models, manifests, recordings or folders to open."""
    app = application()
    errors.start_log()
    window = MainWindow()
    sys.excepthook = errors.ErrorDialog(window).report
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    if sys.platform == "darwin":
        app.installEventFilter(_FinderFiles(window))
    start(window, files)
    status = app.exec()
    tasks.stop_all()
    return status


def application() -> QApplication:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise InputError(phrase("There is no display to show the window on."), _WITHOUT_DISPLAY)
    previous = qInstallMessageHandler(_explain_start_failure)
    app = QApplication.instance() or QApplication(sys.argv[:1])
    qInstallMessageHandler(previous)
    assert isinstance(app, QApplication)
    app.setApplicationName("BearingLab")
    app.setApplicationVersion(VERSION)
    app.setDesktopFileName("bearinglab")
    app.setWindowIcon(program_icon())
    qt_locale.install(app)
    theme.install(app)
    tasks.GarbageCollector(app)
    _shorten_waits_for_the_gil()
    return app


def _shorten_waits_for_the_gil() -> None:
    """Every Qt call releases the GIL, and waits one switch interval to get it back from a busy worker."""
    if sys.platform == "win32":
        # Python waits in whole milliseconds there, so a shorter interval would spin. Windows in turn rounds
        # each wait up to 16 ms, unless it is asked for a finer timer.
        ctypes.windll.winmm.timeBeginPeriod(1)
        sys.setswitchinterval(0.001)
    else:
        sys.setswitchinterval(0.0002)


def start(window: MainWindow, files: list[Path]) -> None:
    """Show the window at once, and load the libraries, the last model and the kernels in the background."""
    drawn = threading.Event()
    libraries, kernels = tasks.Task(window), tasks.Task(window)
    libraries.preload(partial(_import_libraries, drawn))
    kernels.start(_warm_up)
    # Everything loaded by then is permanent, so freezing it keeps later garbage collections short.
    kernels.done.connect(lambda _: gc.freeze())
    window.recovery.restore()
    window.open_paths(files)
    window.show()
    QTimer.singleShot(100, drawn.set)


def _import_libraries(drawn: threading.Event) -> None:
    drawn.wait(3)
    import pandas  # noqa: F401
    import scipy.fft
    import scipy.ndimage
    import scipy.signal  # noqa: F401


def _warm_up(control: Control) -> None:
    from engine.workflows.warm_up import warm_up

    control.check()
    warm_up()


def _explain_start_failure(kind: QtMsgType, context: object, message: str) -> None:
    """Print Qt's start-up messages, and explain a fatal one. On Linux, exit before Qt can dump core."""
    fatal = kind == QtMsgType.QtFatalMsg
    if sys.stderr:
        said = together(tr("The display cannot be opened."), _WITHOUT_DISPLAY) if fatal else message
        sys.stderr.write(f"{said}\n")
        sys.stderr.flush()
    if fatal and sys.platform == "linux":
        os._exit(1)


class _FinderFiles(QObject):
    """An event filter that opens double-clicked files, which macOS passes as events, not as arguments."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_paths([Path(event.file())])
        return False
