"""The part of a model that places a fault by its lines, on bearings that the model does not know."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.curve import Array
from engine.learning.confidence.familiarity import Likeness
from engine.learning.confidence.voting import Ballot, Voter
from engine.learning.fault_lines.logistic import chances_of
from engine.learning.features.v1.line_strengths import ENVELOPES, is_measured
from engine.learning.reliance import Envelopes

_LEAST_KEPT = 1e-3  # the kernel machine's least weight: enough to break ties within a location


@dataclass(frozen=True, eq=False)
class LineClassifier:
    envelopes: Envelopes
    weights: Array  # of a logistic regression, with a column per place
    places: Array  # each class's column, or -1
    for_new_bearings: bool  # whether it beat the kernel classifier on held-out specimens

    def has_a_say(self, likeness: Likeness) -> bool:
        return not (likeness.recognised() if self.for_new_bearings else likeness.familiar(healthy=False))

    def revised(self, ballot: Ballot, voter: Voter, rows: Array, strengths: Array) -> Ballot:
        """Return the ballot after blending the lines' chance of each location with the kernel outputs.

        Both run from 0 to 1. The less the recording resembles one class, the more the lines count. Between
        classes at one location, such as fault sizes, the kernel machine still decides.
        """
        measured, machine = is_measured(strengths), voter.machine
        if not measured.any():
            return ballot
        chances = chances_of(columns_of(strengths[measured], self.envelopes), self.weights)
        outputs = machine.outputs(voter.scaler(rows))
        kept = max(_LEAST_KEPT, ballot.likeness.recognition)
        outputs[measured] = kept * outputs[measured] + (1 - kept) * chances[:, self.places[machine.classes]]
        answers = machine.classes[outputs.argmax(axis=1)]
        leading = np.bincount(self.places[answers]).argmax()
        # If every window already voted for the leading location, stray spans must not weaken the vote.
        if (self.places[ballot.answers] == leading).all():
            return ballot
        at_leading_place = answers[self.places[answers] == leading]
        return replace(ballot, answers=answers, label=int(np.bincount(at_leading_place).argmax()))


def columns_of(strengths: Array, envelopes: Envelopes) -> Array:
    if envelopes == "all":
        return strengths.reshape(len(strengths), -1)
    return strengths[:, ENVELOPES.index(envelopes)]
