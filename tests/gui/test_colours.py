from itertools import combinations, product

import numpy as np
import pytest

from engine.core.bearings.places import PLACE_COLOURS
from engine.presentation.reports.style import TONES, colour_of
from gui import theme

# Machado, Oliveira and Fernandes' simulations of colour blindness, for linear RGB.
SIGHTS = {
    "normal": np.eye(3),
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranopia": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
}
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def linear(colour):
    parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(parts > 0.04045, ((parts + 0.055) / 1.055) ** 2.4, parts / 12.92)


def seen(colour, sight):
    return TO_OKLAB @ np.cbrt(TO_CONES @ np.clip(SIGHTS[sight] @ linear(colour), 0, 1))


@pytest.mark.parametrize("sight", SIGHTS)
@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_places_stay_apart_from_each_other_and_from_the_tones(look, sight):
    places, tones = (
        [look.series[at] for at in PLACE_COLOURS.values()],
        [getattr(look, tone) for tone in TONES],
    )
    for one, other in [*combinations(places, 2), *product(places, tones)]:
        assert np.linalg.norm(seen(one, sight) - seen(other, sight)) > 0.08, (one, other)


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_every_series_has_a_contrast_of_three_to_its_plot(look):
    for colour in look.series:
        darker, lighter = sorted(
            linear(each) @ (0.2126, 0.7152, 0.0722) + 0.05 for each in (colour, look.surface)
        )
        assert lighter / darker >= 3, colour


def test_a_place_has_one_colour_in_the_window_and_in_reports():
    assert all(theme.LIGHT.series[at] == colour_of(at) for at in PLACE_COLOURS.values())
