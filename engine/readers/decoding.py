"""Which encoding a text file is in."""

import locale
from pathlib import Path

from bs4 import UnicodeDammit

from engine.errors import InputError

# After a byte-order mark, the first that fits. A table has too few letters to guess its language from.
_STRICTEST_FIRST = ["utf-8", "gb2312", locale.getencoding(), "cp1252"]
_SKIPPING_THE_MARK = {"utf-8": "utf_8_sig", "utf-16le": "utf_16", "utf-16be": "utf_16"}
_NOT_ASCII = bytes(range(128, 256))


def encoding_of(path: Path, sample_bytes: int = 16_384) -> str:
    with path.open("rb") as stream:
        sample = stream.read(sample_bytes)
    if len(sample) == sample_bytes:
        sample = sample.rstrip(_NOT_ASCII)  # it may end in the middle of a character
    decoded = UnicodeDammit(sample, user_encodings=_STRICTEST_FIRST)
    if "\0" in (decoded.unicode_markup or "").rstrip("\0"):
        raise InputError(
            "The file is neither text nor in a format that BearingLab reads.",
            "Export it as CSV, MATLAB, WAV, TDMS, LVM, UFF 58, Excel or NumPy.",
        )
    encoding = decoded.original_encoding or "utf-8"
    return _SKIPPING_THE_MARK.get(encoding, encoding)
