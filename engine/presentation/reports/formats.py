"""The formats that a report can be written in."""

from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import Text, phrase

FORMATS: dict[str, Text] = {
    ".pdf": "PDF",
    ".html": phrase("Web page"),
    ".xlsx": phrase("Excel workbook"),
    ".csv": "CSV",
}


def check_format(path: Path) -> None:
    """Raise InputError for an unknown suffix, so that a long job can refuse the name before it starts."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            phrase("A report cannot be written in this format."),
            phrase("Use {suffixes:list}.", suffixes=list(FORMATS)),
            path,
        )
