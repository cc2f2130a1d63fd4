"""Which conditions a data set covers, and the recordings that would help it most."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from statistics import median

from engine.core.notice import Notice, notice
from engine.learning.card import FaultClass, TrainingFile

SAME_SPEED = 0.1  # relative; such a change of speed moves a level by 1 to 2 dB
_WIDE_GAP = 2  # the ratio of two speeds between which a good bearing is no longer cleared reliably
_MOST_ADVICE = 3


def nominal_speeds(speeds: Sequence[float | None]) -> list[float | None]:
    """Replace each speed by the median of the speeds near it."""
    nominal: dict[float | None, float | None] = {None: None}
    rest = sorted(filter(None, speeds))
    while rest:
        near = [rpm for rpm in rest if rpm < (1 + SAME_SPEED) * rest[0]]
        nominal |= dict.fromkeys(near, float(median(near)))
        rest = rest[len(near) :]
    return [nominal[rpm] for rpm in speeds]


def coverage(files: Sequence[TrainingFile]) -> dict[tuple[str, float | None], list[int]]:
    """Return the positions of the files of each label and nominal speed."""
    cells = defaultdict(list)
    for at, rpm in enumerate(nominal_speeds([file.rpm for file in files])):
        cells[files[at].label, rpm].append(at)
    return dict(cells)


def record_next(files: Sequence[TrainingFile], classes: Sequence[FaultClass]) -> list[Notice]:
    """Return the few steps that would improve a model most, the best first."""
    return list(islice(_gaps(files, classes), _MOST_ADVICE)) if files else []


def _gaps(files: Sequence[TrainingFile], classes: Sequence[FaultClass]) -> Iterator[Notice]:
    """Good bearings come first, since they are most of a lab's work and only a model can clear them."""
    cells, named = coverage(files), all(file.specimen for file in files)
    speeds = sorted({rpm for _, rpm in cells if rpm})
    good = [each.label for each in classes if each.location == "healthy"]
    damaged = [each.label for each in classes if each.location != "healthy"]

    def specimens(labels: list[str]) -> int:
        return len({file.specimen for file in files if file.label in labels})

    def missing(labels: list[str]) -> list[str]:
        return [f"{rpm:.0f}" for rpm in speeds if not any((label, rpm) in cells for label in labels)]

    if not named:
        yield notice("name_specimens")
    if not good:
        yield notice("record_good")
    elif named and specimens(good) == 1:
        yield notice("record_second_good")
    if good and (at := missing(good)):
        yield notice("record_class_at", label=good[0], speeds=at)
    for low, high in pairwise(speeds):
        if good and high > _WIDE_GAP * low:
            yield notice("record_good_between", rpm=(low + high) / 2, low=low, high=high)
    if named and (alone := [label for label in damaged if specimens([label]) == 1]):
        yield notice("record_second_specimen", labels=alone)
    for label in damaged:
        if at := missing([label]):
            yield notice("record_class_at", label=label, speeds=at)
