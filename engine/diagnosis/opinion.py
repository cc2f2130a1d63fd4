"""A trained model's opinion of a recording."""

from dataclasses import replace

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array, Curve
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.core.spill import in_turn
from engine.diagnosis.against_good import compare_with_good
from engine.diagnosis.analysis import Analysis
from engine.diagnosis.healthy import between_doubt, change_doubt, level_doubt, loudness, stretch_doubt
from engine.diagnosis.result import Opinion
from engine.dsp.resample import resample, resampled_length
from engine.learning.card import ModelCard
from engine.learning.dataset import FEWEST_REVOLUTIONS
from engine.learning.features.v1.line_strengths import LineMeter, is_measured, unmeasured
from engine.learning.model import Model
from engine.learning.windows import cut, has_signal

_MOST_WINDOWS, _MOST_SAMPLES = 1000, 2**23  # limits on the windows, which are spread over a long recording
_FEW_WINDOWS = 10  # with fewer windows, gaps could hide damage, so they overlap instead
_RATE_TOLERANCE = 0.99  # a rate worked out from a time column is seldom exact
_NOMINAL = 0.12  # models are trained on stated speeds, which may be off by this fraction
_MOST_SPANS = 40  # spans of the recording in which fault lines are measured
_DISPUTED = 0.5  # confidence when the two classifiers disagree; too low for any verdict


def ask(model: Model, analysis: Analysis, control: Control) -> tuple[Opinion | None, list[Notice]]:
    """Return the model's opinion and remarks. If it cannot take the recording, return None and the reason."""
    card, signals = model.card, _known_channels(model.card, analysis.signals)
    if misfit := _misfit(card, signals[0]):
        return None, [misfit]
    speed = _speed_for_model(analysis)
    if model.norm:
        return compare_with_good(model, model.norm, signals, speed, control), []
    assert model.classifier and model.recipe
    channels = [
        resample(each.samples, each.sample_rate_hz, card.sample_rate_hz, control) for each in in_turn(signals)
    ]
    middles, windows = _windows(card, channels)
    live = has_signal(windows)
    if not live.any():
        return None, [notice("model_sees_no_signal")]
    windows, seconds = windows[live], np.repeat(middles / card.sample_rate_hz, len(channels))[live]
    revolutions = np.zeros(1) if speed is None else speed.at(seconds) / 60 * card.window / card.sample_rate_hz
    by_orders = model.order_classifier if revolutions.min() >= FEWEST_REVOLUTIONS else None
    voting = by_orders or model.classifier
    rows = model.recipe.extract(windows, revolutions if by_orders else None, control.redirected(None))
    ballot = voting.voter.vote(rows)
    healthy = card.classes[ballot.label].location == "healthy"
    if healthy and speed and (drift := voting.voter.exemplars.drifts.get(ballot.label)):
        ballot = replace(ballot, likeness=ballot.likeness.allowing(drift.allowance(speed.mean_rpm)))
    louder = loudness(model, signals, speed)
    doubt = level_doubt(card, signals, louder if healthy else None)
    familiar = not doubt and ballot.likeness.familiar(healthy)
    if healthy and familiar:
        doubt = stretch_doubt(card, model.recipe, voting.voter, rows, ballot, seconds)
        doubt = doubt or between_doubt(ballot.likeness) or change_doubt(analysis)
    confidence, remarks = voting.confidence(ballot), []
    if model.order_classifier and not by_orders:
        remarks.append(notice("too_slow_for_orders" if speed else "no_speed_for_orders"))
    if model.line_classifier and model.line_classifier.has_a_say(ballot.likeness):
        strengths = _line_strengths(analysis, card, channels, middles, control)[live]
        if is_measured(strengths).any():
            # The line classifier would err together with the envelope analysis, so it adds no confidence.
            revised = model.line_classifier.revised(ballot, voting.voter, rows, strengths)
            ballot, confidence = revised, confidence if revised.label == ballot.label else _DISPUTED
            remarks.append(notice("voted_by_lines"))
    counts = np.bincount(ballot.answers, minlength=len(card.classes)).tolist()
    opinion = Opinion(
        votes={each.label: votes for each, votes in zip(card.classes, counts, strict=True)},
        timeline=Curve(seconds.astype(np.float32), ballot.answers.astype(np.float32)),
        label=card.classes[ballot.label].label,
        confidence=confidence,
        familiar=familiar,
        doubt=doubt,
        loudness=louder if all(signal.unit in model.healthy_rms for signal in signals) else None,
    )
    return opinion, remarks


def _known_channels(card: ModelCard, signals: tuple[Signal, ...]) -> tuple[Signal, ...]:
    """Return the signals named like the model's training channels, or all signals if none is."""
    trained = {file.channel for file in card.files}
    return tuple(signal for signal in signals if signal.name in trained) or signals


def _misfit(card: ModelCard, signal: Signal) -> Notice | None:
    rate = signal.sample_rate_hz
    if rate < _RATE_TOLERANCE * card.sample_rate_hz:
        return notice("too_slow_for_model", rate=rate, needed=card.sample_rate_hz)
    if resampled_length(len(signal.samples), rate, card.sample_rate_hz) < card.window:
        return notice("too_short_for_model", seconds=signal.seconds, needed=card.window / card.sample_rate_hz)
    return None


def _windows(card: ModelCard, channels: list[Array]) -> tuple[Array, Array]:
    """Return the windows' middles in samples, and the windows in order of time and then of channel."""
    most = min(_MOST_WINDOWS, _MOST_SAMPLES // card.window) // len(channels)
    whole, rest = divmod(len(channels[0]), card.window)
    count = max(1, min(whole + (rest > 0 and whole < _FEW_WINDOWS), most))
    starts = np.linspace(0, len(channels[0]) - card.window, count).astype(int)
    windows = np.stack([cut(samples, starts, card.window) for samples in channels], axis=1)
    return starts + card.window / 2, windows.reshape(-1, card.window)


def _line_strengths(
    analysis: Analysis, card: ModelCard, channels: list[Array], middles: Array, control: Control
) -> Array:
    """Return each window's fault line strengths, for this recording's bearing and reported speed."""
    bearing, speed = analysis.options.bearing, analysis.reported_speed
    if not (bearing and speed):
        return unmeasured(len(middles) * len(channels))
    meter, spans = LineMeter(bearing, speed, card.sample_rate_hz), max(1, _MOST_SPANS // len(channels))
    by_channel = [meter.strengths(samples, middles, spans, control) for samples in channels]
    return np.concatenate(np.stack(by_channel, axis=1))


def _speed_for_model(analysis: Analysis) -> Speed | None:
    claimed, used = analysis.recording.speed, analysis.reported_speed
    if claimed and used and abs(used.mean_rpm / claimed.mean_rpm - 1) < _NOMINAL:
        return used.with_mean(claimed.mean_rpm, claimed.source)
    return used
