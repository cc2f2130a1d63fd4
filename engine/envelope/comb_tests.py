"""What speaks for and against a comb, band by band."""

import math
from typing import NamedTuple

import numpy as np

from engine.curve import Array
from engine.dsp.compiled import kernel, kernel_part
from engine.dsp.ranks import sort_few
from engine.envelope.comb_fit import Sought, near_shaft_line, sideband_spacing_hz, stray_hz
from engine.envelope.line_sums import LineSums, level_near, power_near

LINE_LEVEL = 7.0  # noise passes it in one bin of a thousand
_FALSE_ALARMS = 1e-3  # for each of the two tests that a comb must pass
_LEAST_HEIGHT_DB = 3  # of the average line above the band's clutter
# Sound bearings also modulate their vibration at the fault frequencies, through waviness and the passing
# load, but only slightly. Whitening spreads each impact, which halves its depth or more.
_IMPACT_DEPTH, _WHITENED_IMPACT_DEPTH = 0.3, 0.13
_NEARBY = (-12, -10, -8, -6, -4, 4, 6, 8, 10, 12)  # places beside a line, in its reaches


class Backdrop(NamedTuple):
    """What a comb must stand out from, with an entry for each band."""

    whitened: Array
    strongest: Array  # the level of the tallest line that a fault may claim
    loudest: Array  # and of any line from the shaft's up
    independent_bins: float  # that the floor rests on


class _Found(NamedTuple):
    band: int
    hz: float
    spread: float
    bin_hz: float


@kernel
def tested(
    comb: Sought, free: LineSums, every: LineSums, backdrop: Backdrop, fits: Array, trials: int
) -> Array:
    """Rows of certainty, depth, margin, and the sidebands' height with the shaft and with the cage.

    The first three are 1 where the comb just passes, and all are 0 where it has no harmonics.
    `free` are the lines that it may claim.
    """
    results = np.zeros((5, len(fits)))
    levels, scratch = np.empty(comb.harmonics), np.empty(max(len(_NEARBY), comb.harmonics))
    for band in range(len(fits)):
        found, whitened = _Found(band, fits[band, 0], fits[band, 1], comb.bin_hz), backdrop.whitened[band]
        tallest = levels[0] = _own_level(free, found, found.hz, scratch)
        if tallest == 0:
            continue
        for at in range(1, comb.harmonics):
            levels[at] = _own_level(free, found, (at + 1) * found.hz, scratch)
            tallest = max(tallest, levels[at])
        certainty = _certainty(
            levels, tallest, whitened, backdrop.independent_bins, len(fits), trials, scratch
        )
        if certainty == 0:
            continue
        with_shaft, tallest_sideband = _shaft_sidebands(comb, every, found)
        with_cage = _cage_sidebands(comb, every, found)
        if (
            # Beating tones scatter lines everywhere; a fault's are the strongest of their band, or nearly.
            tallest < 0.3 * backdrop.strongest[band]
            # However impacts are modulated, no sideband can be taller than the line that it stands beside.
            or (not comb.is_cage and tallest_sideband >= 1.2)
            # An element passes through the load with the cage, not the shaft.
            or (comb.is_element and with_shaft >= max(1.4 * with_cage, 0.2))
            or (comb.is_race and _are_satellites(comb, every, found))
            or _part_of_slower_comb(comb, every, found, (levels[0] + levels[1]) / 2)
        ):
            certainty = 0.0
        depth = _depth(comb, free, found, whitened)
        # Stronger impacts at a multiple of shaft speed leave stray lines between their own.
        least_db = _LEAST_HEIGHT_DB * (2 if backdrop.loudest[band] > 2 * tallest else 1)
        margin = min(certainty, depth, fits[band, 2] / least_db)
        if comb.is_cage:
            # An element's damage swells once per cage turn too, but smoothly: its harmonics die away.
            margin = min(margin, 2 * _median(levels[3:]) / (max(levels[0], levels[1], levels[2]) + 1e-9))
        for row, value in enumerate((certainty, depth, margin, with_shaft, with_cage)):
            results[row, band] = value
    return results


@kernel_part
def _own_level(free: LineSums, found: _Found, hz: float, scratch: Array) -> float:
    """Less what a line would gather anywhere nearby: nothing in plain noise, much in a thicket of lines."""
    reach = stray_hz(found.bin_hz, found.spread, hz)
    level = float(level_near(free, found.band, hz, reach))
    if level == 0:
        return level
    for at, reaches in enumerate(_NEARBY):
        scratch[at] = level_near(free, found.band, hz + reaches * reach, reach)
    return max(level - 3 * float(_median(scratch[: len(_NEARBY)])), 0.0)


@kernel_part
def _certainty(
    levels: Array, tallest: float, whitened: bool, independent: float, bands: int, trials: int, scratch: Array
) -> float:
    """1 where chance gives neither the strongest harmonic nor, beside a stray line, the others."""
    surprise = scratch[: len(levels)]
    for at in range(len(levels)):
        # Minus the log of the chance of the level, allowing for the error of the floor under it.
        surprise[at] = independent * math.log1p(levels[at] / independent)
    sort_few(surprise)
    others = 0.0
    for at in range(len(levels) - 1):
        others += max(surprise[at] - 4, 0.0)
    return float(
        min(
            surprise[-1] / math.log(bands * trials / _FALSE_ALARMS),
            others / math.log(bands / _FALSE_ALARMS),
            levels[0] / max(LINE_LEVEL, 0.1 * tallest),
            # A tone and its two sidebands, such as an inverter's, beat at two harmonics. Impacts make more.
            math.inf if whitened else surprise[-3] / LINE_LEVEL,
        )
    )


@kernel_part
def _depth(comb: Sought, free: LineSums, found: _Found, whitened: bool) -> float:
    """1 at the depth that takes impacts."""
    most = total = 0.0
    for harmonic in range(1, comb.harmonics + 1):
        hz = harmonic * found.hz
        power = power_near(free, found.band, hz, stray_hz(found.bin_hz, found.spread, hz))
        most, total = max(most, power), total + power
    if whitened:
        return math.sqrt(most) / _WHITENED_IMPACT_DEPTH
    # Gross damage loads the elements for most of each period, and spreads its depth over many harmonics.
    return max(math.sqrt(most), math.sqrt(max(total - most, 0.0)) / 0.8) / _IMPACT_DEPTH


@kernel_part
def _power_beside(every: LineSums, found: _Found, offset_hz: float, play: float) -> float:
    """At that offset from each of the first three harmonics."""
    power = 0.0
    for harmonic in range(1, 4):
        hz = harmonic * found.hz + offset_hz
        reach = stray_hz(found.bin_hz, found.spread, hz) + play * abs(offset_hz)
        power += power_near(every, found.band, hz, reach)
    return power


@kernel_part
def _shaft_sidebands(comb: Sought, every: LineSums, found: _Found) -> tuple[float, float]:
    """In the harmonics' own depth: the mean of the two tallest of the nearest four; the tallest of six."""
    implied_hz, doubt_hz = found.hz / comb.order, comb.doubt * comb.shaft_hz
    spacing = min(max(implied_hz, comb.shaft_hz - doubt_hz), comb.shaft_hz + doubt_hz)
    own = _power_beside(every, found, 0.0, 0.0) + 1e-12
    first = second = tallest = 0.0
    for side in (-3, -2, -1, 1, 2, 3):
        height = math.sqrt(_power_beside(every, found, side * spacing, 0.003) / own)
        tallest = max(tallest, height)
        if abs(side) < 3:
            first, second = max(first, height), max(second, min(first, height))
    return (first + second) / 2, tallest


@kernel_part
def _cage_sidebands(comb: Sought, every: LineSums, found: _Found) -> float:
    """The mean of the nearest two, in the harmonics' own depth."""
    # The bearing may be another than the one named, but any cage turns at about 0.4 of the shaft's speed.
    spacing, play = (
        (sideband_spacing_hz(comb, found.hz), 0.01) if comb.is_element else (0.4 * comb.shaft_hz, 0.08)
    )
    own = _power_beside(every, found, 0.0, 0.0) + 1e-12
    below, above = _power_beside(every, found, -spacing, play), _power_beside(every, found, spacing, play)
    return (math.sqrt(below / own) + math.sqrt(above / own)) / 2


@kernel_part
def _are_satellites(comb: Sought, every: LineSums, found: _Found) -> bool:
    """Whether the lines merely flank taller ones of the shaft, as they do around a heavy unbalance."""
    if not near_shaft_line(comb, found.hz):
        return False
    flanked = 0.0
    for harmonic in range(1, 4):
        hz = harmonic * found.hz
        shaft_line_hz = np.rint(hz / comb.shaft_hz) * comb.shaft_hz
        flanked += power_near(every, found.band, shaft_line_hz, stray_hz(found.bin_hz, found.spread, hz))
    return bool(flanked > 1.05 * _power_beside(every, found, 0.0, 0.0))


@kernel_part
def _part_of_slower_comb(comb: Sought, every: LineSums, found: _Found, own_level: float) -> bool:
    """Whether the lines are merely every k-th of a comb such as the shaft's, the cage's or the mains'."""
    # An element may strike the two races unequally, which adds lines halfway between its own.
    for divisor in range(3 if comb.is_element else 2, math.ceil(3 * comb.order) + 1):
        # Of the eight members of the slower comb that are nearest the fundamental and no multiple of it.
        standing, first = 0, max(divisor - 5, 0)
        for step in range(first, first + 8):
            hz = found.hz * (step + step // (divisor - 1) + 1) / divisor
            standing += (
                level_near(every, found.band, hz, stray_hz(found.bin_hz, found.spread, hz)) >= 0.4 * own_level
            )
        if standing >= 6:
            return True
    return False


@kernel_part
def _median(values: Array) -> float:
    """Leaves them sorted."""
    sort_few(values)
    return float(values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2
