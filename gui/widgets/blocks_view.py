"""A report's text and tables on screen, so that the window and the report say the same."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser

from engine.presentation.reports.content import Block, Cell, Facts, Heading, Table, Text, Toned
from gui import theme

_WIDE = "<table width='100%' cellspacing='0' cellpadding='3' style='margin:6px 0'>"  # not shown


class BlocksView(QTextBrowser):
    """A view of report blocks that leaves out figures, and any heading with only figures below it."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(8)
        self._blocks: Sequence[Block] = ()
        theme.notifier.changed.connect(self._draw)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        shown = [block for block in blocks if isinstance(block, Heading | Text | Facts | Table)]
        self._blocks = [
            block
            for block, below in zip(shown, [*shown[1:], Heading("")], strict=False)
            if not (isinstance(block, Heading) and isinstance(below, Heading))
        ]
        self._draw()

    def _draw(self) -> None:
        self.setHtml("".join(map(_html, self._blocks)))


def _html(block: Block) -> str:
    colours = theme.colours()
    if isinstance(block, Heading):
        return f"<p style='font-weight:600; margin:10px 3px 2px'>{escape(block.text)}</p>"
    if isinstance(block, Text):
        colour = colours.muted if block.muted else colours.text
        return f"<p style='color:{colour}; margin:4px 3px'>{escape(block.text)}</p>"
    if isinstance(block, Facts):
        rows = (
            f"<tr><td width='140' style='color:{colours.muted}'>{escape(name)}</td>"
            f"<td>{escape(value)}</td></tr>"  # not shown
            for name, value in block.pairs
            if value
        )
        return f"{_WIDE}{''.join(rows)}</table>"
    return _table(block) if isinstance(block, Table) else ""


def _table(table: Table) -> str:
    colours = theme.colours()
    sides = ["right" if numeric else "left" for numeric in table.numeric()]
    titles = "".join(
        _td(column.title, side, f"color:{colours.muted};")
        for column, side in zip(table.columns, sides, strict=True)
    )
    rows = "".join(
        f"<tr bgcolor='{colours.surface if number % 2 else colours.stripe}'>"  # not shown
        + "".join(map(_cell, row, table.texts(row), sides))
        + "</tr>"
        for number, row in enumerate(table.rows)
    )
    return f"{_WIDE}<tr>{titles}</tr>{rows}</table>"


def _cell(cell: Cell, text: str, side: str) -> str:
    tone = f"color:{theme.colour(cell.tone).name()}; font-weight:600;" if isinstance(cell, Toned) else ""
    return _td(text, side, tone)


def _td(text: str, side: str, style: str) -> str:
    return f"<td align='{side}' style='{style} padding:3px 8px'>{escape(text)}</td>"  # not shown
