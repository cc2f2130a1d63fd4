import unicodedata

import pytest

from engine.core.bearings.published import built_in_bearings
from engine.core.errors import InputError
from engine.reading.setup_text import parse_field
from engine.records.catalogue import find_bearing

FULL_WIDTH = "".join(chr(ord(letter) + 0xFEE0) for letter in "skf6205-2rs")


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        *((typed, "6205") for typed in ("SKF 6205-2RS", "6205ZZ", "6205 2RS1", "62052RS", "6205/C3 (SKF)")),
        (FULL_WIDTH, "6205"),
        ("6205" + unicodedata.lookup("EN DASH") + "2Z", "6205"),
        ("nsk 6205ddu", "NSK 6205"),
        ("6206", "SKF 6206"),
        ("FAG 6203-2RSR", "FAG 6203"),
        ("6806-2RS", "61806"),
        ("ER-10K", "MB ER-10K"),
        ("Rexnord ZA2115", "ZA-2115"),
        ("N 204", "N204"),
        ("FAG NU2205-E-XL-TVP2", "FAG NU2205-E"),
    ],
)
def test_finds_published_geometry(typed, published):
    bearing = find_bearing(typed)
    assert bearing.name == published and not bearing.estimated


def test_every_published_bearing_is_found_by_its_name():
    assert tuple(find_bearing(bearing.name) for bearing in built_in_bearings()) == built_in_bearings()


@pytest.mark.parametrize(
    ("typed", "kind", "size"),
    [
        ("6308-2RS", "deep-groove", "40 × 90"),
        ("63 08", "deep-groove", "40 × 90"),
        ("SKF 6004-2Z/C3", "deep-groove", "20 × 42"),
        ("608ZZ", "deep-groove", "8 × 22"),
        ("6082RS", "deep-groove", "8 × 22"),
        ("623 2Z", "deep-groove", "3 × 10"),
        ("62/22", "deep-groove", "22 × 50"),
        ("618/8", "deep-groove", "8 × 16"),
        ("6805", "deep-groove", "25 × 37"),
        ("61805", "deep-groove", "25 × 37"),
        ("16004", "deep-groove", "20 × 42"),
        ("NTN 6205LLU", "deep-groove", "25 × 52"),
        ("SKF 6205 ETN9", "deep-groove", "25 × 52"),
        ("UC205", "deep-groove", "25 × 52"),
        ("UCP205-16", "deep-groove", "25 × 52"),
        ("UC201", "deep-groove", "20 × 47"),
        ("NJ 2206 ECP", "cylindrical", "30 × 62"),
        ("nu205", "cylindrical", "25 × 52"),
        ("NU1010", "cylindrical", "50 × 80"),
        ("N204 M", "cylindrical", "20 × 47"),
        ("7206 BEP", "angular", "30 × 62"),
        ("3205", "double-row", "25 × 52"),
        ("QJ212", "four-point", "60 × 110"),
        ("30204 J2/Q", "tapered", "20 × 47"),
        ("32208", "tapered", "40 × 80"),
        ("320/28 X", "tapered", "28 × 52"),
        ("4T-30306", "tapered", "30 × 72"),
        ("1205", "self-aligning", "25 × 52"),
        ("2205", "self-aligning", "25 × 52"),
        ("22210 E", "spherical", "50 × 90"),
        ("22240 CCK/W33", "spherical", "200 × 360"),
        ("25x52", "assumed", "25 × 52"),
        ("25 x 52 x 15", "deep-groove", "25 × 52"),
        ("25×52 mm", "deep-groove", "25 × 52"),
        ("12,7x28,575", "deep-groove", "12.7 × 28.575"),
        ("25x52 roller", "cylindrical roller, tapered roller or spherical", "25 × 52"),
        ("Tapered roller bearing 25x52", "of tapered", "25 × 52"),
    ],
)
def test_estimates_the_rest(typed, kind, size):
    bearing = find_bearing(parse_field("bearing", typed))
    assert bearing.estimated and kind in str(bearing.source) and f"of {size} mm" in str(bearing.source)
    assert find_bearing(bearing.name) == bearing


@pytest.mark.parametrize(("typed", "angle"), [("7206 BECBP", 40), ("7206AC", 25), ("B7006-C-T-P4S-UL", 15)])
def test_the_ending_gives_the_contact_angle(typed, angle):
    assert find_bearing(typed).geometry.contact_angle_deg == angle


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((typed, "no designation") for typed in ("", "SKF", "905", "620", "6299", "51205", "NU6205", "1")),
        ("6" * 5000, "no designation"),
        ("6232Z", "6232-Z or 623-2Z"),
        ("6205 banana", "ending"),
        ("6205/6305", "ending"),
        ("NU205 V", "ending"),  # full complement
        ("52x25", "No usual bearing"),
        ("0x0", "No usual bearing"),
        ("25x52 needle", "not a kind"),
    ],
    ids=lambda value: value[:20],
)
def test_never_guesses(typed, cause):
    with pytest.raises(InputError, match=cause):
        find_bearing(typed)
