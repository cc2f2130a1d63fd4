"""Reasons to doubt the classifier when it calls a recording healthy."""

import numpy as np

from engine.core.curve import Array
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.core.spill import in_turn
from engine.diagnosis.analysis import Analysis
from engine.dsp.stretches import odd_stretch
from engine.learning.card import ModelCard
from engine.learning.confidence.familiarity import Likeness
from engine.learning.confidence.voting import Ballot, Voter
from engine.learning.features.recipe import Recipe
from engine.learning.model import Model
from engine.learning.windows import lasting_stretch

_LOUDER = 2.5  # times the loudest healthy training recording: one zone of ISO 20816
_APART = 1 / 3  # the distinctness at which every other class is 1.5 times as far away
_STRAYING = 2.5  # in radii of the healthy class; a window further out is an outlier
_STRAYING_IN_TIME = 5  # time features depend on single peaks, so healthy windows scatter more


def loudness(model: Model, signals: tuple[Signal, ...], speed: Speed | None) -> float | None:
    """Return the RMS over the loudest healthy training recording's. Without a unit, raw values are used."""
    levels = model.healthy_rms
    ratios = [
        float(signal.samples.std()) / usual
        for signal in signals
        if (
            usual := levels.get(signal.unit or "")
            or (levels.get("") if signal.unit else max(levels.values(), default=0))
        )
    ]
    healthy = {each.label for each in model.card.classes if each.location == "healthy"}
    fastest = max((file.rpm or 0 for file in model.card.files if file.label in healthy), default=0)
    # A sound bearing's acceleration grows with up to the square of the speed.
    allowance = max(1, speed.mean_rpm / fastest) ** 2 if speed and fastest else 1
    return max(ratios) / allowance if ratios else None


def level_doubt(card: ModelCard, signals: tuple[Signal, ...], louder: float | None) -> Notice | None:
    if other := next((signal for signal in signals if card.unit and signal.unit != card.unit), None):
        if other.unit:
            return notice("model_needs_other_unit", needed=card.unit, unit=other.unit)
        return notice("model_needs_a_unit", needed=card.unit)
    # The features ignore level, but a bearing this much louder cannot be assumed to be healthy.
    return notice("louder_than_healthy", times=louder) if louder and louder > _LOUDER else None


def between_doubt(likeness: Likeness) -> Notice | None:
    """Return a doubt if the recording is outside the healthy scatter and nearly as close to another class."""
    return notice("between_classes") if likeness.radii > 1 and likeness.distinctness < _APART else None


def change_doubt(analysis: Analysis) -> Notice | None:
    """Return a doubt if the spectrum changes for a while, which a classifier's features may not show.

    Only a tacho or a log excuses that. The tracker can take the onset of damage for a change of speed.
    """
    stated = analysis.recording.speed
    for signal in in_turn(analysis.signals if not stated or stated.is_steady else ()):
        if stretch := odd_stretch(signal.samples, signal.sample_rate_hz):
            return notice("stretch_not_healthy", start_s=float(stretch[0]), end_s=float(stretch[1]))
    return None


def stretch_doubt(
    card: ModelCard, recipe: Recipe, voter: Voter, rows: Array, ballot: Ballot, seconds: Array
) -> Notice | None:
    """Return a doubt if a stretch's windows vote for another class or lie far from every healthy window."""
    sound = np.array([each.location == "healthy" for each in card.classes])
    radii = voter.exemplars.radii_of(voter.scaler(rows), ballot.label)
    odd = ~sound[ballot.answers] | (radii > (_STRAYING_IN_TIME if recipe.kind == "time" else _STRAYING))
    if not (stretch := lasting_stretch(odd)):
        return None
    first, end = stretch
    half = card.window / card.sample_rate_hz / 2
    return notice(
        "stretch_not_healthy", start_s=float(seconds[first] - half), end_s=float(seconds[end - 1] + half)
    )
