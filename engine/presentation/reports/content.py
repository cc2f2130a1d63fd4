"""The content of a report, independent of its file format. All text is plain text."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from numbers import Real
from pathlib import Path
from typing import Self

from engine.core.chart import Mark, Series, Tone
from engine.core.control import Control
from engine.core.language import numbers
from engine.core.language.phrases import Phrase, tr
from engine.presentation.reports.particulars import Particulars, Photo
from engine.records.letterhead import Letterhead as Letterhead

MISSING = "–"
# Neither XML nor a font can carry control characters, or the surrogates for a file name's undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    muted: bool = False  # small print, such as how to read the block above


@dataclass(frozen=True)
class Answer:
    """The framed panel that opens a report."""

    tone: Tone
    headline: str
    facts: Sequence[tuple[str, str]] = ()
    subject: str = ""  # what the panel is about, shown above the headline
    aside: str = ""  # beside the headline, such as a confidence


@dataclass(frozen=True)
class Facts:
    """Named values, two to a line where they are short. An empty value is left out."""

    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Toned:
    """A table cell that stands out."""

    value: str | Phrase | float
    tone: Tone


# A Phrase is a coded value: a page shows it in the report's language, and a spreadsheet in English.
Cell = str | Phrase | float | datetime | Toned | None


@dataclass(frozen=True)
class Column:
    name: str | Phrase  # a Phrase stays English in a spreadsheet, since scripts find columns by name
    format: str = ".4g"  # for fractional numbers, such as ".2f" or ".1%"

    @property
    def title(self) -> str:
        return str(self.name)


@dataclass(frozen=True)
class Table:
    """A table. Pass numbers unformatted, so that a page aligns them and a spreadsheet keeps them numeric."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    name: str = ""  # the worksheet's name, in English

    def texts(self, row: Sequence[Cell]) -> list[str]:
        return [cell_text(cell, column.format) for cell, column in zip(row, self.columns, strict=True)]

    def without(self, column: int) -> Self:
        columns = [*self.columns[:column], *self.columns[column + 1 :]]
        return replace(self, columns=columns, rows=[[*row[:column], *row[column + 1 :]] for row in self.rows])

    def numeric(self) -> list[bool]:
        return [any(isinstance(bare(row[at]), Real) for row in self.rows) for at in range(len(self.columns))]


@dataclass(frozen=True)
class Figure:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    marks: Sequence[Mark] = ()  # vertical lines, each at a value of x
    levels: Sequence[Mark] = ()  # horizontal lines, each at a value of y; named in the legend
    spans: Sequence[Mark] = ()  # shaded ranges of x, each from `at` to `until`
    log_x: bool = False
    log_y: bool = False
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    y_names: Sequence[str] = ()  # in place of the numbers 0, 1, 2... on the y axis
    height: float = 150  # in points; a page's text is about 500 wide and 700 high
    backdrop: bytes = b""  # a PNG that fills the plot area
    captioned: bool = False  # stays on one page with the text below it
    drawing: Sequence[Series] = ()  # outlines within the unit circle, drawn to the right of the plot


@dataclass(frozen=True)
class Photos:
    """A row of photos, shown side by side."""

    photos: Sequence[Photo]


Block = Heading | Text | Answer | Facts | Table | Figure | Photos


@dataclass(frozen=True)
class Report:
    """A report: letterhead, particulars, blocks, photos, notes, signatures, then chapters on new pages."""

    title: str
    letterhead: Letterhead
    blocks: Sequence[Block]
    notes: str = ""
    # Each chapter is built only when it is written, so that a thousand take no more memory than one.
    chapters: Sequence[Callable[[], Sequence[Block]]] = ()
    # XLSX holds every sheet and CSV only the first. If there are none, the tables in `blocks` are used.
    sheets: Sequence[Table] = ()
    subject: str = ""  # at the foot of each page, so that a loose page can be identified
    created: datetime = field(default_factory=lambda: datetime.now().astimezone())
    particulars: Particulars = field(default_factory=Particulars)

    def opening(self) -> list[Block]:
        notes, pairs, photos = self.notes.strip(), self.particulars.pairs(), self.particulars.photos
        blocks: list[Block] = [Facts(pairs), *self.blocks] if pairs else list(self.blocks)
        if photos:
            blocks += [
                Heading(tr("Photos")),
                *(Photos(photos[at : at + 2]) for at in range(0, len(photos), 2)),
            ]
        return [*blocks, Heading(tr("Notes")), Text(notes)] if notes else blocks

    def signers(self) -> list[tuple[str, str]]:
        """Return each signer's role and name. The operator is listed even without a name."""
        head = self.letterhead
        operator = (tr("Operator"), head.operator)
        return [operator, (tr("Approved by"), head.approver)] if head.approver else [operator]

    def dateline(self) -> str:
        operator = self.letterhead.operator
        return dotted(moment(self.created), operator and named(tr("Operator"), operator))


def bare(cell: Cell) -> str | Phrase | float | datetime | None:
    """Return a cell's value without its tone, or None for a number that is not finite."""
    value = cell.value if isinstance(cell, Toned) else cell
    return None if isinstance(value, Real) and not math.isfinite(value) else value


def cell_text(cell: Cell, spec: str = ".4g") -> str:
    value = bare(cell)
    if value is None:
        return MISSING
    if isinstance(value, str | Phrase):
        return str(value)
    if isinstance(value, datetime):
        return numbers.moment(value, seconds=True)
    if spec.endswith("g") and (float(value).is_integer() or abs(value) >= 1000) and abs(value) < 1e9:
        return numbers.number(value, ",.0f")
    return numbers.number(value, spec).replace("%", "\N{NO-BREAK SPACE}%")


def moment(time: datetime) -> str:
    """Return a date and time with its UTC offset, since a report may be read in another time zone."""
    offset = time.strftime("%z")
    return numbers.moment(time) + (f" UTC{offset[:3]}:{offset[3:5]}" if offset else "")


def named(name: str, value: str) -> str:
    """Return "name: value" in the current language."""
    return tr("{name}: {value}", name=name, value=value)


def dotted(*parts: str) -> str:
    return "   ·   ".join(filter(None, parts))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


Exporter = Callable[[Report, Path, Control], None]
