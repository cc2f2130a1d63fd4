"""Which encoding a text file is in."""

from pathlib import Path

import charset_normalizer

from engine.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "gb18030", "cp932"]
_NOT_ASCII = bytes(range(128, 256))


def encoding_of(path: Path, sample_bytes: int = 16_384) -> str:
    with path.open("rb") as stream:
        sample = stream.read(sample_bytes)
    if len(sample) == sample_bytes:
        sample = sample.rstrip(_NOT_ASCII)  # it may end in the middle of a character
    match = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None or "\0" in str(match).rstrip("\0"):
        raise InputError(
            "The file is neither text nor in a format that BearingLab reads.",
            "Export it as CSV, MATLAB, WAV, TDMS, LVM, UFF 58, Excel or NumPy.",
        )
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding
