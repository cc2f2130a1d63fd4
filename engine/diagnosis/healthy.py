"""Reasons to doubt the classifier when it calls a recording healthy."""

import numpy as np

from engine.core.curve import Array
from engine.core.notice import Notice, notice
from engine.core.recording import Signal
from engine.core.speed import Speed
from engine.diagnosis.analysis import Analysis
from engine.learning.bench_traits import OVER_USUAL_DB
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


def change_doubt(model: Model, analysis: Analysis) -> Notice | None:
    """Return a doubt if the recording changes along the way, in a way that the classifier cannot judge."""
    speed, stated, loud = analysis.speed, analysis.recording.speed, analysis.loud
    # The tracker follows the strongest lines, so the onset of damage can pass for a change of speed.
    if speed and not speed.is_steady and (not stated or stated.is_steady):
        return notice("changes_without_tacho")
    # The time features do not see the spectrum, so any swing beyond the bench's own counts.
    is_blind = model.recipe and model.recipe.kind == "time"
    if is_blind and loud and loud.excess_db > model.traits.swing_db + OVER_USUAL_DB:
        return notice("stretch_not_healthy", start_s=loud.start_s, end_s=loud.end_s)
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
