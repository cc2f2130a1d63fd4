"""The features that a model relies on, as text and as figures."""

from itertools import pairwise

import numpy as np

from engine.core.bearings.places import FAULT_LINES, PLACE_COLOURS
from engine.core.chart import Colour, Series
from engine.core.curve import Array
from engine.core.language.numbers import percent
from engine.core.language.phrases import Phrase, capitalized, paragraph, phrase, tr
from engine.learning.card import ModelCard, place_name
from engine.learning.reliance import LINES, SPECTRUM, Envelopes, Family, LineReliance
from engine.presentation.reports.content import Figure

_FAMILIES: dict[Family, Phrase] = {
    "level": phrase("the overall level"),
    "impulsiveness": phrase("the sharpness of impacts"),
    "mode_frequencies": phrase("resonance frequencies"),
    "mode_energies": phrase("resonance strengths"),
    "envelope": phrase("the rhythm of impacts"),
    "shaft": phrase("the shaft's harmonics"),
}
_ENVELOPES: dict[Envelopes, Phrase] = {
    "plain": phrase("plain frequency bands"),
    "whitened": phrase("frequency bands with the resonances levelled"),
    "modes": phrase("the VMD modes"),
    "all": phrase("frequency bands and VMD modes together"),
}
_MOST_ROWS = 12


def reliance_text(card: ModelCard) -> str:
    """Return a paragraph on the features that a model relies on, or "" if its card does not record them."""
    if not card.reliance:
        return ""
    leading = [tr("{name} ({note})", name=name, note=percent(share)) for name, share in _ranked(card)[:2]]
    said = [phrase("The model tells its classes apart most by {features:and}.", features=leading)]
    if lines := card.reliance.lines:
        if lines.for_new_bearings:
            said.append(
                phrase(
                    "On a bearing that it does not know, it leans on the fault lines, which did better on "
                    "held-out specimens."
                )
            )
        else:
            said.append(phrase("On a recording unlike its data, it leans on the fault lines."))
        said.append(
            phrase("It reads those in the envelopes of {source}.", source=_ENVELOPES[lines.envelopes])
        )
    return paragraph(said)


def reliance_figures(card: ModelCard) -> list[Figure]:
    if not card.reliance:
        return []
    lines = card.reliance.lines
    return [_shares_figure(_ranked(card)[::-1]), *([_lines_figure(lines)] if lines else [])]


def _ranked(card: ModelCard) -> list[tuple[Phrase, float]]:
    assert card.reliance
    names, edges = dict(_FAMILIES), np.linspace(0, card.reliance.top_hz, len(SPECTRUM) + 1)
    for quarter, (low, high) in zip(SPECTRUM, pairwise(edges), strict=True):
        names[quarter] = phrase("the {low:,.0f}–{high:,.0f} Hz band", low=low, high=high)
    shares = card.reliance.shares
    return [(names[family], shares[family]) for family in sorted(shares, key=lambda each: -shares[each])]


def _shares_figure(rows: list[tuple[Phrase, float]]) -> Figure:
    percents = 100 * np.array([share for _, share in rows])
    return Figure(
        tr("What tells the classes apart"),
        tr("Share of the difference between classes (%)"),
        "",
        _bars(percents, np.arange(len(rows)), 0),
        x_range=(0, 1.1 * float(percents.max()) or 1),
        y_names=[capitalized(name) for name, _ in rows],
        height=_height(len(rows)),
    )


def _lines_figure(lines: LineReliance) -> Figure:
    places = list(lines.heights_db)[:_MOST_ROWS][::-1]
    decibels = np.array([lines.heights_db[place] for place in places])
    series = []
    for column, line in enumerate(LINES):
        rows = np.arange(len(places)) + 0.17 * ((len(LINES) - 1) / 2 - column)
        series += _bars(decibels[:, column], rows, PLACE_COLOURS[line], FAULT_LINES[line])
    return Figure(
        tr("The fault lines that it learned"),
        tr("Mean height (dB); noise alone gives about 5"),
        "",
        series,
        x_range=(0, 1.1 * float(decibels.max()) or 1),
        y_names=[capitalized(place_name(place)) for place in places],
        height=_height(3 * len(places)),
    )


def _bars(lengths: Array, rows: Array, colour: Colour, name: str = "") -> list[Series]:
    stems = [
        Series(np.array([0, length]), np.array([row, row]), "", colour, "bold")
        for length, row in zip(lengths, rows, strict=True)
    ]
    rising = np.argsort(lengths)
    return [*stems, Series(lengths[rising], rows[rising], name, colour, "dots")]


def _height(rows: int) -> float:
    return 60 + 12 * rows
