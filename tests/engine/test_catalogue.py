from dataclasses import replace
from pathlib import Path

import pytest

from engine.core.bearings.bearing import Bearing, Geometry
from engine.core.errors import InputError
from engine.records import catalogue
from engine.records.catalogue import delete_bearing, find_bearing, list_bearings, read_bearing, save_bearing

OWN = Bearing.from_geometry("Simulated 轴承/1", Geometry(11, 6, 40, 15), "Simulated")


@pytest.mark.parametrize(
    ("name", "orders"),
    [
        ("6205", (3.5848, 5.4152, 4.7134)),
        (" za 2115", (7.0921, 8.9079, 8.3950)),
        ("er16k", (3.5724, 5.4276, 4.6453)),
    ],
)
def test_published_orders(name, orders):
    bearing = find_bearing(name)
    assert (bearing.bpfo, bearing.bpfi, 2 * bearing.bsf) == pytest.approx(orders, abs=5e-4)
    assert bearing.source


def test_own_bearings_are_saved_listed_and_deleted():
    by_orders = Bearing("Orders only", 4.1, 5.9, 2.6, 0.41)
    save_bearing(OWN)
    save_bearing(by_orders)
    assert find_bearing("simulated 轴承/1") == OWN
    assert by_orders in list_bearings()
    delete_bearing(OWN.name)
    with pytest.raises(InputError, match="Orders only"):
        find_bearing(OWN.name)


@pytest.mark.parametrize(
    ("bearing", "cause"),
    [
        (Bearing("6205", 3.5, 5.5, 2.3, 0.4), "already"),
        (Bearing(" ", 3.5, 5.5, 2.3, 0.4), "no name"),
        (Bearing("In Hz", 107, 162, 70, 12), "not Hz"),
        (Bearing("Swapped", 5.5, 3.5, 2.3, 0.4), "fault orders"),
        (Bearing.from_geometry("Radius", Geometry(9, 7.94, 19.5)), "do not fit"),
    ],
)
def test_refuses_what_cannot_be(bearing, cause):
    with pytest.raises(InputError, match=cause):
        save_bearing(bearing)


def test_a_newer_file_is_refused_and_spoils_no_other(home):
    save_bearing(OWN)
    next(home.glob("bearings/*.json")).write_text('{"version": 2}')
    assert find_bearing("6205") in list_bearings()
    with pytest.raises(InputError, match="newer"):
        find_bearing(OWN.name)


def test_version_1_opens():
    stored = read_bearing(Path(__file__).parents[1] / "fixtures" / "bearing-1.json")
    assert (stored.name, stored.geometry, stored.bpfo) == (OWN.name, OWN.geometry, pytest.approx(OWN.bpfo))
    assert not stored.estimated and not stored.outer_ring_turns


def test_an_own_bearing_whose_name_became_built_in_still_wins(monkeypatch):
    own = replace(OWN, name="6204")
    with monkeypatch.context() as earlier:
        earlier.setattr(catalogue, "published_named", lambda name: None)
        save_bearing(own)
    assert find_bearing("6204") == find_bearing("6204-2RS") == own
    assert [bearing for bearing in list_bearings() if bearing.name == "6204"] == [own]
    save_bearing(replace(own, source="Edited"))
    assert find_bearing("6204").source == "Edited"
    delete_bearing("6204")
    assert find_bearing("6204").geometry.elements == 8


def test_an_own_bearing_replaces_an_estimate():
    save_bearing(replace(OWN, name="6308"))
    assert find_bearing("6308").geometry == OWN.geometry


def test_a_turning_outer_ring_changes_only_the_cage():
    fixed = find_bearing("6308")
    turning = fixed.with_outer_ring_turning()
    assert turning == replace(fixed, ftf=1 - fixed.ftf, outer_ring_turns=True)
    assert turning.with_outer_ring_turning() == turning
