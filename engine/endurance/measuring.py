"""The conversion of an analysis into a trend point."""

import math

import numpy as np

from engine.core.bearings.places import location_of
from engine.core.recording import Source
from engine.diagnosis.analysis import Analysis
from engine.diagnosis.damage.severity import UNMEASURED
from engine.dsp.indicators import indicators
from engine.dsp.quality import STOPPED
from engine.dsp.spectrum import amplitude_spectrum
from engine.endurance.logged import Logged
from engine.endurance.points import Point

_WATERFALL_LINES = 512
_TONE_LINES, _TONE_SECONDS = 600, 8  # lines about 1 Hz apart, from the file's first seconds


def point_of(analysis: Analysis, source: Source, channel: str, logged: Logged) -> Point:
    signal, evidence, problem = analysis.signal, analysis.evidence, analysis.problem
    overall, bearing = indicators(signal), analysis.options.bearing
    values = {
        "rms": overall.rms,
        "peak": overall.peak,
        "crest_factor": overall.crest_factor,
        "kurtosis": overall.kurtosis,
    }
    if overall.velocity_rms_mm_s is not None:
        values["velocity_rms"] = overall.velocity_rms_mm_s
    if evidence:
        values |= {each.place: each.score for each in evidence.places}
    if lengths := [mm for each in analysis.extents.values() if each.length and (mm := each.length.mm)]:
        values["length_mm"] = max(lengths)
    if logged.temperature is not None:
        values["temperature"] = logged.temperature
    # A snapshot that is too short to locate damage, or is clipped, still gives a level to trend.
    if problem and problem.code in ("few_revolutions", "clipped"):
        problem = None
    rate = signal.sample_rate_hz
    fine = amplitude_spectrum(signal.samples[: math.ceil(_TONE_SECONDS * rate)], rate, math.ceil(rate / 2))
    return Point(
        source,
        channel,
        signal.unit,
        speed.mean_rpm if (speed := analysis.reported_speed) else None,
        bearing.name if bearing else None,
        rate,
        analysis.recording.sha256,
        analysis.recording.recorded_at,
        values,
        amplitude_spectrum(signal.samples, rate, _WATERFALL_LINES).y.astype(np.float32),
        location_of(evidence.faults) if evidence else None,
        problem,
        problem is not None and problem.code in STOPPED,
        load=logged.load,
        tones=fine.y[:_TONE_LINES].astype(np.float32),
        tone_step_hz=float(fine.x[-1]) / max(1, len(fine.x) - 1),
        plain_noise=any(remark.code == "plain_noise" for remark in analysis.remarks),
        impacts=bool(evidence and evidence.in_doubt),
        smooth=bool(evidence and not (evidence.named or evidence.suspect or evidence.impacts)),
        extent=max(analysis.extents.values(), key=lambda each: each.gravity, default=UNMEASURED),
    )
