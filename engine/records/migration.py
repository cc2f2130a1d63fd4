"""How anything that an earlier release stored is brought up to date."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from engine.core.errors import InputError
from engine.core.language.phrases import Text, phrase

Plain = dict[str, Any]  # decoded JSON or a table's row: never a class, since classes change
Migration = Callable[[Plain], None]  # upgrades its argument in place by one version


@dataclass(frozen=True)
class Format:
    name: Text
    steps: tuple[Migration, ...] = ()  # from version 1 to 2, from 2 to 3...

    @property
    def version(self) -> int:
        return len(self.steps) + 1

    def refuse_newer(self, version: float, path: Path | None) -> None:
        if version > self.version:
            raise InputError(
                phrase(
                    "The {kind} was saved by a newer BearingLab (format {version:g}).",
                    kind=self.name,
                    version=version,
                ),
                phrase("Update the program to open it."),
                path,
            )

    def migrate(self, content: Plain, version: int, path: Path | None) -> None:
        """Upgrade `content` in place. Raise ValueError if it is not what `version` stored."""
        self.refuse_newer(version, path)
        if version < 1:
            raise ValueError(f"there is no format {version}")
        try:
            for step in self.steps[version - 1 :]:
                step(content)
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"it is not in format {version}: {error!r}") from error

    def migrated_json(self, text: bytes, version: int, path: Path) -> bytes:
        self.refuse_newer(version, path)
        if version == self.version:
            return text
        content = msgspec.json.decode(text)
        self.migrate(content, version, path)
        return msgspec.json.encode(content)
