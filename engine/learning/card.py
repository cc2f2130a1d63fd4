"""What a model says about itself: its identity, its data and how it was validated."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.curve import Array
from engine.core.language.phrases import Phrase, Text, phrase
from engine.core.notice import Notice
from engine.core.recording import BenchProfile
from engine.learning.reliance import Reliance
from engine.learning.settings import LIMITS, TrainSettings
from engine.learning.validation.verdicts import Evaluation

SplitKind = Literal["specimens", "recordings", "time", "speeds", "shuffled"]
Stage = Literal["VMD", "Classifier"]  # not shown
BY_PLACE = "held_out_each_specimen_by_place"  # the `held_out` of a score whose classes are locations

SPLIT_TITLES: dict[SplitKind, Phrase] = {
    "specimens": phrase("unseen specimens"),
    "recordings": phrase("unseen recordings"),
    "time": phrase("unseen stretches of the same recordings"),
    "speeds": phrase("unseen speeds"),
    "shuffled": phrase("shuffled windows"),
}
SPLIT_MEANINGS: dict[SplitKind, Phrase] = {
    "specimens": phrase(
        "Whole bearings were set aside before tuning. This shows how the classifier does on a new bearing on"
        " this bench. It says nothing about another bench."
    ),
    "recordings": phrase(
        "Whole recordings were set aside before tuning, but not whole bearings. This shows that the "
        "classifier knows these bearings when they are measured again. It does not prove that it is right on"
        " a new bearing; for that, record several specimens of each class."
    ),
    "time": phrase(
        "A part of each recording was set aside before tuning and shares no sample with training. This shows"
        " that the classifier tells these recordings apart. It does not prove that it is right on a new "
        "bearing or a new mounting; for that, record several specimens of each class."
    ),
    "speeds": phrase(
        "All recordings at one shaft speed were set aside before tuning. This shows how the classifier does "
        "on the same bearings at a speed that it has not seen. It does not prove that it is right on a new "
        "bearing."
    ),
    "shuffled": phrase(
        "Windows were dealt out at random, so the test shares samples with training. This flatters any "
        "method, and is given only for comparison with published figures."
    ),
}


@dataclass(frozen=True)
class Score:
    """The counts of right and wrong windows, on data that the tuning never saw."""

    split: SplitKind
    classes: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]  # a row per true class, a column per answer
    held_out: Notice | None = None  # what was set aside

    @classmethod
    def of(cls, split: SplitKind, classes: tuple[str, ...], counts: Array, held_out: Notice) -> "Score":
        return cls(split, classes, tuple(map(tuple, counts.tolist())), held_out)

    @property
    def title(self) -> str:
        return str(SPLIT_TITLES[self.split])

    @property
    def meaning(self) -> str:
        return str(SPLIT_MEANINGS[self.split])

    @property
    def names(self) -> list[Text]:
        """Return the names of the classes, for display."""
        by_place = self.held_out and self.held_out.code == BY_PLACE
        return [place_name(each) if by_place else each for each in self.classes]

    @property
    def support(self) -> Array:
        """Return the number of test windows in each class. A class with none was not tested."""
        return np.sum(self.confusion, axis=1)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / np.sum(self.confusion))

    @property
    def precision(self) -> Array:
        return np.diag(self.confusion) / np.maximum(np.sum(self.confusion, axis=0), 1)

    @property
    def recall(self) -> Array:
        return np.diag(self.confusion) / np.maximum(self.support, 1)

    @property
    def f1(self) -> Array:
        return 2 * np.diag(self.confusion) / np.maximum(np.sum(self.confusion, axis=0) + self.support, 1)


def place_name(stored: str) -> Text:
    """Return the translatable name of a location stored in English, or a class's label unchanged."""
    return next((name for name in CONDITION_NAMES.values() if name.text == stored), stored)


@dataclass(frozen=True)
class FaultClass:
    label: str
    location: Condition | None


@dataclass(frozen=True)
class TrainingFile:
    name: str
    sha256: str
    channel: str
    label: str
    specimen: str
    rpm: float | None
    load: str = ""  # as the manifest gives it


@dataclass(frozen=True)
class SearchRecord:
    stage: Stage
    objective: str  # what was minimised, as an axis title in English
    curve: tuple[float, ...]  # the best value after each iteration
    evaluations: int


@dataclass(frozen=True)
class Acceptance:
    """The limits of a model trained on good bearings alone, and how held-out good bearings fared."""

    split: SplitKind
    groups: int  # how many specimens, recordings or stretches were held out
    tried: int  # how many recordings, or stretches, those groups hold
    rejected: tuple[str, ...]  # the file names of the rejected ones
    at_most: float  # upper bound, at 90 % confidence, on the share of good bearings rejected
    aim: float  # a lower value of `at_most` to aim for
    more: int  # how many more groups must be added, and pass, to reach `aim`
    speeds_rpm: tuple[float, ...]
    level_db: float  # this and the limits below are in dB over the good bearings' median
    bands: tuple[tuple[float, float, float], ...]  # from Hz, to Hz, and the limit in dB
    impulsiveness_db: float

    @property
    def rejected_share(self) -> float:
        return len(self.rejected) / self.tried


@dataclass(frozen=True)
class ModelCard:
    identity: str  # a hash of its weights, classes and bench; equal for the same data, settings and seed
    program: str  # the version that trained it
    settings: TrainSettings  # with every default filled in
    parameters: dict[str, float]
    classes: tuple[FaultClass, ...]
    sample_rate_hz: float
    window: int
    unit: str | None  # set where the model uses the signal's level, which then needs the same unit
    noise_added: bool  # whether training saw noisy copies of its windows
    scores: tuple[Score, ...]  # the first is the headline
    searches: tuple[SearchRecord, ...]
    files: tuple[TrainingFile, ...]
    bench: BenchProfile | None = None
    remarks: tuple[Notice, ...] = ()
    bearing: Bearing | None = None  # of all its training recordings; used where nothing else names one
    acceptance: Acceptance | None = None  # replaces `scores` if trained on good bearings alone
    reliance: Reliance | None = None
    held_out: Evaluation | None = None  # each recording's verdict by a model that was fitted without it
    suspect_labels: tuple[str, ...] = ()  # the names of the files whose label is contradicted
    version: int = 1
    parent: str = ""  # the identity of the model that it was to replace
    approver: str = ""

    @property
    def split(self) -> SplitKind:
        return self.acceptance.split if self.acceptance else self.scores[0].split

    def check(self) -> None:
        """Raise ValueError if a card read from a file cannot be right."""
        least, most = LIMITS["window"]
        square = all(np.shape(score.confusion) == (len(score.classes),) * 2 for score in self.scores)
        tested = self.acceptance.tried > 0 and len(self.classes) == 1 if self.acceptance else self.scores
        if not (least <= self.window <= most and self.sample_rate_hz > 0 and tested and square):
            raise ValueError("its window, rate or scores are out of range")  # not shown
        if self.reliance:
            self.reliance.check()
