"""The data sets of a universal file. pyuff is given a tidied copy, since it expects one way of padding."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyuff

from engine.core.control import Control
from engine.core.language.phrases import phrase
from engine.reading import limits
from engine.reading.formats.decoding import encoding_in

# A binary set may end in the middle of a line.
_END_OF_BINARY = re.compile(rb"    -1[ \t]*(?=[\r\n\x00\x1a]|\Z)")
_DELIMITER = re.compile(rb"(?:\A(?:\xef\xbb\xbf)?|[\r\n]) {0,4}-1[ \t]*(?=[\r\n\x00\x1a]|\Z)")
_KIND = re.compile(rb"\s*(\d+)([bB]?)")
_LINE = rb"[^\r\n]*(?:\r\n|\r|\n)"
_HEADER_LINES = 12  # in set 58, counting from the line with the set's number
_MOST_HEADER_BYTES = 8192
# Each line number maps to a name's start and end, and to what follows it if it is padded in bytes.
_NAMES = {7: (31, 41, rb"[ \d-]{9}\d[ \d-]{3}\d"), **dict.fromkeys(range(9, 13), (26, 46, rb" "))}
_BINARY_HEADER = re.compile(rb"(?:%s){%d}" % (_LINE, _HEADER_LINES + 1))


def data_sets(content: bytes, control: Control) -> Iterator[dict[str, Any]]:
    """Yield the sets 58 and 164, as pyuff parses them."""
    blocks = [block for kind, block in _blocks(content) if kind in (58, 164)]
    limits.check_series(len(blocks))
    encoding = encoding_in(b"".join(line for block in blocks[:20] for line in _header(block)) or b" ")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "set.uff")
        for block in blocks:
            control.check()
            header = _header(block)
            lines = [_by_characters(line, at, encoding) for at, line in enumerate(header)]
            copy.write_bytes(b"    -1" + "".join(lines).encode() + block[sum(map(len, header)) :] + b"    -1")
            yield pyuff.UFF(str(copy)).read_sets(0)


def _header(block: bytes) -> list[bytes]:
    return block[:_MOST_HEADER_BYTES].splitlines(keepends=True)[: _HEADER_LINES + 1]


def _by_characters(line: bytes, number: int, encoding: str) -> str:
    """Return a header's line with its name padded in characters. Most programs pad it in bytes."""
    start, end, after = _NAMES.get(number, (0, 0, b""))
    if not re.match(after, line[end:]):
        start = end = 0
    name = line[start:end].decode(encoding, "replace").ljust(end - start)
    return line[:start].decode(encoding, "replace") + name + line[end:].decode(encoding, "replace")


def _blocks(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each set's number, and its text between the delimiters."""
    position = 0
    while opening := _DELIMITER.search(content, position):
        start = opening.end()
        if not (kind := _KIND.match(content, start)):
            position = start  # a stray delimiter
            continue
        header = _BINARY_HEADER.match(content, start) if kind[2] else None
        closing = (
            _END_OF_BINARY.search(content, header.end()) if header else _DELIMITER.search(content, start)
        )
        if not closing:
            raise limits.cut_short(phrase("its last data set has no end"))
        block, position = content[start : closing.start()], closing.end()
        yield int(kind[1]), block.lstrip(b" \t") if header else _tidy(block.lstrip(b" \t"))


def _tidy(block: bytes) -> bytes:
    """Strip trailing blanks, which pyuff parses as a number, and turn Fortran's D exponent into E."""
    lines = block.splitlines()
    header, samples = lines[: _HEADER_LINES + 1], lines[_HEADER_LINES + 1 :]
    return (
        b"\n".join([*header, b"\n".join(map(bytes.rstrip, samples)).upper().replace(b"D", b"E")]).rstrip(
            b"\n"
        )
        + b"\n"
    )
