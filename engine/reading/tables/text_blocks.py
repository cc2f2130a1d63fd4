"""The rows of a text table, parsed once by pandas, a block at a time and on every core."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, AnyStr

import numpy as np
import pandas as pd

from engine.core.control import Control
from engine.core.language.phrases import tr
from engine.core.parallel import parallel_stream
from engine.reading.tables.body import too_many_cells
from engine.reading.tables.layout import Layout

SPACES = " "
LONGEST_LINE = 20_000
_BLOCK_CHARACTERS = 8_000_000
_BLOCKS_AT_ONCE = 12
_LOOKED_AT = 1 << 18  # bytes: more than any header

# This warning is about cells that `read_table` reports itself, with their row.
warnings.filterwarnings("ignore", category=pd.errors.ParserWarning, module=__name__)


@dataclass(frozen=True)
class Dialect:
    encoding: str
    separator: str
    is_padded: bool  # with spaces after the separator
    width: int  # cells: one more than any row should fill


def read_blocks(
    path: Path, dialect: Dialect, layout: Layout, control: Control, skipped: frozenset[int], start_only: bool
) -> Iterator[pd.DataFrame]:
    """Yield the table's rows in blocks. Only the first block has the columns in `skipped`."""
    size, rows = path.stat().st_size, 0

    def parse(numbered: tuple[int, bytes]) -> pd.DataFrame | int:
        return _parse(numbered[1], dialect, layout.decimal, skipped if numbered[0] else frozenset())

    with path.open("rb") as raw, io.TextIOWrapper(raw, dialect.encoding, "replace") as decoded:
        # pandas reads UTF-8 with ordinary line ends as it is; decoding it only to encode it is slow.
        as_stored = dialect.encoding.startswith("utf-8") and not re.search(rb"\r[^\n]", raw.read(_LOOKED_AT))
        raw.seek(0)
        texts = (
            _texts(raw, layout.first_row) if as_stored else map(str.encode, _texts(decoded, layout.first_row))
        )
        waiting = enumerate(islice(texts, 1 if start_only else None))
        for first in waiting:
            for block in parallel_stream(
                parse, chain([first], islice(waiting, _BLOCKS_AT_ONCE - 1)), control
            ):
                if isinstance(block, int):
                    raise too_many_cells(layout.first_row + rows + block)
                block.index += rows
                rows += len(block)
                yield block
            control.progress(tr("Reading {name}", name=path.name), raw.tell() / size)


def _texts(stream: IO[AnyStr], skipped_lines: int) -> Iterator[AnyStr]:
    for _ in range(skipped_lines):
        stream.readline()
    while text := stream.read(_BLOCK_CHARACTERS):
        yield text + stream.readline(LONGEST_LINE)


def _parse(text: bytes, dialect: Dialect, decimal: str, skipped: frozenset[int]) -> pd.DataFrame | int:
    """Return the parsed cells, or else the number of a line that has too many."""
    # pandas overlooks a row with too many cells once it is told which columns to parse.
    picks = bool(skipped) and _is_regular(text, dialect)
    names = range(dialect.width - picks)
    try:
        cells = pd.read_csv(
            io.BytesIO(text),
            sep=r"\s+" if dialect.separator == SPACES else dialect.separator,
            decimal=decimal,
            names=names,
            usecols=[name for name in names if name not in skipped] if picks else None,
            index_col=False,
            encoding_errors="replace",
            low_memory=False,  # a block is small, and parsing it in pieces costs a copy
            skipinitialspace=dialect.is_padded,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
        )
    except pd.errors.ParserError:
        if (narrowed := _with_narrow_notes(text, dialect)) != text:
            return _parse(narrowed, dialect, decimal, skipped)
        if line := _overfull_line(text, dialect):
            return line
        raise
    return cells.drop(columns=list(skipped), errors="ignore") if skipped else cells


def _with_narrow_notes(text: bytes, dialect: Dialect) -> bytes:
    """Cut each line that starts with a word, as the notes below a table do, down to that word."""
    mark = rb" \t" if dialect.separator == SPACES else re.escape(dialect.separator.encode())
    word, cell = rb'"?[#A-Za-z\x80-\xff][^%s\r\n"]*"?' % mark, rb"[%s][^%s\r\n]*" % (mark, mark)
    return re.sub(rb"(?m)^(%s)(?:%s){%d,}" % (word, cell, dialect.width), rb"\1", text)


def _is_regular(text: bytes, dialect: Dialect) -> bool:
    if dialect.separator == SPACES:
        return False
    codes = np.frombuffer(text, np.uint8)  # `bytes.count` is several times slower, and holds the GIL
    separators, lines = (np.count_nonzero(codes == ord(mark)) for mark in (dialect.separator, "\n"))
    return bool(separators == (dialect.width - 2) * lines)


def _overfull_line(text: bytes, dialect: Dialect) -> int | None:
    lines = io.StringIO(text.decode(errors="replace"), newline=None)
    spaced = dialect.separator == SPACES
    rows = csv.reader(
        (line.replace("\t", " ").strip() for line in lines) if spaced else lines,
        delimiter=dialect.separator,
        skipinitialspace=spaced or dialect.is_padded,
    )
    return next((number for number, row in enumerate(rows, 1) if len(row) > dialect.width), None)
