"""The layout of a report's blocks as rows: full-width pieces that a page break never cuts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import add
from typing import NamedTuple, Self

from engine.presentation.reports.content import (
    Answer,
    Block,
    Facts,
    Figure,
    Heading,
    Photos,
    Table,
    Text,
    Toned,
)
from engine.presentation.reports.shapes import Anchor, Box, Label, Picture, Shape
from engine.presentation.reports.style import ACCENT, GRID, INK, MUTED, RULE, SHADE, colour_of, tint_of
from engine.presentation.reports.writing import fact_lines, signature_captions
from gui.pdf.typeface import Typeface

BODY = 8.5
SMALL = 7.5
_LEADING = 1.36
_MOST_LINES = 30  # per PageRow, so that even a very long cell fits on some page
_NAME_WIDTH = 92
_PADDING = 4  # either side of a table cell
_GUTTER = 8
_PHOTO_HEIGHT = 185
_SHORT_TABLE = 6  # rows


@dataclass(slots=True)
class PageRow:
    height: float
    shapes: Sequence[Shape] = ()
    figure: Figure | None = None  # drawn only when painted, since pages are laid out once just to count them
    gap: float = 0  # above it, except at the top of a page
    keep: bool = False  # keep it on the same page as the next row
    opens_section: bool = False
    header: Self | None = None  # repeated above it at the top of a page


class Field(NamedTuple):
    """Text that wraps within part of a row."""

    text: str
    x: float
    width: float
    size: float = BODY
    colour: str = INK
    bold: bool = False
    right: bool = False
    fill: str = ""


@dataclass
class Typesetter:
    face: Typeface
    width: float

    def all_rows(self, blocks: Sequence[Block]) -> Iterator[PageRow]:
        introducing = captioning = False
        for block, following in pairwise([*blocks, Heading("")]):
            page_rows = self._page_rows(block)
            if introducing and isinstance(block, Text | Facts) and not isinstance(following, Heading):
                few = list(page_rows)  # a line or two under a heading stay with what they introduce
                page_rows = (replace(page_row, keep=len(few) <= 2) for page_row in few)
            else:
                introducing = isinstance(block, Heading)
            short_table = isinstance(block, Table) and len(block.rows) <= _SHORT_TABLE
            if (captioning or short_table) and isinstance(following, Text):
                page_rows = (replace(page_row, keep=True) for page_row in page_rows)
            captioning = isinstance(block, Figure) and block.captioned
            yield from page_rows

    def _page_rows(self, block: Block) -> Iterator[PageRow]:
        match block:
            case Heading():
                *first, last = self.row([Field(block.text, 0, self.width, 10, ACCENT, True)], 1.5)
                yield from first
                yield PageRow(
                    last.height + 3, self._underlined(last, RULE), gap=11, keep=True, opens_section=True
                )
            case Text():
                size, colour = (SMALL, MUTED) if block.muted else (BODY, INK)
                yield from _after(2, self.row([Field(block.text, 0, self.width, size, colour)], 0, 3))
            case Answer():
                yield from self._answer(block)
            case Facts():
                yield from self._facts(block)
            case Table():
                yield from self._table(block)
            case Figure():
                yield PageRow(block.height, figure=block, gap=7, keep=block.captioned)
            case Photos():
                yield from self._photos(block)

    def row(
        self, fields: Sequence[Field], padding: float, most_lines: int = _MOST_LINES
    ) -> Iterator[PageRow]:
        """Lay out fields side by side on one baseline, starting a new row after every `most_lines` lines."""
        texts = [self.face.lines(each.text, each.size, each.bold, each.width) for each in fields]
        size = max(each.size for each in fields)
        count = max(len(lines) for lines in texts)
        for start in range(0, count, most_lines):
            height = min(most_lines, count - start) * size * _LEADING + 2 * padding
            shapes: list[Shape] = []
            for each, lines in zip(fields, texts, strict=True):
                if each.fill:
                    shapes.append(Box(each.x - _PADDING, 0, each.width + 2 * _PADDING, height, each.fill))
                x = each.x + each.width * each.right
                anchor: Anchor = "end" if each.right else "start"
                for number, line in enumerate(lines[start : start + most_lines]):
                    y = padding + size * (1.03 + number * _LEADING)
                    shapes.append(Label(x, y, line, each.size, each.colour, each.bold, anchor))
            yield PageRow(height, shapes)

    def signature(self, role: str, signer: str) -> PageRow:
        room = (self.width - 40) / 3
        name = next(self.row([Field(signer, 0, room)], 2))
        shapes = list(name.shapes)
        for at, caption in enumerate(signature_captions(role)):
            x = at * (room + 20)
            shapes += [
                Box(x, name.height, room, 0.5, MUTED),
                Label(x, name.height + 10, caption, SMALL, MUTED),
            ]
        return PageRow(name.height + 12, shapes, gap=26, keep=True)

    def _photos(self, block: Photos) -> Iterator[PageRow]:
        room = (self.width - _GUTTER) / 2
        pictures, captions = [], []
        for at, photo in enumerate(block.photos):
            x, height = at * (room + _GUTTER), min(_PHOTO_HEIGHT, room / photo.aspect)
            pictures.append(Picture(x, 0, height * photo.aspect, height, photo.jpeg, photo=True))
            captions.append(Field(photo.caption, x, room, SMALL, MUTED))
        yield PageRow(max(each.height for each in pictures), pictures, gap=5, keep=True)
        yield from self.row(captions, 2)

    def _answer(self, answer: Answer) -> Iterator[PageRow]:
        left, room = 14, self.width - 26
        aside = self.face.width(answer.aside, 10, True)
        headline = Field(answer.headline, left, room - aside - 10, 16, colour_of(answer.tone), True)
        page_rows = [PageRow(7)]
        if answer.subject:
            page_rows += self.row([Field(answer.subject, left, room, 10, bold=True)], 0)
        page_rows += self.row([headline, Field(answer.aside, left + room - aside, aside, 10, bold=True)], 2)
        for name, value in answer.facts:
            if value:
                page_rows += self.row(_fact(name, value, left, room, 100), 2)
        for page_row in [*page_rows, PageRow(6)]:
            # Each row's background overlaps its neighbour's, or a PDF viewer would show a seam.
            panel = [Box(0, -0.3, self.width, page_row.height + 0.3, tint_of(answer.tone))]
            panel.append(Box(0, -0.3, 4, page_row.height + 0.3, colour_of(answer.tone)))
            yield PageRow(
                page_row.height,
                [*panel, *page_row.shapes],
                gap=6 if page_row is page_rows[0] else 0,
                keep=True,
            )
        yield PageRow(2)

    def _facts(self, facts: Facts) -> Iterator[PageRow]:
        for line in fact_lines(facts):
            room = self.width / len(line)
            fields = [_fact(*pair, at * room, room, _NAME_WIDTH) for at, pair in enumerate(line)]
            yield from self.row([each for pair in fields for each in pair], 1)

    def _table(self, table: Table) -> Iterator[PageRow]:
        size = 8.0 if len(table.columns) <= 8 else 7.0
        numeric, texts = table.numeric(), [table.texts(row) for row in table.rows]
        # A right-aligned number would run into left-aligned text in the next column, so a gutter is added.
        gutters = [_GUTTER * (this and not after) for this, after in pairwise([*numeric, True])]
        widths = self._column_widths(table, texts, size, gutters)
        cells = [
            Field(
                "", sum(widths[:at]) + _PADDING, width - 2 * _PADDING - gutters[at], size, right=numeric[at]
            )
            for at, width in enumerate(widths)
        ]
        titles = [
            cell._replace(text=column.title, bold=True)
            for cell, column in zip(cells, table.columns, strict=True)
        ]
        header = next(self.row(titles, 2.5))
        header = PageRow(
            header.height, [Box(0, 0, self.width, header.height, SHADE), *header.shapes], keep=True
        )
        yield replace(header, gap=4)
        for number, row in enumerate(table.rows):
            fields = [Field(text, *cell[1:]) for cell, text in zip(cells, texts[number], strict=True)]
            for at, value in enumerate(row):
                if isinstance(value, Toned):
                    tone = value.tone
                    fields[at] = fields[at]._replace(colour=colour_of(tone), bold=True, fill=tint_of(tone))
            # No row is left alone on a page, and a short table stays whole.
            keep = number < len(table.rows) - 1 and (
                number in (0, len(table.rows) - 2) or len(table.rows) <= _SHORT_TABLE
            )
            for page_row in self.row(fields, 2):
                yield PageRow(page_row.height, self._underlined(page_row, GRID), keep=keep, header=header)

    def _column_widths(
        self, table: Table, texts: list[list[str]], size: float, gutters: list[int]
    ) -> list[float]:
        """Return the column widths. Each fits its content; if room is short, the widest columns wrap."""
        needs = [
            max((self.face.width(word, size, True) for word in column.title.split()), default=0)
            for column in table.columns
        ]
        for row, shown in zip(table.rows, texts, strict=True):
            for at, text in enumerate(shown):
                needs[at] = max(needs[at], self.face.width(text, size, isinstance(row[at], Toned)))
        wishes = [
            max(need, self.face.width(column.title, size, True))
            for need, column in zip(needs, table.columns, strict=True)
        ]
        margins = [gutter + 2 * _PADDING + 0.5 for gutter in gutters]
        return list(map(add, margins, _shared_out(self.width - sum(margins), needs, wishes)))

    def _underlined(self, page_row: PageRow, colour: str) -> list[Shape]:
        return [*page_row.shapes, Box(0, page_row.height - 0.5, self.width, 0.5, colour)]


def _fact(name: str, value: str, x: float, room: float, name_width: float) -> list[Field]:
    return [Field(name, x, name_width - 5, colour=MUTED), Field(value, x + name_width, room - name_width - 4)]


def _after(gap: float, page_rows: Iterator[PageRow]) -> Iterator[PageRow]:
    yield replace(next(page_rows), gap=gap)
    yield from page_rows


def _shared_out(room: float, needs: list[float], wishes: list[float]) -> list[float]:
    if sum(wishes) <= room:
        return [wish + (room - sum(wishes)) / len(wishes) for wish in wishes]
    if sum(needs) <= room:
        share = (room - sum(needs)) / (sum(wishes) - sum(needs))
        return [need + (wish - need) * share for need, wish in zip(needs, wishes, strict=True)]
    cap = room
    for served, need in enumerate(sorted(needs)):
        cap = room / (len(needs) - served)
        if need > cap:
            break
        room -= need
    return [min(need, cap) for need in needs]
