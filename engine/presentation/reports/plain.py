"""A report's blocks as Markdown, which reads as well in a terminal as on a page."""

from collections.abc import Sequence

from engine.core.language.widths import columns_taken, padded
from engine.presentation.reports.content import Block, Heading, Table, Text


def plain_text(blocks: Sequence[Block]) -> str:
    """Return the headings, text and tables as Markdown. Other blocks are left out."""
    return "\n\n".join(filter(None, map(_text, blocks))).replace("\N{NO-BREAK SPACE}", " ")


def _text(block: Block) -> str:
    match block:
        case Heading():
            return f"## {block.text}"
        case Text():
            return block.text
        case Table():
            rows = [[column.title for column in block.columns], *map(block.texts, block.rows)]
            widths = [max(map(columns_taken, column)) for column in zip(*rows, strict=True)]
            rows.insert(1, ["-" * width for width in widths])
            return "\n".join(f"| {' | '.join(map(padded, row, widths))} |" for row in rows)
    return ""
