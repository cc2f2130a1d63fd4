"""Which encoding a text file is in."""

import locale
from pathlib import Path

import charset_normalizer
from charset_normalizer.utils import iana_name

from engine.errors import InputError

# A table of numbers has too few letters to tell its language by, so the strictest that fits is taken.
_BY_PREFERENCE = ["utf_8", "ascii", "gb2312", iana_name(locale.getencoding(), False), "cp1252", "gb18030"]
_ENCODINGS = [*_BY_PREFERENCE, "utf_16", "utf_16_le", "utf_16_be"]
_NOT_ASCII = bytes(range(128, 256))


def encoding_of(path: Path, sample_bytes: int = 16_384) -> str:
    with path.open("rb") as stream:
        sample = stream.read(sample_bytes)
    if len(sample) == sample_bytes:
        sample = sample.rstrip(_NOT_ASCII)  # it may end in the middle of a character
    matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1)
    texts = [match for match in matches if "\0" not in str(match).rstrip("\0")]
    if not texts:
        raise InputError(
            "The file is neither text nor in a format that BearingLab reads.",
            "Export it as CSV, MATLAB, WAV, TDMS, LVM, UFF 58, Excel or NumPy.",
        )
    fitting = {name for match in texts for name in match.could_be_from_charset}
    encoding = next((name for name in _BY_PREFERENCE if name in fitting), texts[0].encoding)
    return "utf_8_sig" if encoding in ("utf_8", "ascii") else encoding
