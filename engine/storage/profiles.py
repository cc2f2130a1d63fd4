"""Bench profiles, one small JSON file each in the user's data folder."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import InputError
from engine.folders import data_folder
from engine.recording import BenchProfile
from engine.storage.atomic import atomic_write, write_error
from engine.storage.encoding import from_json, to_json

VERSION = 1


@dataclass(frozen=True)
class _Versioned:
    version: int


@dataclass(frozen=True)
class _Stored(_Versioned):
    profile: BenchProfile


def list_profiles() -> list[BenchProfile]:
    """By name. One that cannot be read is left out here, and explained by `find_profile`."""
    profiles = []
    for path in (data_folder() / "profiles").glob("*.json"):
        with suppress(InputError):
            profiles.append(read_profile(path))
    return sorted(profiles, key=lambda profile: profile.name.casefold())


def find_profile(name: str) -> BenchProfile:
    if _path(name).exists():
        return read_profile(_path(name))
    names = ", ".join(profile.name for profile in list_profiles())
    remedy = f"Choose one of: {names}." if names else "Save one from the window's import dialog first."
    raise InputError(f"There is no bench profile called “{name}”.", remedy)


def save_profile(profile: BenchProfile) -> None:
    """Replaces a profile of the same name, in any letter case."""
    name = " ".join(profile.name.split())
    if not name:
        raise InputError("A bench profile needs a name.", "Type the name of the bench.")
    with atomic_write(_path(name)) as stream:
        stream.write(to_json(_Stored(VERSION, replace(profile, name=name))))


def delete_profile(name: str) -> None:
    try:
        _path(name).unlink(missing_ok=True)
    except OSError as error:
        raise write_error(_path(name), error) from error


def read_profile(path: Path) -> BenchProfile:
    try:
        text = path.read_bytes()
        if from_json(text, _Versioned).version > VERSION:
            raise InputError("The bench profile was saved by a newer BearingLab.", "Update BearingLab.", path)
        return from_json(text, _Stored).profile
    except (OSError, ValueError) as error:
        raise InputError(f"The bench profile cannot be read ({error}).", "Save it again.", path) from error


def _path(name: str) -> Path:
    # A digest, because a name may hold anything, and a file name may not.
    digest = hashlib.sha256(" ".join(name.casefold().split()).encode(errors="replace")).hexdigest()
    return data_folder() / "profiles" / f"{digest[:16]}.json"
