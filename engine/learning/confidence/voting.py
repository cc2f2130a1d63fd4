"""A classifier's vote over a recording's windows, and the calibrated confidence in that vote."""

from dataclasses import dataclass

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.parallel import parallel_stream
from engine.learning.card import SplitKind
from engine.learning.classifiers.classifier import Classifier
from engine.learning.classifiers.kernel_weights import KernelWeights
from engine.learning.confidence.calibration import Calibration, Outcome
from engine.learning.confidence.familiarity import Exemplars, Likeness
from engine.learning.features.recipe import Scaler
from engine.learning.objectives import thinned
from engine.learning.validation.splits import STRICTEST_FIRST, folds_by
from engine.learning.windows import STRETCHES, Fold, Windows

_CALIBRATION_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Ballot:
    answers: Array  # a class per window
    label: int
    lead: float  # the winner's share of the windows, less the runner-up's
    likeness: Likeness


@dataclass(frozen=True, eq=False)
class Voter:
    scaler: Scaler
    machine: KernelWeights
    exemplars: Exemplars

    @classmethod
    def fitted(
        cls, classifier: Classifier, rows: Array, windows: Windows, hiss: Array, control: Control
    ) -> "Voter":
        scaler = Scaler.fitted(rows, windows.noisy)
        scaled = scaler(rows)
        machine = classifier.fit(scaled, windows.label, control)
        return cls(scaler, machine, Exemplars.of(scaled, windows, scaler(hiss)))

    def vote(self, rows: Array) -> Ballot:
        scaled = self.scaler(rows)
        answers = self.machine.predict(scaled)
        shares = np.bincount(answers, minlength=2) / len(answers)
        label = int(shares.argmax())
        return Ballot(
            answers, label, float(shares[label] - np.sort(shares)[-2]), self.exemplars.likeness(scaled, label)
        )


@dataclass(frozen=True, eq=False)
class CalibratedVoter:
    voter: Voter
    calibration: Calibration

    @classmethod
    def fitted(
        cls, classifier: Classifier, rows: Array, windows: Windows, hiss: Array, seed: int, control: Control
    ) -> "CalibratedVoter":
        """Fit, and calibrate on held-out specimens, recordings and stretches: a new file may be like any."""

        def outcomes(trial: tuple[SplitKind, Fold]) -> list[Outcome]:
            kind, fold = trial
            # A split by time holds out each recording once per stretch, so each outcome weighs less.
            weight = 1 / STRETCHES if kind == "time" else 1.0
            kept = thinned(windows, fold.train, _CALIBRATION_ROWS)
            voter = Voter.fitted(classifier, rows[kept], windows.where(kept), hiss, control)
            tested = fold.test & ~windows.noisy & np.isin(windows.label, windows.label[kept])
            found = []
            for row in np.unique(windows.row[tested]):
                control.check()
                members = tested & (windows.row == row)
                ballot = voter.vote(rows[members])
                right = ballot.label == windows.label[members][0]
                specimen = windows.specimen[members][0] if kind == "specimens" else -1
                found.append(Outcome(ballot.lead, ballot.likeness.distinctness, right, weight, specimen))
            return found

        trials = [
            (kind, fold)
            for kind in STRICTEST_FIRST
            for fold in folds_by(kind, windows, seed)
            if len(np.unique(windows.label[fold.train])) > 1
        ]
        coming = parallel_stream(outcomes, trials, control)  # these run beside the fit to all the rows
        voter = Voter.fitted(classifier, rows, windows, hiss, control)
        return cls(voter, Calibration.fitted([each for fold in coming for each in fold]))

    def confidence(self, ballot: Ballot) -> float:
        return self.calibration(ballot.lead, ballot.likeness.distinctness, ballot.likeness.known_bearing)
