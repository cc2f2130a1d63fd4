"""The analysis of a recording that diagnosis, trending and folder watching all share."""

from dataclasses import replace

from engine.core.control import Control
from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.core.notice import Notice, notice
from engine.core.recording import Recording
from engine.core.spill import in_turn
from engine.diagnosis.analysis import Analysis, AnalysisOptions
from engine.diagnosis.damage.measure import with_extents
from engine.diagnosis.envelope.hypotheses import SURVEYS_HZ
from engine.diagnosis.shaft_faults import shaft_faults
from engine.diagnosis.speed.search import retry_in_hertz, speed_and_faults
from engine.diagnosis.stretches import by_stretches
from engine.dsp.mending import mended
from engine.dsp.quality import too_short
from engine.dsp.stretches import STEADY_SWING_DB, loud_stretch


def analyse(recording: Recording, options: AnalysisOptions, control: Control) -> Analysis:
    _check_band(options.band_hz, recording.sample_rate_hz)
    analysis = _usable(recording, options)
    control.check()
    if analysis.problem:
        return analysis
    usable, brief = replace(recording, signals=analysis.signals), too_short(recording.seconds, recording.rpm)
    if options.levels_only:
        return replace(analysis, problem=brief)
    found = (retry_in_hertz if brief else speed_and_faults)(usable, options, control)
    if found is None:
        return replace(analysis, problem=brief)
    shaft_hz = found.speed.mean_rpm / 60 if found.speed else SURVEYS_HZ[0]
    loud = loud_stretch([signal.samples for signal in usable.signals], usable.sample_rate_hz, shaft_hz)
    only_in_stretch = False
    if loud and (loud.excess_db > STEADY_SWING_DB or not found.evidence.faults):
        found, only_in_stretch = by_stretches(usable, found, loud, options, control)
    speed, on_speed = found.speed, list(found.notices)
    remarks, evidence = list(analysis.remarks), found.evidence
    if speed and not speed.is_steady:
        low, high = speed.range_rpm
        on_speed.append(notice("speed_changes", low_rpm=low, high_rpm=high))
    if speed and found.confirmed and not only_in_stretch:
        remarks += shaft_faults(usable.signals, speed, evidence.impacts)
    analysis = replace(
        analysis,
        speed=speed,
        remarks=tuple(remarks),
        evidence=evidence,
        on_speed=tuple(on_speed),
        confirmed=found.confirmed,
        loud=loud,
        only_in_stretch=only_in_stretch,
        as_given=found.as_given,
    )
    return with_extents(analysis)


def _check_band(band_hz: tuple[float, float] | None, sample_rate_hz: float) -> None:
    if band_hz and band_hz[1] > sample_rate_hz / 2:
        raise InputError(
            phrase(
                "The band ends at {end:g} Hz, but the recording reaches only {top:g} Hz.",
                end=band_hz[1],
                top=sample_rate_hz / 2,
            ),
            phrase("Choose a lower band."),
        )


def _usable(recording: Recording, options: AnalysisOptions) -> Analysis:
    """Start the analysis with pops and brief dropouts bridged, and with bad channels left out."""
    signals, problems = [], []
    remarks: list[Notice] = list(recording.notices)
    for signal in in_turn(recording.signals):
        signal, quality = mended(signal)
        remarks += quality.remarks
        if quality.problem:
            problems.append((signal.name, quality.problem))
        else:
            signals.append(signal)
    remarks = [each for at, each in enumerate(remarks) if each not in remarks[:at]]
    if not signals:
        return Analysis(
            recording, options, recording.signals, recording.speed, tuple(remarks), problems[0][1]
        )
    for name, problem in problems:
        remarks += [notice("channel_left_out", channel=name), problem]
    return Analysis(recording, options, tuple(signals), recording.speed, tuple(remarks))
