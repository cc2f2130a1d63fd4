"""One recording in, one diagnosis out."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from engine.core.bearings.bearing import Bearing
from engine.core.control import Control
from engine.core.curve import Curve, outline, peaks_kept
from engine.core.errors import InputError, OpenQuestion, within_memory
from engine.core.notice import Notice, notice
from engine.core.recording import BenchProfile, Setup, Source
from engine.diagnosis.analyse import analyse
from engine.diagnosis.analysis import Analysis, AnalysisOptions
from engine.diagnosis.damage.grading import graded
from engine.diagnosis.damage.measure import extent_at
from engine.diagnosis.damage.severity import Extent
from engine.diagnosis.line_findings import line_findings
from engine.diagnosis.result import Diagnosis, Fault, Findings, Level, Measurement, Opinion
from engine.diagnosis.verdict import decide
from engine.dsp.indicators import indicators
from engine.dsp.spectrum import amplitude_spectrum
from engine.learning.bench_traits import NO_TRAITS
from engine.learning.card import ModelCard
from engine.reading.load import load
from engine.records.catalogue import bearing_in

if TYPE_CHECKING:  # Model imports Numba, which a diagnosis with no model does not need
    from engine.learning.model import Model

_PLOT_POINTS = 1200
_SPEED_POINTS = 300


def diagnose(
    source: Source,
    model: "Model | None",
    bench: BenchProfile | None,
    control: Control,
    band_hz: tuple[float, float] | None = None,
    bearing: Bearing | None = None,
) -> Diagnosis:
    """Diagnose one recording. An unusable file gets the verdict `error`, so that it never stops a batch."""
    bench = bench_for(model, bench)
    try:
        recording = load(source, bench, control)
        options = replace(options_for(recording.setup, model, bearing), band_hz=band_hz)
        with within_memory(source.path):
            return diagnosis_of(analyse(recording, options, control), source, model, bench, control)
    except InputError as error:
        cause = notice("unreadable", file=(error.path or source.path).name, cause=error.cause)
        findings = Findings("error", (cause,), (notice("verbatim", text=error.remedy),))
        question = error.question if isinstance(error, OpenQuestion) else None
        card = model.card if model else None
        return Diagnosis(
            source, datetime.now().astimezone(), findings, model=card, bench=bench, question=question
        )


def bench_for(model: "Model | None", chosen: BenchProfile | None) -> BenchProfile | None:
    return chosen or (model.card.bench if model else None)


def options_for(setup: Setup, model: "Model | None", given: Bearing | None = None) -> AnalysisOptions:
    """Return analysis options with the `given` bearing, or else the setup's, or else the model's."""
    if given:
        return AnalysisOptions(given.with_outer_ring_turning() if setup.turning_ring == "outer" else given)
    return AnalysisOptions(bearing_in(setup) or (model.card.bearing if model else None))


def diagnosis_of(
    analysis: Analysis, source: Source, model: "Model | None", bench: BenchProfile | None, control: Control
) -> Diagnosis:
    card, remarks, opinion = model.card if model else None, list(analysis.remarks), None
    if problem := analysis.problem:
        findings = Findings("bad_signal", (problem,), (replace(problem, code=f"{problem.code}_remedy"),))
    else:
        if (
            (bearing := analysis.options.bearing)
            and card
            and bearing is card.bearing
            and not analysis.recording.setup.bearing
        ):
            remarks.append(notice("bearing_from_model", bearing=bearing.name))
        on_model: list[Notice] = []
        if model:
            from engine.diagnosis.opinion import ask

            opinion, on_model = ask(model, analysis, control)
        by_lines = line_findings(analysis, model.traits if model and opinion else NO_TRAITS)
        findings = decide(by_lines, opinion, card.classes if card else ())
        findings = graded(findings, lambda fault: _extent(analysis, fault, source, opinion, card))
        if opinion or findings.faults:
            remarks += on_model
        else:  # why the model gave no opinion is then one of the verdict's reasons
            findings = replace(findings, reasons=(*on_model, *findings.reasons))
    if bench and (unlike := _unlike_the_bench(analysis.recording.setup, bench)):
        remarks.append(unlike)
        bench = replace(bench, sensor="")
    now, measurement = datetime.now().astimezone(), _measurement(analysis)
    findings = replace(findings, level=Level(measurement.rpm, measurement.indicators.rms, measurement.unit))
    evidence, passages = analysis.evidence, analysis.passages
    return Diagnosis(
        source, now, findings, measurement, evidence, opinion, card, bench, tuple(remarks), passages=passages
    )


def _extent(
    analysis: Analysis, fault: Fault, source: Source, opinion: Opinion | None, card: ModelCard | None
) -> Extent:
    """Return a fault's extent. A model's healthy levels count only if they may come from this bench."""
    extent, bearing = extent_at(analysis, fault.location), analysis.options.bearing
    if source.growth:
        return extent.grown("baseline", source.growth)
    same_bearing = bearing and card and card.bearing and bearing.name == card.bearing.name
    if opinion and opinion.loudness and (opinion.familiar or same_bearing):
        return extent.grown("healthy", opinion.loudness)
    return extent


def _unlike_the_bench(setup: Setup, bench: BenchProfile) -> Notice | None:
    """Return a notice if the sample rate is not the bench's, which may be left over from another rig."""
    usual, rate = bench.setup.sample_rate_hz, setup.sample_rate_hz
    if not (bench.name and usual and rate) or abs(rate / usual - 1) < 0.01:
        return None
    return notice("unlike_the_bench", bench=bench.name, rate=rate, usual=usual)


def _measurement(analysis: Analysis) -> Measurement:
    recording, signal, speed = analysis.recording, analysis.signal, analysis.reported_speed
    as_read = next(each for each in recording.signals if each.name == signal.name)
    spectrum = amplitude_spectrum(signal.samples, signal.sample_rate_hz)
    course = None
    if speed and not speed.is_steady:
        seconds = np.linspace(0, speed.seconds[-1], _SPEED_POINTS, dtype=np.float32)
        course = Curve(seconds, speed.at(seconds).astype(np.float32))
    return Measurement(
        channel=signal.name,
        sample_rate_hz=signal.sample_rate_hz,
        seconds=signal.seconds,
        unit=signal.unit,
        rpm=speed.mean_rpm if speed else None,
        bearing=analysis.options.bearing,
        sha256=recording.sha256,
        recorded_at=recording.recorded_at,
        indicators=indicators(signal),
        waveform=outline(as_read.samples, signal.sample_rate_hz, _PLOT_POINTS),
        spectrum=peaks_kept(spectrum.x, spectrum.y, _PLOT_POINTS),
        speed_source=speed.source if speed else None,
        speed=course,
        channels=tuple(each.name for each in analysis.signals) if len(analysis.signals) > 1 else (),
    )
