"""Text for the user, looked up in the catalogue and filled with values. See docs/translating.md."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from numbers import Integral, Real
from typing import Any

from engine.core.language.choice import catalogue
from engine.core.language.numbers import day, hertz, moment, number, percent

# str.format is avoided: a phrase read from a file must not reach attributes or blow up in size.
PLACEHOLDER = re.compile(r"\{(\w+)(?::([^{}]{1,24}))?\}")
_HUGE = re.compile(r"\d{3}")
_MOST_PLACEHOLDERS, _LONGEST = 40, 200_000
# A full-width punctuation mark already includes the space after it.
_AFTER_FULL_WIDTH = re.compile("(?<=[。：，\N{FULLWIDTH SEMICOLON}\N{FULLWIDTH QUESTION MARK}]) ")


@dataclass(frozen=True)
class Phrase:
    """Text that is translated only when it is shown with `str`. It can be stored."""

    text: str
    values: "dict[str, Value]" = field(default_factory=dict, hash=False)
    many: str = ""  # the plural of `text`, chosen by the value `count`
    context: str = ""

    def __str__(self) -> str:
        return filled(self.translated(), self.values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def given(self, **values: object) -> "Phrase":
        return replace(self, values=self.values | {name: storable(value) for name, value in values.items()})

    def translated(self) -> str:
        """Return the translated text with its placeholders unfilled."""
        if self.many and isinstance(count := self.values.get("count"), int):
            return catalogue().ngettext(self.text, self.many, count)
        return (
            catalogue().pgettext(self.context, self.text) if self.context else catalogue().gettext(self.text)
        )


Text = str | Phrase  # a str is shown as it is: a name, a number, or a library's own words
Value = Text | int | float | Sequence[Text] | None


def phrase(text: str, /, **values: object) -> Phrase:
    return Phrase(text).given(**values) if values else Phrase(text)


def phrase_as(context: str, text: str, /, **values: object) -> Phrase:
    """Return a phrase with a context, for an English word with two meanings, such as "Record"."""
    return Phrase(text, context=context).given(**values)


def plural(one: str, many: str, count: int, /, **values: object) -> Phrase:
    return Phrase(one, many=many).given(count=count, **values)


def tr(text: str, /, **values: object) -> str:
    """Translate and fill `text` at once. Never call this at import time, before a language is chosen."""
    return filled(catalogue().gettext(text), values)


def listed(names: Sequence[Text], most: int | None = None) -> str:
    comma = str(phrase_as("between the items of a list", ", "))
    if most is None or len(names) <= most:
        return comma.join(map(str, names))
    return tr("{names} and {more:,} more", names=listed(names[: most - 1]), more=len(names) - most + 1)


def clauses(*parts: Text | None) -> str:
    """Join the non-empty parts, as in "1,797 rpm, as stated". Chinese punctuates this unlike a list."""
    return str(phrase_as("between the parts of a statement", ", ")).join(map(str, filter(None, parts)))


def joined(names: Sequence[Text], word: str = "and") -> str:
    """Join names as in "a, b and c". `word` is "and" or "or"."""
    if len(names) < 2:
        return listed(names)
    pair = phrase("{first} or {last}") if word == "or" else phrase("{first} and {last}")
    return str(pair.given(first=listed(names[:-1]), last=names[-1]))


def paragraph(sentences: Iterable[Text]) -> str:
    return _AFTER_FULL_WIDTH.sub("", " ".join(filter(None, map(str, sentences))))


def capitalized(text: Text) -> str:
    """Capitalise the first letter only. `str.capitalize` would lower the rest, such as a German noun."""
    shown = str(text)
    return shown[:1].upper() + shown[1:]


def together(*sentences: Text) -> Phrase:
    """Join sentences like `paragraph`, but into a phrase that is translated when it is shown."""
    return verbatim(list(sentences), "sentences")


def verbatim(value: object, spec: str = "") -> Phrase:
    """Return a phrase that holds only a value, and so has nothing to translate."""
    return Phrase(f"{{value:{spec}}}" if spec else "{value}").given(value=value)


def storable(value: Any) -> Value:
    if value is None or isinstance(value, str | Phrase):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, list | tuple):
        return [each if isinstance(each, Phrase) else str(each) for each in value]
    return value.isoformat() if isinstance(value, datetime) else str(value)


def filled(template: str, values: Mapping[str, Any]) -> str:
    """Fill the placeholders. Any that fail stay visible, so a translation's mistake cannot stop a job."""
    values = {name: _spoken(value) for name, value in values.items()}

    def fill(placeholder: re.Match[str]) -> str:
        try:
            return _formatted(values[placeholder[1]], placeholder[2] or "")
        except (KeyError, TypeError, ValueError):
            return placeholder[0]

    return PLACEHOLDER.sub(fill, template, _MOST_PLACEHOLDERS)[:_LONGEST]


def _spoken(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [str(each) for each in value]
    return str(value) if isinstance(value, Phrase) else value


def _formatted(value: Any, spec: str) -> str:
    match spec.split():
        case ["list", *most]:
            return listed(value, *map(int, most))
        case ["and" | "or" as word]:
            return joined(value, word)
        case ["sentences"]:
            return paragraph(value)
        case ["hz"]:
            return hertz(value)
        case ["percent", *decimals] if not _HUGE.search(spec):
            return percent(value, *map(int, decimals))
        case ["day" | "moment" as form]:
            when = datetime.fromisoformat(value) if isinstance(value, str) else value
            return day(when) if form == "day" else moment(when)
    is_number = isinstance(value, Real) and not _HUGE.search(spec)
    return number(value, spec) if is_number else str(value)
