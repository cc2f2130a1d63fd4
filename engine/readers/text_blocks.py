"""The rows of a text table, parsed once by pandas, a block at a time and on every core."""

import io
import itertools
import re
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.control import Control
from engine.parallel import parallel_map
from engine.readers.layout import Layout
from engine.readers.table import too_many_cells

SPACES = " "
LONGEST_LINE = 20_000
_BLOCK_CHARACTERS = 4_000_000
_BLOCKS_AT_ONCE = 12

# Both concern cells that `read_table` reports by row.
warnings.filterwarnings("ignore", category=pd.errors.ParserWarning, module=__name__)
warnings.filterwarnings("ignore", category=pd.errors.DtypeWarning, module=__name__)


@dataclass(frozen=True)
class Dialect:
    encoding: str
    separator: str
    is_padded: bool  # with spaces after the separator
    width: int  # one more than any row should fill


def read_blocks(path: Path, dialect: Dialect, layout: Layout, control: Control) -> Iterator[pd.DataFrame]:
    size, rows = path.stat().st_size, 0
    turn, numbers = threading.Lock(), itertools.count()

    def parse_next(_: int) -> tuple[int, pd.DataFrame | int | None]:
        with turn:
            number, text = next(numbers), stream.read(_BLOCK_CHARACTERS) + stream.readline(LONGEST_LINE)
        return number, _parse(text, dialect, layout.decimal) if text else None

    with path.open("rb") as raw, io.TextIOWrapper(raw, dialect.encoding, "replace") as stream:
        for _ in range(layout.first_row):
            stream.readline()
        while True:
            count = min(_BLOCKS_AT_ONCE, (size - raw.tell()) // _BLOCK_CHARACTERS + 1)
            for _, block in sorted(parallel_map(parse_next, range(count), control), key=lambda pair: pair[0]):
                if block is None:
                    return
                if isinstance(block, int):
                    raise too_many_cells(layout.first_row + rows + block)
                block.index += rows
                rows += len(block)
                yield block
            control.progress(f"Reading {path.name}", raw.tell() / size)


def _parse(text: str, dialect: Dialect, decimal: str) -> pd.DataFrame | int:
    """The cells, or the number of a line that has too many."""
    try:
        return pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if dialect.separator == SPACES else dialect.separator,
            decimal=decimal,
            names=range(dialect.width),
            index_col=False,
            skipinitialspace=dialect.is_padded,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
        )
    except pd.errors.ParserError as error:
        if found := re.search(r"fields in line (\d+)", str(error)):
            return int(found[1])
        raise
