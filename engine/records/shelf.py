"""Things that users name, kept as one small JSON file each in a folder of their data folder."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from engine.core.bearings.bearing import Bearing
from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.core.language.phrases import Text, phrase
from engine.core.recording import BenchProfile
from engine.inspection.grading.limits import Limits
from engine.records.atomic import write_error
from engine.records.migration import Format
from engine.records.versioned import read_versioned, write_versioned

Named = TypeVar("Named", Bearing, BenchProfile, Limits)


@dataclass(frozen=True)
class Shelf(Generic[Named]):
    folder: str
    kind: type[Named]
    form: Format
    key: Callable[[str], str] = lambda name: " ".join(name.casefold().split())  # names that count as one

    def all(self) -> list[Named]:
        """Return all the items sorted by name. An unreadable one is left out; `find` says why."""
        found = []
        for path in (data_folder() / self.folder).glob("*.json"):
            with suppress(InputError):
                if each := read_versioned(path, self.kind, self.form):
                    found.append(each)
        return sorted(found, key=lambda each: each.name.casefold())

    def find(self, name: str, how_to_make_one: Text) -> Named:
        if found := read_versioned(self.path(name), self.kind, self.form):
            return found
        names = [each.name for each in self.all()]
        remedy = phrase("Choose one of: {names:list}.", names=names) if names else how_to_make_one
        raise InputError(
            phrase("There is no {kind} called “{name}”.", kind=self.form.name, name=name), remedy
        )

    def save(self, thing: Named) -> Named:
        """Save and return the item, replacing any with the same name in any letter case."""
        thing = replace(thing, name=" ".join(thing.name.split()))
        if not thing.name:
            raise InputError(phrase("A {kind} needs a name.", kind=self.form.name), phrase("Type one."))
        write_versioned(self.path(thing.name), thing, self.form)
        return thing

    def delete(self, name: str) -> None:
        try:
            self.path(name).unlink(missing_ok=True)
        except OSError as error:
            raise write_error(self.path(name), error) from error

    def path(self, name: str) -> Path:
        """Return the item's own file, so that two running programs never overwrite each other's items."""
        digest = hashlib.sha256(self.key(name).encode(errors="replace")).hexdigest()  # safe as a file name
        return data_folder() / self.folder / f"{digest[:16]}.json"
