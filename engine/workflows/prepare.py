"""Checks a data set and cuts it into windows, the first step of both training and comparing."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.recording import BenchProfile, Entry
from engine.learning.dataset import Dataset
from engine.learning.preparation import windowed
from engine.learning.settings import TrainSettings
from engine.presentation.wording.notices import say
from engine.reading.datasets.check import Concern, check_dataset, label_concerns
from engine.workflows.review import Review, bearing_or_none, review

_MOST_NAMED = 10


def reviewed(entries: Sequence[Entry], bench: BenchProfile | None, control: Control) -> Review:
    """Return the review of a data set, or raise InputError if it cannot be trained on."""
    _refuse(label_concerns(entries))  # before the wait for the files
    checked = check_dataset(entries, bench, control.part(0, 0.5))
    # Unreadable files are named by their errors, which have the whole path.
    _refuse(
        [each for each in checked.concerns if each.notice.code != "unusable_files"], checked.errors.values()
    )
    return review(checked, control.part(0.5, 1))


def dataset_of(data: Review, settings: TrainSettings, control: Control) -> Dataset:
    dataset = windowed(data.checked, settings, lambda setup: bearing_or_none(setup) or data.bearing, control)
    return replace(dataset, bearing=data.bearing)


def _refuse(concerns: Iterable[Concern], errors: Collection[InputError] = ()) -> None:
    blocking = [say(*concern.notices) for concern in concerns if concern.blocks_training]
    if len(errors) == 1 and not blocking:
        raise next(iter(errors))
    if causes := [*map(str, errors), *blocking]:
        raise InputError(phrase("Training cannot start."), "\n".join(causes[:_MOST_NAMED]))
