"""Which encoding a text file is in."""

import codecs
import locale
from pathlib import Path

import chardet

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.reading.formats.kinds import FORMAT_NAMES

# A table has too few letters to choose among all the encodings that there are.
_LIKELY = [
    "ascii",  # quick to confirm; without it, every other encoding is tried
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "cp932",
    "cp1252",
    locale.getencoding(),
]


def encoding_of(path: Path, sample_bytes: int = 16_384) -> str:
    with path.open("rb") as stream:
        return encoding_in(stream.read(sample_bytes))


def encoding_in(sample: bytes) -> str:
    if b"\0" not in sample:  # ASCII rows would drown the few letters that tell encodings apart
        sample = b"\n".join(line for line in sample.splitlines() if not line.isascii()) or sample
    encoding = chardet.detect(sample, max_bytes=len(sample), include_encodings=_LIKELY)["encoding"]
    if encoding is None:
        raise InputError(
            phrase("The file is neither text nor in a format that BearingLab reads."),
            phrase("Export it as {formats}.", formats=FORMAT_NAMES),
        )
    # Only the start is known to be ASCII, so the file is read as UTF-8.
    return "utf-8" if encoding == "ascii" else codecs.lookup(encoding).name
