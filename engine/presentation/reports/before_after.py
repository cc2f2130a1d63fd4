"""Two measurements side by side: overlaid spectra, and a table of what changed."""

import math
from collections.abc import Sequence

from engine.core.bearings.places import CONDITION_NAMES, FAULT_LINES, Place
from engine.core.chart import Mark, Series
from engine.core.curve import Curve
from engine.core.errors import InputError
from engine.core.language.numbers import moment, number
from engine.core.language.phrases import capitalized, paragraph, phrase, phrase_as, tr
from engine.diagnosis.result import Diagnosis, Measurement
from engine.diagnosis.sign_off import standing
from engine.presentation.reports.content import (
    Block,
    Cell,
    Column,
    Figure,
    Heading,
    Table,
    Text,
    Toned,
    cell_text,
)
from engine.presentation.wording.damage import extent_text
from engine.presentation.wording.findings import headline_text

_ORANGE = 9  # of the series' colours, the one that stands out most against the first
_BEFORE, _AFTER = phrase_as("of two measurements", "Before"), phrase_as("of two measurements", "After")
_NOTABLE_DB = 6  # a level that has doubled or halved
_SAME_SPEED = 0.05
_HARMONICS_SHOWN = 3.5


def in_order(pair: Sequence[Diagnosis]) -> tuple[Diagnosis, Diagnosis]:
    """Return the earlier measurement first, by the files' own times if both have one."""
    first, second = pair
    recorded = [_measured(each).recorded_at for each in pair]
    if recorded[0] and recorded[1] and recorded[0].timestamp() != recorded[1].timestamp():
        return (first, second) if recorded[0].timestamp() < recorded[1].timestamp() else (second, first)
    return (first, second) if first.diagnosed_at <= second.diagnosed_at else (second, first)


def before_after_blocks(before: Diagnosis, after: Diagnosis) -> list[Block]:
    blocks: list[Block] = [Heading(tr("Before and after")), _changes(before, after)]
    if cautions := _cautions(before, after):
        blocks.append(Text(cautions))
    return [
        *blocks,
        *filter(None, [_envelopes(before, after), _spectra(_measured(before), _measured(after))]),
    ]


def _measured(diagnosis: Diagnosis) -> Measurement:
    if not diagnosis.measurement:
        raise InputError(
            phrase("It could not be read, so it cannot be compared."),
            phrase("Choose another."),
            diagnosis.source.path,
        )
    return diagnosis.measurement


def _changes(before: Diagnosis, after: Diagnosis) -> Table:
    pair, old, new = (before, after), _measured(before), _measured(after)
    one, two, same_unit = old.indicators, new.indicators, old.unit == new.unit
    times = (moment(_measured(each).recorded_at or each.diagnosed_at) for each in pair)
    rows: list[list[Cell]] = [
        [tr("File"), *(each.source.path.name for each in pair), ""],
        [tr("Date"), *times, ""],
        [tr("Channel"), old.channel, new.channel, ""],
        [tr("Verdict"), *(headline_text(standing(each.findings)) for each in pair), ""],
        [tr("Severity"), *(capitalized(extent_text(standing(each.findings))) or None for each in pair), ""],
        _plain_row(tr("Speed (rpm)"), old.rpm, new.rpm, ",.0f"),
        _level_row(tr("RMS"), (one.rms, old.unit), (two.rms, new.unit), same_unit),
        _level_row(tr("Peak"), (one.peak, old.unit), (two.peak, new.unit), same_unit),
        _level_row(
            tr("Velocity RMS"), (one.velocity_rms_mm_s, "mm/s"), (two.velocity_rms_mm_s, "mm/s"), True
        ),
        _plain_row(tr("Crest factor"), one.crest_factor, two.crest_factor, ".2f"),
        _plain_row(tr("Kurtosis"), one.kurtosis, two.kurtosis, ".2f"),
        *(_line_row(place, before, after) for place in FAULT_LINES),
    ]
    columns = [
        Column(""),
        Column(_BEFORE),
        Column(_AFTER),
        Column(phrase_as("between two measurements", "Change")),
    ]
    return Table(columns, [row for row in rows if row[1] or row[2]], "Before and after")  # not shown


def _plain_row(title: str, old: float | None, new: float | None, spec: str) -> list[Cell]:
    change = number(new - old, f"+z{spec}") if old and new else ""
    return [title, *(number(each, spec) if each else None for each in (old, new)), change]


def _level_row(
    title: str, old: tuple[float | None, str | None], new: tuple[float | None, str | None], comparable: bool
) -> list[Cell]:
    texts = (
        f"{cell_text(value, '.3g')} {unit or ''}".strip() if value else None for value, unit in (old, new)
    )
    return [
        title,
        *texts,
        _decibels(20 * math.log10(new[0] / old[0])) if comparable and old[0] and new[0] else "",
    ]


def _line_row(place: Place, before: Diagnosis, after: Diagnosis) -> list[Cell]:
    old, new = (_line_level(each, place) for each in (before, after))
    title = tr("{line} over the floor ({place})", line=FAULT_LINES[place], place=CONDITION_NAMES[place])
    texts = (None if each is None else f"{number(each, 'z.0f')} dB" for each in (old, new))
    if old is not None and new is not None:
        return [title, *texts, _decibels(new - old)]
    sought = all(each.evidence and each.evidence.places for each in (before, after))
    return [title, *texts, (tr("Appeared") if old is None else tr("Gone")) if sought else ""]


def _line_level(diagnosis: Diagnosis, place: Place) -> float | None:
    """Return the level of the strongest harmonic found for the place that is not also the shaft's."""
    places = diagnosis.evidence.places if diagnosis.evidence else ()
    lines = (line for each in places if each.place == place for line in each.lines if line.found_hz)
    return max((line.level_db for line in lines if not (line.side or line.shared)), default=None)


def _decibels(change: float) -> Cell:
    text = f"{number(change, '+z.1f')} dB"
    return Toned(text, "danger" if change > 0 else "good") if abs(change) >= _NOTABLE_DB else text


def _cautions(before: Diagnosis, after: Diagnosis) -> str:
    old, new = _measured(before), _measured(after)
    benches, bands = (
        {each.bench.name for each in (before, after) if each.bench and each.bench.name},
        {each.evidence.band_hz for each in (before, after) if each.evidence},
    )
    differences = {
        phrase("The units differ, so the levels and spectra are not compared."): old.unit != new.unit,
        phrase("The speeds differ, and levels rise with speed."): bool(
            old.rpm and new.rpm and abs(new.rpm / old.rpm - 1) > _SAME_SPEED
        ),
        phrase("The sample rates differ, and so may the range that the levels cover."): (
            not math.isclose(old.sample_rate_hz, new.sample_rate_hz, rel_tol=0.01)
        ),
        phrase("The benches differ."): len(benches) > 1,
        phrase("Each envelope spectrum is of its own best band."): len(bands) > 1,
    }
    return paragraph(text for text, applies in differences.items() if applies)


def _overlaid(old: Curve, new: Curve, top: float) -> list[Series]:
    """Return both curves up to `top`, with the lower one last so that the other does not hide it."""
    series = [
        Series(curve.x[curve.x <= top], curve.y[curve.x <= top], name, colour)
        for curve, name, colour in ((old, _BEFORE, 0), (new, _AFTER, _ORANGE))
    ]
    return sorted(series, key=lambda each: -float(each.y.max(initial=0)))


def _spectra(old: Measurement, new: Measurement) -> Figure | None:
    if old.unit != new.unit:
        return None
    y_label = tr("RMS ({unit})", unit=new.unit or tr("as recorded"))
    top = min(old.sample_rate_hz, new.sample_rate_hz) / 2
    return Figure(tr("Spectrum"), tr("Frequency (Hz)"), y_label, _overlaid(old.spectrum, new.spectrum, top))


def _envelopes(before: Diagnosis, after: Diagnosis) -> Figure | None:
    """Return the envelope spectra. They are in orders if both speeds are known, so that their lines meet."""
    old, new = before.evidence, after.evidence
    if not (old and new):
        return None
    in_orders = bool(old.shaft_hz and new.shaft_hz)
    scales = [(each.shaft_hz if in_orders else None) or 1 for each in (old, new)]
    curves = [
        Curve(each.spectrum.x / scale, each.spectrum.y)
        for each, scale in zip((old, new), scales, strict=True)
    ]
    marks = [Mark(each.hz / scales[1], FAULT_LINES[each.place]) for each in new.places]
    top = _HARMONICS_SHOWN * max((mark.at for mark in marks), default=math.inf)
    x_label = tr("Order (× shaft speed)") if in_orders else tr("Frequency (Hz)")
    return Figure(
        tr("Envelope spectrum"), x_label, tr("× noise floor"), _overlaid(curves[0], curves[1], top), marks
    )
