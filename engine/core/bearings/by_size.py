"""A bearing that is named by its bore and outside diameter, such as 25x52 or 25 x 52 x 15 mm roller."""

import re

from engine.core.bearings import designs
from engine.core.bearings.bearing import Bearing
from engine.core.bearings.estimate import estimate
from engine.core.bearings.names import split_maker
from engine.core.errors import InputError
from engine.core.language.phrases import phrase

_LENGTH = r"([0-9]{1,4}(?:[.,][0-9]{1,4})?) ?(?:MM)?"
_BY = " ?[X×*\u0425] ?"  # the last is Cyrillic
_SIZE = re.compile(f"([A-Z -]*){_LENGTH}{_BY}{_LENGTH}(?:{_BY}{_LENGTH})?([A-Z ,-]*)")
# Each row gives a kind's standard name, a pattern of its spellings, and its designs, likeliest first.
_KINDS = (
    ("roller", "ROLLER", (designs.CYLINDRICAL, designs.TAPERED, designs.SPHERICAL)),
    ("cylindrical", "CYLINDRICAL(ROLLER)?", (designs.CYLINDRICAL,)),
    ("tapered", "TAPER(ED)?(ROLLER)?", (designs.TAPERED,)),
    ("spherical", "SPHERICAL(ROLLER)?", (designs.SPHERICAL,)),
    ("angular", "ANGULAR(CONTACT)?(BALL)?", (designs.ANGULAR,)),
    ("self-aligning", "SELFALIGNING(BALL)?", (designs.SELF_ALIGNING,)),
    ("four-point", "FOURPOINT(CONTACT)?(BALL)?", (designs.FOUR_POINT,)),
)
_OUTSIDE_OVER_BORE = (1.1, 4.5)


def bearing_of_size(name: str) -> Bearing | None:
    """Estimate the bearing, or return None if `name` is not a size. A width says too little to be used."""
    if not (size := _SIZE.fullmatch(split_maker(name)[1])):
        return None
    bore_mm, outside_mm = (float(length.replace(",", ".")) for length in size.group(2, 3))
    kind = re.sub("[ ,-]|BEARING", "", size[1] + size[5])
    least, most = (ratio * bore_mm for ratio in _OUTSIDE_OVER_BORE)
    if bore_mm >= 1 and least <= outside_mm <= most and (bearing := _estimate(bore_mm, outside_mm, kind)):
        return bearing
    raise InputError(
        phrase(
            "No usual bearing has a bore of {bore_mm:g} mm and an outside diameter of {outside_mm:g} mm.",
            bore_mm=bore_mm,
            outside_mm=outside_mm,
        ),
        phrase("Give the bore first, then the outside diameter, in millimetres: 25x52."),
    )


def _estimate(bore_mm: float, outside_mm: float, kind: str) -> Bearing | None:
    size = f"{bore_mm:g}x{outside_mm:g}"
    if re.fullmatch("(DEEPGROOVE)?(BALL)?", kind):
        design = designs.deep_groove(bore_mm, outside_mm, may_be_narrow=True)
        assumption = phrase(
            "That kind is assumed; for another, add it, as in '{example}'.", example=f"{size} roller"
        )
        return estimate(size, bore_mm, outside_mm, (design,), assumption)
    for word, spellings, of_kind in _KINDS:
        if re.fullmatch(spellings, kind):
            return estimate(f"{size} {word}", bore_mm, outside_mm, of_kind)
    raise InputError(
        phrase("'{kind}' is not a kind of bearing that can be estimated.", kind=kind.lower()),
        phrase(
            "After the size in millimetres, give {kinds:list}, or nothing.",
            kinds=["ball", *(word for word, *_ in _KINDS)],
        ),
    )
