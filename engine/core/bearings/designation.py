"""Reads a metric designation, such as SKF 6004-2Z/C3, into a kind and a size."""

import re
from dataclasses import dataclass, replace

from engine.core.bearings import designs
from engine.core.bearings.boundary import outside_diameters
from engine.core.bearings.designs import Design, Span
from engine.core.bearings.names import split_maker
from engine.core.bearings.old_codes import in_todays_code
from engine.core.bearings.suffixes import INSIDE, read_suffixes, unknown_suffix
from engine.core.errors import InputError
from engine.core.language.phrases import phrase

_INSERT = "(UC|UK|UEL|HC|SA|SB)(P|PA|F|FA|FC|FL|T)?|UER|SER|YAR|YAT|YET|YEL"
_VARIANT = "W|S|SS|F|B|HR|4T"  # stainless, flanged, or a maker's own line
# Each row gives prefix letters, series and a design. A series' last digit is its diameter series.
_SERIES = (
    (
        f"({_VARIANT})?",
        "60 62 63 64 67 68 69 617 618 619 160 161 622 623 628 630 638 639",
        designs.DEEP_GROOVE,
    ),
    (f"({_VARIANT})?", "72 73 74", designs.ANGULAR),
    (f"({_VARIANT})?", "70 78 79 718 719", designs.LIGHT_ANGULAR),
    ("", "32 33 52 53", designs.DOUBLE_ROW),
    ("", "42 43", designs.DOUBLE_ROW_DEEP_GROOVE),
    ("", "12 13 22 23", designs.SELF_ALIGNING),
    ("(HR|4T)?", "302 303 320 322 323 329 330 331 332", designs.TAPERED),
    ("(HR|4T)?", "313", designs.STEEP_TAPERED),
    ("", "213 222 223 230 231 232 239 240 241", designs.SPHERICAL),
    ("N|NU|NJ|NF|NH|NUP", "2 3 4 10 22 23", designs.CYLINDRICAL),
    ("QJ", "2 3", designs.FOUR_POINT),
    (_INSERT, "2 3", designs.DEEP_GROOVE),
)
_SAME_SERIES = {"67": "617", "68": "618", "69": "619"}
_WRITTEN_BORES = "[3-9]|22|28|32|500"
_SMALL_BORES = {"00": 10, "01": 12, "02": 15, "03": 17}
_CONTACT_ANGLES = {
    **dict.fromkeys(("C", "CD", "CE"), Span(15, 15, 18)),
    **dict.fromkeys(("AC", "ACD", "ACE", "A5"), Span(25, 25, 25)),
    "A": Span(25, 30, 30),
    "B": Span(40, 40, 40),
}
_OLD_CODES = ("", "HRB", "ZWZ", "LYC", "C&U")  # the makers whose bearings may carry an old code
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Insides:
    """What a designation says about the internal geometry. Seals, clearance and cage are left out."""

    letters: str
    series: str
    bore_mm: float
    outside_mm: float
    design: Design
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Designation:
    name: str
    maker: str
    insides: Insides
    may_be_tapered: bool = False  # 7205 is an angular-contact bearing today, but was the tapered 30205


def read_designation(name: str) -> Designation | None:
    """Parse a designation, or return None if it is unknown. An unclear suffix raises InputError."""
    maker, text = split_maker(name)
    today = in_todays_code(text)
    return _designation(name, maker, text) or (_designation(name, maker, today) if today else None)


def _designation(name: str, maker: str, text: str) -> Designation | None:
    parts = re.fullmatch(r"(4T|[A-Z]*)[ -]*([0-9].*)", text)
    if not parts or len(text) > _LONGEST_NAME:
        return None
    letters, rest = parts.groups()
    # The number may contain spaces, so it ends at the first group of digits that makes it valid.
    number_part = re.split("[^0-9/ ]", rest)[0]
    for group in re.finditer("[0-9]+", number_part):
        if re.match(rf"/({_WRITTEN_BORES})(?![0-9])", rest[group.end() :]):
            continue  # 628/4 must not be read as 628
        ends = [group.end()]
        if re.match("2(RS|RZ|Z)", rest[group.end() - 1 :]):
            ends.append(group.end() - 1)  # 62052RS may be 6205-2RS
        readings = [_reading(maker, letters, rest[:end].replace(" ", ""), rest[end:]) for end in ends]
        found = [reading for reading in readings if reading]
        if len(found) > 1:
            raise InputError(
                phrase(
                    "'{name}' can be {first} or {second}.",
                    name=name,
                    first=found[0].name,
                    second=found[1].name,
                ),
                phrase("Put a hyphen after the number."),
            )
        if found:
            return found[0]
    return None


def _reading(maker: str, letters: str, number: str, ending: str) -> Designation | None:
    if not (insides := _medium_insert(letters, number) or _insides(letters, number)):
        return None
    if re.fullmatch(_INSERT, letters.removesuffix("X")):
        ending = re.sub(r"^-[0-9]{1,3}(?![0-9]|RS|Z|F)", "", ending)  # an inch bore in the same rings
    title = f"{letters}{'-' if letters == '4T' else ''}{number}"
    suffixes = read_suffixes(ending)
    if suffixes is None:
        raise unknown_suffix(title, ending)
    design = insides.design
    if suffixes and design.kind == designs.ANGULAR.kind:
        design = replace(design, angle_deg=_CONTACT_ANGLES.get(suffixes[0], design.angle_deg))
    elif design == designs.TAPERED and {"C", "D"} & set(suffixes):  # some makers' steeper versions
        design = replace(
            design, angle_deg=design.angle_deg._replace(most=designs.STEEP_TAPERED.angle_deg.most)
        )
    if ending := ending.strip("-/.,+ "):
        title += f"{'-' if re.match('[0-9ZR]', ending) else ' '}{ending}"
    marks = tuple(suffix for suffix in suffixes if suffix in INSIDE)
    is_old = not letters and insides.series in ("72", "73") and number.isdecimal() and len(number) == 4
    is_old = is_old and maker in _OLD_CODES and set(marks) <= {"E", "A"}
    return Designation(
        f"{maker} {title}".strip(), maker, replace(insides, design=design, marks=marks), is_old
    )


def _medium_insert(letters: str, number: str) -> Insides | None:
    """Read a medium-duty insert, which has the geometry of the next larger size: UCX05 that of UC206."""
    if not (letters.endswith("X") and re.fullmatch(r"0[5-9]|1[0-8]|20", number)):
        return None
    return _insides(letters[:-1], f"2{int(number) + 1:02}")


def _insides(letters: str, number: str) -> Insides | None:
    if not (sized := _series_and_bore(letters, number)):
        return None
    series, bore_mm = sized
    for allowed, all_series, design in _SERIES:
        if not (re.fullmatch(allowed, letters) and series in all_series.split()):
            continue
        if allowed == _INSERT and bore_mm < 20:  # the smallest inserts share the rings of a larger one
            bore_mm = 20 if letters.startswith(("UC", "UEL", "UER", "SER", "HC")) else 17
        if not (outside_mm := outside_diameters()[series[-1]].get(bore_mm)):
            return None
        if design.conrad:
            design = designs.deep_groove(bore_mm, outside_mm, may_be_narrow=series == "160")
        elif bore_mm < 10:
            return None
        return Insides(letters, _SAME_SERIES.get(series, series), bore_mm, outside_mm, design)
    return None


def _series_and_bore(letters: str, number: str) -> tuple[str, float] | None:
    if "/" in number:  # only bores that have no code are written out
        written = re.fullmatch(f"([0-9]+)/({_WRITTEN_BORES})", number)
        return (written[1], float(written[2])) if written else None
    if len(number) == 3 and re.fullmatch(f"({_VARIANT})?", letters):
        return (number[:2], float(number[2])) if number[2] != "0" else None
    code = number[-2:]
    return number[:-2], float(_SMALL_BORES.get(code, 5 * int(code)))
