import math
from itertools import pairwise

import pytest

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.boundary import outside_diameters
from engine.core.bearings.designation import read_designation
from engine.core.bearings.estimate import estimate
from engine.core.bearings.published import built_in_bearings
from engine.records.catalogue import check_bearing, find_bearing

# The standard number with the same rings, for makers' own models. NICE and ZA-2115 have none.
SAME_RINGS = {"ER-16K": "UC205", "MB ER-10K": "UC204", "PRONOSTIA": "6804"}
PUBLISHED = [
    (SAME_RINGS.get(bearing.name, bearing.name), bearing.geometry.elements, bearing.bpfo)
    for bearing in built_in_bearings()
    if bearing.name not in ("NICE", "ZA-2115")
]
# Count and BPFO as the bearing-datasets package (0.3.0) quotes them from its data sets' papers.
QUOTED = [
    ("NTN 6201", 7, 2.62),
    ("NU205", 13, 5.2325),
    ("NU206-E", 13, 5.24),
    ("32305", 13, 5.111),
    ("FAG 22205 E1", 15, 6.1852),
    ("KG 6204", 8, 3.093),
    ("KG 6205", 9, 3.588),
    ("KG 6206", 9, 3.620),
    ("KG 6207", 9, 3.575),
    ("KG 6208", 9, 3.600),
]


def estimated(name):
    insides = read_designation(name).insides
    return estimate(name, insides.bore_mm, insides.outside_mm, (insides.design,))


def bpfo_range(bearing, count):
    stoutest, slimmest = sorted(
        Bearing.from_geometry("", geometry).bpfo
        for geometry in bearing.alternatives
        if geometry.elements == count
    )
    return stoutest, slimmest


def counts(bearing):
    return sorted({geometry.elements for geometry in bearing.alternatives})


@pytest.mark.parametrize(("name", "count", "bpfo"), PUBLISHED + QUOTED)
def test_known_bearings_lie_inside_their_own_estimates(name, count, bpfo):
    least, most = bpfo_range(estimated(name), count)
    assert least <= bpfo <= most < 1.08 * least


def test_common_sizes_have_few_counts():
    assert counts(find_bearing("25x52")) == [8, 9]
    assert counts(find_bearing("6308")) == [8]
    assert find_bearing("25x52").bpfo == pytest.approx(find_bearing("6205").bpfo, rel=0.01)


@pytest.mark.parametrize(
    "series",
    ["618", "619", "60", "62", "63", "64", "70", "73", "33", "13", "NU10", "NU4", "QJ3", "313", "329", "239"],
)
def test_every_size_has_an_estimate_that_can_be_built(series):
    for code in (4, 5, 8, 12, 20) if series[-1] == "4" else (*range(23), 24, 30, 40):
        bearing = estimated(f"{series}{code:02}")
        assert len(bearing.alternatives) == 2 * len(counts(bearing))
        least, most = bpfo_range(bearing, bearing.geometry.elements)
        assert least <= bearing.bpfo <= most
        for geometry in bearing.alternatives:
            assert geometry.element_mm < geometry.pitch_mm * math.sin(math.pi / geometry.elements)
        check_bearing(bearing)


def test_outside_diameters_grow_with_the_bore_and_the_series():
    table = outside_diameters()
    for sizes in table.values():
        assert all(a < b and a < sizes[a] < sizes[b] for a, b in pairwise(sizes))
    for bore in table["2"]:
        assert all(a < b for a, b in pairwise(sizes[bore] for sizes in table.values() if bore in sizes))


# Number, bore and outside diameter as the BOLTS, BOSL2 and bd_warehouse part libraries have them.
LIBRARY_SIZES = """
607 7 19, 609 9 24, 623 3 10, 624 4 13, 625 5 16, 626 6 19, 627 7 22, 629 9 26, 634 4 16, 635 5 19,
6000 10 26, 6001 12 28, 6002 15 32, 6003 17 35, 6005 25 47, 6006 30 55, 6007 35 62, 16100 10 28, 16101 12 30,
6200 10 30, 6201 12 32, 6202 15 35, 6207 35 72, 6209 45 85, 6211 55 100, 6212 60 110, 6300 10 35, 6301 12 37,
6302 15 42, 6303 17 47, 6304 20 52, 6305 25 62, 6307 35 80, 6309 45 100, 6310 50 110, 6311 55 120,
6312 60 130, 6403 17 62, 6800 10 19, 6801 12 21, 6802 15 24, 6803 17 26, 6804 20 32, 6806 30 42, 6900 10 22,
6901 12 24, 6902 15 28, 6903 17 30, 6904 20 37, 6905 25 42, 6906 30 47, 6907 35 55, 6908 40 62,
320/22 22 44, 320/32 32 58, 302/28 28 58, 33205 25 52, 32306 30 72
"""


def test_sizes_agree_with_part_libraries():
    for number, bore, outside in map(str.split, LIBRARY_SIZES.split(",")):
        insides = read_designation(number).insides
        assert (insides.bore_mm, insides.outside_mm) == (float(bore), float(outside)), number


@pytest.mark.parametrize(
    ("typed", "today"),
    [
        *(
            ("205", "6205"),
            ("180205", "6205-2RS"),
            ("80308", "6308-2Z"),
            ("105", "6005"),
            ("1000905", "61905"),
        ),
        *(
            ("36205", "7205 C"),
            ("46306", "7306 AC"),
            ("7505E", "32205 E"),
            ("2007106", "32006"),
            ("3510", "22210"),
        ),
        *(
            ("6205轴承", "6205"),
            ("深沟球轴承 6308-2RS", "6308-2RS"),
            ("哈轴6205", "HRB 6205"),
            ("6308 bearing", "6308"),
        ),
    ],
)
def test_old_codes_and_words_around_a_number(typed, today):
    assert find_bearing(typed).geometry == find_bearing(today).geometry


@pytest.mark.parametrize(
    ("name", "bore", "outside"),
    [
        ("4205", 25, 52),
        ("6704ZZ", 20, 27),
        ("628/4", 4, 9),
        ("UCX05", 30, 62),
        ("23248", 240, 440),
        ("60/500", 500, 720),
    ],
)
def test_less_common_sizes(name, bore, outside):
    assert find_bearing(name).geometry.pitch_mm == (bore + outside) / 2


def test_a_code_of_two_meanings_is_searched_as_both():
    def counts(name):
        return {each.elements for each in find_bearing(name).alternatives}

    assert counts("7204E") == counts("7204") >= counts("7204 B") | counts("HRB 30204") > counts("SKF 7204")
    assert "tapered 30204" in str(find_bearing("7204E").source)
    assert "tapered" not in str(find_bearing("7204 BEP").source)
