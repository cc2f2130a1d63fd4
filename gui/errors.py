"""The log and the dialog for unexpected errors, after which the user's work stays open."""

import logging
import platform
import sys
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from engine import VERSION
from engine.core.folders import data_folder
from engine.core.language.phrases import tr
from gui.widgets.controls import button, label
from gui.widgets.layouts import column, row


def log_path() -> Path:
    return data_folder() / "bearinglab.log"


def start_log() -> None:
    with suppress(OSError):  # a read-only folder must not stop the program
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(
            log_path(), maxBytes=1 << 20, backupCount=1, encoding="utf-8", errors="backslashreplace"
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logging.getLogger().addHandler(handler)
        logging.captureWarnings(True)


class ErrorDialog(QDialog):
    """A single dialog for all errors, so that repeats cannot pile up. Use `report` as `sys.excepthook`."""

    _reported = Signal(str)  # carries an error from any thread to the GUI thread

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Unexpected error"))
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy_button = button(
            tr("Copy details"), lambda: QGuiApplication.clipboard().setText(self.details.toPlainText())
        )
        title = label(tr("Something went wrong in BearingLab"), "title")
        advice = tr(
            "Your work is still open. If this happens again, send the details to whoever supports you. "
            "They are also in {path}.",
            path=log_path(),
        )
        buttons = row(self.copy_button, None, button(tr("Continue"), self.accept, primary=True))
        self.setLayout(column(title, label(advice, wrap=True), self.details, buttons))
        self.resize(680, 400)
        self._reported.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        system = f"BearingLab {VERSION}, Python {sys.version.split()[0]}, {platform.platform()}"  # not shown
        details = f"{system}\n\n{''.join(traceback.format_exception(kind, error, trace))}"
        logging.getLogger("bearinglab").error(details)
        self._reported.emit(details)

    def _show(self, details: str) -> None:
        if not self.isVisible():  # the first error is usually the cause of the rest
            self.details.setPlainText(details)
            self.open()
