"""The model files that the user has saved or opened, and which of them is in use."""

from dataclasses import dataclass
from pathlib import Path

from engine.core.folders import data_folder
from engine.records.formats import MODEL_LIST
from engine.records.versioned import read_versioned, write_versioned


@dataclass(frozen=True)
class ModelList:
    paths: tuple[Path, ...] = ()  # the one used last comes first
    current: Path | None = None


def load_model_list() -> ModelList:
    return read_versioned(_file(), ModelList, MODEL_LIST) or ModelList()


def set_current_model(path: Path | None) -> None:
    """Add `path` to the list, and make it the model that is loaded at the next start."""
    path = path.absolute() if path else None
    others = tuple(each for each in load_model_list().paths if each != path)
    write_versioned(_file(), ModelList((path, *others) if path else others, path), MODEL_LIST)


def add_models(paths: list[Path], current: Path | None) -> Path | None:
    """Add models to the end of the list. Return `current` if it comes into use, because none was."""
    listed = load_model_list()
    current = current.absolute() if current and not (listed.current and listed.current.is_file()) else None
    added = tuple(dict.fromkeys([*listed.paths, *(path.absolute() for path in paths)]))
    write_versioned(_file(), ModelList(added, current or listed.current), MODEL_LIST)
    return current


def forget_model(path: Path) -> None:
    """Take `path` off the list. The file stays."""
    listed = load_model_list()
    paths = tuple(each for each in listed.paths if each != path)
    write_versioned(
        _file(), ModelList(paths, listed.current if listed.current in paths else None), MODEL_LIST
    )


def _file() -> Path:
    return data_folder() / "models.json"
