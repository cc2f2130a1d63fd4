"""A notice as a sentence."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from engine.core.bearings.places import CONDITION_NAMES, FAULT_LINES, Condition
from engine.core.language.counts import counted
from engine.core.language.phrases import PLACEHOLDER, Phrase, Text, filled, paragraph, phrase
from engine.core.notice import Notice
from engine.presentation.wording.sentences import (
    bench,
    damage,
    dataset,
    reading,
    signal,
    spectrum,
    speed,
    stored,
    trend,
    verdict,
)

SENTENCES = (
    {"verbatim": Phrase("{text}")}  # text from an analyst, an InputError or the first release's records
    | bench.SENTENCES
    | damage.SENTENCES
    | dataset.SENTENCES
    | reading.SENTENCES
    | signal.SENTENCES
    | spectrum.SENTENCES
    | speed.SENTENCES
    | stored.SENTENCES
    | trend.SENTENCES
    | verdict.SENTENCES
)


def say(*notices: Notice) -> str:
    return paragraph(map(_sentence, notices))


def sentences(notices: Iterable[Notice]) -> list[str]:
    return [say(each) for each in notices]


def _sentence(notice: Notice) -> str:
    """Return a notice's sentence. Values with a format in `_FORMATS` are first worded, under new names."""
    values: dict[str, object] = dict(notice.values)

    def worded(placeholder: re.Match[str]) -> str:
        name, (form, *detail) = placeholder[1], (placeholder[2] or "").split(" ", 1)
        if form not in _FORMATS or name not in values:
            return placeholder[0]
        values[f"{name}_{form}"] = _FORMATS[form](values[name], *detail)
        return f"{{{name}_{form}}}"

    return filled(PLACEHOLDER.sub(worded, SENTENCES[notice.code].translated()), values)


def _places(places: Sequence[Condition]) -> Text:
    """Return the places' names joined by "and the", to follow a "the" in the sentence."""
    names = [CONDITION_NAMES[place] for place in places]
    return reduce(lambda first, last: phrase("{first} and the {last}", first=first, last=last), names)


# A placeholder names one of these formats after its colon, as in `{n:count file}` and `{place:place}`.
_FORMATS: dict[str, Callable[..., Text]] = {
    "count": counted,
    "unit": lambda unit: unit or phrase("no unit"),
    "place": CONDITION_NAMES.__getitem__,
    "places": _places,
    "line": FAULT_LINES.__getitem__,
    "name": reading.NAMES.__getitem__,
    "more": lambda count: phrase(", and {count:,} more", count=count) if count else "",
}
