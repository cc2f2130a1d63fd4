"""Something to tell the user, kept as data. It becomes a sentence only when it is shown."""

from dataclasses import dataclass, field

from engine.core.language.phrases import Value


@dataclass(frozen=True)
class Notice:
    """Histories and models store these, so a code keeps its meaning and the names of its values."""

    code: str
    values: dict[str, Value] = field(default_factory=dict)


def notice(code: str, **values: Value) -> Notice:
    return Notice(code, values)
