"""The features that the scorer reads for each hypothesis. Refit the weights after any change here.

A height is log(1 + level over the noise floor), and frequencies are counted in bins. The
divisors only bring the numbers near 1.
"""

from typing import NamedTuple

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.fault_orders import USUAL_CAGE_ORDER
from engine.core.curve import Array
from engine.diagnosis.envelope.demodulation import WHITENED
from engine.diagnosis.envelope.hypotheses import CAGE, SOURCES, UNEXPLAINED, Combs, Hypotheses, humps, in_step

MAINS_HZ = (50, 60)
# A line is a sum of multiples of the impacts' rate, the shaft's speed and the cage's speed.
_SIDEBANDS = [(harmonic, side, 0) for harmonic in (1, 2, 3) for side in (1, 2)] + [(1, 3, 0)]
_SIDEBANDS += [(harmonic, 0, side) for harmonic in (1, 2) for side in (1, 2)]
_SIDEBANDS += [(1, 0, 0), (2, 0, 0)]  # these two become the shoulders that slip adds to a line
_SINGLES: list[tuple[float, float, float]] = [
    (multiple, 0, 0) for multiple in (1, 2, 3, 4, 5, 6, 7, 1 / 2, 3 / 2, 5 / 2, 1 / 3, 2 / 3, 4 / 3)
]
_SINGLES += [(0, 1 / 2, 0), (0, 1, 0), (0, 2, 0), (0, 3, 0), (0, 0, 1), (0, 0, 2)]
_UPPER = np.array(_SIDEBANDS, float)
_LOWER = _UPPER * (1, -1, -1)
_UPPER[-2:] *= 1.006
_LOWER[-2:] *= 0.994
_LINES = np.vstack([_SINGLES, _UPPER, _LOWER]).T
LINE_COUNT = _LINES.shape[1] + 4  # with the three nearest shaft harmonics, and the band's tallest line
_SHAFT_LINES = np.array([1, 2, 3, 4, 1 / 2, 3 / 2, 5 / 2, 1 / 3, 2 / 3, 4 / 3, 1 / 4, 3 / 4])
_CAGE_SLIPS = np.linspace(0.97, 1.03, 9)
_TALL_LINES = 24


class Features(NamedTuple):
    lines: Array  # speeds x sources x bands x (plain, whitened) x `LINE_COUNT` heights
    bands: Array  # speeds x sources x bands x features
    sources: Array  # speeds x sources x features
    speeds: Array  # speeds x features


def features(combs: Combs, tried: Hypotheses, bearing: Bearing | None, claimed: float | None) -> Features:
    cages = cage_speeds(combs, tried, bearing)
    of_sources, by_shaft = _shares_explained(combs, tried, cages)
    found = Features(
        _lines(combs, tried, cages),
        _bands(combs, tried),
        _sources(combs, tried, bearing, of_sources),
        _speeds(combs, tried.speeds, bearing, claimed, by_shaft),
    )
    if not bearing:
        for each in found[:3]:
            each[:, :UNEXPLAINED] = 0
    return found


def cage_speeds(combs: Combs, tried: Hypotheses, bearing: Bearing | None) -> Array:
    """Return the cage's speed that gives each hypothesis its tallest sidebands."""
    cages = tried.speeds[:, None, None] * (bearing.ftf if bearing else USUAL_CAGE_ORDER) * _CAGE_SLIPS
    lines = tried.rates[..., None, None] * (0, 1, 1, 2, 2) + cages[..., None] * (1, -1, 1, -1, 1)
    heights = combs.heights[combs.bin_at(lines), tried.bands[..., :1, None]].sum(axis=-1)
    return cages[..., 4] * _CAGE_SLIPS[(heights - np.abs(_CAGE_SLIPS - 1)).argmax(axis=-1)]


def _lines(combs: Combs, tried: Hypotheses, cages: Array) -> Array:
    speeds = tried.speeds[:, None, None]
    lines = _columns(tried.rates, speeds[..., 0], cages) @ _LINES
    lines = np.concatenate([lines, speeds * np.maximum(np.rint(lines[..., :3] / speeds), 1)], axis=-1)
    bins, tops = combs.spectra.bins, combs.tops.reshape(2, -1)
    levels = tops.take(tried.bands[..., None] * bins + combs.bin_at(lines)[:, :, None], axis=1)
    # It does not matter which sideband of a pair is taller, so each pair is sorted.
    upper, lower = (levels[..., len(_SINGLES) + at :][..., : len(_UPPER)] for at in (0, len(_UPPER)))
    upper[:], lower[:] = np.maximum(upper, lower), np.minimum(upper, lower)
    slowest = min(int(0.25 * combs.spectra.shaft_hz / combs.spectra.bin_hz), bins - 1)
    tallest = combs.tops[..., slowest:].max(axis=-1)[:, tried.bands, None]
    return np.moveaxis(np.log1p(np.concatenate([levels, tallest], axis=-1)), 0, -2)


def _bands(combs: Combs, tried: Hypotheses) -> Array:
    spectra, bands, rates = combs.spectra, tried.bands, tried.rates[..., None]
    low, high = spectra.edges.T
    count = spectra.density.shape[1]
    middles, reach = (np.arange(count) + 0.5) / count, np.maximum(high - low, 1.01 / count) / 2
    inside = np.abs(middles - (low + high)[:, None] / 2) <= reach[:, None]
    inside = inside / inside.sum(axis=1, keepdims=True)
    density, ordered = spectra.density[spectra.channels], np.sort(spectra.density)[spectra.channels]
    power = (density * inside).sum(axis=1)
    own = _columns(
        np.log(high - low) / 2 + 1,
        low + high - 1,
        np.log(power + 1e-6) / 3,
        *np.log(np.minimum(power / (ordered[:, [12, 32]].T + 1e-20), 1e5) + 1e-3) / 3,
        (spectra.tonality[spectra.channels] * density * inside).sum(axis=1) / (power + 1e-30),
        (np.log(density + 1e-9) * inside).sum(axis=1) - np.log(power + 1e-9),
        np.log(combs.heights[::3].mean(axis=0) + 0.01) + 2,
    )
    blocks = np.minimum(rates // spectra.block, spectra.floors.shape[-1] - 1).astype(np.intp)
    floors = np.log(spectra.floors[:, bands, blocks])
    # Humps at slightly lower and higher rates show whether the humps are centred on the rate itself.
    slower, swelling, faster = humps(spectra, np.multiply.outer((0.9, 1, 1.1), rates), bands).swapaxes(0, 1)
    widths = (high - low)[bands] * spectra.sample_rate_hz / 2 / spectra.bin_hz
    tallest = combs.tops[:, bands[..., None], combs.bin_at(rates[..., None] * (1, 2, 3))].max(axis=-1)
    related = _columns(
        np.log(widths / rates) / 2 - 1,
        np.log((low + high)[bands] / (high - low)[bands] * widths / rates) / 2 - 1.5,
        np.log1p(combs.by_band[combs.rate_at(rates), bands]),
        *np.clip(floors + np.log(widths), -9, 9) / 2,
        *np.maximum(floors + np.log1p(tallest), -14) / 2 + 2,  # the depth of the modulation
        *np.clip(np.log(spectra.floors[..., 0])[:, bands] - floors, -6, 6) / 2,
        *np.clip(np.concatenate(np.moveaxis(swelling, -1, 0)), -3, 3),
        *np.clip([slower[WHITENED].sum(axis=-1), faster[WHITENED].sum(axis=-1)], -4, 4),
    )
    return np.concatenate([own[bands], related], axis=-1)


def _sources(combs: Combs, tried: Hypotheses, bearing: Bearing | None, shares: Array) -> Array:
    rates, speeds = tried.rates, tried.speeds[:, None]
    orders, at = rates / speeds, combs.rate_at(rates)
    slip = np.where(tried.expected > 0, orders / (tried.expected + 1e-9) - 1, 0)
    comb = combs.best[at]
    multiples = rates[..., None] * (1, 2, 3)
    from_shaft = _distance(multiples, speeds[..., None])
    from_mains = _distance(rates[..., None], np.array(MAINS_HZ) / combs.spectra.bin_hz).min(axis=-1)
    own = _columns(
        np.clip(30 * slip, -2, 2),
        np.minimum(40 * np.abs(slip), 2),
        np.log(orders) - 1,
        np.sqrt(2 * np.abs(orders - np.rint(orders))),
        np.clip(20 * (orders / np.maximum(2 * np.rint(orders / 2), 2) - 1), -2, 2),  # drive lines are > 0
        from_mains,
        _distance(
            rates, rates[:, CAGE, None]
        ),  # an outer race's rate is a multiple of the cage's; a ball's is not
        _distance(rates, rates[:, UNEXPLAINED, None]),
        np.minimum(combs.spectra.bins / rates, 6) / 3 - 1,
        np.log1p(comb),
        comb / (combs.best.max() + 1),
        (combs.by_band[at] > comb[..., None] / 2).mean(axis=-1),
        np.log(speeds) / 2 - 2,
        float(bool(bearing and bearing.estimated)),
        *np.eye(SOURCES),
    )
    heights = np.moveaxis(combs.pooled_heights[:, combs.bin_at(multiples)], 0, 2).reshape(*rates.shape, -1)
    return np.concatenate(
        [own, from_shaft, heights / 2 - 1, shares, _geometry(combs, tried, bearing)],
        axis=-1,
        dtype=np.float32,
    )


def _geometry(combs: Combs, tried: Hypotheses, bearing: Bearing | None) -> Array:
    """Return the heights of the faint lines that tell whether the impacts are those of the bearing named.

    BPFO and BPFI add up to the number of elements, and the cage order is BPFO over that number. So one race's
    rate predicts the other race's line and the cage's. They are read for this bearing's number of elements,
    and for the numbers of other bearings whose inner or outer race would strike at that rate.
    """
    orders = tried.rates / tried.speeds[:, None]
    named = bearing.bpfo + bearing.bpfi if bearing else 9
    counts = _columns(named, *(np.maximum(np.rint(orders / share), 1) for share in (0.6, 0.41)))
    other = np.abs(counts - orders[..., None])
    cage = np.minimum(other, orders[..., None]) / counts
    lines = np.concatenate([other, 2 * other, cage, 2 * cage], axis=-1) * tried.speeds[:, None, None]
    return combs.lines[0].height_at(lines)


def _speeds(
    combs: Combs, speeds: Array, bearing: Bearing | None, claimed: float | None, shares: Array
) -> Array:
    spectra = combs.spectra
    mains = np.outer(MAINS_HZ, (1, 2)).ravel() / spectra.bin_hz
    off = np.log(speeds / claimed) if claimed else 0 * speeds
    heights = combs.pooled_heights[:, combs.bin_at(speeds[:, None] * _SHAFT_LINES)]
    lowest = combs.bin_at(speeds[:, None] * (1, 2, 3))
    floors = spectra.direct_floors.max(axis=0).take(lowest // spectra.block, mode="clip")
    comb, exact = combs.shaft_comb(speeds), combs.shaft_heights(speeds).transpose(0, 2, 1)
    own = _columns(
        float(bool(claimed)),
        off,
        np.log1p(100 * np.abs(off)) / 2,
        np.clip(25 * off, -2, 2),
        np.log(np.clip(speeds * spectra.bin_hz, 1, 200) / 25),
        np.log(speeds) / 2 - 2,
        np.log(np.minimum(spectra.bins / speeds, 300)) - 3.5,
        np.log(min(spectra.segments, 3)),
        np.log(len(spectra.edges)) - 3,
        float(bool(bearing)),
        float(bool(bearing and bearing.estimated)),
        np.log1p(np.minimum(np.abs(speeds[:, None] - mains).min(axis=1), 20)) - 1,
        comb / 5,
        comb / (comb.max() + 1),
        np.log1p(combs.best.max()),
        *combs.pooled_heights[:, combs.bin_at(mains)].ravel() - 1,
    )
    amplitudes = np.maximum(np.log(floors) + combs.pooled_heights[1, lowest], -20) / 4 + 2
    return np.concatenate([own, *heights / 2 - 1, *exact, amplitudes, shares], axis=-1, dtype=np.float32)


def _shares_explained(combs: Combs, tried: Hypotheses, cages: Array) -> tuple[Array, Array]:
    """Return the shares of the tallest lines that each source, and each shaft alone, accounts for."""
    tall = [each.tallest(_TALL_LINES) for each in combs.lines]
    lines, direct = (each.at for each in tall)
    weights, direct_weights = (each.heights**2 / (2 + each.heights @ each.heights) for each in tall)
    reach, rates, speeds = 0.5 + 0.0015 * lines, tried.rates[..., None], tried.speeds[:, None, None]
    # The second-last axis runs over the sidebands, with the harmonic itself first.
    offsets = _columns(speeds[..., 0], cages) @ [
        [0, -1, 1, -2, 2, -3, 3, 0, 0, 0, 0],
        [0] * 7 + [-1, 1, -2, 2],
    ]
    carriers = (lines - offsets[..., None]) / rates[..., None]
    matched = np.abs(carriers - np.maximum(np.rint(carriers), 1)) * rates[..., None] < reach
    own, with_shaft = matched[:, :, 0], in_step(lines, speeds)
    beside_shaft, beside_cage = matched[:, :, 1:7].any(axis=2), matched[:, :, 7:].any(axis=2)
    parts = [own, own & ~with_shaft, beside_shaft & ~own & ~with_shaft, beside_cage & ~own]
    parts += [own | with_shaft, own | with_shaft | beside_shaft, own | with_shaft | beside_cage]
    in_direct = in_step(direct, speeds)
    by_shaft = np.hstack([with_shaft @ weights, in_direct @ direct_weights])
    return 2 * np.moveaxis(np.array(parts) @ weights, 0, -1), 2 * by_shaft


def _distance(rates: Array, bases: Array) -> Array:
    """Return the distance in bins from each rate to the nearest multiple of a base, on a log scale."""
    apart = np.abs(rates - bases * np.maximum(np.rint(rates / bases), 1)) / (1 + 0.001 * rates)
    return np.log(np.minimum(apart, 6) + 0.15)


def _columns(*columns: Array | float) -> Array:
    """Stack the columns along a new last axis. The first four together must determine the full shape."""
    stacked = np.empty((*np.broadcast(*columns[:4]).shape, len(columns)), np.float32)
    for at, column in enumerate(columns):
        stacked[..., at] = column
    return stacked
