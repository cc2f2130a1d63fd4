"""The saved bench profiles."""

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import BenchProfile
from engine.records.formats import PROFILE
from engine.records.shelf import Shelf

_SHELF = Shelf("profiles", BenchProfile, PROFILE)
list_profiles, delete_profile = _SHELF.all, _SHELF.delete


def saved_profile(name: str) -> BenchProfile | None:
    return next((each for each in list_profiles() if each.name.casefold() == name.casefold()), None)


def is_name_taken(name: str, own_name: str) -> bool:
    """Return whether a profile other than the one called `own_name` has this name."""
    return name.casefold() != own_name.casefold() and saved_profile(name) is not None


def find_profile(name: str) -> BenchProfile:
    return _SHELF.find(name, phrase("Add one in the window, under Tools > Benches, bearings and limits."))


def save_profile(profile: BenchProfile, overwrite: bool = True) -> None:
    if not overwrite and _SHELF.path(profile.name).exists():
        raise InputError(
            phrase("There is a bench called “{name}” already.", name=profile.name),
            phrase("Choose another name, or add --overwrite to replace it."),
        )
    _SHELF.save(profile)
