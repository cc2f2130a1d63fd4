"""Finds a bearing's published geometry from its name, or else estimates it."""

import re

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.by_size import bearing_of_size
from engine.core.bearings.designation import read_designation
from engine.core.bearings.designs import ANGULAR, TAPERED
from engine.core.bearings.estimate import estimate
from engine.core.bearings.published import published_like, published_model, published_named
from engine.core.language.phrases import phrase


def identify(name: str) -> Bearing | None:
    """Return the named bearing, or None if it is unknown. A recognisable mistake raises InputError."""
    if bearing := published_named(name) or published_model(name) or bearing_of_size(name):
        return bearing
    if not (designation := read_designation(name)):
        return None
    insides = designation.insides
    if designation.may_be_tapered:
        both = phrase(
            "In the old Chinese and Soviet code it is the tapered {tapered}, so both kinds are searched."
        )
        tapered = "30" + re.findall(r"7(\d{3})", designation.name)[0]
        return estimate(
            designation.name,
            insides.bore_mm,
            insides.outside_mm,
            (ANGULAR, TAPERED),
            both.given(tapered=tapered),
        )
    return (
        published_named(designation.name)
        or published_like(designation)
        or estimate(designation.name, insides.bore_mm, insides.outside_mm, (insides.design,))
    )
