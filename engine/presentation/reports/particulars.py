"""The details that identify a report to a customer: whose it is, and what was measured."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from engine.core.language.phrases import clauses, phrase, tr
from engine.records.lab.attachments import Photo as Photo

# The keys are the fields of Particulars.
TITLES = {
    "number": phrase("Report number"),
    "order": phrase("Order number"),
    "customer": phrase("Customer"),
    "specimen": phrase("Specimen"),
    "serial": phrase("Serial number"),
    "measured_on": phrase("Measured on"),
}


@dataclass(frozen=True)
class Particulars:
    number: str = ""
    order: str = ""
    customer: str = ""
    specimen: str = ""
    serial: str = ""
    measured_on: str = ""
    photos: tuple[Photo, ...] = ()
    revision: int = 1

    @classmethod
    def of(cls, texts: Mapping[str, str], photos: Iterable[Photo]) -> Self:
        return cls(**{name: texts.get(name, "") for name in TITLES}, photos=tuple(photos), revision=1)

    @property
    def reference(self) -> str:
        """Return the report's number, with its revision after the first."""
        revised = tr("revision {number}", number=self.revision) if self.revision > 1 else ""
        return clauses(self.number, revised)

    def texts(self) -> dict[str, str]:
        return {name: text for name in TITLES if (text := getattr(self, name))}

    def pairs(self) -> list[tuple[str, str]]:
        texts = self.texts() | {"number": self.reference}
        return [(str(title), texts[name]) for name, title in TITLES.items() if texts.get(name)]
