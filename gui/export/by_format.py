"""Export of a report in the format that its file name asks for. Qt is imported only for PDF."""

from pathlib import Path

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.presentation.reports.content import Report
from engine.presentation.reports.formats import FORMATS, check_format


def export_report(report: Report, path: Path, control: Control) -> None:
    """Write the report, on any thread and with no display needed. A cancel or error leaves `path` intact."""
    check_format(path)
    control.progress(phrase("Writing the report"), 0)
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        _write_pdf(report, path, control)
    elif suffix == ".html":
        from engine.presentation.reports.webpage import write_html

        write_html(report, path, control)
    else:
        from engine.presentation.reports.sheets import write_csv, write_xlsx

        (write_csv if suffix == ".csv" else write_xlsx)(report, path, control)


def _write_pdf(report: Report, path: Path, control: Control) -> None:
    try:
        from gui.pdf.writer import write_pdf
    except ImportError as error:
        raise InputError(
            phrase("PDF needs a system library that is missing ({error}).", error=error),
            phrase("Install it, or export as .html."),
            path,
        ) from error
    write_pdf(report, path, control)


def with_suffix(path: Path, suffix: str) -> Path:
    """Add `suffix` unless `path` has a report's. The file dialog takes the ".5" of "Run 1.5" for a suffix."""
    if path.suffix.lower() in FORMATS:
        return path
    completed = path.with_name(path.name + suffix)
    if completed.exists():
        raise InputError(
            phrase("This file exists already."),
            phrase("Choose it by its full name to replace it."),
            completed,
        )
    return completed
