"""Serial numbers, and the names of the files that are recorded."""

import os
import re
from itertools import chain, count
from pathlib import Path

_LONGEST = 60  # characters, of up to four bytes each
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # by Windows


def next_serial(serial: str) -> str:
    """Return the serial with its last number raised by one, keeping that number's width."""
    stepped, found = re.subn(r"\d+(?=\D*$)", lambda number: f"{int(number[0]) + 1:0{len(number[0])}}", serial)
    return stepped if found else f"{serial} 2".strip()


def safe_name(serial: str) -> str:
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", serial)[:_LONGEST].strip(" .") or "recording"
    return f"_{name}" if _RESERVED.fullmatch(name) else name


def free_path(folder: Path, name: str, suffix: str = ".wav") -> Path:
    """Return a path that is not in use, since an overwritten recording could not be made again."""
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    paths = (folder / (each + suffix) for each in names)
    return next(path for path in paths if not os.path.lexists(path))
