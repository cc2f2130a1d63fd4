"""From a checked data set to labelled windows at one rate."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError
from engine.core.language.phrases import phrase, tr
from engine.core.notice import Notice, notice
from engine.core.parallel import parallel_stream
from engine.core.recording import Entry, Recording, Setup
from engine.dsp.resample import resampled_length
from engine.learning.card import FaultClass, TrainingFile
from engine.learning.dataset import Dataset
from engine.learning.features.recipe import WINDOW_REVOLUTIONS
from engine.learning.features.v1.line_strengths import LineMeter, unmeasured
from engine.learning.settings import LIMITS, Method, TrainSettings
from engine.learning.windows import STRETCHES, Windows, cut, has_signal, window_starts
from engine.reading.datasets.check import CheckedDataset, file_name
from engine.reading.datasets.classes import class_places
from engine.reading.datasets.survey import Survey

_LOAD = re.compile("load|载荷|负载|负荷", re.I)  # in the title of a manifest's column
PAPER_WINDOW, PAPER_WINDOWS = 2048, 125
MOST_WINDOWS = 100_000
MOST_SAMPLES = 2**28  # in all windows together
_WINDOW_SECONDS, _LONGEST_DEFAULT = 0.17, 32_768
_WINDOWS_PER_RECORDING, _MOST_BY_DEFAULT = 25, 500
_SPANS_PER_CLASS, _FEWEST_SPANS = 60, 3  # spans for measuring fault lines; the fewest is per recording


@dataclass(frozen=True, eq=False)
class _Surveyed:
    entry: Entry
    survey: Survey

    @property
    def recording(self) -> Recording:
        return self.survey.recording


@dataclass(frozen=True, eq=False)
class Material:
    """The input to every kind of model. The sequences have one item per row, with duplicates left out."""

    surveys: list[Survey]
    files: tuple[TrainingFile, ...]
    lengths: list[int]  # in samples at `rate`
    families: list[int]  # rows that share a file or a stretch of signal share a number
    specimens: list[int]  # -1 where not named
    starts_s: list[float]  # within the family
    classes: tuple[FaultClass, ...]
    rate: float
    window: int
    units: frozenset[str | None]
    remarks: tuple[Notice, ...]


def material_of(checked: CheckedDataset, window: int | None, auto: bool) -> Material:
    """Collect the input to training from `checked`, which must have no concern that blocks training."""
    overlaps = checked.overlaps
    classes = tuple(FaultClass(*each) for each in class_places(checked.entries).items())
    rows = checked.kept
    surveyed = [_Surveyed(checked.entries[row], checked.surveys[row]) for row in rows]
    remarks = [concern.notice for concern in checked.concerns]
    rate = min(each.recording.sample_rate_hz for each in surveyed)
    if (fastest := max(each.recording.sample_rate_hz for each in surveyed)) > 1.001 * rate:
        remarks.append(notice("brought_to_slowest_rate", fastest=float(fastest), rate=float(rate)))
    lengths = [resampled_length(each.survey.length, each.recording.sample_rate_hz, rate) for each in surveyed]
    window = window or _default_window(surveyed, lengths, rate, auto)
    for each, length in zip(surveyed, lengths, strict=True):
        if length < window:
            raise InputError(
                phrase(
                    "It is too short: {length:,} samples at the model's rate, for a window of {window:,}.",
                    length=length,
                    window=window,
                ),
                phrase("Choose a shorter window, or remove it from the data set."),
                each.entry.source.path,
            )
    return Material(
        [each.survey for each in surveyed],
        tuple(training_file(each.entry, each.recording) for each in surveyed),
        lengths,
        _numbered([overlaps.family[row] for row in rows]),
        _numbered([overlaps.specimen[row] for row in rows]),
        [overlaps.start_s[row] for row in rows],
        classes,
        rate,
        window,
        frozenset(signal.unit for each in surveyed for signal in each.recording.signals),
        tuple(remarks),
    )


def windowed(
    checked: CheckedDataset,
    settings: TrainSettings,
    bearing_of: Callable[[Setup], Bearing | None],
    control: Control,
) -> Dataset:
    auto = Method.named(settings.method).auto
    material = material_of(checked, settings.window, auto)
    plans, parts, strengths = _plan(material, settings.windows), [], []

    def of_row(row: int) -> tuple[Windows, Array]:
        bearing = bearing_of(material.surveys[row].recording.setup) if auto else None
        return _cut_up(material, row, *plans[row], bearing, control)

    for row, (part, lines) in enumerate(parallel_stream(of_row, range(len(plans)), control)):
        control.progress(tr("Cutting {name}", name=material.surveys[row].source.path.name), row / len(plans))
        parts.append(part)
        strengths.append(lines)
    return Dataset(
        Windows.joined(parts),
        material.classes,
        material.files,
        material.rate,
        material.units,
        material.remarks,
        strengths=np.concatenate(strengths) if auto else None,
    )


def _cut_up(
    material: Material, row: int, starts: Array, stretches: Array, bearing: Bearing | None, control: Control
) -> tuple[Windows, Array]:
    """Return one recording's windows and, given a bearing and a speed, each one's fault line strengths."""
    survey, own_label = material.surveys[row], material.files[row].label
    rate, window, speed = material.rate, material.window, survey.recording.speed
    channels, middles = survey.channels_at(rate, control), starts + window / 2
    alike = sum(file.label == own_label for file in material.files)
    spans = max(_FEWEST_SPANS, _SPANS_PER_CLASS // (alike * len(channels)))
    samples, lines = np.empty((len(starts), window), np.float32), unmeasured(len(starts))
    for turn, channel in enumerate(channels):  # several channels take the windows in turn
        own = slice(turn, None, len(channels))
        samples[own] = cut(channel, starts[own], window)
        if bearing and speed:
            lines[own] = LineMeter(bearing, speed, rate).strengths(channel, middles[own], spans, control)
    rpm = speed.at(middles / rate) if speed else np.full(len(starts), np.nan)
    labels = [each.label for each in material.classes]
    same = [labels.index(own_label), row, material.families[row], material.specimens[row]]
    label, index, file, specimen = (np.full(len(starts), value) for value in same)
    in_family = starts + round(material.starts_s[row] * rate)
    noisy, live = np.zeros(len(starts), bool), has_signal(samples)
    part = Windows(samples, window, label, index, file, specimen, rpm, in_family, stretches, noisy)
    return part if live.all() else part.where(live), lines[live]


def _default_window(surveyed: list[_Surveyed], lengths: list[int], rate: float, auto: bool) -> int:
    """Return a window length that is a power of two; for `auto`, about five turns of the slowest shaft."""
    speeds = [each.recording.rpm or np.nan for each in surveyed]
    seconds = _WINDOW_SECONDS if np.isnan(speeds).any() else WINDOW_REVOLUTIONS * 60 / min(speeds)
    wanted = np.clip(seconds * rate, 1024, _LONGEST_DEFAULT) if auto else PAPER_WINDOW
    # A class with a single recording is split along time, which takes a window for every stretch.
    counts = Counter(each.entry.label for each in surveyed)
    # One truncated file must not shrink every window. It is refused by name later.
    room = max(min(lengths), float(np.median(lengths)) / 4) / (STRETCHES if min(counts.values()) < 2 else 1)
    return max(LIMITS["window"][0], 2 ** int(min(np.round(np.log2(wanted)), np.log2(max(room, 1)))))


def _plan(material: Material, wanted: int | None) -> list[tuple[Array, Array]]:
    window, counts = material.window, Counter(file.label for file in material.files)
    usual = np.clip(_WINDOWS_PER_RECORDING * max(counts.values()), PAPER_WINDOWS, _MOST_BY_DEFAULT)
    seen: Counter[str] = Counter()
    plans = []
    for file, length in zip(material.files, material.lengths, strict=True):
        label = file.label
        share = ((wanted or int(usual)) + seen[label]) // counts[label]
        seen[label] += 1
        plans.append(window_starts(length, window, share, sparing=not wanted))
    total = sum(len(starts) for starts, _ in plans)
    if total > MOST_WINDOWS or total * window > MOST_SAMPLES:
        raise InputError(
            phrase(
                "That makes {total:,} windows of {window:,} samples; the limits are {most_windows:,} windows "
                "and {most_samples:,} samples in all.",
                total=total,
                window=window,
                most_windows=MOST_WINDOWS,
                most_samples=MOST_SAMPLES,
            ),
            phrase("Choose fewer or shorter windows."),
        )
    return plans


def _numbered(names: Sequence[Hashable]) -> list[int]:
    """Number the names in order of first appearance. A blank name gets -1."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return [-1 if name == "" else numbers[name] for name in names]


def training_file(entry: Entry, recording: Recording) -> TrainingFile:
    load = next((value for name, value in entry.notes.items() if value and _LOAD.search(name)), "")
    channel, name = str(recording.setup.channel), file_name(entry)
    return TrainingFile(name, recording.sha256, channel, entry.label, entry.specimen, recording.rpm, load)
