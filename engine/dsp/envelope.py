"""Envelope analysis of a whole recording at a bearing's fault frequencies. It needs no model."""

from dataclasses import replace

import numpy as np

from engine.bearing import CONDITION_NAMES, Bearing, Location
from engine.control import Control
from engine.curve import Array, peaks_kept
from engine.dsp.envelope_combs import HARMONICS, LINE_LEVEL, Comb, CombSearch, line_places, patterns
from engine.dsp.envelope_lines import (
    SPEED_TOLERANCE,
    LineSums,
    Peaks,
    find_peaks,
    is_mains,
    is_multiple,
    refine_shaft,
)
from engine.dsp.envelope_spectra import Spectra, band_bank, envelope_spectra
from engine.dsp.evidence import EnvelopeEvidence, FaultEvidence, Line, Strength

_SLIP = 0.02
_RANKS: dict[Strength, int] = {"none": 0, "weak": 1, "clear": 2}
_RIVAL_SHARE = 0.9  # of the leader's score, from which another fault explains its lines as well
_SPECTRUM_POINTS = 2000


def examine(
    samples: Array, sample_rate_hz: float, rpm: float, bearing: Bearing, control: Control
) -> EnvelopeEvidence:
    stated_hz = rpm / 60
    fastest_hz = max(bearing.bpfo, bearing.bpfi, 2 * bearing.bsf) * stated_hz
    top_hz = min((HARMONICS + 0.4) * fastest_hz, sample_rate_hz / 2)
    bands = band_bank(sample_rate_hz, 3 * fastest_hz)
    spectra = envelope_spectra(samples, sample_rate_hz, stated_hz, bands, top_hz, control)
    peaks = find_peaks(spectra.levels, spectra.depths, spectra.bin_hz)
    measured_hz = refine_shaft(spectra, peaks, stated_hz)
    shaft_hz = measured_hz or stated_hz
    slip = _SLIP if measured_hz else SPEED_TOLERANCE
    free = peaks.where(~is_multiple(peaks.hz, shaft_hz, spectra.bin_hz) & ~is_mains(peaks, spectra.bin_hz))
    search = CombSearch(spectra, free, LineSums(peaks, spectra), shaft_hz, slip)
    combs = [search.best(pattern) for pattern in patterns(bearing)]
    control.check()
    leader = max(combs, key=_precedence)
    rivals: list[Comb] = []
    if leader.strength != "none":
        # One fault's harmonics and sidebands pass for another's, so the others get only what is left.
        search = search.without(_explained(leader, free, shaft_hz, spectra.bin_hz))
        rivals = [comb for comb in combs if comb is not leader and _same_lines(comb, leader)]
        if rivals:
            leader = replace(leader, strength="weak")
        combs = [leader if comb.pattern == leader.pattern else search.best(comb.pattern) for comb in combs]

    faults = tuple(_fault_evidence(comb, free, shaft_hz, spectra) for comb in combs)
    clear = [comb for comb in combs if comb.strength == "clear"]
    location: Location | None = "combined" if len(clear) > 1 else leader.pattern.location
    if rivals or leader.strength == "none" or (location, leader.strength) == ("cage", "weak"):
        location = None
    shown = leader.band if leader.strength != "none" else _widest_whitened(spectra)
    band, levels = spectra.bands[shown], spectra.levels[shown]
    return EnvelopeEvidence(
        strength=leader.strength,
        location=location,
        confidence=_confidence(clear or [leader]) if location else 0.0,
        sentence=_sentence(leader, rivals, faults, out_of_reach=2 * fastest_hz > top_hz),
        shaft_hz=shaft_hz,
        band_hz=(band.low_hz, band.high_hz),
        whitened=band.whitened,
        spectrum=peaks_kept(np.arange(len(levels)) * spectra.bin_hz, levels, _SPECTRUM_POINTS),
        faults=faults,
    )


def _precedence(comb: Comb) -> tuple[int, float]:
    # Cage lines come with damage elsewhere too, so they lead only when they are much the stronger.
    return _RANKS[comb.strength], comb.score * (0.5 if comb.pattern.location == "cage" else 1)


def _same_lines(comb: Comb, leader: Comb) -> bool:
    alike = abs(comb.hz / leader.hz - 1) < 0.01
    return alike and comb.strength == leader.strength and comb.score >= _RIVAL_SHARE * leader.score


def _explained(comb: Comb, peaks: Peaks, shaft_hz: float, bin_hz: float) -> Array:
    """The peaks that this fault can account for: all its harmonics, and any sidebands they may carry."""
    pattern = comb.pattern
    cage_hz = comb.hz * pattern.sideband_order / pattern.order
    spacing, sides = (cage_hz, 3) if pattern.location == "element" else (shaft_hz, 4)
    reach = bin_hz + max(comb.spread, 0.002) * peaks.hz
    explained = np.zeros(len(peaks.hz), bool)
    for side in (0,) if pattern.location == "cage" else range(-sides, sides + 1):
        carrier = peaks.hz - side * spacing
        explained |= np.abs(carrier - comb.hz * np.rint(carrier / comb.hz)) <= reach
    if pattern.location != "cage":
        explained |= peaks.hz < 0.6 * shaft_hz  # the cage's own line
    return explained


def _widest_whitened(spectra: Spectra) -> int:
    return next(index for index, band in enumerate(spectra.bands) if band.whitened)


def _fault_evidence(comb: Comb, peaks: Peaks, shaft_hz: float, spectra: Spectra) -> FaultEvidence:
    pattern = comb.pattern
    peaks = peaks.where((peaks.band == comb.band) & (peaks.level >= LINE_LEVEL))
    levels = spectra.levels[comb.band]
    places, reaches = line_places(pattern, np.array(comb.hz), np.array(comb.spread), spectra.bin_hz)
    lines = []
    for (harmonic, side), place, reach in zip(pattern.lines, places, reaches, strict=True):
        expected_hz = (harmonic * pattern.order + side * pattern.sideband_order) * shaft_hz
        if round(expected_hz / spectra.bin_hz) >= len(levels):
            continue
        near = peaks.where(np.abs(peaks.hz - place) <= reach + spectra.bin_hz / 4)
        if len(near.hz) and comb.strength != "none":
            found_hz, level = float(near.hz[near.level.argmax()]), near.level.max()
        else:
            found_hz, level = None, levels[round(expected_hz / spectra.bin_hz)]
        name = _line_name(pattern.name, harmonic)
        if side:
            name += f" {'+' if side > 0 else '−'} 1 × {pattern.sideband_name}"
        lines.append(Line(name, bool(side), expected_hz, found_hz, float(10 * np.log10(max(level, 1)))))
    found_hz = lines[0].found_hz if lines else None
    return FaultEvidence(
        pattern.location,
        pattern.name,
        pattern.order * shaft_hz,
        found_hz,
        comb.score,
        comb.strength,
        tuple(lines),
    )


def _line_name(fundamental: str, harmonic: int) -> str:
    if fundamental == "2 × BSF":
        return f"{2 * harmonic} × BSF"
    return fundamental if harmonic == 1 else f"{harmonic} × {fundamental}"


def _confidence(combs: list[Comb]) -> float:
    """0.8 at the threshold of "clear" and never above 0.99: a grade of the margin, not a frequency."""
    margin = min(comb.margin for comb in combs)
    if combs[0].strength == "clear":
        return 0.99 - 0.19 / margin**2
    return 0.3 + 0.3 * min(margin, 1)


def _sentence(leader: Comb, rivals: list[Comb], faults: tuple[FaultEvidence, ...], out_of_reach: bool) -> str:
    if leader.strength == "none":
        if out_of_reach:
            return (
                "The sample rate is too low for this speed: the fault frequencies' harmonics lie beyond it."
            )
        return "The envelope spectrum shows no pattern of lines at this bearing's fault frequencies."
    if rivals:
        places = " and the ".join(CONDITION_NAMES[comb.pattern.location] for comb in (leader, *rivals))
        return (
            f"The envelope spectrum shows impacts at {leader.hz:.4g} Hz, which fit the {places} equally well."
        )
    if leader.strength == "clear":
        clear = [fault for fault in faults if fault.strength == "clear"]
        places = " and the ".join(CONDITION_NAMES[fault.location] for fault in clear)
        return f"The envelope spectrum shows {' and '.join(map(_lines_seen, clear))}: damage to the {places}."
    fault = next(fault for fault in faults if fault.location == leader.pattern.location)
    if fault.location == "cage":
        return f"The envelope spectrum shows {_lines_seen(fault)}, which a damaged rolling element or cage can cause."
    return (
        f"The envelope spectrum shows {_lines_seen(fault)}, too faint to tell "
        f"damage to the {CONDITION_NAMES[fault.location]} from normal running."
    )


def _lines_seen(fault: FaultEvidence) -> str:
    found = [line for line in fault.lines if line.found_hz is not None]
    sidebands = sum(line.sideband for line in found)
    harmonics = len(found) - sidebands
    at = f"{fault.found_hz:.4g} Hz, " if fault.found_hz else ""
    text = f"{harmonics} harmonic{'s' * (harmonics != 1)} of {fault.name} ({at}expected {fault.expected_hz:.4g} Hz)"
    return text + f" with {'shaft' if fault.location == 'inner' else 'cage'} sidebands" * (sidebands > 1)
