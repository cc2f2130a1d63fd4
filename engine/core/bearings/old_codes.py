"""Translates old Chinese and Soviet codes, such as 205 and 180205, into today's designations."""

import re

# An old code is the digits for the type, one for the diameter series, and two for the bore.
_DEEP_GROOVE = {"1": "60", "2": "62", "3": "63", "4": "64"}
_SEALED = _DEEP_GROOVE | {"5": "622", "6": "623"}
_ANGULAR = {"1": "70", "2": "72", "3": "73", "4": "74"}
_TYPES: dict[str, tuple[dict[str, str], str]] = {
    "": (_DEEP_GROOVE, ""),
    "50": (_DEEP_GROOVE, "N"),
    "60": (_DEEP_GROOVE, "-Z"),
    "80": (_DEEP_GROOVE, "-2Z"),
    "150": (_DEEP_GROOVE, "-ZN"),
    "160": (_SEALED, "-RS"),
    "180": (_SEALED, "-2RS"),
    "1000": ({"8": "618", "9": "619"}, ""),
    "7000": ({"1": "160"}, ""),
    "36": (_ANGULAR, "C"),
    "46": (_ANGULAR, "AC"),
    "66": (_ANGULAR, "B"),
    "1": ({"5": "22", "6": "23"}, ""),
    "3": ({"5": "222", "6": "223"}, ""),
    "53": ({"5": "222", "6": "223"}, ""),
    "42": ({"2": "NJ2", "3": "NJ3", "5": "NJ22", "6": "NJ23"}, ""),
    "7": ({"5": "322", "6": "323"}, ""),
    "27": ({"3": "313"}, ""),
    "2007": ({"1": "320", "9": "329"}, ""),
}


def in_todays_code(text: str) -> str | None:
    """Return the designation that an old code has today, with its ending, or None for any other text."""
    if not (found := re.fullmatch(r"(\d*)(\d)(\d\d)(\D.*)?", text)):
        return None
    kind, diameters, bore, ending = found.groups("")
    series, suffix = _TYPES.get(kind, ({}, ""))
    return f"{series[diameters]}{bore}{suffix} {ending}".strip() if diameters in series else None
