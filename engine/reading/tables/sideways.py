"""A text file with one channel or record to a line, as MATLAB writes a row vector or a database an array."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from engine.core.language.phrases import phrase
from engine.reading import limits
from engine.reading.channels.channel import Channel
from engine.reading.channels.metadata import metadata_from, statements_in
from engine.reading.tables.cells import MISSING, TextRow, kind_of
from engine.reading.tables.grid import read_grid

_MOST_BYTES = 100_000_000
_MOST_SHORT_LINES = 100
_FEWEST_NUMBERS = 1000


def runs_sideways(first_lines: list[str]) -> bool:
    longest = max(first_lines, key=len, default="")
    return len(first_lines) <= limits.MOST_CHANNELS and _numbers_in(longest) > _FEWEST_NUMBERS


def read_sideways(path: Path, encoding: str) -> list[Channel]:
    limits.check_size(path.stat().st_size, _MOST_BYTES, phrase("{count:,} bytes with one channel to a line"))
    with path.open(encoding=encoding, errors="replace") as stream:
        lines = list(islice(filter(None, map(str.strip, stream)), limits.MOST_CHANNELS + _MOST_SHORT_LINES))
    short = [line for line in lines if _numbers_in(line) <= limits.MOST_CHANNELS]
    long = [line for line in lines if line not in short]
    if len(long) > limits.MOST_CHANNELS:
        limits.check_channels(max(len(long), _numbers_in(long[-1])))
    separator = next((mark for mark in "\t;," if long[-1].count(mark) > limits.MOST_CHANNELS), None)
    statements = [pair for line in short for pair in statements_in(line.replace(separator or "\t", "\t"))]
    rows = _without_other_fields([line.split(separator) for line in long])
    # Below a heading such as "id,wave", a line has a field for each heading before the last.
    heading = lines[lines.index(long[0]) - 1] if lines[0] in short else ""
    fields = heading.count(separator) if separator and not re.search(r"[:=\d]", heading) else 0
    captions, samples = zip(*(_captioned(row, fields) for row in rows), strict=True)
    if any(captions):
        samples = tuple([name, *row] for name, row in zip(_names(captions), samples, strict=True))
    channels = read_grid(list(samples))
    for channel in channels:
        channel.metadata = channel.metadata.over(metadata_from(statements).for_all())
    return channels


def _names(captions: Sequence[str]) -> Sequence[str]:
    if len(set(captions)) == len(captions) and all(re.search(r"[^\W\d]", each) for each in captions):
        return captions
    return [f"Record {number}" for number in range(1, len(captions) + 1)]  # not shown


def _numbers_in(line: str) -> int:
    return len(re.findall(r"[\d.]+", line[:100_000]))


def _without_other_fields(rows: list[TextRow]) -> list[TextRow]:
    """Keep only the numbered columns, which hold the samples, below headings such as id, s1, s2, label."""
    if any(kind_of(cell) != "t" for cell in rows[0][1:100]):
        return rows
    stems = [re.sub(r"\d+", "", cell.strip()) for cell in rows[0]]
    usual = Counter(stems).most_common(1)[0][0]
    return [[cell for cell, stem in zip(row, stems, strict=False) if stem == usual] for row in rows[1:]]


def _captioned(row: TextRow, fields: int) -> tuple[str, TextRow]:
    """Split a row into its caption and its samples, which may be packed into one field of the line."""
    has_decimal_commas = any("," in cell for cell in row[1:-1])
    edge = re.compile(r'[\t;"\[\]{}]' if has_decimal_commas else r'[\t;,"\[\]{}]')
    packed = next((place for place, cell in enumerate(row[:20]) if re.match(r'"?[\[{]|"[^"]*$', cell)), None)
    start = fields if packed is None else packed
    while packed is not None and len(row) > start + 2 and not re.search(r'[\]}"]', row[-1]):
        row.pop()  # a field after the samples
    while start < 20 and _is_caption(edge.split(row[start].strip('"'))[-1]):
        start += 1
    *before, first = edge.split(row[start].rstrip('"'))
    last = edge.split(row[-1].strip().lstrip('"'))[0]
    caption = " ".join(filter(None, (cell.strip('" ') for cell in [*row[:start], *before])))
    return caption, [first, *(cell.strip('"') for cell in row[start + 1 : -1]), last]


def _is_caption(cell: str) -> bool:
    return kind_of(cell) in "tc" and not MISSING.fullmatch(cell.strip())
