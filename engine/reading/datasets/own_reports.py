"""Recognises, by its content, a report that any release of this program wrote."""

import codecs
import os
import re
import zipfile
import zlib
from pathlib import Path

# Each report's table begins with one of these. When one changes, add the new one and keep the old.
_CSV_HEADERS = (
    b"file,specimen,verdict,label,location,confidence,",
    b"Split,Class,Windows,Precision,Recall,F1",
    b"method,split,accuracy,accuracy_sd,",
    b"Channel,No.,File,Time,State,Why,",
    b"Optimizer,F1,F2,F3,F4",
    b"Check,Result,Detail",
    b"Weibull fit,Estimate,",
    b"Bearing,Result,Low",
    b"Bearing,Noise grade,",
    b"Verdicts by,Bearings,",
    b"Damage at,Class in ISO 15243,",
    b"Quantity,Limit over the good ones",
)
_PDF_CREATOR = b"/Creator (" + codecs.BOM_UTF16_BE + "BearingLab ".encode("utf-16-be")
_LOOKED_AT = 4096  # bytes
_MOST_TEXT = 1 << 26  # bytes of a workbook's strings


def is_report(path: Path) -> bool:
    recognise = {".csv": _is_csv, ".pdf": _is_pdf, ".html": _is_html, ".xlsx": _is_xlsx}.get(
        path.suffix.lower()
    )
    try:
        return bool(recognise and path.is_file() and recognise(path))
    except (OSError, zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError):
        return False


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_LOOKED_AT)


def _is_csv(path: Path) -> bool:
    return _head(path).removeprefix(codecs.BOM_UTF8).startswith(_CSV_HEADERS)


def _is_pdf(path: Path) -> bool:
    return _PDF_CREATOR in _head(path)


def _is_html(path: Path) -> bool:
    with path.open("rb") as stream:
        stream.seek(-min(_LOOKED_AT, path.stat().st_size), os.SEEK_END)
        return b"<footer>BearingLab " in stream.read()


def _is_xlsx(path: Path) -> bool:
    """Tell whether the workbook's last sheet is "About", and its text names this program."""
    with zipfile.ZipFile(path) as book, book.open("xl/workbook.xml") as sheets:
        if re.findall(rb'<sheet name="([^"]*)"', sheets.read(_MOST_TEXT))[-1:] != [b"About"]:
            return False
        with book.open("xl/sharedStrings.xml") as strings:
            return bool(re.search(rb"<t>BearingLab \d", strings.read(_MOST_TEXT)))
