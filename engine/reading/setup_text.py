"""Parses and formats setup fields as they are typed in a manifest or in the window."""

import re
from dataclasses import dataclass

from engine.core.bearings.places import CONDITION_NAMES, Condition
from engine.core.errors import InputError
from engine.core.language.choice import region
from engine.core.language.phrases import Phrase, phrase, phrase_as, tr
from engine.core.recording import ALL_CHANNELS
from engine.core.units import signal_unit
from engine.reading import spellings
from engine.reading.datasets.conditions import condition_named


@dataclass(frozen=True)
class TypedNumber:
    name: Phrase
    usual: tuple[float, float]  # the range that tells 1,797 from 1.797
    units: dict[str, float]  # the units that may follow the number, with their factors


NUMBERS = {
    "sample_rate_hz": TypedNumber(
        phrase("sample rate"), spellings.RATES_HZ, {"hz": 1, "khz": 1e3, "k": 1e3, "s/s": 1, "ks/s": 1e3}
    ),
    "rpm": TypedNumber(
        phrase("speed"),
        spellings.SPEEDS_RPM,
        {"rpm": 1, "r/min": 1, "1/min": 1, "转/分": 1, "转/分钟": 1, "hz": 60},
    ),
    "sensitivity_mv_per_g": TypedNumber(phrase("sensitivity"), (0.01, 1000), {"mv/g": 1, "v/g": 1e3}),
    "pulses_per_rev": TypedNumber(phrase("count of pulses"), (1, 10_000), {"ppr": 1}),
    "full_scale_v": TypedNumber(phrase("full scale"), (0.01, 100), {"v": 1, "mv": 1e-3}),
    "limit": TypedNumber(phrase("limit"), (1e-9, 1e9), {"um/s": 1, "µm/s": 1, "μm/s": 1, "mm/s": 1e3}),
    "start_s": TypedNumber(phrase_as("of a stretch", "start"), (0, 1000), {"s": 1, "秒": 1, "ms": 1e-3}),
    "end_s": TypedNumber(phrase_as("of a stretch", "end"), (0, 1000), {"s": 1, "秒": 1, "ms": 1e-3}),
}
_EVERY_CHANNEL = (ALL_CHANNELS, "all channels", "全部", "全部通道", "所有通道")  # not shown


def parse_field(field: str, text: str) -> float | str | None:
    """Parse one of Setup's fields, or another number that people type. Return None for blank text."""
    if _is_blank(text):
        return None
    if field in NUMBERS:
        return _number(field, text)
    if field == "unit":
        return signal_unit(text)
    if field == "turning_ring":
        return _ring(text)
    if field == "channel" and text.strip().casefold() in (*_EVERY_CHANNEL, tr("All channels").casefold()):
        return ALL_CHANNELS
    # A spreadsheet takes bearing 6205 or channel 2 for a number, and may save it as 6,205 or 2.0.
    whole = [
        value
        for value in spellings.readings(text)
        if value.is_integer() and re.search("[.,\\s]", text.strip())
    ]
    return f"{whole[0]:.0f}" if len(whole) == 1 else text.strip()


def field_text(value: float | str | None) -> str:
    """Format a value for editing, with the region's decimal mark. `parse_field` reads it back exactly."""
    text = stored_text(value)
    return text.replace(".", ",") if region().decimal_mark == "," and not isinstance(value, str) else text


def stored_text(value: float | str | None) -> str:
    """Format a value for a file, in the same way in every region."""
    if value is None or isinstance(value, str):
        return value or ""
    text = repr(float(value)).removesuffix(".0")
    # One more decimal keeps 1.234 from ever being read as 1,234.
    return text + "0" if len(spellings.readings(text)) > 1 else text


def parse_location(text: str) -> Condition | None:
    condition = condition_named(text)
    if condition is None and not _is_blank(text):
        raise InputError(
            phrase("“{text}” is not a location.", text=text.strip()),
            phrase("Use one of {names:list}.", names=list(CONDITION_NAMES)),
        )
    return condition


def _ring(text: str) -> str:
    if (ring := condition_named(re.sub("旋转|转动", "", text))) not in ("inner", "outer"):
        raise InputError(phrase("“{text}” is not a ring.", text=text.strip()), phrase("Use inner or outer."))
    return str(ring)


def _is_blank(text: str) -> bool:
    return text.strip().lower() in ("", "-", "?", "n/a", "na", "none", "unknown", "未知", "无")


def _number(field: str, text: str) -> float:
    kind = NUMBERS[field]
    digits, unit = spellings.split_unit(text.strip().removeprefix("'"))
    factor = kind.units.get(unit.lower().replace(" ", "")) if unit else 1
    values = spellings.plausible(digits, (0 if field == "start_s" else 1e-9, 1e9), factor) if factor else []
    if len(values) > 1 and field == "pulses_per_rev":
        values = [value for value in values if value.is_integer()] or values
    if len(values) > 1:
        values = spellings.plausible(digits, kind.usual, factor or 1)
        if len(values) != 1:
            raise InputError(
                phrase("The {name} “{text}” can be read in two ways.", name=kind.name, text=text.strip()),
                phrase("Write it with no thousands separator."),
            )
    if not values:
        raise InputError(
            phrase("The {name} “{text}” is not a positive number.", name=kind.name, text=text.strip()),
            phrase("Correct it or leave it empty."),
        )
    return values[0]
