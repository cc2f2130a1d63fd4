"""The recordings among dropped files and folders, and what was passed over."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.reading import limits
from engine.reading.datasets.manifest_rows import is_manifest
from engine.reading.datasets.own_reports import is_report
from engine.reading.formats.kinds import is_hidden_or_notes, may_be_recording

_LOOKED_AT = 4096  # bytes


@dataclass
class PassedOver:
    """The paths that folder searches skipped, by the code of the notice that says why."""

    paths: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))

    def notices(self) -> list[Notice]:
        return [
            notice(code, count=len(paths), files=[path.name for path in sorted(paths, key=natural_key)])
            for code, paths in sorted(self.paths.items())
        ]


def find_recordings(
    paths: Iterable[Path], control: Control | None = None, passed_over: PassedOver | None = None
) -> list[Path]:
    """Return the given files, with each folder replaced by the recordings under it in natural order.

    A file that is named is always kept, so that whatever is wrong with it gets reported.
    """
    found: dict[Path, None] = {}  # a set that keeps its order
    for path in paths:
        inside = _under(path, control or Control(), passed_over or PassedOver()) if path.is_dir() else [path]
        found.update(dict.fromkeys(inside))
    return list(found)


def natural_key(path: Path) -> list[list[tuple[str, int]]]:
    """Return a key that sorts run2 before run10."""
    return [
        [("", int(run)) if run.isdecimal() else (run, 0) for run in re.findall(r"\d+|\D+", part.casefold())]
        for part in path.parts
    ]


def _under(folder: Path, control: Control, passed_over: PassedOver) -> list[Path]:
    found = []

    def closed(error: OSError) -> None:
        passed_over.paths["passed_over_closed"].append(Path(error.filename))

    for parent, folders, names in os.walk(folder, onerror=closed):
        folders[:] = [name for name in folders if not is_hidden_or_notes(name)]
        for path in (Path(parent, name) for name in names):
            control.check()
            if why := _why_not(path):
                passed_over.paths[why].append(path)
            else:
                found.append(path)
        if len(found) > limits.MOST_FILES:
            raise InputError(
                phrase("The folder holds more than {most:,} recordings.", most=limits.MOST_FILES),
                phrase("Choose a smaller one."),
                folder,
            )
    return sorted(found, key=natural_key)


def _why_not(path: Path) -> str | None:
    try:
        if is_hidden_or_notes(path.name):
            return "passed_over_notes"
        if not path.is_file():
            return "passed_over_closed"
        if is_report(path):
            return "passed_over_reports"
        if not may_be_recording(path):
            return "passed_over_kind"
        if path.suffix.lower() == ".log" and not _ends_in_numbers(path):
            return "passed_over_notes"
        return "passed_over_manifests" if is_manifest(path) else None
    except OSError:
        return "passed_over_closed"


def _ends_in_numbers(path: Path) -> bool:
    """Tell whether the file ends mostly in digits, as a logger's samples do and a program's log does not."""
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - _LOOKED_AT))
        end = stream.read()
    return len(re.findall(rb"\d", end)) > 3 * len(re.findall(rb"[A-Za-z]", end))
