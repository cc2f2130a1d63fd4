"""The unit and the scale that a heading gives to its lives."""

import math
import re

from engine.core.errors import InputError
from engine.core.language.phrases import phrase
from engine.endurance.life.lives import LifeUnit
from engine.reading.channels.names import words

_HOURS = {
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "小时"), 1.0),
    **dict.fromkeys(("min", "mins", "minute", "minutes", "分钟"), 1 / 60),
    **dict.fromkeys(("s", "sec", "second", "seconds", "秒"), 1 / 3600),
    **dict.fromkeys(("d", "day", "days", "天"), 24.0),
    "kh": 1000.0,
}
_TURNS = ("rev", "mrev", "krev", "cycle", "转")
_SCALES = {
    **dict.fromkeys(("m", "million", "millions", "mrev", "mrevs", "mio"), 1e6),
    **dict.fromkeys(("k", "thousand", "thousands", "krev", "krevs"), 1e3),
}
_FILLERS = {"x", "e", "in", "of"}
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# This matches 10^5, 10⁵, 1e5 and 100,000, and also 106, which is 10⁶ with its superscript lost.
_POWER = re.compile(
    r"(?<![a-wyz\d])(?:10(?:\^|\*\*|(?=[³-⁹]|[3-9]\b))(\w)|1e\+?0?(\d)|1((?:[ ,.']?0)+)(?!\d))"
)


def names_a_unit(said: list[str]) -> bool:
    return any(word.startswith(_TURNS) or _HOURS.get(word) == 1 for word in said)


def unit_in(heading: str) -> tuple[LifeUnit | None, float]:
    """Return the heading's unit and the factor for its numbers. An unknown unit in brackets is an error."""
    text, scale = heading.casefold(), 1.0
    if power := _POWER.search(text):
        exponent = (power[1] or power[2] or "").translate(_RAISED)
        scale = 10.0 ** (int(exponent) if exponent.isdecimal() else (power[3] or "").count("0"))
        text = text.replace(power[0], " ")
    said = words(text)
    scale *= math.prod(_SCALES.get(word, 1) for word in said)
    bracketed = words(" ".join(re.findall(r"[(\[（](.*?)[)\]）]", text)))
    understood = _HOURS.keys() | _SCALES.keys() | _FILLERS
    if any(word not in understood and not word.startswith(_TURNS) for word in bracketed):
        raise InputError(
            phrase("The unit in the heading “{heading}” is not understood.", heading=heading),
            phrase("Write it as in life (h), life (1000 h) or life (million revolutions)."),
        )
    if any(word.startswith(_TURNS) for word in said):
        return ("million-revolutions", scale / 1e6) if scale >= 1e6 else ("revolutions", scale)
    hours = next((_HOURS[word] for word in (*bracketed, *said) if word in _HOURS), None)
    return ("hours", scale * hours) if hours else (None, scale)
