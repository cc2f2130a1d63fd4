"""The rate, speed, unit and date among a file's header lines, variables or properties."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import datetime
from typing import Any

import numpy as np

from engine.core.units import STANDARD_GRAVITY, Unit, find_unit
from engine.reading import spellings
from engine.reading.channels.channel import Metadata
from engine.reading.channels.names import unit_in, without_brackets, words
from engine.reading.channels.timebase import rate_of_step

# These match a key's words, run together and without accents or the marks on Japanese syllables.
_RATE = re.compile(
    r".*(sampl(e|es|ing)?|samp|scan|acq|acquisition)(rate|freq|frequency)|fs|sr|srate|fsamp|fsample|sfreq"
    r"|samplespersec(ond)?|abtast(rate|frequenz)|.*echantillonnage|.*demuestreo|采样(频)?率|サンフリンク周波数"
)
_STEP = re.compile(
    r"dt|ts|δt|delta[tx]|(sampl(e|ing)|time|x)(interval|period|step|increment|delta)|t?interval|increment"
    r"|hresolution|サンフリンク(周期|間隔)|tinc|xincr?|xaxisdelta|abtastintervall|采样(间隔|周期)"
)
_SPEED = re.compile(
    r"([a-z]?\d+)?((shaft|motor|spindle|running|rotation|rotational|rotating|rotor)?(rpm|speed)"
    r"|(shaft|rotation|rotational|rotating)(rate|freq|frequency))|drehzahl|vitesse|转速|转频"
)
_UNIT = re.compile(
    r"(y|v|yaxis|eng|engineering|vertical|signal|amplitude|data)?units?(string|label)?|eu|einheit|unite|单位|単位"
)
_AXIS_UNIT = re.compile(r"(x|h|xaxis|horizontal)units?")
_SENSITIVITY = re.compile(r"(sensor)?sensitivity|empfindlichkeit|sensibilite|灵敏度")
_WHEN = re.compile(
    r"(start|recording|measurement|acquisition)?(date|time|datetime|dateandtime|timestamp)|start|recorded(at|on)?"
    r"|datum|(uhr|start)?zeit|(开始|采集)?(日期|时间)|(収集)?開始日時"
)
_FIELDS = {
    _RATE: "sample_rate_hz",
    _STEP: "sample_rate_hz",
    _SPEED: "rpm",
    _UNIT: "unit",
    _AXIS_UNIT: "axis_unit",
    _SENSITIVITY: "sensitivity_mv_per_g",
    _WHEN: "recorded_at",
}
_MV_PER_G = {
    "mv/g": 1.0,
    "mvperg": 1.0,
    "v/g": 1000.0,
    "mv/m/s2": STANDARD_GRAVITY,
    "mv/ms-2": STANDARD_GRAVITY,
}
# Analysers state the top of their spectrum, and sample at this multiple of it.
_SAMPLES_PER_CYCLE = 2.56

Statement = tuple[str, str]


def statements_in(line: str) -> list[Statement]:
    """Return the keys and values in a line such as 'Fs = 25.6 kHz; speed: 1800 rpm'. Tabs separate cells."""
    found = []
    line = spellings.plain(line[:1000]).lstrip("#%/;!*\t ")
    for part in re.split(r"(?:[\t;|,]| {2})\s*(?=[^\W\d][^\t;|,:=]*[:=](?!\d\d:))", line):
        pair = re.match(r"([^:=]*?[^\d\s:=])\s*[:=]\s*(.+)", part) or re.match(
            r"(.+?)\s+(?=[+-]?\.?\d)(.+)", part
        )
        if pair := pair or re.match(r"([^\t]+)\t(.+)", part):
            found.append((pair[1], pair[2].strip('\t ;,"')))
    return found


def metadata_from(statements: Iterable[Statement]) -> Metadata:
    """Return the metadata that the statements give. A field with conflicting values counts as not stated."""
    if not (pairs := list(statements)):
        return Metadata()
    keys = [_key(key) for key, _ in pairs]
    each = [_fact(key, value) for key, value in pairs]
    stated = {item.name: {getattr(one, item.name) for one in each} - {None} for item in fields(Metadata)}
    agreed = Metadata(**{name: values.pop() for name, values in stated.items() if len(values) == 1})
    by_key = {key: value for key, (_, value) in zip(keys, pairs, strict=True)}
    return agreed.over(_implied(by_key, agreed)).over(Metadata(recorded_at=_when(by_key)))


def metadata_of(settings: Mapping[str, Any]) -> Metadata:
    return metadata_from(statements_of(settings))


def statements_of(settings: Mapping[str, Any]) -> list[Statement]:
    """Return, as statements, the properties or variables that hold a single number or text."""
    return [(key, text) for key, value in settings.items() if (text := _scalar(value))]


def _scalar(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    if isinstance(value, float):
        # In this form 1.797 cannot be read as 1,797.
        return f"{value:.15e}"
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value).strip() if isinstance(value, int | str | datetime) else ""


def setting_field(text: str) -> str | None:
    """Return the field of `Metadata` that a key such as "Fs (Hz)" speaks of."""
    key = _key(text)
    return next((field for pattern, field in _FIELDS.items() if pattern.fullmatch(key)), None)


def is_key(text: str) -> bool:
    """Tell whether the text can only be a setting's key. A speed or a time may also be a column heading."""
    return setting_field(text) not in (None, "rpm", "recorded_at")


def _key(text: str) -> str:
    key = "".join(words(without_brackets(text)))
    return re.sub(r"(?<=..)(in)?(k?hz|mvperg|mvg)$|(?<=speed)(in)?rpm$", "", key)


def _fact(key_text: str, value: str) -> Metadata:
    key = _key(key_text)
    digits, after = spellings.split_unit(value)
    unit = find_unit(re.split(r"[\s,;]", after)[0]) or unit_in(key_text)
    if _RATE.fullmatch(key):
        scale = 1e3 if after.lower() == "k" else unit.factor if unit and unit.quantity == "frequency" else 1
        return Metadata(sample_rate_hz=_only(digits, spellings.RATES_HZ, scale))
    if _STEP.fullmatch(key):
        stated = unit is not None and unit.quantity == "time"
        step = _only(digits, (2e-7, 1e-2 if stated else 2e-3), unit.factor if unit and stated else 1)
        return Metadata(sample_rate_hz=rate_of_step(step) if step else None)
    if _SPEED.fullmatch(key):
        factor = rpm_factor(unit, key)
        return Metadata(rpm=_only(digits, spellings.SPEEDS_RPM, factor) if factor else None)
    if _UNIT.fullmatch(key):
        named = {found.name for cell in value.split("\t") if (found := find_unit(cell)) and found.base != "s"}
        return Metadata(unit=named.pop() if len(named) == 1 else None)
    if _AXIS_UNIT.fullmatch(key):
        axis = find_unit(value.split("\t")[0])
        return Metadata(axis_unit=axis.name if axis else None)
    if _SENSITIVITY.fullmatch(key):
        spelled = re.sub(r"[\s_^()]", "", spellings.plain(key_text + after).lower())
        factor = next((factor for name, factor in _MV_PER_G.items() if name in spelled), None)
        return Metadata(
            sensitivity_mv_per_g=_only(digits, spellings.SENSITIVITIES, factor) if factor else None
        )
    return Metadata()


def rpm_factor(unit: Unit | None, name: str) -> float | None:
    """Return the factor that converts to rpm, or None for a bare 'speed', which may be in rpm or in Hz."""
    if unit and unit.quantity in ("speed", "frequency"):
        return unit.factor * (60 if unit.quantity == "frequency" else 1)
    return 1.0 if unit is None and "rpm" in name.lower() else None


def _only(digits: str, span: tuple[float, float], factor: float = 1.0) -> float | None:
    values = spellings.plausible(digits, span, factor)
    return values[0] if len(values) == 1 else None


def _implied(by_key: dict[str, str], stated: Metadata) -> Metadata:
    if "frequencylimit" in by_key and "spectrallines" in by_key:
        limit = _fact("fs", by_key["frequencylimit"]).sample_rate_hz
        return Metadata(sample_rate_hz=round(limit * _SAMPLES_PER_CYCLE, 6) if limit else None)
    # A bare "rate" is per second. Beside a sample rate, and far below it, it can only be the shaft's.
    rate = by_key.get("rate", "")
    if stated.sample_rate_hz:
        return Metadata(rpm=_only(rate, (spellings.SPEEDS_RPM[0], 6000), 60))
    sampling = _fact("fs", rate).sample_rate_hz
    return Metadata(sample_rate_hz=sampling if sampling and sampling >= 5000 else None)


def _when(by_key: dict[str, str]) -> datetime | None:
    return spellings.moment(" ".join(value for key, value in by_key.items() if _WHEN.fullmatch(key)))
