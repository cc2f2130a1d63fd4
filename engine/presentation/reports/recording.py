"""What a report says about one recording: the answer first, then the grounds for it."""

import numpy as np

from engine.core.chart import Series, Tone
from engine.core.language.numbers import number
from engine.core.language.phrases import capitalized, clauses, tr
from engine.diagnosis.result import Diagnosis, Measurement, Opinion, Outcome
from engine.diagnosis.sign_off import standing
from engine.presentation.reports.analyst import earlier_sign_offs, pinned_blocks, sign_off_facts
from engine.presentation.reports.content import (
    Answer,
    Block,
    Column,
    Facts,
    Figure,
    Heading,
    Table,
    cell_text,
    dotted,
    moment,
    named,
)
from engine.presentation.reports.defect import defect_blocks
from engine.presentation.reports.envelope import envelope_blocks
from engine.presentation.wording.damage import full_length_text, grounds_text, length_in, stage_text
from engine.presentation.wording.findings import (
    action_text,
    bearing_text,
    confidence_text,
    geometry_text,
    informative_label,
    orders_text,
    places_text,
    reason_text,
    rms_text,
    sign_off_mark,
    source_text,
    speed_text,
    verdict_with,
    vote_text,
)
from engine.presentation.wording.notices import say

TONES: dict[Outcome, Tone] = {
    "fault": "danger",
    "unfamiliar": "unusual",
    "inconclusive": "warning",
    "bad_signal": "muted",
    "error": "muted",
    "healthy": "good",
    "suspect": "warning",
    "cannot_tell": "muted",
    "nothing_found": "accent",  # not green, since it does not prove the bearing healthy
}


def recording_blocks(diagnosis: Diagnosis, specimen: str) -> list[Block]:
    blocks: list[Block] = [_answer(diagnosis, specimen), *earlier_sign_offs(diagnosis.findings)]
    blocks += [Heading(tr("Recording")), _facts(diagnosis)]
    measured = diagnosis.measurement
    if not measured:
        return blocks
    blocks.append(_indicators(measured))
    if measured.speed:
        course = [Series(measured.speed.x, measured.speed.y)]
        blocks.append(Figure(tr("Shaft speed"), tr("Time (s)"), tr("Speed (rpm)"), course, height=95))
    if measured.bearing:
        places = [fault.location for fault in standing(diagnosis.findings).faults]
        passages = [each for each in diagnosis.passages if each.raceway.race in places]
        blocks += defect_blocks(passages, measured.bearing)
    if diagnosis.evidence:
        blocks += envelope_blocks(diagnosis.evidence, diagnosis.findings)
    blocks += [*pinned_blocks(diagnosis.pins), *_signal(measured)]
    if diagnosis.opinion:
        blocks += _votes(diagnosis.opinion)
    return blocks


def _answer(diagnosis: Diagnosis, specimen: str) -> Answer:
    findings = standing(diagnosis.findings)
    mark, confidence = sign_off_mark(diagnosis.findings), confidence_text(findings)
    is_fault, measured = findings.verdict == "fault", diagnosis.measurement
    class_leads = is_fault and not findings.faults
    detail = findings.label if class_leads else places_text(findings) if is_fault else None
    return Answer(
        TONES[findings.outcome],
        verdict_with(findings.outcome, detail),
        [
            (tr("Class"), "" if class_leads else informative_label(findings)),
            (tr("Severity"), capitalized(stage_text(findings))),
            (tr("Defect length"), full_length_text(length_in(findings))),
            (tr("RMS"), rms_text(measured.indicators.rms, measured.unit) if measured else ""),
            (tr("Recommended action"), action_text(findings)),
            (tr("Reason"), reason_text(findings)),
            (tr("Grounds for the severity"), grounds_text(findings)),
            *sign_off_facts(diagnosis.findings),
        ],
        subject=tr("Specimen {name}", name=specimen) if specimen else diagnosis.source.path.name,
        aside=dotted(capitalized(mark), confidence and tr("Confidence {confidence}", confidence=confidence)),
    )


def _facts(diagnosis: Diagnosis) -> Facts:
    source, measured, bench = diagnosis.source, diagnosis.measurement, diagnosis.bench
    pairs = [(tr("File"), source.path.name), (tr("Diagnosed"), moment(diagnosis.diagnosed_at))]
    if not measured:
        return Facts(pairs)
    sensitivity = source.setup.sensitivity_mv_per_g or (bench and bench.setup.sensitivity_mv_per_g)
    sensor = [bench.sensor if bench else "", f"{number(sensitivity)} mV/g" if sensitivity else ""]
    channel, length = measured.channel, f"{cell_text(measured.seconds)} s"
    if measured.channels:
        channel = tr("{channel}, deciding among {channels:list}", channel=channel, channels=measured.channels)
    if source.start_s:
        length = tr("{length}, from {start:g} s", length=length, start=source.start_s)
    pairs += [
        (tr("Bench"), bench.name if bench else tr("not stated")),
        (tr("Sensor"), clauses(*sensor) or tr("not stated")),
        (tr("Bearing"), bearing_text(measured) or tr("not stated")),
        (tr("Speed"), speed_text(measured) or tr("not stated")),
        (tr("Channel"), channel),
        (tr("Sample rate"), f"{cell_text(measured.sample_rate_hz)} Hz"),
        (tr("Length"), length),
        (tr("Unit"), measured.unit or tr("not stated")),
        (tr("Recorded"), moment(measured.recorded_at) if measured.recorded_at else ""),
        (tr("Model"), diagnosis.model.identity if diagnosis.model else ""),
        *_bearing_facts(measured),
        (tr("File SHA-256"), measured.sha256),
        (tr("Remarks"), say(*diagnosis.remarks) or tr("None.")),
    ]
    return Facts(pairs)


def _bearing_facts(measured: Measurement) -> list[tuple[str, str]]:
    if not (bearing := measured.bearing):
        return []
    return [
        (tr("Geometry"), geometry_text(bearing)),
        (tr("Fault orders"), orders_text(bearing)),
        (tr("Geometry source"), source_text(bearing) or tr("not stated")),
    ]


def _indicators(measured: Measurement) -> Table:
    unit, values = measured.unit or tr("as recorded"), measured.indicators
    columns = [
        Column(tr("RMS ({unit})", unit=unit)),
        Column(tr("Peak ({unit})", unit=unit)),
        Column(tr("Crest factor"), ".2f"),
        Column(tr("Kurtosis"), ".2f"),
    ]
    row = [values.rms, values.peak, values.crest_factor, values.kurtosis]
    if values.velocity_rms_mm_s is not None:
        columns.append(Column(tr("Velocity RMS, 10–1000 Hz (mm/s)"), ".3g"))
        row.append(values.velocity_rms_mm_s)
    return Table(columns, [row])


def _signal(measured: Measurement) -> list[Block]:
    unit, wave, spectrum = measured.unit or tr("as recorded"), measured.waveform, measured.spectrum
    return [
        Heading(tr("Signal")),
        Figure(
            tr("Waveform"),
            tr("Time (s)"),
            tr("Amplitude ({unit})", unit=unit),
            [Series(wave.x, wave.y)],
            height=115,
        ),
        Figure(
            tr("Spectrum"),
            tr("Frequency (Hz)"),
            tr("RMS ({unit})", unit=unit),
            [Series(spectrum.x, spectrum.y)],
            height=115,
        ),
    ]


def _votes(opinion: Opinion) -> list[Block]:
    labels, total = list(opinion.votes), sum(opinion.votes.values())
    voted = sorted(
        (label for label in labels if opinion.votes[label]), key=lambda label: -opinion.votes[label]
    )
    tally = "; ".join(named(vote_text(label), number(opinion.votes[label], ",")) for label in voted)
    resemblance = (
        tr("Like the training data")
        if opinion.familiar
        else tr("Unlike the training data, so the votes say little")
    )
    facts = [
        (tr("Votes"), tr("{tally} (of {total:,} windows)", tally=tally, total=total)),
        (tr("Recording"), resemblance),
    ]
    blocks: list[Block] = [Heading(tr("Classifier")), Facts(facts)]
    if len(voted) > 1:  # a unanimous vote needs no picture
        lanes = voted[:12][::-1]  # from the bottom up
        places = {labels.index(label): place for place, label in enumerate(lanes)}
        heights = np.array([places.get(int(index), np.nan) for index in opinion.timeline.y], float)
        votes = Series(opinion.timeline.x, heights, style="dots")
        names, height = [vote_text(label) for label in lanes], 46 + 12 * len(lanes)
        blocks.append(
            Figure(tr("Votes along time"), tr("Time (s)"), "", [votes], y_names=names, height=height)
        )
    return blocks
