"""The cells of an Excel workbook."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits


def sheets(path: Path, most_rows: int | None = None) -> Iterator[tuple[str, list[list[Any]]]]:
    """Yield each worksheet's name and rows, starting at cell A1."""
    if zipfile.is_zipfile(path):
        _check_extent(path)
    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            for sheet in book.sheets_metadata:
                if sheet.typ == SheetTypeEnum.WorkSheet:
                    cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                    yield sheet.name, cells.to_python(skip_empty_area=False, nrows=most_rows)
    except PasswordError as error:
        raise InputError(
            phrase("The workbook is protected by a password."), phrase("Save a copy without it.")
        ) from error


def _check_extent(path: Path) -> None:
    """Refuse oversized sheets.

    python-calamine allocates every cell up to the furthest one, so a tiny file can ask for gigabytes.
    """
    with zipfile.ZipFile(path) as archive:
        limits.check_archive(archive)
        cells = 0
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                with archive.open(name) as stream:
                    cells += _extent(stream)
                limits.check_size(cells, limits.MOST_SHEET_CELLS, phrase("{count:,} cells"))


def _extent(stream: IO[bytes]) -> int:
    columns = rows = 0
    tail = b""
    while columns * rows <= limits.MOST_SHEET_CELLS and (block := stream.read(1 << 22)):
        # Only cells with content count, since formatting alone often runs to the sheet's edge.
        if found := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>', tail + block):
            letters, numbers = map(set, zip(*found, strict=True))
            furthest = max(letters, key=lambda name: (len(name), name))
            columns = max(columns, sum((code - 64) * 26**power for power, code in enumerate(furthest[::-1])))
            rows = max(rows, *map(int, numbers))
        tail = block[-200:]
    return columns * rows
