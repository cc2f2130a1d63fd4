"""A trained model: all that diagnosis needs."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from engine.core.control import Control
from engine.dsp.vmd import MAX_ITERATIONS
from engine.learning.bench_traits import NO_TRAITS, BenchTraits
from engine.learning.card import ModelCard
from engine.learning.confidence.voting import CalibratedVoter
from engine.learning.fault_lines.classifier import LineClassifier
from engine.learning.features.recipe import Recipe
from engine.learning.features.v1.line_strengths import unmeasured
from engine.learning.good.norm import GoodNorm
from engine.learning.settings import PARAMETERS


@dataclass(frozen=True, eq=False)
class Model:
    card: ModelCard
    recipe: Recipe | None
    classifier: CalibratedVoter | None  # needs no shaft speed
    order_classifier: CalibratedVoter | None  # better, where the speed is known
    # The RMS of the loudest healthy training recording, per unit ("" for none).
    healthy_rms: dict[str, float] = field(default_factory=dict)
    traits: BenchTraits = NO_TRAITS  # of its healthy training recordings
    norm: GoodNorm | None = None  # replaces recipe and classifiers if trained on good bearings alone
    line_classifier: LineClassifier | None = None  # for new bearings of known geometry and speed

    def check(self) -> None:
        """Raise ValueError or IndexError if the parts of a model read from a file do not fit together."""
        self.card.check()
        if self.norm and self.card.acceptance:
            self.norm.check()
        elif self.recipe and self.classifier and not (self.norm or self.card.acceptance):
            self._check_classifiers(self.recipe)
        else:
            raise ValueError("it has neither classifiers nor limits")  # not shown

    def _check_classifiers(self, recipe: Recipe) -> None:
        if recipe.kind != "time" and not (
            1 <= recipe.modes <= PARAMETERS["K"].limits[1]
            and recipe.alpha > 0
            and 0 < recipe.iterations <= MAX_ITERATIONS
        ):
            raise ValueError("its VMD settings are out of range")  # not shown
        if recipe.orders != bool(self.order_classifier):
            raise ValueError("its order features and classifiers do not match")  # not shown
        for voting in filter(None, (self.classifier, self.order_classifier)):
            voter, columns = voting.voter, recipe.columns
            known = np.isin(voter.machine.classes, np.arange(len(self.card.classes))).all()
            if not (known and voter.scaler.centre.shape == (columns,) and voter.scaler.spread.min() > 0):
                raise ValueError("its classes, features and weights do not match")  # not shown
            ballot = voter.vote(rows := np.zeros((1, columns)))
            if self.line_classifier:
                self.line_classifier.revised(ballot, voter, rows, np.nan_to_num(unmeasured(1)))


@dataclass(frozen=True, eq=False)
class HoldOut:
    """One fold of a model's test. Recordings are given by their position in the card's files."""

    fit: Callable[[Control], Model]  # gives the model without the tested part
    trained: list[int]
    tested: dict[int, float]  # the share of each recording at which its held-out part begins
