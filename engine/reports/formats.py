"""The formats that a report can be written in."""

from pathlib import Path

from engine.errors import InputError

FORMATS = {".pdf": "PDF", ".html": "Web page", ".xlsx": "Excel workbook", ".csv": "CSV"}


def check_format(path: Path) -> None:
    """Lets a long job refuse a wrong name before it starts."""
    if path.suffix.lower() not in FORMATS:
        raise InputError("A report cannot be written in this format.", f"Use {', '.join(FORMATS)}.", path)
