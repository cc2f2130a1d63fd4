"""Text tables: CSV, TSV, TXT, DAT and files with no extension."""

import csv
import re
from pathlib import Path

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import is_key
from engine.reading.formats.decoding import encoding_of
from engine.reading.tables.body import read_table
from engine.reading.tables.cells import TextRow, kind_of, shape_of, unit_after, usual_shape
from engine.reading.tables.layout import find_layout
from engine.reading.tables.sideways import read_sideways, runs_sideways
from engine.reading.tables.text_blocks import LONGEST_LINE, SPACES, Dialect, read_blocks

_SEPARATORS = ("\t", ";", ",", "|", SPACES)
_MOST_HEADER_LINES = 2000
_SAMPLE_LINES = 60
_BARE = re.compile(r"\s*[+-]?\d+(,\d+([eE][+-]?\d+)?)?\s*")


def read_text(
    path: Path, control: Control, skipped: frozenset[int] = frozenset(), start_only: bool = False
) -> list[Channel]:
    """Read a text table's channels. The `skipped` columns, counted from 0, are read only at their start."""
    encoding = encoding_of(path)
    lines = _first_lines(path, encoding)
    if runs_sideways(lines):
        return read_sideways(path, encoding)
    separator = _separator([line for line in lines if line.strip()][-_SAMPLE_LINES // 2 :])
    rows = [_split(line, separator) for line in lines]
    if separator == SPACES:
        rows = _rejoined(lines, rows)
    layout = find_layout(rows)
    if layout is None:
        raise InputError(
            phrase("The file holds no table of numbers."), phrase("Choose a recording of the waveform.")
        )
    body = lines[layout.first_row :]
    rough_rows = path.stat().st_size * len(body) // sum(len(line) + 1 for line in body)
    # Later rows may be longer than these, so only a file that is plainly too large is refused unread.
    if rough_rows * len(layout.columns) > 4 * limits.MOST_VALUES:
        limits.check_values(rough_rows * len(layout.columns))
    width = max(layout.width, *map(len, rows[layout.first_row :])) + 1
    is_padded = any(f"{separator} " in line or line.startswith(" ") for line in body)
    skipped -= {layout.columns[0].index}  # the first column shows where the samples end
    dialect = Dialect(encoding, separator, is_padded, width)
    blocks = read_blocks(path, dialect, layout, control, skipped, start_only)
    room = min(rough_rows * 11 // 10, limits.MOST_VALUES // (len(layout.columns) - len(skipped)))
    return read_table(blocks, layout, 0 if start_only else room)


def _first_lines(path: Path, encoding: str) -> list[str]:
    """Return the header lines and enough sample lines to show their pattern."""
    lines: list[str] = []
    numeric = 0
    with path.open(encoding=encoding, errors="replace") as stream:
        while numeric < _SAMPLE_LINES and len(lines) < _MOST_HEADER_LINES:
            line = stream.readline(LONGEST_LINE)
            if not line:
                break
            lines.append(line.rstrip("\n"))
            numeric += sum(map(str.isdigit, line)) > sum(map(str.isalpha, line))
    return lines


def _split(line: str, separator: str) -> TextRow:
    if separator == SPACES:
        # "Time (s)  Accel (g)" is two names.
        return [
            cell.strip('"')
            for cell in re.findall(r'"[^"]*"|[^ \t]+(?: +[(\[][^)\]]*[)\]])?', line.lstrip("#% "))
        ]
    if separator == "," and (":" in line or "=" in line):
        # "Rate: 25,600 Hz" is one cell.
        line = re.sub(r'^([^,"]*[^\d,"][:=] *\d{1,3},\d{3}(?!\d)[^,"]*)', r'"\1"', line)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _rejoined(lines: list[str], rows: list[TextRow]) -> list[TextRow]:
    """Split a heading row only at tabs and wide gaps, if it has more words than there are columns."""
    shapes = [shape_of(row) for row in rows]
    width = len(usual_shape(shapes))
    return [
        re.split(r"\s{2,}|\t", line.strip())
        if len(shape) > width and "t" in shape[:1] and not is_key(row[0])
        else row
        for line, row, shape in zip(lines, rows, shapes, strict=True)
    ]


def _separator(lines: list[str]) -> str:
    """Return the separator that leaves the fewest characters outside numbers and clock times."""

    def fit(separator: str) -> float:
        rows = [_split(line, separator) for line in lines]
        shapes = [shape_of(row) for row in rows]
        usual = usual_shape(shapes)
        if not usual:
            return 0
        cells = [cell for row, shape in zip(rows, shapes, strict=True) if shape == usual for cell in row]
        good = sum(len(cell.strip()) for cell in cells if kind_of(cell) in "nc" or unit_after(cell))
        return good / sum(len(cell.strip()) for cell in cells) * shapes.count(usual)

    # -0,052 is one number: no whole number is written -0 or 052.
    bare = [line.strip() for line in lines if _BARE.fullmatch(line)]
    if len(bare) > len(lines) / 2 and any(re.match(r"-0,|.*,0\d|.*[eE]", line) for line in bare):
        return ";"
    present = [mark for mark in _SEPARATORS if sum(mark in line for line in lines) >= len(lines) / 4]
    fits = {mark: fit(mark) for mark in dict.fromkeys([*present, ","])}
    best = max(fits, key=fits.__getitem__)
    # Tabs and semicolons are not there by chance, whereas commas and spaces occur inside cells.
    return next((mark for mark in present if mark in "\t;" and fits[mark] > 0.3 * fits[best]), best)
