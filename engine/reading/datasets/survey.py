"""What the dataset check needs to know of each recording, from one reading of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from engine.core.control import Control
from engine.core.curve import Array
from engine.core.errors import InputError, within_memory
from engine.core.language.phrases import tr
from engine.core.notice import Notice
from engine.core.parallel import are_short, parallel_stream
from engine.core.recording import BenchProfile, Recording, Source
from engine.dsp.landmarks import Landmarks, landmarks_of
from engine.dsp.mending import mended
from engine.dsp.resample import resample
from engine.reading.channels.choice import selectable
from engine.reading.load import OpenFile, load, open_for, recording_from
from engine.reading.samples import bad_samples

_KEPT_SAMPLES = 2**24  # beyond this total, files are read again rather than held in memory
_SKETCH = 512  # samples
_SAME_SIGNAL = 0.999  # correlation


@dataclass(frozen=True, eq=False)
class Survey:
    source: Source
    recording: Recording  # without its samples where they were not kept
    bench: BenchProfile | None
    length: int
    rms: float
    steps: bytes  # a hash of each step's direction; finds exact copies that have no landmarks
    twin: str | None  # another channel of the file that holds the same signal
    landmarks: dict[float, Landmarks] = field(default_factory=dict)  # by sample rate

    def without_samples(self) -> Self:
        hollow = tuple(replace(signal, samples=np.empty(0)) for signal in self.recording.signals)
        return replace(self, recording=replace(self.recording, signals=hollow))

    def full_recording(self, control: Control) -> Recording:
        """Return the recording with its samples, which are read again if they were not kept."""
        return (
            self.recording if self.recording.seconds else _mended(load(self.source, self.bench, control))[0]
        )

    def channels_at(self, rate: float, control: Control) -> list[Array]:
        signals = self.full_recording(control).signals
        return [resample(signal.samples, signal.sample_rate_hz, rate, control) for signal in signals]

    def samples_at(self, rate: float, control: Control) -> Array:
        """Return the first channel at `rate`. One channel is enough to recognise a copy."""
        return self.channels_at(rate, control)[0]

    def landmarks_at(self, rate: float, control: Control) -> Landmarks:
        if rate not in self.landmarks:
            self.landmarks[rate] = landmarks_of(self.samples_at(rate, control), control)
        return self.landmarks[rate]


Surveyed = Survey | InputError | Notice  # a Notice says why the signal cannot be analysed
SurveyCache = dict[tuple[Source, BenchProfile | None], Surveyed]


def survey_all(
    sources: Sequence[Source], bench: BenchProfile | None, control: Control, cache: SurveyCache | None
) -> list[Surveyed]:
    """Survey each source, carrying on past bad files. A `cache` outlives the call, so it gets no samples."""
    room, cache = (_KEPT_SAMPLES, {}) if cache is None else (0, cache)
    new = [source for source in dict.fromkeys(sources) if (source, bench) not in cache]
    if len(new) > 1 and are_short(source.path for source in new):
        surveys = parallel_stream(lambda each: _surveyed(each, bench, control.redirected(None)), new, control)
    else:
        surveys = (_surveyed(each, bench, control) for each in new)
    for done, source in enumerate(new):
        control.progress(tr("Reading {name}", name=source.path.name), done / len(new))
        found = next(surveys)
        if isinstance(found, Survey):
            room -= found.length * len(found.recording.signals)
            found = found if room >= 0 else found.without_samples()
        cache[source, bench] = found
    return [cache[source, bench] for source in sources]


def _surveyed(source: Source, bench: BenchProfile | None, control: Control) -> Surveyed:
    try:
        with within_memory(source.path):
            return _survey(source, bench, control)
    except InputError as error:
        return error.detached()


def _survey(source: Source, bench: BenchProfile | None, control: Control) -> Survey | Notice:
    file = open_for(source, bench, control)
    recording, problem = _mended(recording_from(file, source, bench))
    if problem:
        return problem
    samples = recording.signals[0].samples
    return Survey(
        source,
        recording,
        bench,
        len(samples),
        max(float(signal.samples.std()) for signal in recording.signals),
        hashlib.sha256(np.packbits(samples[1:] > samples[:-1]).tobytes()).digest(),
        _twin(file, recording.signals[0].name),
        {recording.sample_rate_hz: landmarks_of(samples, control)},
    )


def _mended(recording: Recording) -> tuple[Recording, Notice | None]:
    """Return the recording with its pops and dropouts bridged, and any problem that is left."""
    signals, qualities = zip(*map(mended, recording.signals), strict=True)
    return replace(recording, signals=signals), next(
        (each.problem for each in qualities if each.problem), None
    )


def _twin(file: OpenFile, name: str) -> str | None:
    sketches = {channel.name: _sketch(channel.values) for channel in selectable(file.channels)}
    own = sketches.pop(name)
    return next((other for other, sketch in sketches.items() if abs(own @ sketch) > _SAME_SIGNAL), None)


def _sketch(values: Array) -> Array:
    """Return a short stretch with zero mean and unit norm, or zeros if the stretch is unusable."""
    # The start is skipped, since it may be silent in every channel.
    start = 4 * _SKETCH if len(values) >= 5 * _SKETCH else 0
    part = values[start : start + _SKETCH].astype(np.float64)
    if len(part) < _SKETCH or len(bad_samples(part)) or np.ptp(part) == 0:
        return np.zeros(_SKETCH)
    part -= part.mean()
    return part / np.linalg.norm(part)
