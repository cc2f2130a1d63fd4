"""A manifest's cells, from text or a workbook, and how a manifest is told from a recording."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits
from engine.reading.channels.names import words
from engine.reading.formats.dispatch import naming
from engine.reading.formats.kinds import format_of
from engine.reading.tables.cells import TextRow

MOST_BYTES = 50_000_000
_MOST_TITLE_ROWS = 30
_LONGEST_LINE = 20_000  # characters, when only looking for the header
_MOST_WORKBOOK_BYTES = 5_000_000
_SPELLINGS = {
    "file": "filename filepath path recording 文件 文件名",
    "label": "class 标签",
    "location": "faultlocation 故障位置 故障部位",
    "specimen": "试样",
    "channel": "通道",
    "sample_rate_hz": "samplerate samplingrate samplingratehz samplingfrequency ratehz fs fshz "
    "采样率 采样率hz 采样频率 采样频率hz",
    "rpm": "speedrpm shaftspeedrpm 转速rpm 转速rmin",
    "bearing": "轴承型号",
    "unit": "units 单位",
    "sensitivity_mv_per_g": "sensitivitymvg 灵敏度mvg",
    "start_s": "",
    "end_s": "",
    "tacho": "tachochannel",
    "pulses_per_rev": "pulses ppr pulsesperrevolution",
    "turning_ring": "rotatingring",
    "manifest_version": "",
}  # not shown
COLUMNS = tuple(_SPELLINGS)
_OWN = {name.replace("_", ""): name for name in COLUMNS}
_LETTER = re.compile(r"[^\W\d_eE]")  # a letter that cannot occur in a number
_ALIASES = {other: name for name, others in _SPELLINGS.items() for other in others.split()}


def column_names(header: TextRow) -> list[str | None]:
    """Return the standard column name for each heading, or None for a column of notes."""
    keys = ["".join(words(cell)) for cell in header]
    own = [_OWN.get(key) for key in keys]
    # "class" stands in for "label" only where there is no such column.
    return [
        name or (None if _ALIASES.get(key) in own else _ALIASES.get(key))
        for key, name in zip(keys, own, strict=True)
    ]


def is_manifest(path: Path) -> bool:
    if path.suffix.lower() not in (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls"):
        return False
    try:
        with naming(path):
            is_workbook = format_of(path) == "Excel"  # not shown
            if is_workbook and path.stat().st_size > _MOST_WORKBOOK_BYTES:
                return False
            _, header, rows = _find(path, _MOST_TITLE_ROWS + 10)
    except InputError:
        return False
    # An instrument's header may have a line "File, run7.csv", with samples below it.
    names = column_names(header)
    files = [row[names.index("file")].strip() for row in rows if len(row) > names.index("file")]
    numbers = sum(not cell.strip("0123456789+-.,eE") and cell.count(".") < 2 for cell in files if cell)
    return sum(map(bool, names)) > 1 or (
        any(files) and not numbers and all(len(row) <= len(header) for row in rows)
    )


def manifest_rows(path: Path, keep_spaces: bool = False) -> tuple[list[TextRow], TextRow, list[TextRow]]:
    """Return the rows above the header, the header, and the rows below it."""
    with naming(path):
        limits.check_bytes(path.stat().st_size, MOST_BYTES)
        return _find(path, None, keep_spaces)


def _find(
    path: Path, most_rows: int | None, keep_spaces: bool = False
) -> tuple[list[TextRow], TextRow, list[TextRow]]:
    best: tuple[int, int, list[TextRow]] = (0, 0, [])
    for rows in splittings(path, most_rows, keep_spaces):
        for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
            names = column_names(row) if any(map(_LETTER.search, row)) else []
            if "file" in names and (known := sum(map(bool, names))) > best[0]:
                best = known, number, rows
    known, number, rows = best
    if not known:
        raise InputError(
            phrase("The table has no column headed “file”."),
            phrase("A manifest names one recording in each row."),
        )
    return rows[:number], rows[number], rows[number + 1 :]


def splittings(path: Path, most_rows: int | None, keep_spaces: bool) -> Iterator[list[TextRow]]:
    """Yield the cells of each sheet, or of the text as split by each possible separator."""
    if format_of(path) == "Excel":  # not shown
        from engine.reading.tables.sheets import sheets

        for _, rows in sheets(path, most_rows):
            yield [[_text(cell) for cell in row] for row in rows]
        return
    from engine.reading.formats.decoding import encoding_of

    with path.open(
        encoding=encoding_of(path, 4096 if most_rows else MOST_BYTES), errors="replace", newline=""
    ) as text:
        lines = [text.readline(_LONGEST_LINE) for _ in range(most_rows)] if most_rows else text.readlines()
    top = "".join(lines[:_MOST_TITLE_ROWS])
    for separator in ",;\t|":
        if separator == "," or separator in top:
            yield list(
                islice(csv.reader(lines, delimiter=separator, skipinitialspace=not keep_spaces), most_rows)
            )


def _text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
