"""The lab's named noise limits, one small JSON file each."""

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.inspection.grading.limits import Limits
from engine.records.formats import LIMITS
from engine.records.shelf import Shelf

_SHELF = Shelf("limits", Limits, LIMITS)
list_limits, delete_limits = _SHELF.all, _SHELF.delete


def find_limits(name: str) -> Limits:
    found = _SHELF.find(name, phrase("Type some in, or derive them from a good lot."))
    found.check()
    return found


def save_limits(limits: Limits, overwrite: bool) -> Limits:
    """Check and save the limits, and return them as they were saved."""
    limits.check()
    if not overwrite and _SHELF.path(limits.name).exists():
        raise InputError(
            phrase("There are limits called “{name}” already.", name=limits.name),
            phrase("Choose another name."),
        )
    return _SHELF.save(limits)
