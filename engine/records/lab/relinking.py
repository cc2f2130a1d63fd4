"""Finds the record's moved recordings again by their fingerprint, whatever they are called now."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.records.digest import digest_of
from engine.records.history_file import opened, writing
from engine.records.lab import moved, store
from engine.records.lab.items import Run
from engine.records.trend import Choices, load_choices, save_choices


def relink(folder: Path, control: Control) -> tuple[int, int]:
    """Look under `folder` for the missing recordings. Return how many were found, and how many were not."""
    if not folder.is_dir():
        raise InputError(phrase("It is not a folder."), phrase("Choose another."), folder)
    missing: dict[str, list[moved.Fingerprinted]] = {}
    with opened(to_read=True) as database:
        for sha256, file in moved.recordings_in(database):
            control.check()
            if not os.path.isfile(moved.located(database, sha256, Path(file))):  # noqa: PTH113
                missing.setdefault(sha256, []).append((sha256, file))
    wanted = len(missing)
    candidates = _candidates(folder, [Path(file) for each in missing.values() for _, file in each], control)
    for done, path in enumerate(candidates):
        if not missing:
            break
        control.progress(phrase("Reading {name}", name=path.name), done / len(candidates))
        if recordings := missing.pop(digest_of(path) or "", None):
            with writing() as database:
                moved.note_found(database, recordings, path)
    carry_choices()
    return wanted - len(missing), len(missing)


def carry_choices() -> None:
    """Copy each linked run's setup to the folder where the run is now, without its alarm command."""
    with opened(to_read=True) as database:
        runs = [(run, moved.run_folder(database, run)) for run in store.every(database, Run)]
    for run, folder in runs:
        with suppress(InputError):  # the Trend tab asks for a setup that could not be copied
            choices = load_choices(run.folder) or (Choices(run.answers) if run.answers else None)
            if choices and not load_choices(folder):
                save_choices(folder, without_command(choices))


def without_command(choices: Choices) -> Choices:
    return replace(choices, settings=replace(choices.settings, command=()))


def _candidates(folder: Path, missing: list[Path], control: Control) -> list[Path]:
    """Return the files that have a missing one's suffix. Those that also have its name come first."""
    suffixes, names = {each.suffix.casefold() for each in missing}, {each.name.casefold() for each in missing}
    found = []
    for parent, _, files in os.walk(folder) if missing else ():
        control.progress(phrase("Searching {folder}", folder=parent), 0)
        paths = (Path(parent, name) for name in files)
        found += [path for path in paths if path.suffix.casefold() in suffixes and path.is_file()]
    return sorted(found, key=lambda path: path.name.casefold() not in names)
