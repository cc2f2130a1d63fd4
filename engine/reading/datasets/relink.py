"""Finds a dataset's moved files again under a folder that the user points at."""

import os
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from engine.core.control import Control
from engine.core.language.phrases import tr


def find_moved(paths: Sequence[Path], folder: Path, control: Control) -> dict[Path, Path]:
    """Return the new path of each missing file in `paths` that has one clear match under `folder`."""
    namesakes: dict[str, set[Path]] = defaultdict(set)
    for path in paths:
        namesakes[path.name.casefold()].add(path)
    found: dict[str, list[Path]] = defaultdict(list)
    for parent, _, names in os.walk(folder):
        control.progress(tr("Searching {folder}", folder=parent), 0)
        for name in names:
            if name.casefold() in namesakes:
                found[name.casefold()].append(Path(parent, name))
    moved = {}
    for name, olds in namesakes.items():
        for old in olds:
            control.check()
            # Each must be the other's closest match, or inner/1.csv could stand in for a lost outer/1.csv.
            new = None if old.is_file() else _closest(old, found[name])
            if new and _closest(new, list(olds)) == old:
                moved[old] = new
    return moved


def _closest(path: Path, others: list[Path]) -> Path | None:
    """Return the path in `others` that ends most like `path`, or None if two tie."""

    def shared_parts(other: Path) -> int:
        pairs = zip(reversed(path.parts), reversed(other.parts), strict=False)
        return len(list(takewhile(lambda pair: pair[0].casefold() == pair[1].casefold(), pairs)))

    shared = list(map(shared_parts, others))
    return others[shared.index(max(shared))] if shared and shared.count(max(shared)) == 1 else None
