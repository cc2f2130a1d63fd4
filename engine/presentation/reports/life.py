"""The report of a life test."""

from collections.abc import Iterable, Sequence

import numpy as np

from engine.core.chart import Mark, Series, Tone
from engine.core.curve import Array
from engine.core.language.counts import counted
from engine.core.language.numbers import number
from engine.core.language.phrases import Phrase, listed, phrase, phrase_as, tr
from engine.endurance.life.lives import UNIT_NAMES, Life, LifeUnit
from engine.endurance.life.result import LifeTest
from engine.endurance.life.weibull import CONFIDENCE, plotting_positions, straightened
from engine.presentation.reports.axes import PlacedNames
from engine.presentation.reports.content import (
    Answer,
    Block,
    Cell,
    Column,
    Figure,
    Heading,
    Letterhead,
    Report,
    Table,
    Text,
    cell_text,
)
from engine.presentation.wording.notices import say

_PERCENTS = (1, 2, 5, 10, 20, 30, 50, 70, 90, 99)  # the ticks of Weibull paper
_TONES: dict[str | None, Tone] = {"above": "good", "below": "danger", "undecided": "warning"}
_METHOD = phrase(
    "A two-parameter Weibull distribution was fitted by maximum likelihood, and the intervals are by "
    "likelihood ratio. In a sudden-death group, the survivors are suspensions at its first failure. A life "
    "taken from a run is estimated from its files' times, and ends at the onset of damage. The rating is "
    "ISO 281's basic one, with no adjustment for lubrication or cleanliness."
)
_LIFE, _RATED = phrase("Life"), phrase("Rated L10")


def life_report(test: LifeTest, letterhead: Letterhead) -> Report:
    results, lives = estimate_table(test), lives_table(test.lives, test.unit)
    blocks: list[Block] = [answer(test), results, weibull_figure(test), Text(str(_METHOD), muted=True)]
    return Report(
        tr("Life test report"), letterhead, [*blocks, Heading(tr("Bearings")), lives], sheets=[results, lives]
    )


def answer(test: LifeTest) -> Answer:
    def life_text(life: float) -> str:
        if not test.unit:
            return _rounded(life)
        return tr("{life} {unit}", life=_rounded(life), unit=UNIT_NAMES[test.unit])

    low, high = test.fit.l10.interval
    interval = tr("{low} to {high}", low=_rounded(low), high=life_text(high))
    facts = [
        (tr("{confidence:percent} interval", confidence=CONFIDENCE), interval),
        (
            tr("Bearings"),
            listed([counted(test.failures, "failure"), counted(test.suspensions, "suspension")]),
        ),
        (tr("ISO 281 rating"), life_text(test.rated_l10) if test.rated_l10 else ""),
        (tr("Finding"), say(*test.notices)),
    ]
    headline = tr("Estimated L10: {life}", life=life_text(test.fit.l10.value))
    return Answer(_TONES.get(test.against_rating, "muted"), headline, [each for each in facts if each[1]])


def estimate_table(test: LifeTest) -> Table:
    fit, unit = test.fit, test.unit
    rows: list[list[Cell]] = [
        [_with_unit("L10", unit), fit.l10.value, *fit.l10.interval],
        [_with_unit("L50", unit), fit.l50.value, *fit.l50.interval],
        [_with_unit(phrase_as("Weibull parameter", "Scale"), unit), fit.scale.value, *fit.scale.interval],
        [phrase_as("Weibull parameter", "Shape"), fit.shape.value, *fit.shape.interval],
    ]
    if test.rated_l10:
        rows.append([_with_unit(_RATED, unit), test.rated_l10, None, None])
    titles = (
        phrase("Weibull fit"),
        phrase_as("noun", "Estimate"),
        phrase("From ({confidence:.0%})", confidence=CONFIDENCE),
        phrase("To ({confidence:.0%})", confidence=CONFIDENCE),
    )
    return Table([Column(title) for title in titles], rows, "Weibull fit")  # not shown


def lives_table(lives: Sequence[Life], unit: LifeUnit | None) -> Table:
    """Return the lives as a table that `read_lives` can read back."""
    rows: list[list[Cell]] = [
        [each.name, each.life, phrase("yes") if each.failed else phrase("no"), each.group_size]
        for each in lives
    ]
    columns = [
        Column(phrase("Bearing")),
        Column(_with_unit(_LIFE, unit), ".5g"),
        Column(phrase_as("in a life test", "Failed")),
        Column(phrase("Group size")),
    ]
    return Table(columns, rows, "Lives")  # not shown


def weibull_figure(test: LifeTest) -> Figure:
    """Return the Weibull plot. Its y values are ln(-ln(1 - share failed)), which makes the fit straight."""
    fit = test.fit
    lives, shares = np.array(plotting_positions(test.lives)).T

    def line(ends: Sequence[float], at: Sequence[float], name: str, colour: int) -> Series:
        return Series(np.array(ends), _height(at), name, colour)

    ends = [min(0.02, max(shares[0], 0.006)), 0.98]
    fitted = [fit.scale.value * np.exp(straightened(share) / fit.shape.value) for share in ends]
    series = [
        line(fitted, ends, tr("Weibull fit"), 0),
        line(fit.l10.interval, [0.1, 0.1], tr("{confidence:percent} interval", confidence=CONFIDENCE), 2),
        line(fit.l50.interval, [0.5, 0.5], "", 2),
        Series(lives, _height(shares), tr("Failures"), 1, "dots"),
    ]
    named = {"L10": fit.l10.value, "L50": fit.l50.value, str(_RATED): test.rated_l10}
    marks = [Mark(at, f"{name} {_rounded(at)}") for name, at in named.items() if at]
    if test.rated_l10:
        series.append(Series(np.array([test.rated_l10]), _height([0.1]), str(_RATED), 4, "dots"))
    return Figure(
        tr("Weibull plot"),
        str(_with_unit(_LIFE, test.unit)),
        tr("Failed (%)"),
        series,
        marks,
        log_x=True,
        y_names=PlacedNames({straightened(each / 100): number(each) for each in _PERCENTS}),
        height=260,
    )


def share_failed(height: float) -> float:
    return float(-np.expm1(-np.exp(height)))


def _height(shares: Iterable[float]) -> Array:
    return np.array([straightened(share) for share in shares])


def _with_unit(name: str | Phrase, unit: LifeUnit | None) -> str | Phrase:
    return phrase("{name} ({unit})", name=name, unit=UNIT_NAMES[unit]) if unit else name


def _rounded(life: float) -> str:
    return cell_text(float(f"{life:.3g}"))
