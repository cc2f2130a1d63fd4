"""What in a dataset would stop training, or make its score look better than it is.

The Dataset tab shows these concerns, training stops at any that block it, and the card keeps the rest.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.notice import Notice, notice
from engine.core.recording import BenchProfile, Entry
from engine.reading.datasets.classes import only_good
from engine.reading.datasets.labels import unify_spellings
from engine.reading.datasets.overlaps import Overlaps, overlaps_of
from engine.reading.datasets.survey import Survey, SurveyCache, survey_all

MOST_CLASSES = 50


@dataclass(frozen=True)
class Concern:
    notice: Notice
    rows: tuple[int, ...]  # from 0
    blocks_training: bool = False
    because: tuple[Notice, ...] = ()

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.notice, *self.because


@dataclass(frozen=True, eq=False)
class CheckedDataset:
    entries: Sequence[Entry]  # with one spelling of each label and specimen
    concerns: list[Concern]
    surveys: dict[int, Survey]  # of the rows that can be used
    errors: dict[int, InputError]  # of the rows that cannot be read
    overlaps: Overlaps

    @cached_property
    def kept(self) -> list[int]:
        """Return the rows that training uses: those that can be read, less the copies."""
        return [row for row in self.surveys if row not in self.overlaps.repeats]


def check_dataset(
    entries: Sequence[Entry], bench: BenchProfile | None, control: Control, cache: SurveyCache | None = None
) -> CheckedDataset:
    """Check the dataset and return its concerns. With a `cache`, later checks read only changed rows."""
    entries = unify_spellings(entries)
    found = survey_all([entry.source for entry in entries], bench, control.part(0, 0.8), cache)
    surveys = {row: each for row, each in enumerate(found) if isinstance(each, Survey)}
    errors = {row: each for row, each in enumerate(found) if isinstance(each, InputError)}
    overlaps = overlaps_of(entries, surveys, control.part(0.8, 1))
    kept = {row: each.recording for row, each in surveys.items() if row not in overlaps.repeats}
    # Rates are compared to three figures, since time stamps give slightly different rates for one recorder.
    rates = {row: (f"{each.sample_rate_hz:.3g}", float(each.sample_rate_hz)) for row, each in kept.items()}
    units = {row: (each.signals[0].unit,) * 2 for row, each in kept.items()}
    concerns = [
        *_unusable(entries, errors),
        *_bad_signals(entries, {row: each for row, each in enumerate(found) if isinstance(each, Notice)}),
        *label_concerns(entries),
        *_copies(entries, overlaps),
        *_twin_channels(entries, surveys),
        *_differences(entries, "classes_differ_in_rate", rates),
        *_differences(entries, "classes_differ_in_unit", units),
    ]
    return CheckedDataset(entries, concerns, surveys, errors, overlaps)


def label_concerns(entries: Sequence[Entry]) -> Iterator[Concern]:
    """Yield the concerns about labels, without reading any file. Each of them blocks training."""
    classes = defaultdict(list)
    for row, entry in enumerate(unify_spellings(entries)):
        classes[entry.label].append(row)
    if rows := classes.pop("", None):
        yield Concern(notice("unlabelled", files=_files(entries, rows)), tuple(rows), True)
    elif len(classes) < 2 and not only_good(entries):
        yield Concern(
            notice("one_class", label=entries[0].label) if entries else notice("no_recordings"), (), True
        )
    if len(classes) > MOST_CLASSES:
        yield Concern(notice("too_many_classes", count=len(classes), most=MOST_CLASSES), (), True)
    for label, rows in classes.items():
        places: list[str] = sorted({place for row in rows if (place := entries[row].location)})
        if len(places) > 1:
            yield Concern(notice("several_places", label=label, places=places), tuple(rows), True)


def file_name(entry: Entry) -> str:
    """Return the file's name as text that can be stored, whatever bytes the name has."""
    return entry.source.path.name.encode(errors="replace").decode()


def _unusable(entries: Sequence[Entry], errors: Mapping[int, InputError]) -> Iterator[Concern]:
    by_cause = defaultdict(list)
    for row, error in errors.items():
        by_cause[error.cause, error.remedy].append(row)
    for (cause, remedy), rows in by_cause.items():
        told = notice("unusable_files", files=_files(entries, rows), cause=cause, remedy=remedy)
        yield Concern(told, tuple(rows), True)


def _bad_signals(entries: Sequence[Entry], problems: Mapping[int, Notice]) -> Iterator[Concern]:
    by_code = defaultdict(list)
    for row, problem in problems.items():
        by_code[problem.code].append(row)
    for rows in by_code.values():
        because = problems[rows[0]], notice("remove_or_record_again")
        yield Concern(notice("bad_signals", files=_files(entries, rows)), tuple(rows), True, because)


def _copies(entries: Sequence[Entry], overlaps: Overlaps) -> Iterator[Concern]:
    for row, first in overlaps.repeats.items():
        original, copy = _files(entries, (first, row))
        if len(labels := _labels(entries, (first, row))) > 1:
            yield Concern(
                notice("copy_relabelled", copy=copy, original=original, labels=labels), (first, row), True
            )
        else:
            yield Concern(notice("copy_left_out", copy=copy, original=original), (first, row))
    for rows in overlaps.overlaps:
        files, labels = _files(entries, rows), _labels(entries, rows)
        if len(labels) > 1:
            yield Concern(notice("shared_signal_relabelled", files=files, labels=labels), tuple(rows))
        else:
            yield Concern(notice("shared_signal", files=files), tuple(rows))


def _twin_channels(entries: Sequence[Entry], surveys: Mapping[int, Survey]) -> Iterator[Concern]:
    if rows := [row for row, survey in surveys.items() if survey.twin]:
        first = surveys[rows[0]]
        told = notice(
            "twin_channels",
            files=_files(entries, rows),
            channel=first.recording.signals[0].name,
            twin=first.twin,
        )
        yield Concern(told, tuple(rows))


def _differences(
    entries: Sequence[Entry], code: str, kinds: Mapping[int, tuple[object, float | str | None]]
) -> Iterator[Concern]:
    """Yield a concern if classes were recorded differently, since a classifier would learn the difference.

    `kinds` holds, for each row, the value to compare and the value to show.
    """
    by_kind = defaultdict(list)
    for row, (kind, _) in kinds.items():
        if entries[row].label:
            by_kind[kind].append(row)
    *rarer, usual = sorted(by_kind.values(), key=len) or [[]]
    if rare := next((rows for rows in rarer if _labels(entries, rows) != _labels(entries, usual)), None):
        told = notice(
            code,
            rare=kinds[rare[0]][1],
            rare_labels=_labels(entries, rare),
            usual=kinds[usual[0]][1],
            usual_labels=_labels(entries, usual),
        )
        yield Concern(told, tuple(row for rows in rarer for row in rows))


def _files(entries: Sequence[Entry], rows: Iterable[int]) -> list[str]:
    return [file_name(entries[row]) for row in rows]


def _labels(entries: Sequence[Entry], rows: Iterable[int]) -> list[str]:
    return sorted({entries[row].label for row in rows} - {""})
