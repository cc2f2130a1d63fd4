"""BearingLab's start-up. It joins the command line to the window, which the engine may not import."""

import logging
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.choice import Locale
from engine.core.language.phrases import phrase

if TYPE_CHECKING:
    from engine.presentation.reports.content import Report


def main(argv: Sequence[str] | None = None) -> int:
    # Our own threads fill the cores. Those of BLAS, which reads this as it loads, would only fight them.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    # What the libraries warn of in a file, its reader refuses by cause.
    warnings.filterwarnings("ignore", module="pymatreader|scipy.io")
    warnings.filterwarnings("ignore", ".*tasks", module="joblib")  # it mourns the work of a cancelled batch
    logging.getLogger("asammdf").disabled = True
    logging.disable(logging.WARNING)
    from engine.command_line.run import run
    from gui.help.probes import qt_probes

    # A console's code page may lack Chinese, or a file name's letters.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    return run(
        sys.argv[1:] if argv is None else argv, _open_window, _export_report, _users_locale(), qt_probes()
    )


def _users_locale() -> Locale:
    try:
        from gui.users_locale import users_locale
    except ImportError:  # the command line works without Qt's system libraries
        return Locale()
    return users_locale()


def _open_window(files: list[Path]) -> int:
    try:
        from gui import app
    except ImportError as error:
        raise InputError(
            phrase("The window needs a system library that is missing ({why}).", why=error),
            phrase("`python3 installer/start.py` installs it. `bearinglab demo` needs no display."),
        ) from error
    return app.run(files)


def _export_report(report: "Report", path: Path, control: Control) -> None:
    from gui.export.by_format import export_report

    export_report(report, path, control)


if __name__ == "__main__":
    sys.exit(main())
