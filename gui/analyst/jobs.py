"""The analyst's background work."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.control import Control
from engine.core.errors import within_memory
from engine.core.language.phrases import tr
from engine.core.recording import BenchProfile, Recording, Setup, Signal, Source
from engine.core.speed import Speed
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import AnalysisOptions
from engine.diagnosis.result import Diagnosis
from engine.diagnosis.views.conversion import in_unit
from engine.reading.channels.choice import candidates
from engine.reading.load import load, open_for, recording_from
from engine.reading.precedence import outranking
from engine.workflows.diagnose import diagnosis_of
from gui.plots.signals import Trace
from gui.results.result import check_unchanged

_LONG = 2**23  # samples; a longer channel is held as float32, which still keeps all of a recorder's 24 bits


@dataclass(frozen=True, eq=False)
class Track:
    """One channel, ready to be drawn."""

    name: str
    recording: Recording  # as it was read
    shown: Signal  # converted to the requested unit, where possible
    trace: Trace
    channels: tuple[str, ...] = ()  # the file's channels; empty unless it is the analysed file
    unit_is_lent: bool = False  # the unit is borrowed from the channel that was diagnosed


@dataclass(frozen=True, eq=False)
class Examined:
    diagnosis: Diagnosis  # from the spectral lines alone, with no model
    speed: Speed | None  # exact, if it was found from the spectral lines


def channel_of(diagnosis: Diagnosis, channel: str | None, unit: str | None, control: Control) -> Track:
    """Load a channel of the diagnosed file, by default the one that decided the verdict."""
    source, bench, measured = diagnosis.source, diagnosis.bench, diagnosis.measurement
    control.progress(tr("Reading {name}", name=source.path.name), 0)
    judged = (measured.channels or (measured.channel,)) if measured else ()
    if channel := channel or (measured.channel if measured and measured.channels else None):
        source = replace(source, setup=replace(source.setup, channel=channel))
    if unjudged := bool(channel and channel not in judged):
        # The unit stated for the diagnosed channel must not override the file's own unit for this channel.
        said = Setup(unit=source.setup.unit, sensitivity_mv_per_g=source.setup.sensitivity_mv_per_g)
        bench = BenchProfile("", outranking(row=said, bench=bench.setup if bench else Setup()))
        source = replace(source, setup=replace(source.setup, unit=None, sensitivity_mv_per_g=None))
    with within_memory(source.path):
        file = open_for(source, bench, control)
        check_unchanged(diagnosis, file.sha256)
        recording = recording_from(file, source, bench)
        signal, offered = recording.signals[0], candidates(file.channels, file.path)
        stated = any(each.metadata.unit for each in file.channels if each.name == signal.name)
        names = tuple(dict.fromkeys([*(each.name for each in offered), signal.name]))
        del file, offered  # the samples as stored would otherwise be a third copy in memory
        return _track(signal.name, recording, unit, names, unjudged and bool(signal.unit) and not stated)


def other_recording(source: Source, bench: BenchProfile | None, unit: str | None, control: Control) -> Track:
    """Load another recording as an overlay. Its speed is checked or measured, so that its orders line up."""
    control.progress(tr("Reading {name}", name=source.path.name), 0)
    with within_memory(source.path):
        recording = load(source, bench, control)
        recording = replace(recording, signals=recording.signals[:1])
        speed = examine(recording, source, AnalysisOptions(), control).speed
        return _track(source.path.name, replace(recording, speed=speed), unit, ())


def converted(tracks: list[Track], unit: str | None, control: Control) -> list[Track]:
    control.progress(tr("Converting to {unit}", unit=unit), 0)
    return [_track(each.name, each.recording, unit, each.channels, each.unit_is_lent) for each in tracks]


def examine(recording: Recording, source: Source, options: AnalysisOptions, control: Control) -> Examined:
    control.progress(tr("Weighing the evidence"), 0)
    analysis = analyse(recording, options, control)
    return Examined(diagnosis_of(analysis, source, None, None, control), analysis.speed)


def _track(
    name: str, recording: Recording, unit: str | None, channels: tuple[str, ...], lent: bool = False
) -> Track:
    if len(recording.signals[0].samples) > _LONG:
        halved = [
            replace(each, samples=each.samples.astype(np.float32, copy=False)) for each in recording.signals
        ]
        recording = replace(recording, signals=tuple(halved))
    shown = in_unit(recording.signals[0], unit)
    return Track(name, recording, shown, Trace(shown.samples, shown.sample_rate_hz), channels, lent)
