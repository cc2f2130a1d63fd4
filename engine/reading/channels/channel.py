"""What a file holds, before anything is chosen from it."""

from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Literal, Self

import numpy as np

from engine.core.curve import Array
from engine.core.language.phrases import Phrase, Text, Value, phrase
from engine.core.notice import Notice
from engine.core.recording import Setup
from engine.reading.limits import MOST_CHANNELS

Role = Literal["vibration", "time", "index", "tacho", "speed", "temperature", "frequency", "spectrum",
               "digital", "counts", "sound", "other", "constant", "slow", "strain", "label"]  # fmt: skip

ROLE_NAMES: dict[Role, Phrase] = {
    "vibration": phrase("vibration"),
    "time": phrase("time"),
    "index": phrase("a running count"),
    "tacho": phrase("a tacho signal"),
    "speed": phrase("shaft speed"),
    "temperature": phrase("temperature"),
    "frequency": phrase("the frequency axis of a spectrum"),
    "spectrum": phrase("a spectrum"),
    "digital": phrase("an on/off signal"),
    "counts": phrase("unscaled raw counts"),
    "sound": phrase("sound pressure"),
    "other": phrase("another quantity"),
    "constant": phrase("a constant"),
    "slow": phrase("a slowly changing value"),
    "strain": phrase("strain"),
    "label": phrase("text"),
}


@dataclass(frozen=True)
class Metadata:
    """What a file states. None means not stated."""

    sample_rate_hz: float | None = None
    rpm: float | None = None
    unit: str | None = None
    sensitivity_mv_per_g: float | None = None
    recorded_at: datetime | None = None
    shared_unit: str | None = None  # the unit of the file's signals, whichever columns those are
    axis_unit: str | None = None  # the unit of the x axis, such as s or Hz
    setup: Setup | None = None  # only in a file that this program recorded

    def for_all(self) -> Self:
        """Return these metadata as stated for several columns at once: `unit` becomes `shared_unit`."""
        return replace(self, unit=None, shared_unit=self.unit or self.shared_unit)

    def over(self, other: Self) -> Self:
        """Return these metadata, with `other` filling their gaps."""
        return type(self)(*(getattr(self, item.name) or getattr(other, item.name) for item in fields(self)))


@dataclass(eq=False)
class Channel:
    """One series of numbers. A reader fills in what the format states; `interpret` settles the rest."""

    name: str  # manifests and profiles store it, so one that a reader makes up is never translated
    values: Array  # as stored; NaN for a cell that holds no number
    metadata: Metadata = Metadata()
    role: Role | None = None
    number: int = 0  # from 1: its column, or its place in the file
    group: str = ""  # only a time column of the same group and length applies to it
    rows: Array | range | None = None  # the table row of each value
    bad_cells: dict[int, str] = field(default_factory=dict)  # the first few, by row
    rate_doubt: Text = ""  # why a time column gave no rate
    remarks: list[Notice] = field(default_factory=list)
    aliases: tuple[str, ...] = ()  # other names that select this channel
    lacks_its_scale: bool = False  # its scale could not be applied, so the values are raw
    scale_in_doubt: bool = False  # a scale factor may still need applying, so no stated unit holds
    unit_doubt: Text = ""  # why the unit that the file states was not believed
    unread: int = 0  # count of samples after `values` that were not needed, so not parsed
    labels: list[str] = field(default_factory=list)  # for a column of text, the texts that `values` index

    def rename(self, name: str) -> None:
        if name:
            self.name, self.aliases = name, (*self.aliases, self.name)

    def coded(self, texts: Array) -> Array:
        """Return each text's index in `labels`, adding new ones. Empty texts and excess labels give NaN."""
        codes = {label: place for place, label in enumerate(self.labels)}
        for text in dict.fromkeys(texts):
            if text and text not in codes and len(codes) <= MOST_CHANNELS:
                codes[text] = len(codes)
        self.labels = list(codes)
        return np.array([codes.get(text, np.nan) for text in texts], np.float64)

    def place(self, index: int) -> Phrase:
        if self.rows is None:
            return phrase("sample {number}", number=index + 1)
        return phrase("row {number}", number=self.rows[index])

    def position(self, index: int) -> dict[str, Value]:
        """Return the same position as `place`, as values for a notice."""
        return (
            {"counted": "sample", "at": int(index) + 1}
            if self.rows is None
            else {"counted": "row", "at": int(self.rows[index])}
        )

    def finite(self, most: int) -> Array:
        """Return the finite values among the first `most`, as float64."""
        first = self.values[:most].astype(np.float64)
        return first[np.isfinite(first)]
