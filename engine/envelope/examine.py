"""What the envelope spectra show at one shaft speed. It needs no model."""

from dataclasses import replace
from itertools import product

import numpy as np

from engine.bearings.bearing import Bearing
from engine.curve import peaks_kept
from engine.envelope.combs import Comb, CombSearch
from engine.envelope.evidence import EnvelopeEvidence, Impacts, PlaceEvidence, Strength
from engine.envelope.line_table import bursts_evidence, comb_evidence
from engine.envelope.patterns import fastest_order, patterns
from engine.envelope.peaks import Peaks, is_mains, is_multiple, is_set_aside
from engine.envelope.places import SIDES, Ranking, rank_places
from engine.envelope.spectra import Spectra
from engine.envelope.strangers import belongs_to, strongest_train
from engine.notice import Notice, notice

_UNCONFIRMED = 0.03  # how far off a speed is taken to be where no line confirms it, slip aside
_SPECTRUM_POINTS = 2000


def examine(spectra: Spectra, shaft_hz: float, confirmed: bool, bearing: Bearing | None) -> EnvelopeEvidence:
    """`confirmed` where the recording's own lines gave `shaft_hz`."""
    peaks, bin_hz = spectra.peaks, spectra.bin_hz
    hum = is_mains(peaks, bin_hz, None if confirmed else shaft_hz)
    free = peaks.where(~hum & ~is_multiple(peaks.hz, shaft_hz, bin_hz))
    # The sidebands of what was set aside would pass for another fault.
    for own_hz, side in product(spectra.set_aside_hz, range(-SIDES, SIDES + 1)):
        free = free.where(~is_set_aside(free.hz - side * shaft_hz, own_hz, bin_hz))
    search = CombSearch(spectra, free, shaft_hz, 0 if confirmed else _UNCONFIRMED)
    ranking = rank_places(search, spectra, free, shaft_hz, bearing) if bearing else Ranking([])
    stranger, seen = strongest_train(search, free, shaft_hz), ranking.seen
    if stranger and seen:
        # A verdict must account for the tallest lines.
        if stranger.score < seen[0].score or any(belongs_to(stranger, comb, shaft_hz) for comb in seen):
            stranger = None
        else:
            ranking = replace(ranking, doubt=notice("outweighed", hz=seen[0].hz, place=seen[0].pattern.place))
    if not (stranger or any(comb.strength == "clear" for comb in seen)):
        turning = peaks.where(~hum & is_multiple(peaks.hz, shaft_hz / 2, bin_hz))
        stranger = strongest_train(CombSearch(spectra, turning, shaft_hz, 0), turning, shaft_hz)
    evidence = _evidence(ranking, stranger, spectra, free, shaft_hz, bearing)
    return evidence.doubted(ranking.doubt) if ranking.doubt else evidence


def examine_without_speed(spectra: Spectra) -> EnvelopeEvidence:
    """All that can be told then is the rate of any regular impacts."""
    peaks = spectra.peaks
    free = peaks.where(~is_mains(peaks, spectra.bin_hz, None))
    scale_hz = spectra.top_hz / 37  # stands in for the shaft, and is no multiple of anything
    stranger = strongest_train(CombSearch(spectra, free, scale_hz, 0), free, scale_hz)
    evidence = _evidence(Ranking([]), stranger, spectra, free, scale_hz, None)
    return replace(evidence, shaft_hz=None, impacts=Impacts(stranger.hz, None, False) if stranger else None)


def _evidence(
    ranking: Ranking,
    stranger: Comb | None,
    spectra: Spectra,
    free: Peaks,
    shaft_hz: float,
    bearing: Bearing | None,
) -> EnvelopeEvidence:
    bursts, seen = ranking.bursts, ranking.seen
    places = [
        bursts_evidence(comb, bursts, shaft_hz)
        if bursts and comb in seen
        else comb_evidence(comb, free, shaft_hz, spectra)
        for comb in ranking.combs
    ]
    strength: Strength = seen[0].strength if seen else "none"
    shown = [each for each in places if each.strength == "clear"] or places[: bool(seen)]
    notices = [_lines_seen(each, bool(bursts)) for each in shown]
    impacts = None
    if stranger:
        with_shaft = bool(is_multiple(np.array(stranger.hz), shaft_hz / 2, spectra.bin_hz))
        impacts = Impacts(stranger.hz, stranger.hz / shaft_hz, with_shaft)
    elif bearing and not seen:
        out_of_reach = 2 * fastest_order(bearing) * shaft_hz > spectra.top_hz
        notices = [notice("rate_too_low" if out_of_reach else "no_pattern")]
    best = seen[0] if strength == "clear" and not ranking.doubt else stranger or next(iter(seen), None)
    index = best.band if best else next(at for at, band in enumerate(spectra.bands) if band.whitened)
    band, levels = (
        spectra.bands[index],
        bursts.levels if bursts and best is not stranger else spectra.levels[index],
    )
    order = [pattern.place for pattern in patterns(bearing)]
    return EnvelopeEvidence(
        strength=strength,
        # Modulation at FTF that dies away comes from an element as well as from the cage.
        named=tuple(each.place for each in shown if (each.place, strength) != ("cage", "weak")),
        margin=min((comb.margin for comb in seen if comb.strength == strength), default=0.0),
        notices=tuple(notices),
        shaft_hz=shaft_hz,
        channel=band.channel,
        band_hz=(band.low_hz, band.high_hz),
        whitened=band.whitened,
        spectrum=peaks_kept(np.arange(len(levels)) * spectra.bin_hz, levels, _SPECTRUM_POINTS),
        places=tuple(sorted(places, key=lambda each: order.index(each.place))),
        impacts=impacts,
    )


def _lines_seen(seen: PlaceEvidence, bursts: bool) -> Notice:
    harmonics = [line for line in seen.lines if line.found_hz and not (line.side or line.shared)]
    if bursts:
        code = "humps"
    elif seen.strength == "weak":
        code = "weak_cage_lines" if seen.place == "cage" else "weak_lines"
    elif seen.has_sidebands:
        code = "clear_lines_cage_sidebands" if seen.place == "element" else "clear_lines_shaft_sidebands"
    else:
        code = "clear_lines"
    return notice(code, place=seen.place, harmonics=len(harmonics), hz=seen.hz, expected_hz=seen.expected_hz)
