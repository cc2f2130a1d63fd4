"""The opinion of a model that was trained on good bearings only."""

from dataclasses import replace

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array, Curve
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.healthy import level_doubt, loudness
from engine.diagnosis.result import OUTSIDE_LIMITS, Opinion
from engine.dsp.resample import resample
from engine.learning.card import ModelCard
from engine.learning.coverage import SAME_SPEED
from engine.learning.good.levels import BANDS, IMPULSIVENESS, LEVEL, levels_of, octave_hz
from engine.learning.good.norm import Departure, GoodLevels, GoodNorm
from engine.learning.model import Model
from engine.learning.windows import lasting_stretch

_ONLY_GAIN_DB = 1.5  # if all bands shift alike to within this, the cause is a gain or a unit


def compare_with_good(
    model: Model, norm: GoodNorm, signals: tuple[Signal, ...], speed: Speed | None, control: Control
) -> Opinion:
    card = model.card
    baselines = _at_speed(norm, speed)
    pairs = [(signal, baseline) for signal in signals if (baseline := _for_channel(baselines, signal))]
    if misfit := _misfit(card, signals, speed, baselines, bool(pairs)):
        return _opinion(card, np.ones(1, bool), signals[0].seconds, False, misfit)
    departures = []
    for signal, baseline in pairs:
        samples = resample(signal.samples, signal.sample_rate_hz, card.sample_rate_hz, control)
        departures.append(norm.departure(levels_of(samples, card.window, control), baseline))
    worst = max(departures, key=lambda each: (not each.within, np.abs(each.excess / norm.margins).max()))
    odd = np.any([each.odd_windows | (not each.within) for each in departures], axis=0)
    seconds, doubt, familiar = signals[0].seconds, None, True
    if not worst.within:
        doubt = _differences(worst, norm, card.sample_rate_hz)
        # Damage only adds vibration: it neither makes the bench quieter nor moves its resonances.
        familiar = all(each.same_bench and not each.quieter for each in departures)
        familiar &= bool(
            np.ptp(worst.excess[BANDS]) > _ONLY_GAIN_DB or worst.excess[IMPULSIVENESS] > _ONLY_GAIN_DB
        )
    elif stretch := lasting_stretch(odd):
        start_s, end_s = (seconds * at / len(odd) for at in stretch)
        doubt = notice("stretch_not_healthy", start_s=start_s, end_s=end_s)
    opinion = _opinion(card, odd, seconds, familiar, doubt)
    return replace(opinion, loudness=loudness(model, signals, speed) if card.unit and familiar else None)


def _at_speed(norm: GoodNorm, speed: Speed | None) -> list[GoodLevels]:
    """Return the baselines at this speed. With no speed given, a single-speed model is assumed to fit."""
    speeds = {each.rpm for each in norm.baselines}
    nearest = next(iter(speeds)) if len(speeds) == 1 and not speed else None
    if speed:
        off = {rpm: max(abs(end / rpm - 1) for end in speed.range_rpm) for rpm in speeds if rpm}
        nearest = min((rpm for rpm in off if off[rpm] <= SAME_SPEED), key=off.__getitem__, default=None)
        if nearest is None and speed.is_steady and (between := _interpolated(norm, speed.mean_rpm)):
            return between
    return [each for each in norm.baselines if each.rpm == nearest]


def _interpolated(norm: GoodNorm, rpm: float) -> list[GoodLevels]:
    """Return each channel's baseline between the two speeds around `rpm`. Nothing is extrapolated."""
    by_speed = sorted((each for each in norm.baselines if each.rpm), key=lambda each: each.rpm or 0)
    slower = {each.channel: each for each in by_speed if (each.rpm or 0) < rpm}
    faster = {each.channel: each for each in reversed(by_speed) if (each.rpm or 0) > rpm}
    return [slower[name].toward(faster[name], rpm) for name in slower if name in faster]


def _for_channel(baselines: list[GoodLevels], signal: Signal) -> GoodLevels | None:
    by_name = {each.channel: each for each in baselines}
    return by_name.get(signal.name) or by_name.get("")


def _misfit(
    card: ModelCard,
    signals: tuple[Signal, ...],
    speed: Speed | None,
    baselines: list[GoodLevels],
    named: bool,
) -> Notice | None:
    assert card.acceptance
    if doubt := level_doubt(card, signals, None):
        return doubt
    if unit := next((signal.unit for signal in signals if signal.unit != card.unit), None):
        return notice("good_have_no_unit", unit=unit)
    if not baselines:
        known = [f"{rpm:.0f}" for rpm in card.acceptance.speeds_rpm]
        if not speed:
            return notice("good_need_speed", speeds=known)
        if speed.is_steady:
            return notice("good_at_other_speed", speeds=known, rpm=speed.mean_rpm)
        return notice("good_at_steady_speed", speeds=known)
    return None if named else notice("good_in_other_channels", channels=[each.channel for each in baselines])


def _differences(departure: Departure, norm: GoodNorm, rate: float) -> Notice:
    excess, margins = departure.excess.tolist(), norm.margins.tolist()
    shares = (departure.excess / norm.margins)[BANDS]
    band = int(np.argmax(shares if shares.max() > 1 else np.abs(shares)))
    low, high = octave_hz(band, rate)
    return notice(
        "differs_from_good",
        level_db=excess[LEVEL],
        level_limit=margins[LEVEL],
        low_hz=low,
        high_hz=high,
        band_db=excess[BANDS][band],
        band_limit=margins[BANDS][band],
        impulsiveness_db=excess[IMPULSIVENESS],
        impulsiveness_limit=margins[IMPULSIVENESS],
    )


def _opinion(card: ModelCard, odd: Array, seconds: float, familiar: bool, doubt: Notice | None) -> Opinion:
    good, middles = card.classes[0].label, (np.arange(len(odd)) + 0.5) * seconds / len(odd)
    return Opinion(
        votes={good: int(np.sum(~odd)), OUTSIDE_LIMITS.text: int(np.sum(odd))},
        timeline=Curve(middles.astype(np.float32), odd.astype(np.float32)),
        label=OUTSIDE_LIMITS.text if doubt else good,
        confidence=0,  # the model has seen no damage, so how often it misses damage is unknown
        familiar=familiar,
        doubt=doubt,
    )
