"""Measures bearing noise. Limits are applied afterwards, so that changing them rereads no file."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.bearings.places import location_of
from engine.core.control import Control
from engine.core.errors import InputError, OpenQuestion, within_memory
from engine.core.language.phrases import tr
from engine.core.notice import Notice, notice
from engine.core.recording import ALL_CHANNELS, BenchProfile, Entry, Recording, Source
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import Analysis, AnalysisOptions
from engine.dsp.quality import assess
from engine.inspection.grading.bands import NoiseReading, band_scale
from engine.inspection.grading.lot import NoiseMeasured
from engine.inspection.grading.velocity import velocities
from engine.reading.load import load
from engine.records.catalogue import bearing_in


def measure_all(
    entries: Sequence[Entry], bench: BenchProfile | None, control: Control
) -> list[NoiseMeasured]:
    """Measure the noise of every recording. One bad file does not stop the rest."""
    measured = []
    for done, entry in enumerate(entries):
        path = entry.source.path
        control.progress(
            tr("Measuring {done:,} of {count:,}: {name}", done=done + 1, count=len(entries), name=path.name),
            done / len(entries),
        )
        try:
            with within_memory(path):
                own = measure(_loaded(entry.source, bench, control), control.redirected(None))
        except InputError as error:
            unreadable = notice("unreadable", file=path.name, cause=error.cause)
            own = NoiseMeasured(path, "", problems=(unreadable, notice("verbatim", text=error.remedy)))
        measured.append(replace(own, specimen=entry.specimen))
    return measured


def measure(recording: Recording, control: Control) -> NoiseMeasured:
    return noise_of(
        analyse(recording, AnalysisOptions(bearing_in(recording.setup)), control), recording, control
    )


def noise_of(analysis: Analysis, recording: Recording, control: Control) -> NoiseMeasured:
    """Measure the noise of the signals as read: a pop that diagnosis drops may be the bearing's click."""
    assert recording.source
    # The vibration may correct a stated speed, as in a diagnosis, but never supplies a missing one.
    stated = recording.speed and recording.speed.source == "stated"
    speed, on_speed = (
        (analysis.reported_speed or recording.speed, analysis.on_speed) if stated else (recording.speed, ())
    )
    readings = []
    problems: list[Notice] = []
    for signal in recording.signals:
        values, lacking = velocities(signal, control, band_scale(speed.mean_rpm if speed else None))
        readings.append(NoiseReading(signal.name, values))
        quality = assess(signal)
        problems += lacking + [
            each for each in quality.remarks if each.code in ("clipped_in_places", "plain_noise")
        ]
        if problem := quality.problem:
            problems += [problem, replace(problem, code=f"{problem.code}_remedy")]
    return NoiseMeasured(
        recording.source.path,
        "",
        tuple(readings),
        tuple(problems),
        (*recording.notices, *on_speed),
        speed.range_rpm if speed else None,
        speed.source if speed else None,
        recording.sha256,
        location_of(analysis.evidence.faults) if analysis.evidence else None,
    )


def _loaded(source: Source, bench: BenchProfile | None, control: Control) -> Recording:
    """Load the recording. If the channel is in doubt, load them all, each as a measuring position."""
    try:
        return load(source, bench, control)
    except OpenQuestion as open_question:
        if open_question.question != "channel" or source.setup.channel:
            raise
    return load(replace(source, setup=replace(source.setup, channel=ALL_CHANNELS)), bench, control)
