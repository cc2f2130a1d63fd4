"""Labels proposed from folder or file names, for the user to confirm. Diagnosis never uses them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from engine.reading.datasets.conditions import condition_named, proposed_location

Origin = Literal["folder", "file", "none"]


def likely_origin(paths: Sequence[Path]) -> Origin:
    """Return the origin whose labels name more conditions or, failing that, tell the files apart."""

    def merit(origin: Origin) -> tuple[int, bool]:
        labels = set(proposed_labels(paths, origin)) - {""}
        return len(set(map(proposed_location, labels)) - {None}), len(labels) > 1

    origins: tuple[Origin, ...] = ("none", "folder", "file")
    return max(origins, key=merit)


def proposed_labels(paths: Sequence[Path], origin: Origin) -> list[str]:
    if origin == "none" or not paths:
        return [""] * len(paths)
    names = [path.parent.parts if origin == "folder" else _pieces(path) for path in paths]
    everywhere = set.intersection(*map(set, names))
    if len(set(names)) == 1:
        return [_label(names[0][-1:] if origin == "folder" else names[0], origin)] * len(paths)
    own = [[piece for piece in name if piece not in everywhere] for name in names]
    shared = [piece for piece in names[0] if piece in everywhere]
    fallback = _label(shared[-1:] if origin == "folder" else shared, origin)
    return [_label(pieces, origin) or fallback for pieces in own]


def _pieces(path: Path) -> tuple[str, ...]:
    return tuple(piece for piece in re.split(r"[\s_\-.]+", path.stem) if piece)


def _label(pieces: Sequence[str], origin: Origin) -> str:
    conditions = [piece for piece in pieces if proposed_location(piece)]
    if origin == "folder":
        return next(iter(conditions or pieces), "")
    if conditions:
        # healthy1 and healthy2 are one class, whereas IR007 and IR014 are two.
        stems = [piece.rstrip("0123456789") for piece in conditions]
        return " ".join(
            stem if condition_named(stem) else piece for stem, piece in zip(stems, conditions, strict=True)
        )
    return next((piece for piece in pieces if piece[0].isalpha()), "")
