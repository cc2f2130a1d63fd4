"""One analysis of each recording in a data set, which checks the labels and finds the bench's traits."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.bearings.places import Condition, Place
from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import tr
from engine.core.notice import notice
from engine.core.parallel import are_short, parallel_stream
from engine.core.recording import BenchProfile, Recording, Setup, Source
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import Analysis, AnalysisOptions
from engine.learning.bench_traits import BenchTraits
from engine.learning.card import FaultClass, TrainingFile
from engine.learning.neighbours import Fingerprint, flattened, positions, strays
from engine.learning.preparation import training_file
from engine.reading.datasets.check import CheckedDataset, Concern, file_name
from engine.reading.datasets.classes import class_places
from engine.reading.datasets.survey import Survey
from engine.records.catalogue import bearing_in

_MOST_FOR_TRAITS = 12  # with more healthy recordings, chance impacts would come to count as the bench's


@dataclass(frozen=True, eq=False)
class Screening:
    """What one recording shows without a model."""

    faults: tuple[Place, ...]
    traits: BenchTraits
    fingerprint: Fingerprint
    analysis: Analysis | None  # kept only where the samples are in memory anyway


ScreeningCache = dict[tuple[Source, BenchProfile | None, Bearing | None], Screening]


@dataclass(frozen=True, eq=False)
class Review:
    """A checked data set. The sequences have an item for each of `checked.kept`."""

    checked: CheckedDataset
    bearing: Bearing | None  # the one that all recordings name, if they agree
    classes: tuple[FaultClass, ...]
    files: tuple[TrainingFile, ...]
    screenings: list[Screening]
    map: Array  # two coordinates each; alike recordings lie close together
    suspect_labels: dict[int, Concern]  # by row of the data set

    def survey(self, at: int) -> Survey:
        return self.checked.surveys[self.checked.kept[at]]

    def healthy(self, among: Collection[int]) -> list[int]:
        labels = {each.label for each in self.classes if each.location == "healthy"}
        return [at for at in among if self.files[at].label in labels]

    def traits(self, among: Collection[int]) -> BenchTraits:
        """Return the bench's traits, from a few healthy recordings spread over the speeds."""
        healthy = sorted(self.healthy(among), key=lambda at: self.files[at].rpm or 0)
        some = np.linspace(0, len(healthy) - 1, min(len(healthy), _MOST_FOR_TRAITS)).round().astype(int)
        seen = [self.screenings[healthy[each]].traits for each in some]
        impacts = tuple(impacts for each in seen for impacts in each.impacts)
        return BenchTraits(impacts, max((each.swing_db for each in seen), default=0.0))

    def healthy_rms(self, among: Collection[int]) -> dict[str, float]:
        """Return the RMS of the loudest healthy recording in each unit."""
        by_level = sorted(map(self.survey, self.healthy(among)), key=lambda survey: survey.rms)
        return {survey.recording.signals[0].unit or "": survey.rms for survey in by_level}


def review(checked: CheckedDataset, control: Control, cache: ScreeningCache | None = None) -> Review:
    """With a `cache`, a later review analyses only the recordings that are new."""
    known, quiet = {} if cache is None else cache, control.redirected(None)
    surveys, entries = [checked.surveys[row] for row in checked.kept], checked.entries
    bearings = {setup: bearing_or_none(setup) for setup in set(map(_bearing_setup, surveys))}
    named = set(bearings.values()) - {None}
    bearing = named.pop() if len(named) == 1 else None

    def screening(survey: Survey) -> Screening:
        own = bearings[_bearing_setup(survey)] or bearing
        if (key := (survey.source, survey.bench, own)) not in known:
            known[key] = _screening(survey, own, quiet)
        return known[key]

    is_light = are_short(each.source.path for each in surveys)
    coming, screenings = (
        parallel_stream(screening, surveys, quiet) if is_light else map(screening, surveys),
        [],
    )
    for done, survey in enumerate(surveys):
        control.progress(
            tr("Checking the label of {name}", name=survey.source.path.name), done / len(surveys)
        )
        screenings.append(next(coming))
    rows = positions([each.fingerprint for each in screenings]) if screenings else np.zeros((0, 2))
    return Review(
        checked,
        bearing,
        tuple(FaultClass(*each) for each in class_places(entries).items()),
        tuple(training_file(entries[row], checked.surveys[row].recording) for row in checked.kept),
        screenings,
        flattened(rows) if screenings else rows,
        {each.rows[0]: each for each in _contradicted(checked, screenings, rows)},
    )


def analysis_of(recording: Recording, usual: Bearing | None, control: Control) -> Analysis:
    return analyse(recording, AnalysisOptions(bearing_or_none(recording.setup) or usual), control)


def bearing_or_none(setup: Setup) -> Bearing | None:
    try:
        return bearing_in(setup)
    except InputError:  # training needs no geometry
        return None


def _bearing_setup(survey: Survey) -> Setup:
    return Setup(bearing=survey.recording.setup.bearing, turning_ring=survey.recording.setup.turning_ring)


def _screening(survey: Survey, bearing: Bearing | None, control: Control) -> Screening:
    seen = analyse(survey.full_recording(control), AnalysisOptions(bearing), control)
    evidence = seen.evidence
    impacts = (evidence.impacts,) if evidence and evidence.impacts else ()
    traits = BenchTraits(impacts, seen.loud.excess_db if seen.loud else 0.0)
    kept = seen if survey.recording.seconds else None
    return Screening(evidence.faults if evidence else (), traits, Fingerprint.of(seen.signals), kept)


def _contradicted(checked: CheckedDataset, screenings: list[Screening], rows: Array) -> Iterator[Concern]:
    """Yield a concern for each label that the fault lines contradict or, without lines, the neighbours do."""
    entries, places = [checked.entries[row] for row in checked.kept], class_places(checked.entries)
    # Sizes of one fault resemble each other, so only a different place contradicts a label.
    kinds = [places[entry.label] or entry.label for entry in entries]
    families = np.array([checked.overlaps.family[row] for row in checked.kept])
    nearest = strays(rows, np.unique(kinds, return_inverse=True)[1], families)
    for at, (row, entry) in enumerate(zip(checked.kept, entries, strict=True)):
        about, faults = {"file": file_name(entry), "label": entry.label}, screenings[at].faults
        if faults and _excludes(places[entry.label], faults):
            yield Concern(notice("label_against_lines", places=list(map(str, faults)), **about), (row,))
        elif not faults and at in nearest and entry.label and (other := entries[nearest[at]].label):
            yield Concern(notice("label_against_neighbours", other=other, **about), (row,))


def _excludes(place: Condition | None, faults: tuple[Place, ...]) -> bool:
    return place not in (None, "combined", *faults)
