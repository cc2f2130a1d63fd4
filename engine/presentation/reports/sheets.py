"""A report's tables as CSV or XLSX: numbers stay numbers, and text never becomes a formula.

Scripts read these, so the names of columns and the coded values are English in any language.
"""

import csv
import io
import re
from datetime import datetime
from pathlib import Path
from typing import Any

import xlsxwriter

from engine import VERSION
from engine.core.control import Control
from engine.core.formulas import guarded
from engine.core.language.choice import FOR_SCRIPTS, speaking
from engine.core.language.phrases import Phrase, tr
from engine.core.language.widths import columns_taken
from engine.presentation.reports.content import (
    Cell,
    Column,
    Report,
    Table,
    Toned,
    bare,
    cell_text,
    moment,
    printable,
)
from engine.presentation.reports.style import SHADE, TONES
from engine.records.atomic import atomic_write

_WIDEST = 60  # characters


def write_csv(report: Report, path: Path, control: Control) -> None:
    table = _sheets(report)[0]
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(_csv_field(column.name) for column in table.columns)
    for row in table.rows:
        control.check()
        rows.writerow(_csv_field(cell) for cell in row)
    with atomic_write(path) as stream:
        stream.write(text.getvalue().encode("utf-8-sig"))  # Excel reads UTF-8 only after a BOM


def write_xlsx(report: Report, path: Path, control: Control) -> None:
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True, "remove_timezone": True})
    for table in _sheets(report):
        sheet = _worksheet(book, table, control)
        sheet.autofilter(0, 0, len(table.rows), len(table.columns) - 1)
    _worksheet(book, _about(report), control)
    book.close()
    control.check()
    with atomic_write(path) as stream:
        stream.write(packed.getbuffer())


def _sheets(report: Report) -> list[Table]:
    tables = report.sheets or [block for block in report.blocks if isinstance(block, Table)]
    return list(tables) or [_about(report)]


def _about(report: Report) -> Table:
    rows = [
        (tr("Lab"), report.letterhead.lab),
        (tr("Operator"), report.letterhead.operator),
        (tr("Approved by"), report.letterhead.approver),
        *report.particulars.pairs(),
        (tr("Date"), moment(report.created)),
        (tr("Notes"), report.notes),
        (tr("Program"), f"BearingLab {VERSION}"),
    ]
    columns = [Column(tr("Report")), Column(report.title)]
    return Table(columns, rows, "About")  # not shown


def _value(cell: Cell) -> str | float | datetime | None:
    value = bare(cell)
    if not isinstance(value, Phrase):
        return value
    with speaking(FOR_SCRIPTS):
        return str(value)


def _csv_field(cell: Cell) -> str:
    value = _value(cell)
    if isinstance(value, str):
        return guarded(printable(value))
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return "" if value is None else f"{value:.10g}"


def _worksheet(book: Any, table: Table, control: Control) -> Any:
    name = re.sub(r"[][:*?/\\']", " ", printable(table.name))[:31].strip()
    taken = {sheet.name.lower() for sheet in book.worksheets()}
    sheet = book.add_worksheet(name if name and name.lower() not in taken else None)
    header = book.add_format({"bold": True, "bg_color": SHADE, "bottom": 1})
    date = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    tones = {tone: book.add_format({"bold": True, "font_color": colour}) for tone, colour in TONES.items()}
    numbers = [book.add_format({"num_format": _number_format(column.format)}) for column in table.columns]
    titles = [str(_value(column.name)) for column in table.columns]
    widths = [columns_taken(title) + 2 for title in titles]
    for at, title in enumerate(titles):
        _write_text(sheet, 0, at, title, header)
    for line, row in enumerate(table.rows, 1):
        control.check()
        for at, (cell, column) in enumerate(zip(row, table.columns, strict=True)):
            value = _value(cell)
            widths[at] = max(widths[at], columns_taken(cell_text(value, column.format)))
            if isinstance(value, datetime):
                sheet.write_datetime(line, at, value, date)
            elif isinstance(value, str):
                _write_text(sheet, line, at, value, tones[cell.tone] if isinstance(cell, Toned) else None)
            elif value is not None:
                sheet.write_number(line, at, float(value), numbers[at])
    for at, width in enumerate(widths):
        sheet.set_column(at, at, min(max(width, 8), _WIDEST) + 2)
    sheet.freeze_panes(1, 0)
    return sheet


def _write_text(sheet: Any, line: int, at: int, text: str, look: object) -> None:
    text = printable(text)
    if text.startswith("<r>"):  # XlsxWriter would pass this through as its own markup
        sheet.write_rich_string(line, at, text[0], text[1], text[2:], *([look] if look else []))
    elif text:
        sheet.write_string(line, at, text, look)


def _number_format(spec: str) -> str:
    match = re.fullmatch(r",?\.(\d)([f%])", spec)
    if not match:
        return "General"  # not shown
    return f"0.{'0' * int(match[1])}".rstrip(".") + match[2].strip("f")
