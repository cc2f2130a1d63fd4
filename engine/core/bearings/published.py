"""The bearings whose geometry has been published."""

from dataclasses import dataclass
from functools import cache

import msgspec

import resources
from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.designation import Designation, read_designation
from engine.core.bearings.names import name_key, plain_text, split_maker


@dataclass(frozen=True)
class _Listed:
    name: str
    geometry: Geometry
    source: str
    maker: str = ""  # set if the maker is known but is not part of the name

    @property
    def made_by(self) -> str:
        return self.maker.upper() or split_maker(self.name)[0]

    @property
    def bearing(self) -> Bearing:
        return Bearing.from_geometry(self.name, self.geometry, self.source)


@cache
def built_in_bearings() -> tuple[Bearing, ...]:
    return tuple(entry.bearing for entry in _listed())


def published_named(name: str) -> Bearing | None:
    key = name_key(plain_text(name))
    return next((bearing for bearing in built_in_bearings() if name_key(bearing.name) == key), None)


def published_model(name: str) -> Bearing | None:
    """Return the bearing with a maker's own model name, such as ER-10K. The maker may be left out."""
    maker, model = split_maker(name)
    for entry in _listed():
        same_model = name_key(split_maker(entry.name)[1]) == name_key(model)
        if same_model and (not maker or entry.made_by in (maker, "")) and not read_designation(entry.name):
            return entry.bearing
    return None


def published_like(wanted: Designation) -> Bearing | None:
    """Return a published bearing with the same internal design and maker.

    If no maker is named, any maker's bearing will do, but only for deep-groove bearings.
    """
    for entry in _listed():
        listed = read_designation(entry.name)
        right_maker = wanted.maker == entry.made_by if wanted.maker else wanted.insides.design.conrad
        if listed and listed.insides == wanted.insides and right_maker:
            return entry.bearing
    return None


@cache
def _listed() -> tuple[_Listed, ...]:
    return msgspec.json.decode((resources.FOLDER / "bearings.json").read_bytes(), type=tuple[_Listed, ...])
