"""The catalogue of bearings, in which the user's own take precedence over the built-in ones."""

import math
from contextlib import suppress
from pathlib import Path

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.bearings.identify import identify
from engine.core.bearings.names import name_key, plain_text
from engine.core.bearings.published import built_in_bearings, published_named
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, together
from engine.core.recording import Setup
from engine.records.formats import BEARING
from engine.records.shelf import Shelf
from engine.records.versioned import read_versioned, write_versioned

MOST_ELEMENTS = 200
_SHELF = Shelf("bearings", Bearing, BEARING, name_key)
delete_bearing = _SHELF.delete


def list_bearings() -> list[Bearing]:
    """Return the bearings sorted by name. An unreadable one is left out; `find_bearing` says why."""
    bearings = {name_key(bearing.name): bearing for bearing in built_in_bearings()}
    for bearing in _SHELF.all():
        with suppress(InputError):
            check_bearing(bearing)
            bearings[name_key(bearing.name)] = bearing
    return [bearings[key] for key in sorted(bearings)]


def find_bearing(name: str) -> Bearing:
    """Return the user's own bearing, else published geometry, else an estimate from designation or size."""
    if own := read_bearing(_SHELF.path(name)) or read_bearing(_SHELF.path(plain_text(name))):
        return own
    if bearing := identify(name):
        # The name found here gets stored, so looking it up later must give the same bearing.
        return read_bearing(_SHELF.path(bearing.name)) or bearing
    own_names = [bearing.name for bearing in list_bearings() if is_users_own(bearing.name)]
    remedy = phrase(
        "Give a designation such as 6308-2RS or NU205, or bore and outside diameter such as 25x52, "
        "or add its geometry or fault orders with 'New bearing...' in the window."
    )
    if own_names:
        remedy = together(remedy, phrase("Your own bearings are {names:list}.", names=own_names))
    raise InputError(
        phrase(
            "'{name}' is not in the catalogue, and is no designation or size that the program knows.",
            name=name,
        ),
        remedy,
    )


def bearing_in(setup: Setup) -> Bearing | None:
    bearing = find_bearing(setup.bearing) if setup.bearing else None
    return bearing.with_outer_ring_turning() if bearing and setup.turning_ring == "outer" else bearing


def save_bearing(bearing: Bearing) -> None:
    """Save the bearing, replacing any of the user's own with the same name."""
    check_bearing(bearing)
    # A bearing saved before its name became built in can still be changed by the user.
    if published_named(bearing.name) and not is_users_own(bearing.name):
        raise InputError(
            phrase("The catalogue already has a bearing called '{name}'.", name=bearing.name),
            phrase("Add the maker or the machine to the name."),
        )
    write_versioned(_SHELF.path(bearing.name), bearing, BEARING)


def read_bearing(path: Path) -> Bearing | None:
    if bearing := read_versioned(path, Bearing, BEARING):
        check_bearing(bearing)
    return bearing


def check_bearing(bearing: Bearing) -> None:
    """Raise InputError for a blank name, or for numbers that no bearing can have."""
    if not name_key(bearing.name):
        raise InputError(
            phrase("The bearing has no name."), phrase("Give it one, such as its maker and size.")
        )
    if geometry := bearing.geometry:
        _check_geometry(geometry)
    if not (
        0.1 <= bearing.ftf < 0.6
        and 1 <= bearing.bpfo <= bearing.bpfi <= MOST_ELEMENTS
        and 0.5 <= bearing.bsf <= MOST_ELEMENTS
    ):
        raise InputError(
            phrase("No bearing has these fault orders."),
            phrase(
                "Give multiples of shaft speed, not Hz: FTF is about 0.4, and BPFO lies between 1 and BPFI."
            ),
        )


def _check_geometry(geometry: Geometry) -> None:
    if not (3 <= geometry.elements <= MOST_ELEMENTS and 0 <= geometry.contact_angle_deg <= 90):
        raise InputError(
            phrase("No bearing has this geometry."),
            phrase("Give 3 to {most} elements and a contact angle of 0 to 90 degrees.", most=MOST_ELEMENTS),
        )
    # The elements may overlap slightly, since the sizes of full-complement bearings are rounded.
    if not 0 < geometry.element_mm <= 1.02 * geometry.pitch_mm * math.sin(math.pi / geometry.elements):
        raise InputError(
            phrase(
                "{elements} elements of {element_mm:g} mm do not fit on a pitch circle of {pitch_mm:g} mm.",
                elements=geometry.elements,
                element_mm=geometry.element_mm,
                pitch_mm=geometry.pitch_mm,
            ),
            phrase("Give both as diameters, and count the elements of one row."),
        )


def is_users_own(name: str) -> bool:
    return _SHELF.path(name).is_file()
