"""The items of the lab's record. The history stores them by their class and field names."""

import re
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from engine.core.bearings.places import Condition, location_of
from engine.core.recording import Setup, Source
from engine.diagnosis.teardown import Damage
from engine.inspection.grading.limits import Limits
from engine.inspection.grading.lot import NoiseMeasured
from engine.reading.spellings import plain

LONGEST_FIELD, LONGEST_NOTE = 120, 20_000  # characters
ATTACHMENT = re.compile(r"[0-9a-f]{64}\.(jpg|pdf|html|xlsx|csv)")  # a SHA-256 and a suffix


def folded(text: str) -> str:
    """Return the text as it is compared and searched: in one letter case and width, with single spaces."""
    return " ".join(plain(text).casefold().split())


def new_id() -> str:
    return uuid.uuid4().hex


def _spellings(*numbers: str) -> list[str]:
    """Return each number with and without its separators, so that SN0042 finds SN-0042."""
    return [*numbers, *(re.sub(r"[\W_]", "", number) for number in numbers)]


@dataclass(frozen=True)
class KeptPhoto:
    file: str  # the name of an attachment
    aspect: float
    caption: str = ""


@dataclass(frozen=True, kw_only=True)
class Item:
    id: str = ""  # unique across computers; blank until the item is saved
    owner: str = ""  # the id of the job, specimen or lot that it is filed under
    at: datetime = field(default_factory=lambda: datetime.now().astimezone())

    def key(self) -> str:
        """Return the name or number by which people ask for the item."""
        return ""

    def words(self) -> list[str]:
        """Return the texts that a search looks in."""
        return []

    def links(self) -> list[str]:
        """Return the diagnoses, specimens, recordings and attachments that the item refers to."""
        return []


@dataclass(frozen=True, kw_only=True)
class Job(Item):
    name: str = ""
    customer: str = ""
    order: str = ""

    def key(self) -> str:
        return self.name

    def words(self) -> list[str]:
        return [self.customer, *_spellings(self.name, self.order)]


@dataclass(frozen=True, kw_only=True)
class Specimen(Item):
    serial: str = ""
    bearing: str = ""
    description: str = ""
    lot: str = ""  # the id of the lot that it came in, since two suppliers may use the same serial numbers

    def key(self) -> str:
        return self.serial

    def words(self) -> list[str]:
        return [self.description, *_spellings(self.serial, self.bearing)]


@dataclass(frozen=True, kw_only=True)
class Note(Item):
    """A note, photos, or both."""

    text: str = ""
    author: str = ""
    photos: tuple[KeptPhoto, ...] = ()

    def words(self) -> list[str]:
        return [self.text, self.author, *(photo.caption for photo in self.photos)]

    def links(self) -> list[str]:
        return [photo.file for photo in self.photos]


@dataclass(frozen=True, kw_only=True)
class Teardown(Note):
    """What was found on opening a bearing. It is the truth about the diagnoses that it lists."""

    damage: tuple[Damage, ...] = ()  # empty if the bearing was sound
    label: str = ""  # its class for training
    diagnoses: tuple[str, ...] = ()

    @property
    def condition(self) -> Condition:
        return location_of([each.place for each in self.damage]) or "healthy"

    def words(self) -> list[str]:
        return [*super().words(), self.label, *(f"{each.place} {each.mode}" for each in self.damage)]

    def links(self) -> list[str]:
        return [*super().links(), *self.diagnoses]


@dataclass(frozen=True, kw_only=True)
class IssuedReport(Note):
    """A report as it was issued, with what was typed for it. `text` holds its notes."""

    file: str = ""  # the name of an attachment
    name: str = ""  # the file name that it was saved under
    title: str = ""
    particulars: dict[str, str] = field(default_factory=dict)
    revision: int = 1
    content: str = ""  # a digest of what it says, which is the same in every file format
    diagnoses: tuple[str, ...] = ()

    def key(self) -> str:
        return self.particulars.get("number", "")

    def words(self) -> list[str]:
        return [*super().words(), self.name, *_spellings(*self.particulars.values())]

    def links(self) -> list[str]:
        return [*super().links(), self.file, *self.diagnoses]


@dataclass(frozen=True, kw_only=True)
class Run(Item):
    """A link to the folder of an endurance run. Its first recording identifies it if it is moved."""

    folder: Path
    first: str  # within the folder, with forward slashes
    sha256: str
    answers: Setup | None = None  # what its files leave open, for a computer that has not seen the run

    def words(self) -> list[str]:
        return [str(self.folder)]


@dataclass(frozen=True, kw_only=True)
class LotHeader(Item):
    supplier: str = ""
    number: str = ""
    limits: Limits | None = None  # a copy, so that editing the saved limits regrades no earlier lot

    def key(self) -> str:
        return self.number

    def words(self) -> list[str]:
        return [self.supplier, *_spellings(self.number), self.limits.name if self.limits else ""]


@dataclass(frozen=True, kw_only=True)
class Grading(Item):
    """The noise of one recording of a lot."""

    source: Source
    measured: NoiseMeasured
    specimen: str = ""  # a specimen's id

    def words(self) -> list[str]:
        return [str(self.source.path), *_spellings(self.measured.specimen)]

    def links(self) -> list[str]:
        return [self.specimen, self.measured.sha256]


@dataclass(frozen=True, kw_only=True)
class Decision(Note):
    """The decision on a lot, with its reason in `text`. The last one counts."""

    outcome: Literal["accepted", "rejected", "reopened"]
    bearings: int = 0  # how many the lot held at the time

    def words(self) -> list[str]:
        return [*super().words(), self.outcome]


KINDS: dict[str, type[Item]] = {
    kind.__name__: kind
    for kind in (Job, Specimen, Note, Teardown, IssuedReport, Run, LotHeader, Grading, Decision)
}
