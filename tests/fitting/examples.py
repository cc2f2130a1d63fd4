"""The examples that the scorer is fitted to: simulated benches, and real recordings altered at random."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import fft

from engine.core.control import Control
from engine.core.speed import Speed
from engine.diagnosis.envelope.features import features
from engine.diagnosis.envelope.hypotheses import (
    CAGE,
    ELEMENT,
    SOURCES,
    SPEED_RANGE,
    SURVEYS_HZ,
    UNEXPLAINED,
    Combs,
    hump_heights,
    hypotheses,
    places_of,
)
from engine.diagnosis.envelope.spectra import envelope_spectra
from tests.simulator.bench import (
    Bench,
    damaged,
    disturbed,
    random_bearing,
    random_bench,
    recorded,
    slipped_orders,
)
from tests.simulator.defects import swelling
from tests.simulator.machinery import shaft
from tests.simulator.parts import Dice, Parts, unit
from tests.simulator.statements import random_statement

UNKNOWN = -1  # a truth that teaches nothing
_VISIBLE, _HUMPS = 3.0, 0.4  # the least comb and humps on which an analyst would name a fault


class Truth(NamedTuple):
    speeds: np.ndarray  # how right each is, from 0 to 1; and last, whether none is
    sources: np.ndarray
    damage: np.ndarray


def simulated_example(seed):
    dice = Dice(np.random.default_rng([0, *seed]))
    return _example(dice, random_bench(dice, random_bearing(dice)))


def real_example(seed, rig, recordings):
    """`recordings` are pairs from `measured`. All that goes into one example comes from the one rig."""
    dice = Dice(np.random.default_rng([1, *seed]))
    own = [pair for pair in recordings if pair[0].rig == rig]
    sound = [pair for pair in own if pair[0].location == "healthy"]
    faulty = [pair for pair in own if pair[0].location != "healthy"]
    real, bench = _pick(dice, faulty if faulty and dice.chance(0.6) else sound)
    if not real.bearing or (not bench.faults_hz and dice.chance(0.3)):
        bench = replace(bench, bearing=random_bearing(dice))
    bench = _cropped(dice, bench)
    hidden = () if real.visible else tuple(bench.faults_hz)
    if bench.samples.ndim > 1:
        return _example(dice, bench, hidden, real=True)
    parts = Parts(dice.rng, len(bench.samples), bench.sample_rate_hz, bench.shaft_hz)
    bench = replace(bench, samples=_through_another_housing(parts, bench.samples))
    if bench.faults_hz:
        bench = _altered_fault(parts, bench, sound)
    elif dice.chance(0.33):
        bench = damaged(parts, bench, slipped_orders(dice, bench.bearing))
    if dice.chance(0.75):
        parts = replace(parts, shaft_hz=bench.shaft_hz)
        bench = recorded(parts, disturbed(parts, bench, bench.samples, share=0.2))
    return _example(dice, bench, hidden, real=True)


def measured(recordings):
    """Return each recording with its true speed and fault frequency, as the search finds them unaltered."""
    searched = [_searched(real) for real in recordings]
    pairs = []
    for real, (share, faults_hz, visible, clearest) in zip(recordings, searched, strict=True):
        # A fault's lines can pull the measured speed aside, so it must agree with the rest of its rig.
        shares = np.array(
            [found[0] for other, found in zip(recordings, searched, strict=True) if other.rig == real.rig]
        )
        usual = np.median(shares) if np.median(np.abs(shares - np.median(shares))) < 0.004 else share
        shaft_hz = real.shaft_hz * (share if abs(share - usual) < 0.007 else usual)
        bench = Bench(
            np.roll(real.channels, -clearest, axis=0), real.sample_rate_hz, shaft_hz, real.bearing, faults_hz
        )
        pairs.append((replace(real, visible=real.visible and visible), bench))
    return pairs


def _searched(real):
    samples = real.channels.astype(np.float32)
    combs, tried, claimed = _tried(samples, real.sample_rate_hz, real.shaft_hz, real.shaft_hz, real.bearing)
    shaft = combs.shaft_comb(tried.speeds) * (
        np.abs(tried.speeds / claimed - 1) < (0.05 if real.bearing else 0.08)
    )
    share = tried.speeds[shaft.argmax()] / claimed if shaft.max() > 5 else 1
    if real.location == "healthy":
        return share, {}, True, 0
    source = places_of(real.bearing).index(real.location)
    heights = combs.best[combs.rate_at(tried.rates[0, :CAGE])]
    visible = heights[source] > min(5, 2 * np.delete(heights, source).max())
    visible |= source == ELEMENT and hump_heights(combs.spectra, tried.rates[:1, source]).max() > _HUMPS
    faults_hz = {real.location: tried.rates[0, source] * combs.spectra.bin_hz}
    return share, faults_hz, visible, combs.spectra.channels[tried.bands[0, source, 0]]


def _pick(dice, items):
    return items[dice.rng.integers(len(items))]


def _cropped(dice, bench):
    """Return a random stretch of one channel or all, at times at a lower rate or a wandering speed."""
    samples, rate = bench.samples, bench.sample_rate_hz
    length, per_turn = samples.shape[1], rate / bench.shaft_hz
    shortest = min(length, per_turn * (20 if dice.chance(0.85) else 6))
    count = fft.prev_fast_len(
        int(length if dice.chance(0.3) else dice.spread(shortest, length + 1)), real=True
    )
    samples = samples[:, dice.rng.integers(length - count + 1) :][:, :count].astype(np.float32)
    if len(samples) > 1 and dice.chance(0.35):
        return replace(bench, samples=samples)
    samples = samples[0] if bench.faults_hz else _pick(dice, samples)
    if rate > 30_000 and dice.chance(0.3):
        kept = fft.prev_fast_len(int(count * dice.between(0.25, 0.6)), real=True)
        samples, rate = fft.irfft(fft.rfft(samples)[: kept // 2 + 1], kept), rate * kept / count
    if dice.chance(0.2):
        parts = Parts(dice.rng, len(samples), rate, bench.shaft_hz, dice.spread(3e-4, 4e-3))
        finer = fft.irfft(fft.rfft(samples), 4 * len(samples))
        samples = np.interp(4 * parts.turns * parts.per_turn, np.arange(len(finer)), finer)
    # Told as another machine, it teaches nothing about one rig's speed in Hz.
    times = dice.spread(0.6, 1.6) if dice.chance(0.4) else 1
    faults_hz = {place: hz * times for place, hz in bench.faults_hz.items()}
    return Bench(unit(samples), rate * times, bench.shaft_hz * times, bench.bearing, faults_hz)


def _through_another_housing(parts, samples):
    """Moving and reshaping the resonances keeps the scorer from knowing a rig by them."""
    if parts.chance(0.4):
        spectrum = fft.rfft(samples)
        upper = spectrum[int(min(40 * parts.turns[-1], len(spectrum) / 3)) :]
        upper[:] = np.roll(upper, parts.rng.integers(len(upper)))
        samples = fft.irfft(spectrum, len(samples))
    return parts.ringing(samples, 3, direct=parts.spread(0.05, 1)) if parts.chance(0.35) else samples


def _altered_fault(parts, bench, sound):
    samples = bench.samples
    if "outer" in bench.faults_hz and parts.chance(0.35):
        if bench.bearing.bpfo < 4 and parts.chance(0.5):
            # No rig at hand has twenty rollers, so its shaft is said to be one that turns slower.
            times = parts.pick(2, 2, 3)
            orders = {name: times * getattr(bench.bearing, name) for name in ("bpfo", "bpfi", "bsf")}
            bearing = replace(bench.bearing, geometry=None, **orders)
            bench = replace(bench, shaft_hz=bench.shaft_hz / times, bearing=bearing)
            parts = replace(parts, shaft_hz=bench.shaft_hz)
            samples = unit(samples) + parts.spread(0.05, 0.5) * shaft(parts)
        samples = samples * swelling(parts)
    if parts.chance(0.2):
        samples = unit(samples) + parts.between(1, 4) * parts.noise()
    elif parts.chance(0.25):  # under the same rig with a sound bearing, played at this speed
        _, other = _pick(parts, sound)
        count = round(other.samples.shape[1] * other.shaft_hz / other.sample_rate_hz * parts.per_turn)
        played = fft.irfft(fft.rfft(_pick(parts, other.samples).astype(np.float32))[: count // 2 + 1], count)
        count = min(count, len(samples))
        if count == len(samples):
            samples = unit(samples) * parts.spread(0.35, 2) + unit(played[:count])
    return replace(bench, samples=samples)


def _tried(channels, sample_rate_hz, about_hz, claimed_hz, bearing, band_hz=None):
    spectra = envelope_spectra(
        channels, sample_rate_hz, Speed.steady(60 * about_hz), bearing, Control(), band_hz
    )
    combs, claimed = Combs(spectra), claimed_hz and claimed_hz / spectra.bin_hz
    return combs, hypotheses(combs, bearing, claimed, False), claimed


def _example(dice, bench, hidden=(), real=False):
    said = random_statement(dice, bench, 0.015 if not real else 0.35 if "inner" in bench.faults_hz else 0.08)
    about_hz = said.shaft_hz or _survey_hz(dice, bench)
    band_hz = None
    if dice.chance(0.03):  # the analyst's own
        width = dice.spread(0.1, 0.6)
        band_hz = tuple((dice.between(0, 1 - width) + np.array([0, width])) * bench.sample_rate_hz / 2)
    channels = np.atleast_2d(bench.samples)
    combs, tried, claimed = _tried(
        channels, bench.sample_rate_hz, about_hz, said.shaft_hz, said.bearing, band_hz
    )
    found = features(combs, tried, said.bearing, claimed)
    truth = _truth(bench, said.bearing, combs, tried, hidden, real)
    return tuple(np.nan_to_num(each).astype(np.float16) for each in (*found, *truth))


def _survey_hz(dice, bench):
    """Return the speed at which a search with no claim looks, which at times has the true one out of view."""
    in_view = [hz for hz in SURVEYS_HZ if SPEED_RANGE[0] < bench.shaft_hz / hz < SPEED_RANGE[1]]
    return in_view[0] if in_view and dice.chance(0.85) else dice.pick(*SURVEYS_HZ)


def _truth(bench, named, combs, tried, hidden, real):
    bin_hz = combs.spectra.bin_hz
    off = np.abs(tried.speeds * bin_hz / bench.shaft_hz - 1)
    right = np.where(off < 0.003 + 0.3 / tried.speeds, 1, np.where(off < 0.035, 0.2, 0))
    faults = {place: hz / bin_hz for place, hz in bench.faults_hz.items()}
    visible = {place for place, rate in faults.items() if place not in hidden and _shows(combs, place, rate)}

    def at(rates, rate, share=0.006):
        return np.abs(rates - rate) < 0.7 + share * rate

    sources = np.zeros((len(off), SOURCES))
    for source, place in enumerate(places_of(named) if named else ()):
        if place in faults:
            # Where the true rate lies elsewhere, as with another bearing, this place is only named by luck.
            found = at(tried.rates[:, source], faults[place], 0.04 if source == ELEMENT else 0.008)
            sources[:, source] = np.where(found & (place in visible), 1, UNKNOWN)
    sources[right == 0, :UNEXPLAINED] = UNKNOWN
    if not named:
        sources[:, :UNEXPLAINED] = UNKNOWN
    trains = tried.rates[:, UNEXPLAINED:]
    impacts = [*faults.values(), *(hz / bin_hz for hz in (*bench.impacts_hz, bench.foreign_hz) if hz)]
    labels = np.zeros(trains.shape)
    for rate in impacts:
        labels[at(trains, rate / 2) | at(trains, 2 * rate) | at(trains, 3 * rate)] = UNKNOWN
    if real:  # nobody has labelled what else strikes on a real rig
        labels[combs.best[combs.rate_at(trains)] > 2 * _VISIBLE] = UNKNOWN
        labels[:, 1] = UNKNOWN
    for rate in impacts:
        labels[at(trains, rate)] = UNKNOWN if hidden else 1
    sources[:, UNEXPLAINED:] = labels
    # A fault whose own lines are hidden may still raise others, which is then reason to suspect it.
    stirred = hidden and combs.best[combs.rate_at(trains[0, 0])] > 1.2 * _VISIBLE
    damage = 1 if visible or stirred else UNKNOWN if faults or bench.foreign_hz else 0
    return Truth(np.append(right, not right.any()), sources, np.array(damage))


def _shows(combs, place, rate):
    if place != "element":
        return combs.best[combs.rate_at(np.array(rate))] > _VISIBLE
    # In a short recording, one knock's ringing makes humps too.
    humped = combs.spectra.block >= 40 and hump_heights(combs.spectra, np.array([rate])).max() > _HUMPS
    return humped or combs.best[combs.rate_at(rate * np.linspace(0.99, 1.01, 21))].max() > _VISIBLE
