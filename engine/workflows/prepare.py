"""Checks a data set and cuts it into windows, the first step of both training and comparing."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.fault_orders import Impacts
from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.parallel import parallel_map
from engine.core.recording import BenchProfile, Entry, Setup
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import Analysis, AnalysisOptions
from engine.learning.bench_traits import BenchTraits
from engine.learning.dataset import Dataset
from engine.learning.preparation import windowed
from engine.learning.settings import TrainSettings
from engine.presentation.wording.notices import say
from engine.reading.datasets.check import CheckedDataset, Concern, check_dataset, label_concerns
from engine.reading.datasets.classes import class_places
from engine.reading.datasets.survey import Survey
from engine.records.catalogue import bearing_in

_MOST_NAMED = 10
_MOST_RECORDINGS, _LONGEST_S = 12, 20  # limits on the healthy recordings analysed for a bench's traits


def prepare(
    entries: Sequence[Entry], settings: TrainSettings, control: Control, bench: BenchProfile | None = None
) -> Dataset:
    checked, bearing, traits = examined(entries, bench, control.part(0, 0.6))
    dataset = windowed(checked, settings, lambda setup: _bearing_of(setup) or bearing, control.part(0.6, 1))
    return replace(dataset, bearing=bearing, traits=traits)


def examined(
    entries: Sequence[Entry], bench: BenchProfile | None, control: Control
) -> tuple[CheckedDataset, Bearing | None, BenchTraits]:
    """Return the checked data set, the bearing that its recordings share, and the healthy ones' traits."""
    _refuse(label_concerns(entries))  # before the wait for the files
    checked = check_dataset(entries, bench, control)
    # Unreadable files are named by their errors, which have the whole path.
    _refuse(
        [each for each in checked.concerns if each.notice.code != "unusable_files"], checked.errors.values()
    )
    bearing = _common_bearing(checked)
    healthy = {label for label, place in class_places(checked.entries).items() if place == "healthy"}
    surveys = [survey for row, survey in checked.surveys.items() if checked.entries[row].label in healthy]
    return checked, bearing, traits_of(surveys, bearing, control.redirected(None))


def _common_bearing(checked: CheckedDataset) -> Bearing | None:
    setups = [survey.recording.setup for survey in checked.surveys.values()]
    try:
        named = set(
            map(bearing_in, {Setup(bearing=each.bearing, turning_ring=each.turning_ring) for each in setups})
        )
    except InputError:  # training needs no geometry
        return None
    named.discard(None)
    return named.pop() if len(named) == 1 else None


def _bearing_of(setup: Setup) -> Bearing | None:
    try:
        return bearing_in(setup)
    except InputError:
        return None


def _refuse(concerns: Iterable[Concern], errors: Collection[InputError] = ()) -> None:
    blocking = [say(*concern.notices) for concern in concerns if concern.blocks_training]
    if len(errors) == 1 and not blocking:
        raise next(iter(errors))
    if causes := [*map(str, errors), *blocking]:
        raise InputError(phrase("Training cannot start."), "\n".join(causes[:_MOST_NAMED]))


def traits_of(healthy: Sequence[Survey], bearing: Bearing | None, control: Control) -> BenchTraits:
    """Return the bench's traits, from a few healthy recordings spread over the speeds."""
    by_speed = sorted(healthy, key=lambda survey: survey.recording.rpm or 0)
    some = np.linspace(0, len(healthy) - 1, min(len(healthy), _MOST_RECORDINGS)).round().astype(int)

    def analysis(survey: Survey) -> Analysis:
        recording = survey.recording
        channels = zip(recording.signals, survey.channels_at(recording.sample_rate_hz, control), strict=True)
        recording = replace(recording, signals=tuple(replace(each, samples=full) for each, full in channels))
        start = recording.between(0, min(recording.seconds, _LONGEST_S))
        return analyse(start, AnalysisOptions(bearing), control)

    def trait(survey: Survey) -> tuple[Impacts | None, float]:
        seen = analysis(survey)
        return seen.evidence.impacts if seen.evidence else None, seen.loud.excess_db if seen.loud else 0.0

    found = parallel_map(trait, [by_speed[at] for at in some], control)
    return BenchTraits(
        tuple(each for each, _ in found if each), max((swing for _, swing in found), default=0.0)
    )
