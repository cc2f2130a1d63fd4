"""Something to tell the user, kept as data. It becomes a sentence only when it is shown."""

from dataclasses import dataclass, field

from engine.core.language.phrases import Value


@dataclass(frozen=True)
class Notice:
    """A message's code and values. Histories and models store them, so codes and value names are fixed."""

    code: str
    values: dict[str, Value] = field(default_factory=dict)


def notice(code: str, **values: Value) -> Notice:
    return Notice(code, values)
