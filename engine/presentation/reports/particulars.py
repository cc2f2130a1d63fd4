"""The details that identify a report to a customer: whose it is, and what was measured."""

from dataclasses import dataclass

from engine.core.language.phrases import phrase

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
class Photo:
    jpeg: bytes
    aspect: float  # width over height
    caption: str = ""


@dataclass(frozen=True)
class Particulars:
    number: str = ""
    order: str = ""
    customer: str = ""
    specimen: str = ""
    serial: str = ""
    measured_on: str = ""
    photos: tuple[Photo, ...] = ()

    def pairs(self) -> list[tuple[str, str]]:
        return [(str(title), text) for name, title in TITLES.items() if (text := getattr(self, name))]
