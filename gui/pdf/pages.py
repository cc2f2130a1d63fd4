"""Pagination: the distribution of a report's rows over pages."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from engine.core.control import Control
from engine.core.language.phrases import Phrase
from engine.presentation.reports.content import Heading, Report
from engine.presentation.reports.shapes import Box
from engine.presentation.reports.style import ACCENT, MUTED
from engine.presentation.reports.writing import chapters_of
from gui.pdf.typesetting import SMALL, Field, PageRow, Typesetter

LOGO_WIDTH, LOGO_HEIGHT = 130, 44
_SHORT_SECTION = 160

Page = list[tuple[float, PageRow]]  # each row with the y position of its top edge


def pages(
    report: Report, setter: Typesetter, height: float, control: Control, stage: Phrase
) -> Iterator[tuple[Page, str]]:
    """Yield each page with the subject to print in its footer."""
    for page in _paginate(_opening(report, setter), height, control):
        yield page, report.subject or report.title
    for blocks in chapters_of(report, control, stage):
        about = next((block.text for block in blocks if isinstance(block, Heading)), report.title)
        for page in _paginate(setter.all_rows(blocks), height, control):
            yield page, about


def _opening(report: Report, setter: Typesetter) -> Iterator[PageRow]:
    yield from _letterhead(report, setter)
    # Signatures alone on a page would sign nothing, so the end of the last section is kept with them.
    ending: deque[PageRow] = deque()
    for page_row in setter.all_rows(report.opening()):
        while ending and (page_row.opens_section or sum(each.height for each in ending) > _SHORT_SECTION):
            yield ending.popleft()
        ending.append(page_row)
    yield from (replace(page_row, keep=True) for page_row in ending)
    yield from (setter.signature(*signer) for signer in report.signers())


def _letterhead(report: Report, setter: Typesetter) -> Iterator[PageRow]:
    head = report.letterhead
    room = setter.width - (LOGO_WIDTH + 10 if head.logo else 0)
    fields = [
        Field(head.lab, 0, room, 10, bold=True),
        Field(report.title, 0, room, 17, ACCENT, bold=True),
        Field(report.dateline(), 0, room, SMALL, MUTED),
    ]
    page_rows = [page_row for each in fields if each.text for page_row in setter.row([each], 0)]
    yield PageRow(max(0, LOGO_HEIGHT - sum(page_row.height for page_row in page_rows)) if head.logo else 0)
    yield from page_rows
    yield PageRow(10, [Box(0, 5, setter.width, 1.2, ACCENT)])


def _paginate(page_rows: Iterable[PageRow], height: float, control: Control) -> Iterator[Page]:
    page: Page = []
    y = 0.0
    for group in _kept_together(page_rows, height / 2):
        control.check()
        if page and y + sum(page_row.gap + page_row.height for page_row in group) > height:
            yield page
            page, y = [], 0
            if header := group[0].header:
                page, y = [(0, header)], header.height
        for page_row in group:
            y += page_row.gap if page else 0
            page.append((y, page_row))
            y += page_row.height
    yield page


def _kept_together(page_rows: Iterable[PageRow], tallest: float) -> Iterator[list[PageRow]]:
    group: list[PageRow] = []
    for page_row in page_rows:
        if group and (not group[-1].keep or sum(each.height for each in group) + page_row.height > tallest):
            yield group
            group = []
        group.append(page_row)
    yield group
