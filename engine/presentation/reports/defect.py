"""The averaged passage over a defect and the drawing of the bearing, for window and report."""

from collections.abc import Sequence

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import CONDITION_NAMES, PLACE_COLOURS, Location, Place
from engine.core.bearings.raceway import Raceway
from engine.core.chart import Colour, Mark, Series
from engine.core.language.phrases import Phrase, paragraph, phrase, phrase_as, tr
from engine.diagnosis.damage.length import Length, Passage
from engine.presentation.reports.content import Block, Figure, Heading, Text
from engine.presentation.wording.damage import full_length_text

ANGLE, OVER_QUIET = phrase("Angle on the raceway (°)"), phrase("Impact (dB)")
_RING_DEPTH = 0.5  # of the element's diameter; the rings' true thickness is not known


def passage_title(passage: Passage) -> Phrase:
    return phrase("Passage over the {place}", place=CONDITION_NAMES[passage.raceway.race])


def passage_series(passage: Passage) -> Series:
    return Series(passage.curve.x, passage.curve.y, colour=PLACE_COLOURS[passage.raceway.race])


def passage_marks(passage: Passage) -> list[Mark]:
    names = phrase_as("into a spall", "Entry"), phrase_as("from a spall", "Exit")
    return [Mark(at, name, "danger") for at, name in zip(passage.marks or (), names, strict=False)]


def passage_note(passage: Passage) -> str:
    """Return how to read the passage, and what it cannot show."""
    said = [tr("The median of {count} passages, aligned on their strongest impact.", count=passage.count)]
    if passage.marks:
        said.append(
            tr(
                "The length adds {degrees:.1f}° to the gap between the marks, where the element rests on the "
                "edges. Two pits, or a spall that reaches past most of the {spacing:.0f}° between elements, "
                "would look the same.",
                degrees=passage.raceway.bridged_deg(),
                spacing=passage.raceway.spacing_deg,
            )
        )
        said.append(tr("The defect's place around the ring is not measured."))
    elif not passage.stretch:
        said.append(tr("It shows no separate entry and exit, so no length is given."))
    return paragraph(said)


def bearing_drawing(bearing: Bearing, places: Sequence[Location], lengths: Sequence[Length]) -> list[Series]:
    """Return the bearing's outline in the unit circle, with damaged parts coloured and defects to scale."""
    shape = next((each.raceway for each in lengths), None) or Raceway.of(bearing, "outer")
    ball = min(shape.slenderness, 0.9 * np.sin(np.pi / shape.elements))
    pitch = 1 / (1 + ball * (1 + 2 * _RING_DEPTH))
    ball *= pitch
    races = {"outer": pitch + ball, "inner": pitch - ball}

    def part(place: Place, radius: float, centre: complex = 0) -> Series:
        damaged = place in places and centre.real >= 0.99 * abs(centre)  # only one element is marked
        return _arc(radius, 360, PLACE_COLOURS[place] if damaged else "muted", damaged, centre)

    turns = np.exp(2j * np.pi * np.arange(shape.elements) / shape.elements)
    series = [part("cage", pitch), *(part("element", ball, pitch * turn) for turn in turns)]
    series += [part("outer", races["outer"]), part("outer", 1)]
    series += [
        part("inner", races["inner"]),
        part("inner", max(0.05, races["inner"] - 2 * _RING_DEPTH * ball)),
    ]
    for length in (each for each in lengths if each.deg):
        race = length.raceway.race
        depths = np.linspace(0, 0.6 * ball if race == "outer" else -0.6 * ball, 12)
        series += [_arc(races[race] + depth, length.deg or 0, "danger", True) for depth in depths]
    return series


def _arc(radius: float, degrees: float, colour: Colour, bold: bool, centre: complex = 0) -> Series:
    """Return an arc that is centred on the bottom of the drawing, where the load usually bears."""
    angles = np.radians(np.linspace(-degrees / 2, degrees / 2, 24 if centre else 4 + int(degrees / 5)))
    points = -1j * (centre + radius * np.exp(1j * angles))
    return Series(points.real, points.imag, colour=colour, style="bold" if bold else "line")


def defect_blocks(passages: Sequence[Passage], bearing: Bearing) -> list[Block]:
    blocks: list[Block] = [Heading(tr("The defect"))] if passages else []
    for passage in passages:
        length = passage.length
        figure = Figure(
            str(passage_title(passage)),
            str(ANGLE),
            str(OVER_QUIET),
            [passage_series(passage)],
            passage_marks(passage),
            height=140,
            captioned=True,
            drawing=bearing_drawing(bearing, [passage.raceway.race], [length] if length else []),
        )
        blocks += [figure, Text(paragraph([full_length_text(length), passage_note(passage)]), muted=True)]
    return blocks
