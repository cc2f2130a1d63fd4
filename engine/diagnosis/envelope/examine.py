"""Evidence for an analyst to check, drawn from the scored hypotheses: a band, its spectrum and lines."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.bearings.fault_orders import Impacts, fastest_order
from engine.core.bearings.places import FAULT_LINES, Place
from engine.core.curve import Array, peaks_kept
from engine.core.notice import Notice, notice
from engine.diagnosis.envelope.demodulation import WHITENED
from engine.diagnosis.envelope.detection_limit import detection_limit_db
from engine.diagnosis.envelope.evidence import EnvelopeEvidence, PlaceEvidence, Strength
from engine.diagnosis.envelope.hypotheses import (
    HARMONICS,
    SYNCHRONOUS,
    UNEXPLAINED,
    hump_heights,
    in_step,
    places_of,
)
from engine.diagnosis.envelope.line_table import LINE_LEVEL, hump_table, line_table
from engine.diagnosis.envelope.scoring import CLEAR, SAME_SPEED, SURE, SUSPECT, ScoredHypotheses
from engine.dsp.noise_floor import floor_from

_WORTH_SHOWING = 0.1  # least probability for a place's lines to be listed, or to be the runner-up
_FEWEST_REVOLUTIONS = 15  # with fewer, fault lines merge with shaft harmonics, so finding none says little
_FEWEST_SAMPLES_PER_IMPACT = 10
_SPECTRUM_POINTS = 2000


class _View(NamedTuple):
    """The spectrum that shows one source best."""

    rate: float
    band: int
    whitened: int
    height_db: float  # weighted mean height of the harmonics above the level that noise reaches
    humped: bool = False


def examine(scored: ScoredHypotheses) -> EnvelopeEvidence:
    spectra, bearing, shaft_hz = scored.combs.spectra, scored.bearing, scored.shaft_hz
    searched = places_of(bearing) if bearing and shaft_hz else ()
    views = {place: _view(scored, source, place) for source, place in enumerate(searched)}
    places = [_place(scored, source, place, views[place]) for source, place in enumerate(searched)]
    ranked = sorted(places, key=lambda each: -(each.probability or 0))
    clear = [each for each in ranked if each.strength == "clear"]
    shown = clear or [each for each in ranked[:1] if (each.probability or 0) >= SUSPECT]
    notices = [_lines_seen(each, views[each.place].humped) for each in shown]
    notices += [] if clear else _other_speed(scored)
    notices += _runner_up(ranked[len(shown) :]) if shown else []
    impacts, of_impacts = _impacts(scored, shown)
    obstacle = _obstacle(scored) if searched else None
    suspect = bool(shown) or bool(scored.scores.damage >= SUSPECT)
    if suspect and not shown and (not impacts or impacts.with_shaft):
        of_impacts = _view(scored, UNEXPLAINED)
        notices.append(notice("suspect_impacts", hz=scored.hz(of_impacts.rate)))
    if obstacle and not clear:
        notices.append(obstacle)
    elif searched and not (suspect or impacts):
        notices.append(notice("no_pattern"))
    limit_db = detection_limit_db(spectra, shaft_hz) if searched and shaft_hz and not obstacle else None
    view = views[shown[0].place] if shown else of_impacts or _overview(scored)
    return EnvelopeEvidence(
        strength="clear" if clear else "weak" if shown else "none",
        named=tuple(each.place for each in shown),
        notices=tuple(notices),
        shaft_hz=shaft_hz,
        channel=int(spectra.channels[view.band]),
        band_hz=spectra.band_hz(view.band),
        whitened=bool(view.whitened),
        spectrum=peaks_kept(
            np.arange(spectra.bins) * spectra.bin_hz, _levels(scored, view), _SPECTRUM_POINTS
        ),
        places=tuple(sorted(places, key=lambda each: list(FAULT_LINES).index(each.place))),
        impacts=impacts,
        in_doubt=bool(scored.scores.damage >= SURE) and not clear,
        suspect=suspect,
        obstacle=obstacle,
        detection_limit_db=limit_db,
    )


def _view(scored: ScoredHypotheses, source: int, place: Place | None = None) -> _View:
    at, combs = scored.likeliest if scored.chosen is None else scored.chosen, scored.combs
    rate, band = float(scored.tried.rates[at, source]), int(scored.tried.bands[at, source, 0])
    levels = combs.tops[:, band, combs.bin_at(rate * HARMONICS)]
    heights = 10 * np.log10(np.maximum(levels / LINE_LEVEL, 1)) @ HARMONICS**-0.5 / np.sum(HARMONICS**-0.5)
    if place == "element":
        humps_db = float(hump_heights(combs.spectra, np.array([rate]))[0, band]) * 10 / math.log(10)
        if humps_db > 2 * heights.max():
            return _View(rate, band, WHITENED, humps_db / 3, True)
    return _View(rate, band, int(heights.argmax()), float(heights.max()))


def _overview(scored: ScoredHypotheses) -> _View:
    """Return the view of the widest band, which best shows that there are no lines."""
    return _View(0, int(np.ptp(scored.combs.spectra.edges, axis=1).argmax()), WHITENED, 0)


def _levels(scored: ScoredHypotheses, view: _View) -> Array:
    spectra = scored.combs.spectra
    levels, floors = spectra.levels[view.whitened, view.band], spectra.floors[view.whitened, view.band]
    if not view.humped:
        return levels
    # The noise floor follows the humps, so they show only against a flat floor.
    return levels * floor_from(floors, spectra.block, spectra.bins) / np.median(floors)


def _place(scored: ScoredHypotheses, source: int, place: Place, view: _View) -> PlaceEvidence:
    assert scored.shaft_hz
    probability = float(scored.places[source])
    order = float(scored.tried.expected[scored.chosen, source])
    strength: Strength = (
        "clear" if probability >= CLEAR else "weak" if probability >= _WORTH_SHOWING else "none"
    )
    expected_hz = order * scored.shaft_hz
    if view.humped and strength != "none":
        lines = hump_table(scored, expected_hz, view.rate, view.band)
    else:
        levels = None if strength == "none" else _levels(scored, view)
        lines = line_table(scored, place, order, view.rate, levels)
    found_hz, score = lines[0].found_hz if lines else None, view.height_db * probability
    return PlaceEvidence(place, expected_hz, found_hz, score, strength, lines, probability)


def _runner_up(others: list[PlaceEvidence]) -> list[Notice]:
    close = [each for each in others[:1] if each.strength == "weak"]
    return [notice("runner_up", place=each.place, probability=each.probability) for each in close]


def _other_speed(scored: ScoredHypotheses) -> list[Notice]:
    """Return a notice of the likeliest speed, if it is plausible but was not sure enough to be used."""
    hz = scored.hz(scored.tried.speeds[scored.likeliest])
    probability = float(scored.scores.speeds[scored.likeliest])
    if probability < SUSPECT or abs((scored.shaft_hz or 0) / hz - 1) < SAME_SPEED:
        return []
    return [notice("other_speed_likely", rpm=60 * hz, probability=probability)]


def _impacts(scored: ScoredHypotheses, shown: list[PlaceEvidence]) -> tuple[Impacts | None, _View | None]:
    """Return any regular impacts that the places shown do not account for."""
    shaft_hz = scored.shaft_hz
    chances = scored.scores.sources[scored.likeliest if scored.chosen is None else scored.chosen]
    for source in (UNEXPLAINED, SYNCHRONOUS):
        if chances[source] < SURE or (shown and source == SYNCHRONOUS):
            continue
        view = _view(scored, source)
        hz = scored.hz(view.rate)
        if not any(_is_of(hz, each, shaft_hz or 0) for each in shown):
            with_shaft = shaft_hz and in_step(np.array(view.rate), np.array(shaft_hz / 2 / scored.hz(1)))
            return Impacts(hz, hz / shaft_hz if shaft_hz else None, bool(with_shaft)), view
    return None, None


def _is_of(hz: float, place: PlaceEvidence, shaft_hz: float) -> bool:
    """Return whether `hz` is a low harmonic or a near sideband of that place's fault frequency."""
    lines = place.hz * np.array([[0.5], [1], [2], [3]]) + shaft_hz * np.arange(-2, 3)
    return bool(np.abs(lines / hz - 1).min() < 0.02)


def _obstacle(scored: ScoredHypotheses) -> Notice | None:
    """Return the reason, if any, why an absence of fault lines would prove little."""
    spectra, shaft_hz = scored.combs.spectra, scored.shaft_hz
    assert shaft_hz
    fastest_hz = fastest_order(scored.bearing) * shaft_hz
    if spectra.sample_rate_hz < _FEWEST_SAMPLES_PER_IMPACT * fastest_hz:
        return notice("rate_too_low", needed_hz=4 * _FEWEST_SAMPLES_PER_IMPACT * fastest_hz)
    if (revolutions := shaft_hz / spectra.bin_hz) < _FEWEST_REVOLUTIONS:
        return notice("too_few_turns", revolutions=revolutions, seconds=50 / shaft_hz)
    if scored.speed_probability < 1 - SURE:
        return notice("speed_unlikely", rpm=60 * shaft_hz)
    return None


def _lines_seen(seen: PlaceEvidence, humped: bool) -> Notice:
    harmonics = [line for line in seen.lines if line.found_hz and not line.side]
    if seen.strength == "weak":
        code = "suspect_humps" if humped else "suspect_lines"
    elif humped:
        code = "humps"
    elif seen.has_sidebands:
        code = "clear_lines_cage_sidebands" if seen.place == "element" else "clear_lines_shaft_sidebands"
    else:
        code = "clear_lines"
    values = {
        "place": seen.place,
        "harmonics": len(harmonics),
        "hz": seen.hz,
        "expected_hz": seen.expected_hz,
    }
    return notice(code, probability=seen.probability, **values)
